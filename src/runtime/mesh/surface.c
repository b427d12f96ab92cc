#include "runtime/mesh/surface.h"

#define HAIR 1e-7 /* cells: more than rounding, and far less than the fixed point */

static int32_t bounded(double value, double limit) {
    return qg_round_down(qg_clamp(value, -limit, limit));
}

qg_box_walk qg_box_walk_start(const qg_map *map, qg_point low, qg_point high) {
    const double far = 2.0 * QG_MAX_CELL, height_unit = map->scale.height_unit;
    qg_box_walk walk = {.map = map};
    walk.low = (qg_fixed){bounded(low.x - HAIR, far), bounded(low.y / height_unit, QG_HEIGHT_LIMIT),
                          bounded(low.z - HAIR, far)};
    walk.high =
        (qg_fixed){bounded(high.x + HAIR, far), bounded(high.y / height_unit, QG_HEIGHT_LIMIT) + 1,
                   bounded(high.z + HAIR, far)};
    if (walk.low.x > walk.high.x || walk.low.z > walk.high.z) return walk;
    walk.places = (uint64_t)((walk.high.x >> QG_TILE_BITS) - (walk.low.x >> QG_TILE_BITS) + 1) *
                  (uint64_t)((walk.high.z >> QG_TILE_BITS) - (walk.low.z >> QG_TILE_BITS) + 1);
    return walk;
}

/* Moves to the next tile instance that may touch the box. A box with more places than the map has
 * tile instances goes through the tile instances instead. */
static bool next_instance(qg_box_walk *walk) {
    const qg_map *map = walk->map;
    const int32_t x = walk->low.x >> QG_TILE_BITS, z = walk->low.z >> QG_TILE_BITS;
    const uint32_t width = (uint32_t)((walk->high.x >> QG_TILE_BITS) - x + 1);
    const bool by_instance = walk->places > map->instance_count;
    walk->instance = by_instance && walk->place++ < map->instance_count
                         ? qg_next_instance(map, walk->instance)
                         : NULL;
    walk->word = 0;
    while (!by_instance && !walk->instance && walk->place < walk->places) {
        const uint32_t i = (uint32_t)walk->place++;
        walk->instance =
            qg_map_instance_at(map, x + (int32_t)(i % width), z + (int32_t)(i / width));
    }
    return walk->instance != NULL;
}

bool qg_box_walk_next(qg_box_walk *walk) {
    for (;;) {
        while (walk->bits) {
            const qg_tile_instance *instance = walk->instance;
            const uint32_t index = (walk->word - 1) * 64 + qg_lowest_bit(walk->bits);
            walk->bits &= walk->bits - 1;
            walk->id = instance->first_id + index;
            if (instance->tile->low[index] <= walk->high.y &&
                instance->tile->high[index] >= walk->low.y && qg_instance_is_live(instance, index))
                return true;
        }
        while (!walk->instance || walk->word == walk->instance->tile->polygon_bands.words)
            if (!next_instance(walk)) return false;
        const qg_tile *tile = walk->instance->tile;
        const int32_t x = tile->x * QG_TILE_CELLS, z = tile->z * QG_TILE_CELLS;
        walk->bits = qg_band_index_in_box(&tile->polygon_bands, walk->word++,
                                          qg_bands_of_cells(walk->low.x - x, walk->high.x - x),
                                          qg_bands_of_cells(walk->low.z - z, walk->high.z - z));
    }
}

uint32_t qg_surface_corners(const qg_map *map, uint32_t id, qg_point corners[QG_MAX_CORNERS]) {
    const qg_tile_instance *instance = qg_instance_of(map, id);
    const uint32_t *first = instance->tile->first_corner + (id - instance->first_id);
    for (uint32_t c = first[0]; c < first[1]; c++)
        corners[c - first[0]] = qg_corner_point(map, instance->tile, c);
    return first[1] - first[0];
}

