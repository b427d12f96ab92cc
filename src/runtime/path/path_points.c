/* path_points.c: turns a route into the points and moves of a path. The funnel of each stretch
 * gives its corners. Each point is rounded as qg_nearest_point() would round it, so that it snaps
 * to itself.
 *
 * With QG_FOLLOW_GROUND, a walk also gets a point wherever the ground under it bends, which is
 * where it passes from one triangle of a polygon's surface to the next. */
#include "runtime/path/pathfinder.h"

#include "runtime/mesh/surface.h"
#include "runtime/moves/traversal.h"
#include "runtime/path/stamina.h"

#define EPSILON 1e-3 /* cells: a walk shorter than this is no leg */
#define FLAT 5e-3    /* cells: the ground may be this far from a leg that follows it */

/* The query whose path is being written, and the last point so far. */
typedef struct path_writer {
    qg_query *query;
    qg_point at;
    uint32_t index; /* in the route, of the polygon that holds `at` */
    bool follows_ground;
    bool is_at_end;      /* the next point is the last, whose position is filled in afterwards */
    double track_excess; /* metres by which the links' tracks are longer than their legs */
} path_writer;

/* Appends one leg, unless it is a walk of no length. If memory runs out, the query's arena is
 * marked as failed. */
static void append_point(path_writer *writer, double x, double z, uint32_t id, qg_move move) {
    const qg_place to = {{x, 0, z}, id};
    qg_query *query = writer->query;
    qg_pathfinder *finder = query->pathfinder;
    if (move == QG_MOVE_WALK && qg_plan_distance2(writer->at, to.at) < EPSILON * EPSILON) return;
    (void)QG_APPEND(&query->memory, &finder->moves, move);
    (void)QG_APPEND(&query->memory, &finder->points,
                    writer->is_at_end ? (qg_vec3){0} : qg_spot_of(query->world->map, to).position);
    writer->at = to.at;
}

/* ---- Following the ground ---- */

/* The heights along one straight walk, which are thinned as they come. A sample is kept only if no
 * line from the last kept one can pass within FLAT of all those since (Sklansky and Gonzalez
 * 1980). */
typedef struct ground_profile {
    path_writer *writer;
    qg_point from, to;
    double kept_at, kept_y; /* the last point that was written, by its fraction of the walk */
    qg_range slopes;        /* of the lines from there that fit every sample since */
    double last_at;         /* the last sample, which may yet be kept */
    qg_place last;
} ground_profile;

static void add_sample(ground_profile *g, uint32_t id, double fraction) {
    if ((fraction - g->last_at) * qg_plan_distance(g->from, g->to) < EPSILON) return;
    qg_place sample = {qg_lerp(g->from, g->to, fraction), id};
    sample.at.y = qg_surface_height(g->writer->query->world->map, id, sample.at);
    const double slope = (sample.at.y - g->kept_y) / (fraction - g->kept_at);
    if (slope < g->slopes.low || slope > g->slopes.high) {
        append_point(g->writer, g->last.at.x, g->last.at.z, g->last.id, QG_MOVE_WALK);
        g->kept_at = g->last_at;
        g->kept_y = g->last.at.y;
        g->slopes = (qg_range){-HUGE_VAL, HUGE_VAL};
    }
    const double rise = sample.at.y - g->kept_y, run = fraction - g->kept_at;
    g->slopes = qg_range_overlap(g->slopes, (qg_range){(rise - FLAT) / run, (rise + FLAT) / run});
    g->last = sample;
    g->last_at = fraction;
}

