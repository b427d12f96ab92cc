/* corridor.h: a route (route.h), and how far along it a character has come.
 *
 * A trail keeps the corridor and not the path's corners. The next corner comes from a funnel that
 * starts where the character is now, so any place in the corridor is on the way. A walk is the
 * stretches from one link to the next: only borders between costs divide them. */
#ifndef QG_AGENT_CORRIDOR_H
#define QG_AGENT_CORRIDOR_H

#include "runtime/path/route.h"

/* A place on a route. */
typedef struct qg_cursor {
    qg_point at;
    uint32_t index;   /* in the corridor */
    uint32_t stretch; /* and so the pass that comes next */
} qg_cursor;

typedef struct qg_corner {
    qg_cursor cursor;
    bool ends_stretch;
} qg_corner;

typedef struct qg_corridor {
    qg_route route;
    qg_cursor here;
} qg_corridor;

static inline qg_place qg_trail_place(const qg_corridor *trail) {
    return (qg_place){trail->here.at, trail->route.corridor.items[trail->here.index]};
}

/* The pass at the end of a stretch, or NULL after the last. */
static inline const qg_pass *qg_pass_after(const qg_route *route, uint32_t stretch) {
    return stretch < route->passes.count ? &route->passes.items[stretch] : NULL;
}

/* The link that ends the walk that `stretch` is part of, or NULL. */
const qg_pass *qg_next_link_pass(const qg_route *route, uint32_t stretch);

/* The start of the stretch after `stretch`. */
qg_cursor qg_cursor_past(const qg_route *route, const qg_map *map, uint32_t stretch);

/* In these two, `bends` is scratch with room for two for each polygon of the corridor. */

/* The next corner from `from`, passing over those within `near` cells of it. */
qg_corner qg_next_turn(const qg_route *route, const qg_map *map, qg_cursor from, double near,
                       qg_bend_list *bends);

/* Cells from `from` to the end of its walk. */
double qg_walk_length(const qg_route *route, const qg_map *map, qg_cursor from,
                      qg_bend_list *bends);

/* Copies a route, and starts at its start. False, with the trail as it was, if memory runs out. */
bool qg_trail_copy(qg_corridor *trail, const qg_route *route, qg_arena *arena);

/* Moves to `p`, which is on the straight line to `corner`. */
void qg_trail_move(qg_corridor *trail, const qg_map *map, qg_point p, qg_cursor corner);

/* Moves to `place`, if that is in the present stretch. It may also be over the next border, within
 * `ahead` cells of its crossing; or back over the last, within `behind` cells of that one's. */
bool qg_trail_rejoin(qg_corridor *trail, qg_place place, double ahead, double behind);

/* Drops the polygons and passes that are behind. */
void qg_trail_forget_past(qg_corridor *trail);

/* Puts `way`, a route without passes, in front of the present stretch, where the two first meet.
 * False, with the trail as it was, if they never do or memory runs out. */
bool qg_trail_splice(qg_corridor *trail, const qg_route *way, qg_arena *arena);

#endif
