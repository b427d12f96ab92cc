/* path_points.c: from a route to the points and moves of a path. The funnel of each stretch gives
 * its corners, and each point is rounded as qg_nearest_point() would, so that it snaps to itself.
 */
#include "runtime/query/query.h"

#define SAME 1e-3 /* cells: a walk shorter than this is no leg */

typedef struct pen {
    qg_query *query;
    qg_point at;
} pen;

/* The lists have room. */
static void draw_to(pen *p, qg_place to, qg_move move) {
    qg_query *query = p->query;
    if (move == QG_MOVE_WALK && qg_plan_distance2(p->at, to.at) < SAME * SAME) return;
    query->moves.items[query->moves.count++] = move;
    query->points.items[query->points.count++] = qg_spot_of(query->world->map, to).position;
    p->at = to.at;
}

/* Turns the chain of bends that ends at `last` round, so that it leads from its root. */
static uint32_t reverse(qg_bend *bends, uint32_t last) {
    uint32_t after = QG_NONE;
    while (last != QG_NONE) {
        const uint32_t before = bends[last].before;
        bends[last].before = after;
        after = last;
        last = before;
    }
    return after;
}

/* Draws the walk through one stretch, whose funnel is known, and returns its cost. It uses up the
 * bends, which are tagged with their indices in the corridor. */
static double draw_walk(pen *p, qg_stretch stretch, qg_bend *bends, qg_funnel funnel) {
    const uint32_t *corridor = p->query->route.corridor.items;
    const uint32_t last = qg_funnel_tangent(bends, funnel, stretch.to);
    qg_point at = stretch.from;
    double length = 0;
    for (uint32_t i = bends[reverse(bends, last)].before; i != QG_NONE; i = bends[i].before) {
        length += qg_plan_distance(at, qg_bend_point(&bends[i]));
        at = qg_bend_point(&bends[i]);
        draw_to(p, (qg_place){at, corridor[bends[i].tag]}, QG_MOVE_WALK);
    }
    draw_to(p, (qg_place){stretch.to, corridor[stretch.last]}, QG_MOVE_WALK);
    length += qg_plan_distance(at, stretch.to);
    return length * qg_rate_of(&p->query->search.rules, corridor[stretch.last]);
}

/* If there are no transitions, then nothing has been moved, and the search's own funnel is still
 * good. */
static double draw_stretch(pen *p, uint32_t index) {
    qg_query *query = p->query;
    const qg_search *search = &query->search;
    const qg_stretch stretch = qg_route_stretch(&query->route, index);
    if (query->route.passes.count == 0)
        return draw_walk(p, stretch, search->bends.items,
                         search->labels.items[search->ending.label].funnel);
    query->bends.count = 0;
    const qg_funnel funnel =
        qg_funnel_through(&query->bends, query->world->map, query->route.corridor.items,
                          stretch.first, stretch.last, stretch.from);
    return draw_walk(p, stretch, query->bends.items, funnel);
}

static double draw_pass(pen *p, qg_pass *pass) {
    if (pass->transition.link == 0) return 0;
    const uint32_t landing = p->query->route.corridor.items[pass->last + 1];
    pass->leg = p->query->moves.count;
    draw_to(p, (qg_place){qg_transition_to(&pass->transition, pass->across), landing},
            pass->transition.move);
    return qg_transition_cost(&pass->transition, pass->across);
}

static double length_of(const qg_vec3 *points, uint32_t count) {
    const qg_scale metres = {1, 1};
    double length = 0;
    for (uint32_t i = 1; i < count; i++)
        length += qg_distance(qg_point_from_metres(metres, points[i - 1]),
                              qg_point_from_metres(metres, points[i]));
    return length;
}

/* An end that the caller gave, and that was on the mesh, keeps its very x and z. `which` is 0 for
 * the start, or one more than a goal's index. */
static qg_vec3 end_point(const qg_query *query, qg_place end, uint32_t which) {
    const qg_map *map = query->world->map;
    if (which >= query->given.count) return qg_spot_of(map, end).position;
    return qg_spot_near(map, end, query->given.items[which]).position;
}

bool qg_draw_route(qg_query *query) {
    qg_route *route = &query->route;
    const size_t most = 2 * (size_t)route->corridor.count + 1;
    query->bends.count = query->points.count = query->moves.count = 0;
    if (!QG_RESERVE(&query->memory, &query->bends, most) ||
        !QG_RESERVE(&query->memory, &query->points, most) ||
        !QG_RESERVE(&query->memory, &query->moves, most))
        return false;
    qg_route_tighten(route, &query->search.rules, &query->bends);
    pen p = {query, route->start};
    double cost = 0;
    query->points.items[query->points.count++] = end_point(query, query->search.start, 0);
    for (uint32_t i = 0; i <= route->passes.count; i++) {
        cost += draw_stretch(&p, i);
        if (i < route->passes.count) cost += draw_pass(&p, &route->passes.items[i]);
    }
    const qg_place end = {route->end, route->corridor.items[route->corridor.count - 1]};
    if (query->points.count > 1)
        query->points.items[query->points.count - 1] =
            end_point(query, end, 1 + query->search.ending.goal);
    query->cost = cost * query->world->map->scale.cell;
    query->length = length_of(query->points.items, query->points.count);
    return true;
}
