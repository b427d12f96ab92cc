/* random.c: random points, uniform over the ground. A polygon is drawn with a chance in proportion
 * to its area, then a triangle of it likewise, then a point of that triangle. */
#include "runtime/query/random.h"

#include "base/error.h"
#include "runtime/mesh/surface.h"
#include "runtime/query/flood.h"
#include "runtime/query/polygon_shape.h"
#include "runtime/query/query.h"

enum { MAX_DRAWS = 64 }; /* of rejection sampling, before it gives up */

/* Weighted reservoir sampling: picks one item of a stream, with a chance in proportion to its
 * weight, without knowing how many items there will be. */
typedef struct reservoir {
    uint64_t *seed;
    double total;
} reservoir;

/* Offers the next item, and returns true if it replaces the one picked so far. */
static bool reservoir_accepts(reservoir *sampler, double weight) {
    sampler->total += weight;
    return weight > 0 && qg_random_fraction(sampler->seed) * sampler->total <= weight;
}

static double area2_of(const qg_clipped_polygon *part) {
    double area2 = 0;
    for (uint32_t k = 2; k < part->count; k++)
        area2 += qg_signed_area2(part->corners[0], part->corners[k - 1], part->corners[k]);
    return area2;
}

/* Returns a uniform random point of a part of polygon `id`. The part must have some area. */
static qg_place point_in(const qg_map *map, uint32_t id, const qg_clipped_polygon *part,
                         uint64_t *seed) {
    const qg_point *c = part->corners;
    reservoir sampler = {seed, 0};
    uint32_t chosen = 2;
    for (uint32_t k = 2; k < part->count; k++)
        if (reservoir_accepts(&sampler, qg_signed_area2(c[0], c[k - 1], c[k]))) chosen = k;
    /* A triangle widens linearly from its tip, so the square root makes the density uniform. */
    const qg_point on_base = qg_lerp(c[chosen - 1], c[chosen], qg_random_fraction(seed));
    const qg_point p = qg_lerp(c[0], on_base, sqrt(qg_random_fraction(seed)));
    return (qg_place){qg_surface_closest(map, id, p), id};
}

/* Returns a random open polygon, weighted by area, or QG_NONE if there is none. */
static uint32_t draw_open_polygon(const qg_access *access, uint64_t *seed) {
    const qg_map *map = access->map;
    /* Rejection sampling is quick as long as a fair share of the ground is open. */
    for (int draws = 0; draws < MAX_DRAWS; draws++) {
        const uint32_t id =
            qg_polygon_by_area(access->world->connectivity, map, qg_random_fraction(seed));
        if (id != QG_NONE && qg_is_open(access, id)) return id;
    }
    /* Little of it is, so go through every polygon. */
    reservoir sampler = {seed, 0};
    uint32_t chosen = QG_NONE;
    for (const qg_tile_instance *instance = qg_next_instance(map, NULL); instance;
         instance = qg_next_instance(map, instance))
        for (uint32_t p = 0; p < instance->tile->polygon_count; p++)
            if (qg_instance_is_live(instance, p) && qg_is_open(access, instance->first_id + p) &&
                reservoir_accepts(&sampler,
                                  qg_tile_area2(instance->tile, p) * QG_SUBCELL * QG_SUBCELL))
                chosen = instance->first_id + p;
    return chosen;
}

qg_status qg_random_point(qg_query *query, const qg_filter *filter, uint64_t *seed, qg_spot *point,
                          qg_error *err) {
    if (!query || !seed || !point)
        return QG_FAIL(err, QG_ERR_ARGUMENT, "query, seed or point is NULL");
    *point = (qg_spot){0};
    qg_access access;
    qg_status status = qg_query_refresh(query, err);
    if (status == QG_OK) status = qg_access_read(&access, query->world, filter, err);
    if (status != QG_OK) return status;
    const uint32_t id = draw_open_polygon(&access, seed);
    if (id == QG_NONE) return QG_OK;
    qg_clipped_polygon whole;
    whole.count = qg_surface_corners(access.map, id, whole.corners);
    *point = qg_spot_of(access.map, point_in(access.map, id, &whole, seed));
    return QG_OK;
}

/* Returns a random point of the open polygons in `floor`, within the square around a circle. */
static qg_place draw_in_square(const qg_access *access, const qg_sparse_set *floor,
                               qg_circle circle, uint64_t *seed) {
    const qg_point c = circle.centre;
    const qg_point low = {c.x - circle.radius, 0, c.z - circle.radius};
    const qg_point high = {c.x + circle.radius, 0, c.z + circle.radius};
    reservoir sampler = {seed, 0};
    uint32_t chosen = QG_NONE;
    qg_clipped_polygon part;
    for (uint32_t i = 0; i < floor->count; i++) {
        if (!qg_is_open(access, floor->items[i])) continue;
        qg_clip_polygon_to_box(&part, access->map, floor->items[i], low, high);
        if (reservoir_accepts(&sampler, area2_of(&part))) chosen = floor->items[i];
    }
    if (chosen == QG_NONE) return QG_NOWHERE;
    qg_clip_polygon_to_box(&part, access->map, chosen, low, high);
    return point_in(access->map, chosen, &part, seed);
}

static qg_place draw_near(const qg_compiled_filter *filter, qg_place centre, double radius,
                          qg_sparse_set *floor, uint64_t *seed) {
    const qg_circle circle = {centre.at, radius};
    /* Find the polygons that can be reached without leaving the circle. */
    qg_sparse_set_restart(floor, centre.id);
    for (uint32_t i = 0; i < floor->count; i++) {
        qg_flood_portals(&filter->access, floor->items[i], circle, floor);
        qg_flood_links(filter, floor->items[i], circle, floor, NULL, NULL);
    }
    /* Draw from the square until a point falls in the circle. If none does, use the centre. */
    for (int draws = 0; draws < MAX_DRAWS; draws++) {
        const qg_place drawn = draw_in_square(&filter->access, floor, circle, seed);
        if (drawn.id == QG_NONE) break;
        if (qg_plan_distance(drawn.at, centre.at) <= radius) return drawn;
    }
    centre.at = qg_surface_closest(filter->access.map, centre.id, centre.at);
    return qg_is_open(&filter->access, centre.id) ? centre : QG_NOWHERE;
}

qg_status qg_random_point_near(qg_query *query, qg_spot centre, float radius,
                               const qg_filter *filter, uint64_t *seed, qg_spot *point,
                               qg_error *err) {
    if (!seed || !point) return QG_FAIL(err, QG_ERR_ARGUMENT, "seed or point is NULL");
    *point = (qg_spot){0};
    qg_compiled_filter compiled;
    qg_status status = qg_check_call(query, centre.position, "centre", err);
    if (status == QG_OK) status = qg_check_radius(radius, err);
    if (status == QG_OK) status = qg_compile_filter(&compiled, query->world, filter, err);
    if (status != QG_OK) return status;
    const qg_map *map = compiled.access.map;
    const qg_place place = qg_place_of(&compiled.access, centre);
    if (place.id == QG_NONE) return QG_OK;
    const double cells = (double)radius / map->scale.cell;
    *point = qg_spot_of(map, draw_near(&compiled, place, cells, &query->polygons, seed));
    return QG_OK;
}