/* Returns the part of a walk that lies in one triangle of a polygon's surface. */
static qg_range clip_to_triangle(const ground_profile *g, uint32_t id, uint32_t triangle) {
    const qg_tile_instance *instance = qg_instance_of(g->writer->query->world->map, id);
    qg_fixed v[3];
    qg_tile_triangle(instance->tile, id - instance->first_id, triangle, v);
    qg_range range = {0, 1};
    for (int k = 0; k < 3; k++) {
        const qg_point a = qg_tile_point(instance->tile, v[k].x, v[k].z);
        const qg_point b = qg_tile_point(instance->tile, v[(k + 1) % 3].x, v[(k + 1) % 3].z);
        /* A walk along an edge must count as inside, whichever way it was rounded. */
        const double slack = 1e-6 * qg_plan_distance(a, b);
        range = qg_range_clip(range, -qg_signed_area2(a, b, g->from) - slack,
                              -qg_signed_area2(a, b, g->to) - slack);
    }
    return range;
}

/* Samples the walk wherever it leaves a triangle of polygon `id`. */
static void sample_polygon(ground_profile *g, uint32_t id) {
    const double steps = 0x1p52; /* Fractions are sorted as whole numbers of these. */
    qg_query *query = g->writer->query;
    const qg_tile_instance *instance = qg_instance_of(query->world->map, id);
    const uint32_t triangles = qg_tile_triangle_count(instance->tile, id - instance->first_id);
    qg_key_list *fractions = &query->keys;
    fractions->count = 0;
    for (uint32_t t = 0; t < triangles; t++) {
        const qg_range inside = clip_to_triangle(g, id, t);
        if (inside.low >= inside.high) continue;
        if (!QG_APPEND(&query->memory, fractions, (uint64_t)(inside.high * steps))) return;
        /* A walk crosses few triangles of one polygon, so insertion keeps them in order. */
        uint64_t *items = fractions->items;
        for (uint32_t i = fractions->count - 1; i > 0 && items[i] < items[i - 1]; i--) {
            const uint64_t swapped = items[i];
            items[i] = items[i - 1];
            items[i - 1] = swapped;
        }
    }
    for (uint32_t i = 0; i < fractions->count; i++)
        add_sample(g, id, (double)fractions->items[i] / steps);
}

/* Appends the points at which the ground bends under the walk that the next function appends. */
static void follow_ground(path_writer *writer, qg_point to, uint32_t index) {
    const uint32_t *polygons = writer->query->pathfinder->route.polygons.items;
    ground_profile profile = {
        .writer = writer,
        .from = writer->at,
        .to = to,
        .kept_y = qg_surface_height(writer->query->world->map, polygons[writer->index], writer->at),
        .slopes = {-HUGE_VAL, HUGE_VAL}};
    for (uint32_t i = writer->index; i <= index; i++) sample_polygon(&profile, polygons[i]);
    add_sample(&profile, polygons[index], 1);
}

/* Appends a straight walk to `to`, which is in polygon `index` of the route. */
static inline void append_straight_walk(path_writer *writer, qg_point to, uint32_t index,
                                        bool is_end) {
    const uint32_t *polygons = writer->query->pathfinder->route.polygons.items;
    if (writer->follows_ground) follow_ground(writer, to, index);
    writer->is_at_end = is_end;
    append_point(writer, to.x, to.z, polygons[index], QG_MOVE_WALK);
    writer->index = index;
}

/* ---- The legs ---- */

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
static double append_walk(path_writer *writer, qg_route_span stretch, qg_bend *bends,
                          qg_funnel funnel) {
    const uint32_t *polygons = writer->query->pathfinder->route.polygons.items;
    const uint32_t last = qg_funnel_tangent(bends, funnel, stretch.to);
    qg_point at = stretch.from;
    double length = 0;
    writer->index = stretch.first;
    for (uint32_t i = bends[reverse(bends, last)].before; i != QG_NONE; i = bends[i].before) {
        length += qg_plan_distance(at, qg_bend_point(&bends[i]));
        at = qg_bend_point(&bends[i]);
        append_straight_walk(writer, at, bends[i].tag, false);
    }
    append_straight_walk(writer, stretch.to, stretch.last,
                         stretch.last + 1 == writer->query->pathfinder->route.polygons.count);
    length += qg_plan_distance(at, stretch.to);
    return length * qg_rate_of(&writer->query->pathfinder->search.filter, polygons[stretch.last]);
}

