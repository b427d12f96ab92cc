/* thinning.h: keeps a link only if no other route is nearly as good. Screening asks it about each
 * proposal too, so that what would not be kept is not swept. */
#ifndef QG_LINK_THINNING_H
#define QG_LINK_THINNING_H

#include "baker/link/merge.h"
#include "base/hash_table.h"

/* A link that has been kept so far, with the derived values that thinning reads many times. */
typedef struct qg_thinning_entry {
    qg_link_candidate candidate;
    qg_point from[2], to[2];
    qg_point start, middle, end; /* of its middle track */
    double width, length;        /* cells; the length is that track's, in plan view */
    uint32_t from_island, to_island;
    uint32_t next_in_square; /* the entry before it in its square, or QG_NONE */
    bool is_kept;
} qg_thinning_entry;

/* What a search for nearby links reads of an entry: a circle round it, from the least cell in
 * range. */
typedef struct qg_entry_circle {
    float x, z, radius;
    uint32_t entry;
} qg_entry_circle;

typedef QG_LIST(qg_entry_circle) qg_circle_list;

/* The links that have been kept so far. Each is listed in three ways: in a hash bucket that is
 * keyed by its kind and its two islands, by any tiny island at its ends, and by the square that
 * holds its middle. */
typedef struct qg_thinner {
    const qg_link_context *context;
    QG_LIST(qg_thinning_entry) entries;
    qg_circle_list *in_bucket;
    qg_index_list *from_island, *to_island; /* by island; empty unless it is tiny */
    uint32_t *first_in_square;
    bool *is_tiny_island;       /* by island */
    qg_hash_table least_effort; /* by pair of islands; see qg_least_effort() */
} qg_thinner;

/* If memory runs out, here or below, the context's arena says so. */
qg_thinner qg_thinner_make(const qg_link_context *context);

/* Returns the detour that may replace any link of some length, in cells. */
static inline double qg_least_detour(const qg_link_context *context, double length) {
    return context->detour + qg_fmin(qg_positive_part(length - qg_least_reach(context->config)) / 4,
                                     context->detour / 2);
}

/* True if the links kept so far would replace a link that is `width` cells wide, at the one track
 * that `candidate` has. It then counts as offered. */
bool qg_kept_links_replace(qg_thinner *thinner, const qg_link_candidate *candidate, double width);

/* Keeps a link unless it has an alternative route. The best links should come first. If
 * `is_known_needed` is set, the caller knows that there is none. */
void qg_thinner_offer(qg_thinner *thinner, const qg_link_candidate *candidate,
                      bool is_known_needed);

/* Returns the least effort of the links that have been offered from one island to another, or
 * HUGE_VAL if none has. A link's effort is its length and twice its rise, in cells. */
double qg_least_effort(const qg_thinner *thinner, uint32_t from_island, uint32_t to_island);

/* Drops the links that later ones have made needless. */
void qg_thin_again(qg_thinner *thinner);

/* Drops the kept links that do just what a link of another tile does. It looks only at the
 * entries from `first` on. One that may have displaced an entry before those stays, since the other
 * tile may have dropped its own link for the sake of that entry. */
void qg_thinner_yield_to(qg_thinner *thinner, uint32_t first, const qg_link_candidate *other);

#endif
