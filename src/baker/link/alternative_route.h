/* alternative_route.h: is there another way that does as well as one track of a link? */
#ifndef QG_LINK_ALTERNATIVE_ROUTE_H
#define QG_LINK_ALTERNATIVE_ROUTE_H

#include "baker/link/finder.h"

/* One track of a link, by its ends and what it asks. */
typedef struct qg_way {
    qg_point from, to;
    uint32_t from_polygon, to_polygon;
    double length, rise, fall; /* cells */
} qg_way;

/* A candidate, with what thinning reads of it again and again. */
typedef struct qg_entry {
    const qg_candidate *candidate;
    qg_point from[2], to[2];
    qg_point middle;
    double extent, width; /* cells; the extent is from the middle to the farthest end */
    uint32_t from_island, to_island;
    uint32_t older_like, older_from; /* the entries before it in its two chains, or QG_NONE */
    bool is_kept;
} qg_entry;

/* Each entry is in two chains, which start with the newest: a bucket, which has those of its kind
 * between the same two islands and few others; and all that leave its island. */
typedef struct qg_entry_list {
    qg_entry *items;
    uint32_t count, capacity;
    uint32_t *newest_like, *newest_from; /* by bucket; by island */
} qg_entry_list;

/* These two are false if memory runs out. */
bool qg_entries_make(const qg_finder *f, qg_entry_list *list);
bool qg_entries_add(const qg_finder *f, qg_entry_list *list, qg_entry e);

qg_entry qg_entry_of(const qg_finder *f, const qg_candidate *c);
qg_way qg_way_at(const qg_finder *f, const qg_entry *e, double across);

static inline bool qg_is_narrow(const qg_finder *f, const qg_entry *e) {
    return e->width < f->slack / 2;
}

/* True if a walk, or a link among `kept`, leads between the ends of one track of `self` and is at
 * most `slack` cells longer. */
bool qg_is_served(const qg_finder *f, const qg_entry_list *kept, const qg_entry *self,
                  double across, double slack);

#endif