/* Appends the walk through stretch `index`, and returns its cost. */
static double append_stretch(path_writer *writer, uint32_t index) {
    qg_query *query = writer->query;
    qg_pathfinder *finder = query->pathfinder;
    const qg_search *search = &finder->search;
    const qg_route_span stretch = qg_route_stretch(&finder->route, index);
    /* Without transitions or margins, nothing has moved the route, so its funnel is known already.
     * It is the one with which the graph's route was straightened, or else the search's own. */
    if (finder->route.crossings.count == 0 && !qg_has_margins(&search->filter)) {
        const qg_taut_walk *taut = &finder->plan.taut;
        if (finder->plan.stage == QG_PLAN_GRAPH_DONE)
            return append_walk(writer, stretch, taut->bends.items,
                               taut->funnels.items[taut->funnels.count - 1]);
        return append_walk(writer, stretch, search->bends.items,
                           search->nodes.items[search->best_end.node].funnel);
    }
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
    const qg_point to = qg_transition_to(&crossing->transition, crossing->across);
    append_point(writer, to.x, to.z, landing, crossing->transition.move);
    qg_crossing track;
    if (writer->follows_ground &&
        qg_route_crossing_track(writer->query->world, crossing,
                                &writer->query->pathfinder->search.filter.abilities, &track))
        writer->track_excess +=
            (double)track.length -
            qg_distance(qg_track_point(&track, 0), qg_track_point(&track, track.point_count - 1));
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
 * and two points, besides those that follow the ground. */
static bool reserve_for_route(qg_query *query) {
    qg_pathfinder *finder = query->pathfinder;
    const size_t most = 2 * (size_t)finder->route.polygons.count + 1;
    finder->bends.count = finder->points.count = finder->moves.count = 0;
    return QG_RESERVE(&query->memory, &finder->bends, most) &&
           QG_RESERVE(&query->memory, &finder->points, most) &&
           QG_RESERVE(&query->memory, &finder->moves, most);
}

/* Gives the route its final shape: tight, then clear of walls, and then with its rests. Returns
 * false if memory runs out. */
static bool settle_route(qg_query *query) {
    qg_pathfinder *finder = query->pathfinder;
    const qg_compiled_filter *filter = &finder->search.filter;
    qg_route *route = &finder->route, *spare = &finder->margins.route;
    if (!reserve_for_route(query)) return false;
    if (!qg_has_stamina(filter))
        qg_route_tighten(route, filter, &finder->bends);
    else if (!qg_tighten_within_stamina(route, filter, &finder->bends, spare, &query->memory))
        return false;
    if (!qg_keep_margins(query) || !reserve_for_route(query)) return false;
    return !qg_has_stamina(filter) ||
           (qg_add_rests(route, filter, &finder->bends, spare, &query->memory) &&
            reserve_for_route(query));
}

bool qg_build_path_points(qg_query *query) {
    qg_pathfinder *finder = query->pathfinder;
    qg_route *route = &finder->route;
    if (!settle_route(query)) return false;
    path_writer writer = {.query = query,
                          .at = route->start,
                          .follows_ground =
                              finder->search.filter.source.options & QG_FOLLOW_GROUND};
    double cost = 0;
    finder->points.items[finder->points.count++] = end_point(query, finder->search.start, 0);
    for (uint32_t i = 0; i <= route->crossings.count; i++) {
        cost += append_stretch(&writer, i);
        if (i < route->crossings.count) cost += append_link(&writer, &route->crossings.items[i]);
    }
    if (query->memory.failed) return false;
    const qg_place end =
        qg_keep_to_island(query->world->map,
                          (qg_place){route->end, route->polygons.items[route->polygons.count - 1]});
    if (finder->points.count > 1)
        finder->points.items[finder->points.count - 1] =
            end_point(query, end, 1 + finder->search.best_end.goal);
    finder->cost = cost * query->world->map->scale.cell;
    finder->length = length_of(finder->points.items, finder->points.count) + writer.track_excess;
    return true;
}
