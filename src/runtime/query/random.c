/* random.c: random points, uniform over the ground. A polygon is drawn with a chance in proportion
 * to its area, then a triangle of it likewise, then a point of that triangle. */
#include "runtime/query/random.h"

#include "base/error.h"
#include "runtime/mesh/surface.h"
#include "runtime/query/flood.h"
#include "runtime/query/polygon_shape.h"
#include "runtime/query/query.h"

enum { MOST_DRAWS = 64 };

/* Draws one of a stream of things by weight, without knowing how many there will be. */
typedef struct lottery {
    uint64_t *seed;
    double total;
} lottery;

static bool takes_lead(lottery *l, double weight) {
    l->total += weight;
    return weight > 0 && qg_random_fraction(l->seed) * l->total <= weight;
}

static double area2_of(const qg_outline *outline) {
    double area2 = 0;
    for (uint32_t k = 2; k < outline->count; k++)
        area2 += qg_turn(outline->corners[0], outline->corners[k - 1], outline->corners[k]);
    return area2;
}

/* `outline` is a part of polygon `id`, and has some area. */
static qg_place point_in(const qg_map *map, uint32_t id, const qg_outline *outline,
                         uint64_t *seed) {
    const qg_point *c = outline->corners;
    lottery l = {seed, 0};
    uint32_t chosen = 2;
    for (uint32_t k = 2; k < outline->count; k++)
        if (takes_lead(&l, qg_turn(c[0], c[k - 1], c[k]))) chosen = k;
    const qg_point on_base = qg_lerp(c[chosen - 1], c[chosen], qg_random_fraction(seed));
    const qg_point p = qg_lerp(c[0], on_base, sqrt(qg_random_fraction(seed)));
    return (qg_place){qg_surface_closest(map, id, p), id};
}

/* Draws until the polygon is open. If few are, it looks at them all. */
static uint32_t draw_open_polygon(const qg_access *access, uint64_t *seed) {
    const qg_map *map = access->map;
    for (int draws = 0; draws < MOST_DRAWS; draws++) {
        const uint32_t id =
            qg_polygon_by_area(access->world->connectivity, map, qg_random_fraction(seed));
        if (id != QG_NONE && qg_is_open(access, id)) return id;
    }
    lottery l = {seed, 0};
    uint32_t chosen = QG_NONE;
    for (const qg_tile_instance *instance = qg_next_instance(map, NULL); instance;
         instance = qg_next_instance(map, instance))
        for (uint32_t p = 0; p < instance->tile->polygon_count; p++)
            if (qg_instance_is_live(instance, p) && qg_is_open(access, instance->first_id + p) &&
                takes_lead(&l, qg_tile_area2(instance->tile, p)))
                chosen = instance->first_id + p;
    return chosen;
}

qg_status qg_random_point(qg_query *query, const qg_filter *filter, uint64_t *seed, qg_spot *point,
                          qg_error *err) {
    if (!query || !seed || !point)
        return QG_FAIL(err, QG_ERR_ARGUMENT, "query, seed or point is NULL");
    *point = (qg_spot){0};
    qg_access access;
    qg_status status = qg_catch_up(query, err);
    if (status == QG_OK) status = qg_access_read(&access, query->world, filter, err);
    if (status != QG_OK) return status;
    const uint32_t id = draw_open_polygon(&access, seed);
    if (id == QG_NONE) return QG_OK;
    qg_outline whole;
    whole.count = qg_surface_corners(access.map, id, whole.corners);
    *point = qg_spot_of(access.map, point_in(access.map, id, &whole, seed));
    return QG_OK;
}

/* A point of the open polygons in `floor`, within the square around a circle. */
static qg_place draw_in_square(const qg_access *access, const qg_sparse_set *floor,
                               qg_circle circle, uint64_t *seed) {
    const qg_point c = circle.centre;
    const qg_point low = {c.x - circle.radius, 0, c.z - circle.radius};
    const qg_point high = {c.x + circle.radius, 0, c.z + circle.radius};
    lottery l = {seed, 0};
    uint32_t chosen = QG_NONE;
    qg_outline part;
    for (uint32_t i = 0; i < floor->count; i++) {
        if (!qg_is_open(access, floor->items[i])) continue;
        qg_outline_in_box(&part, access->map, floor->items[i], low, high);
        if (takes_lead(&l, area2_of(&part))) chosen = floor->items[i];
    }
    if (chosen == QG_NONE) return QG_NOWHERE;
    qg_outline_in_box(&part, access->map, chosen, low, high);
    return point_in(access->map, chosen, &part, seed);
}

static qg_place draw_near(const qg_compiled_filter *rules, qg_place centre, double radius,
                          qg_sparse_set *floor, uint64_t *seed) {
    const qg_circle circle = {centre.at, radius};
    qg_sparse_set_restart(floor, centre.id);
    for (uint32_t i = 0; i < floor->count; i++) {
        qg_flood_portals(&rules->access, floor->items[i], circle, floor);
        qg_flood_links(rules, floor->items[i], circle, floor, NULL, NULL);
    }
    for (int draws = 0; draws < MOST_DRAWS; draws++) {
        const qg_place drawn = draw_in_square(&rules->access, floor, circle, seed);
        if (drawn.id == QG_NONE) break;
        if (qg_plan_distance(drawn.at, centre.at) <= radius) return drawn;
    }
    centre.at = qg_surface_closest(rules->access.map, centre.id, centre.at);
    return qg_is_open(&rules->access, centre.id) ? centre : QG_NOWHERE;
}

qg_status qg_random_point_near(qg_query *query, qg_spot centre, float radius,
                               const qg_filter *filter, uint64_t *seed, qg_spot *point,
                               qg_error *err) {
    if (!seed || !point) return QG_FAIL(err, QG_ERR_ARGUMENT, "seed or point is NULL");
    *point = (qg_spot){0};
    qg_compiled_filter rules;
    qg_status status = qg_check_call(query, centre.position, "centre", err);
    if (status == QG_OK) status = qg_check_radius(radius, err);
    if (status == QG_OK) status = qg_compile_filter(&rules, query->world, filter, err);
    if (status != QG_OK) return status;
    const qg_map *map = rules.access.map;
    const qg_place place = qg_place_of(&rules.access, centre);
    if (place.id == QG_NONE) return QG_OK;
    const double cells = (double)radius / map->scale.cell;
    *point = qg_spot_of(map, draw_near(&rules, place, cells, &query->polygons, seed));
    return QG_OK;
}