qg_point qg_surface_closest_in_plan(const qg_map *map, uint32_t id, qg_point p) {
    const qg_polygon_vertices rim = qg_polygon_vertices_of(map, id);
    const qg_point local = {p.x - rim.origin.x, 0, p.z - rim.origin.z};
    qg_point closest = p, a = qg_vertex_point(&rim, rim.count - 1), b;
    double best = HUGE_VAL;
    for (uint32_t k = 0; k < rim.count; k++, a = b) {
        b = qg_vertex_point(&rim, k);
        if (qg_turn(a, b, local) >= 0) continue;
        const qg_point on_edge = qg_lerp(a, b, qg_nearest_fraction(a, b, local));
        if (qg_plan_distance2(on_edge, local) >= best) continue;
        best = qg_plan_distance2(on_edge, local);
        closest = (qg_point){on_edge.x + rim.origin.x, 0, on_edge.z + rim.origin.z};
    }
    return closest;
}

qg_point qg_surface_closest(const qg_map *map, uint32_t id, qg_point p) {
    qg_point closest = qg_surface_closest_in_plan(map, id, p);
    closest.y = qg_surface_height(map, id, closest);
    return closest;
}

uint32_t qg_surface_nearest(const qg_map *map, qg_point p, double reach, double rise,
                            qg_point *at) {
    uint32_t nearest = QG_NONE;
    double best = HUGE_VAL;
    qg_box_walk walk = qg_box_walk_start(map, (qg_point){p.x - reach, p.y - rise, p.z - reach},
                                         (qg_point){p.x + reach, p.y + rise, p.z + reach});
    while (qg_box_walk_next(&walk)) {
        const qg_point q = qg_surface_closest(map, walk.id, p);
        const double plan2 = qg_plan_distance2(p, q), up = fabs(q.y - p.y);
        if (plan2 > reach * reach || up > rise || plan2 + up * up >= best) continue;
        best = plan2 + up * up;
        nearest = walk.id;
        *at = q;
    }
    return nearest;
}

qg_range qg_surface_clip(const qg_map *map, uint32_t id, qg_point a, qg_point b) {
    qg_point corners[QG_MAX_CORNERS];
    const uint32_t count = qg_surface_corners(map, id, corners);
    qg_range range = {0, 1};
    for (uint32_t k = 0, before = count - 1; k < count && range.low <= range.high; before = k++)
        range = qg_range_clip(range, -qg_turn(corners[before], corners[k], a) - HAIR,
                              -qg_turn(corners[before], corners[k], b) - HAIR);
    return range;
}

/* A line leaves a polygon by the edge that starts on its right and ends on its left. A corner on
 * the line counts as on the right, for every polygon alike, so the walk cannot go round in circles.
 */
static bool leaves_by(qg_point a, qg_point b, qg_point from, qg_point to) {
    return qg_turn(a, b, from) <= 0 && qg_turn(a, b, to) > 0;
}

static uint32_t next_polygon(const qg_map *map, uint32_t id, qg_point a, qg_point b) {
    const qg_tile_instance *instance = qg_instance_of(map, id);
    const uint32_t *first = instance->first_portal + (id - instance->first_id);
    for (const qg_portal *p = instance->portals + first[0]; p < instance->portals + first[1]; p++)
        if (leaves_by(a, b, qg_tile_point(instance->tile, p->ax, p->az),
                      qg_tile_point(instance->tile, p->bx, p->bz)))
            return p->to;
    return QG_NONE;
}

double qg_surface_walk(const qg_map *map, uint32_t *id, qg_point a, qg_point b) {
    if (a.x == b.x && a.z == b.z) return 1;
    for (uint32_t steps = 0; steps < map->id_limit; steps++) {
        qg_point corners[QG_MAX_CORNERS];
        const uint32_t count = qg_surface_corners(map, *id, corners);
        uint32_t k = 0, before = count - 1;
        while (k < count && !leaves_by(a, b, corners[before], corners[k])) before = k++;
        if (k == count) return 0; /* the line only grazes the polygon */
        const double in = qg_turn(corners[before], corners[k], a);
        const double out = qg_turn(corners[before], corners[k], b);
        if (out >= 0) return 1;
        const uint32_t next = next_polygon(map, *id, a, b);
        if (next == QG_NONE) return in > 0 ? qg_fmin(in / (in - out), 1 - HAIR) : 0;
        *id = next;
    }
    return 0;
}
