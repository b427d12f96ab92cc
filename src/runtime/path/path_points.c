/* path_points.c: turns a route into the points and moves of a path. The funnel of each stretch
 * gives its corners. Each point is rounded as qg_nearest_point() would round it, so that it snaps
 * to itself. */
#include "runtime/path/pathfinder.h"

#define EPSILON 1e-3 /* cells: a walk shorter than this is no leg */

/* The query whose path is being written, and the last point so far. */
typedef struct path_writer {
    qg_query *query;
    qg_point at;
} path_writer;

/* Appends one leg, unless it is a walk of no length. The lists must have capacity for it. */
static void append_point(path_writer *writer, qg_place to, qg_move move) {
    qg_query *query = writer->query;
    qg_pathfinder *finder = query->pathfinder;
    if (move == QG_MOVE_WALK && qg_plan_distance2(writer->at, to.at) < EPSILON * EPSILON) return;
    finder->moves.items[finder->moves.count++] = move;
    finder->points.items[finder->points.count++] = qg_spot_of(query->world->map, to).position;
    writer->at = to.at;
}

/* Reverses the linked list of bends that ends at `last`, so that `before` leads forward, and
 * returns its root. */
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

/* Appends the walk through one stretch, whose funnel is known, and returns its cost. This destroys
 * the funnel. */
static double append_walk(path_writer *writer, qg_stretch stretch, qg_bend *bends,
                          qg_funnel funnel) {
    const uint32_t *polygons = writer->query->pathfinder->route.polygons.items;
    const uint32_t last = qg_funnel_tangent(bends, funnel, stretch.to);
    qg_point at = stretch.from;
    double length = 0;
    for (uint32_t i = bends[reverse(bends, last)].before; i != QG_NONE; i = bends[i].before) {
        length += qg_plan_distance(at, qg_bend_point(&bends[i]));
        at = qg_bend_point(&bends[i]);
        append_point(writer, (qg_place){at, polygons[bends[i].tag]}, QG_MOVE_WALK);
    }
    append_point(writer, (qg_place){stretch.to, polygons[stretch.last]}, QG_MOVE_WALK);
    length += qg_plan_distance(at, stretch.to);
    return length * qg_rate_of(&writer->query->pathfinder->search.filter, polygons[stretch.last]);
}

/* Appends the walk through stretch `index`, and returns its cost. */
static double append_stretch(path_writer *writer, uint32_t index) {
    qg_query *query = writer->query;
    qg_pathfinder *finder = query->pathfinder;
    const qg_search *search = &finder->search;
    const qg_stretch stretch = qg_route_stretch(&finder->route, index);
    /* Without transitions, tightening has moved nothing, so the search's own funnel is still
     * valid, unless margins have changed the polygons. */
    if (finder->route.crossings.count == 0 && !qg_has_margins(&search->filter))
        return append_walk(writer, stretch, search->bends.items,
                           search->nodes.items[search->best_end.node].funnel);
    finder->bends.count = 0;
    const qg_funnel funnel =
        qg_funnel_through(&finder->bends, query->world->map, finder->route.polygons.items,
                          stretch.first, stretch.last, stretch.from);
    return append_walk(writer, stretch, finder->bends.items, funnel);
}

/* Appends the leg over a link, and returns its cost. A border has neither. */
static double append_link(path_writer *writer, qg_route_crossing *crossing) {
    if (crossing->transition.link == 0) return 0;
    const uint32_t landing = writer->query->pathfinder->route.polygons.items[crossing->last + 1];
    crossing->leg = writer->query->pathfinder->moves.count;
    append_point(writer,
                 (qg_place){qg_transition_to(&crossing->transition, crossing->across), landing},
                 crossing->transition.move);
    return qg_transition_cost(&crossing->transition, crossing->across);
}

static double length_of(const qg_vec3 *points, uint32_t count) {
    const qg_scale metres = {1, 1};
    double length = 0;
    for (uint32_t i = 1; i < count; i++)
        length += qg_distance(qg_point_from_metres(metres, points[i - 1]),
                              qg_point_from_metres(metres, points[i]));
    return length;
}

/* Returns one end of the path. If the caller gave a point that was on the mesh, its x and z are
 * kept exactly. `which` is 0 for the start, or one more than a goal's index. */
static qg_vec3 end_point(const qg_query *query, qg_place end, uint32_t which) {
    const qg_pathfinder *finder = query->pathfinder;
    const qg_map *map = query->world->map;
    if (which >= finder->given.count) return qg_spot_of(map, end).position;
    return qg_spot_near(map, end, finder->given.items[which]).position;
}

/* Empties the lists, and reserves all that the route can need. Each polygon adds at most two bends
 * and two points. */
static bool reserve_for_route(qg_query *query) {
    qg_pathfinder *finder = query->pathfinder;
    const size_t most = 2 * (size_t)finder->route.polygons.count + 1;
    finder->bends.count = finder->points.count = finder->moves.count = 0;
    return QG_RESERVE(&query->memory, &finder->bends, most) &&
           QG_RESERVE(&query->memory, &finder->points, most) &&
           QG_RESERVE(&query->memory, &finder->moves, most);
}

bool qg_build_path_points(qg_query *query) {
    qg_pathfinder *finder = query->pathfinder;
    qg_route *route = &finder->route;
    if (!reserve_for_route(query)) return false;
    qg_route_tighten(route, &finder->search.filter, &finder->bends);
    if (!qg_keep_margins(query) || !reserve_for_route(query)) return false;
    path_writer writer = {query, route->start};
    double cost = 0;
    finder->points.items[finder->points.count++] = end_point(query, finder->search.start, 0);
    for (uint32_t i = 0; i <= route->crossings.count; i++) {
        cost += append_stretch(&writer, i);
        if (i < route->crossings.count) cost += append_link(&writer, &route->crossings.items[i]);
    }
    const qg_place end = {route->end, route->polygons.items[route->polygons.count - 1]};
    if (finder->points.count > 1)
        finder->points.items[finder->points.count - 1] =
            end_point(query, end, 1 + finder->search.best_end.goal);
    finder->cost = cost * query->world->map->scale.cell;
    finder->length = length_of(finder->points.items, finder->points.count);
    return true;
}
