/* alternative_route.h: decides whether another route does as well as one track of a link.
 * Thinning (thin.c) drops a link if every track that it samples has such an alternative. */
#ifndef QG_LINK_ALTERNATIVE_ROUTE_H
#define QG_LINK_ALTERNATIVE_ROUTE_H

#include "baker/link/finder.h"

/* One track of a link: its ends, and the length, rise and fall that it needs of a character. */
typedef struct qg_track_summary {
    qg_point from, to;
    uint32_t from_polygon, to_polygon;
    double length, rise, fall; /* cells */
} qg_track_summary;

/* A candidate link, with the derived values that thinning reads many times. */
typedef struct qg_thinning_entry {
    const qg_link_candidate *candidate;
    qg_point from[2], to[2];
    qg_point middle;
    double extent, width; /* cells; the extent is from the middle to the farthest end */
    uint32_t from_island, to_island;
    uint32_t next_in_bucket,
        next_from_island; /* the entries before it in its two chains, or QG_NONE */
    bool is_kept;
} qg_thinning_entry;

/* The links that thinning has accepted so far. Each entry is in two linked lists, newest first.
 * One is a hash bucket, keyed by its kind and its two islands. The other has all the entries
 * that leave its island. */
typedef struct qg_thinning_list {
    qg_thinning_entry *items;
    uint32_t count, capacity;
    uint32_t *first_in_bucket, *first_from_island; /* by bucket; by island */
} qg_thinning_list;

/* These make an empty list and add an entry to one. Both return false if memory runs out. */
bool qg_thinning_list_make(const qg_link_finder *f, qg_thinning_list *list);
bool qg_thinning_list_add(const qg_link_finder *f, qg_thinning_list *list, qg_thinning_entry e);

qg_thinning_entry qg_thinning_entry_of(const qg_link_finder *f, const qg_link_candidate *c);

/* Returns the track at fraction `across` of a link's width. Its polygons are not yet set. */
qg_track_summary qg_track_summary_at(const qg_link_finder *f, const qg_thinning_entry *e,
                                     double across);

static inline bool qg_is_narrow(const qg_link_finder *f, const qg_thinning_entry *e) {
    return e->width < f->detour / 2;
}

/* True if a walk, or a link among `kept`, leads between the ends of one track of `self` and is at
 * most `detour` cells longer. */
bool qg_has_alternative_route(const qg_link_finder *f, const qg_thinning_list *kept,
                              const qg_thinning_entry *self, double across, double detour);

#endif
