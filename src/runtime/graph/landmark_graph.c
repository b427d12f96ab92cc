#include "runtime/graph/landmark_graph.h"

#include "runtime/mesh/surface.h"
#include "runtime/moves/default_costs.h"

#define PORTAL_SPACING 16.0 /* cells, at most, between posts */
#define ARC_SPACING 24.0
#define MOST_TOLL 1e5 /* cells; too low a toll only loosens a bound */

/* The posts are listed twice: to count each polygon's stops, and then to store them. */
typedef struct lister {
    const qg_map *map;
    qg_posts *posts;
} lister;

static uint8_t in_tile(double cells) {
    return (uint8_t)qg_round(qg_clamp(cells, 0, QG_TILE_CELLS));
}

static void add_stop(const lister *l, uint32_t end, uint32_t id, qg_point p, uint8_t role) {
    qg_posts *posts = l->posts;
    if (!posts->stops) {
        posts->first_stop[id + 2]++;
        return;
    }
    const qg_point origin = qg_tile_point(qg_instance_of(l->map, id)->tile, 0, 0);
    posts->stops[posts->first_stop[id + 1]++] =
        (qg_stop){end, in_tile(p.x - origin.x), in_tile(p.z - origin.z), role};
    posts->polygon[end] = id;
}

/* The edge of polygon `id` that has a portal to its neighbour `to`. */
static uint8_t edge_toward(const qg_map *map, uint32_t id, uint32_t to) {
    const qg_tile_instance *instance = qg_instance_of(map, id);
    const uint32_t *first = instance->first_portal + (id - instance->first_id);
    for (uint32_t i = first[0]; i < first[1]; i++)
        if (instance->portals[i].to == to) return instance->portals[i].edge;
    return QG_POST_MIDDLE;
}

/* Sets a portal's major posts, which include its ends, or else the minor ones between them. */
static void post_portal(const lister *l, const qg_tile_instance *instance, uint32_t id,
                        const qg_portal *portal, bool major) {
    const qg_point a = qg_tile_point(instance->tile, portal->ax, portal->az);
    const qg_point b = qg_tile_point(instance->tile, portal->bx, portal->bz);
    const double width = qg_plan_distance(a, b);
    if (!major && width <= PORTAL_SPACING) return;
    const int32_t spans = 2 * qg_max(qg_round_up(width / (2 * PORTAL_SPACING)), 1);
    const uint8_t far_edge = edge_toward(l->map, portal->to, id);
    for (int32_t i = !major; i <= spans; i += 2) {
        const qg_point p = qg_lerp(a, b, (double)i / spans);
        const uint32_t post = l->posts->count++;
        add_stop(l, 2 * post, id, p, portal->edge);
        add_stop(l, 2 * post + 1, portal->to, p, far_edge);
    }
}

static void post_middle(const lister *l, const qg_tile_instance *instance, uint32_t id) {
    const qg_polygon_vertices rim = qg_instance_vertices(instance, id);
    qg_point middle = rim.origin;
    for (uint32_t k = 0; k < rim.count; k++) {
        middle.x += (double)rim.x[k] / rim.count;
        middle.z += (double)rim.z[k] / rim.count;
    }
    const uint32_t post = l->posts->count++;
    add_stop(l, 2 * post, id, middle, QG_POST_MIDDLE);
    if (l->posts->stops) l->posts->polygon[2 * post + 1] = id;
}

static void post_polygons(const lister *l, const qg_tile_instance *instance, bool major) {
    for (uint32_t p = 0; p < instance->tile->polygon_count; p++) {
        const uint32_t id = instance->first_id + p, *first = instance->first_portal + p;
        if (!qg_instance_is_live(instance, p)) continue;
        if (major && first[0] == first[1]) post_middle(l, instance, id);
        for (uint32_t i = first[0]; i < first[1]; i++)
            if (instance->portals[i].to > id)
                post_portal(l, instance, id, &instance->portals[i], major);
    }
}

/* A link's own kind is never dearer than the climb that may stand in for it. */
static void post_arc(const lister *l, uint32_t id, const qg_arc *arc) {
    const qg_scale scale = l->map->scale;
    const qg_link *link = arc->link;
    const double fixed = (double)(qg_default_penalty(link->kind) + link->cost) / scale.cell;
    const int32_t count = 1 + qg_round_down(2 * (double)arc->link_bounds.half / ARC_SPACING);
    for (int32_t i = 0; i < count; i++) {
        const double across = qg_mix(arc->low, arc->high, (i + 0.5) / count);
        const qg_point from = qg_link_end(link->from, scale, across);
        const qg_point to = qg_link_end(link->to, scale, across);
        const uint32_t post = l->posts->count++;
        add_stop(l, 2 * post, id, from, QG_POST_TAKE_OFF);
        add_stop(l, 2 * post + 1, arc->to, to, QG_POST_LANDING);
        const double toll = fixed + (double)qg_default_factor(link->kind) * qg_distance(from, to);
        if (l->posts->stops)
            l->posts->toll[post - l->posts->standing] = (float)qg_fmin(toll, MOST_TOLL);
    }
}

static void list_posts(const lister *l) {
    const qg_map *map = l->map;
    l->posts->count = 0;
    for (const qg_tile_instance *instance = qg_next_instance(map, NULL); instance;
         instance = qg_next_instance(map, instance))
        post_polygons(l, instance, true);
    l->posts->major = l->posts->count;
    for (const qg_tile_instance *instance = qg_next_instance(map, NULL); instance;
         instance = qg_next_instance(map, instance))
        post_polygons(l, instance, false);
    l->posts->standing = l->posts->count;
    for (const qg_tile_instance *instance = qg_next_instance(map, NULL); instance;
         instance = qg_next_instance(map, instance))
        for (uint32_t p = 0; p < instance->tile->polygon_count; p++)
            for (uint32_t a = instance->first_arc[p]; a < instance->first_arc[p + 1]; a++)
                post_arc(l, instance->first_id + p, &instance->arcs[a]);
}

bool qg_posts_make(qg_posts *posts, const qg_map *map, qg_arena *arena) {
    const lister l = {map, posts};
    *posts = (qg_posts){.first_stop = QG_ZEROS(arena, uint32_t, (size_t)map->id_limit + 2)};
    if (arena->failed) return false;
    list_posts(&l);
    for (uint32_t id = 0; id < map->id_limit; id++)
        posts->first_stop[id + 2] += posts->first_stop[id + 1];
    posts->stops = QG_NEW(arena, qg_stop, posts->first_stop[map->id_limit + 1]);
    posts->polygon = QG_NEW(arena, uint32_t, 2 * (size_t)posts->count);
    posts->toll = QG_NEW(arena, float, posts->count - posts->standing);
    if (arena->failed) return false;
    list_posts(&l);
    return true;
}
