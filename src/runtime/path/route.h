/* route.h: a route is what a search found: a sequence of polygons, cut into stretches by the
 * transitions that it crosses.
 *
 *     polygons    0   1   2 | 3   4 | 5
 *     crossings             0       1
 *
 * Within a stretch, each polygon adjoins the next and walking has one cost, so a funnel gives the
 * shortest walk. */
#ifndef QG_PATH_ROUTE_H
#define QG_PATH_ROUTE_H

#include "runtime/path/search.h"

/* One transition of a route, and where it is crossed. */
typedef struct qg_route_crossing {
    qg_transition transition;
    double across; /* from 0 to 1 along the transition's width */
    uint32_t last; /* the index in the route of the polygon before it */
    uint32_t leg;  /* which leg of the path it is, if it is a link */
} qg_route_crossing;

typedef struct qg_route {
    qg_point start, end;
    qg_index_list polygons;
    QG_LIST(qg_route_crossing) crossings;
} qg_route;

/* One stretch: polygons `first` to `last` of the route, walked from one point to another. */
typedef struct qg_route_span {
    uint32_t first, last;
    qg_point from, to;
} qg_route_span;

/* Returns the stretch before crossing `index`, or the last stretch if `index` is the number of
 * crossings. */
qg_route_span qg_route_stretch(const qg_route *route, uint32_t index);

/* Fills `route` with the way to a search's best end. Returns false if memory runs out. */
bool qg_route_read(qg_route *route, const qg_search *search);

/* These extend a route that has at least one polygon: by a walk into a neighbour of its last, by a
 * transition, and by another route that starts in its last. Check `memory` for failure. */
void qg_route_walk(qg_route *route, uint32_t to, qg_arena *memory);
void qg_route_cross(qg_route *route, const qg_transition *transition, double across, uint32_t to,
                    qg_arena *memory);
void qg_route_join(qg_route *route, const qg_route *rest, qg_arena *memory);

/* Slides each crossing along its transition to where the route is cheapest. `bends` is scratch,
 * with capacity for two for each polygon of the route. */
void qg_route_tighten(qg_route *route, const qg_compiled_filter *filter, qg_bend_list *bends);

/* True if a route that was passable when it was found still is, from its polygon `first` on. */
bool qg_route_is_open(const qg_route *route, uint32_t first, const qg_access *access);

/* Computes the track by which a route crosses a link. Returns false at a border, and if the link
 * has been removed. */
bool qg_route_crossing_track(const qg_snapshot *world, const qg_route_crossing *planned,
                             const qg_abilities *abilities, qg_crossing *crossing);

/* Copies `route` into `own`. If memory runs out, it returns false and leaves `own` as it was. */
bool qg_route_copy(qg_route *own, const qg_route *route, qg_arena *arena);

/* True if the polygons that a route had at `revision` are all still in `map`, from index `first`
 * on. */
bool qg_route_polygons_exist(const qg_route *route, uint32_t first, const qg_map *map,
                             uint64_t revision);

/* Does as qg_route_crossing_track() in the world's newest snapshot, and writes the track to a
 * caller's struct. */
bool qg_write_crossing_track(const qg_world *world, const qg_route_crossing *planned,
                             const qg_abilities *abilities, qg_crossing *crossing);

#endif
