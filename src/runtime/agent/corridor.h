/* corridor.h: a corridor is a follower's own copy of a route (runtime/path/route.h), with how far
 * along it the character has come.
 *
 * It keeps the route's polygons and not the path's corners. The next corner is found by a funnel
 * that starts where the character is now, so a character that is pushed anywhere within those
 * polygons needs no new search.
 *
 * A "walk" here is the part of a route from one link to the next. It is one stretch, or several if
 * it crosses borders at which the cost of walking changes. */
#ifndef QG_AGENT_CORRIDOR_H
#define QG_AGENT_CORRIDOR_H

#include "runtime/path/route.h"

/* A place on a route. */
typedef struct qg_route_cursor {
    qg_point at;
    uint32_t index;   /* into the route's polygons */
    uint32_t stretch; /* which is also the index of the next crossing */
} qg_route_cursor;

/* A point to head for: a bend of the shortest walk, or the end of the stretch. */
typedef struct qg_route_corner {
    qg_route_cursor cursor;
    bool ends_stretch;
} qg_route_corner;

typedef struct qg_corridor {
    qg_route route;
    qg_route_cursor here;
} qg_corridor;

static inline qg_place qg_corridor_place(const qg_corridor *corridor) {
    return (qg_place){corridor->here.at, corridor->route.polygons.items[corridor->here.index]};
}

/* Returns the crossing at the end of a stretch, or NULL after the last stretch. */
static inline const qg_route_crossing *qg_crossing_after(const qg_route *route, uint32_t stretch) {
    return stretch < route->crossings.count ? &route->crossings.items[stretch] : NULL;
}

/* True if there is a crossing, and it is no link but a border where the cost of walking changes. */
static inline bool qg_is_cost_border(const qg_route_crossing *crossing) {
    return crossing && crossing->transition.link == 0;
}

/* Returns the first crossing of a link after `stretch`, or NULL if there is none. */
const qg_route_crossing *qg_next_link_crossing(const qg_route *route, uint32_t stretch);

/* Returns the start of the stretch after `stretch`. */
qg_route_cursor qg_cursor_past(const qg_route *route, const qg_map *map, uint32_t stretch);

/* In these two, `bends` is scratch with capacity for two for each polygon of the route. */

/* Returns the next corner from `from`, skipping any within `near` cells of it. */
qg_route_corner qg_corridor_next_corner(const qg_route *route, const qg_map *map,
                                        qg_route_cursor from, double near, qg_bend_list *bends);

/* Returns the distance, in cells, from `from` to the end of its walk. */
double qg_walk_length(const qg_route *route, const qg_map *map, qg_route_cursor from,
                      qg_bend_list *bends);

/* Copies a route, and puts the character at its start. If memory runs out, it returns false and
 * leaves the corridor as it was. */
bool qg_corridor_copy(qg_corridor *corridor, const qg_route *route, qg_arena *arena);

/* Moves to `p`, which is on the straight line to `corner`. */
void qg_corridor_move(qg_corridor *corridor, const qg_map *map, qg_point p, qg_route_cursor corner);

/* Moves to `place` and returns true, if that is in the present stretch. It may also be over the
 * next border, within `ahead` cells of its crossing, or back over the last, within `behind` cells
 * of that crossing. */
bool qg_corridor_rejoin(qg_corridor *corridor, qg_place place, double ahead, double behind);

/* Drops the polygons and crossings that are behind the character. */
void qg_corridor_trim(qg_corridor *corridor);

/* Cuts off the part of the route that begins at the first polygon or link ahead that has been
 * replaced since `revision`, or is closed. Returns false if there is no such part. The character's
 * own polygon must still exist. */
bool qg_corridor_cut(qg_corridor *corridor, const qg_access *access, uint64_t revision);

/* Makes the corridor one that starts and ends at `place`. Returns false if memory runs out. */
bool qg_corridor_stand(qg_corridor *corridor, qg_place place, qg_arena *arena);

/* Puts `way`, a route without crossings, in front of the present stretch, joined where the two
 * first meet. If they never do, or memory runs out, it returns false and leaves the corridor as it
 * was. */
bool qg_corridor_splice(qg_corridor *corridor, const qg_route *way, qg_arena *arena);

#endif
