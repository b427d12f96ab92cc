/* surface.c: implements the box iterator on each tile's band index, and the other queries in
 * plan view on the fact that every polygon is convex. Heights are in surface_height.c. */
#include "runtime/mesh/surface.h"

#define SURFACE_EPSILON 1e-7 /* cells; above rounding error, and far below one fixed-point step */

static int32_t floor_clamped(double value, double limit) {
    return qg_round_down(qg_clamp(value, -limit, limit));
}

qg_box_iterator qg_box_iterator_start(const qg_map *map, qg_point low, qg_point high) {
    const double far = 2.0 * QG_MAX_CELL, height_unit = map->scale.height_unit;
    qg_box_iterator iterator = {.map = map, .island = QG_NONE};
    /* Round the box outward to whole cells and height units. */
    iterator.low = (qg_fixed){floor_clamped(low.x - SURFACE_EPSILON, far),
                              floor_clamped(low.y / height_unit, QG_HEIGHT_LIMIT),
                              floor_clamped(low.z - SURFACE_EPSILON, far)};
    iterator.high = (qg_fixed){floor_clamped(high.x + SURFACE_EPSILON, far),
                               floor_clamped(high.y / height_unit, QG_HEIGHT_LIMIT) + 1,
                               floor_clamped(high.z + SURFACE_EPSILON, far)};
    if (iterator.low.x > iterator.high.x || iterator.low.z > iterator.high.z) return iterator;
    iterator.position_count =
        (uint64_t)((iterator.high.x >> QG_TILE_BITS) - (iterator.low.x >> QG_TILE_BITS) + 1) *
        (uint64_t)((iterator.high.z >> QG_TILE_BITS) - (iterator.low.z >> QG_TILE_BITS) + 1);
    return iterator;
}

/* Moves to the next instance that may overlap the box. If the box covers more tile positions
 * than the map has instances, it goes through the instances instead. */
static bool next_instance(qg_box_iterator *iterator) {
    const qg_map *map = iterator->map;
    const int32_t x = iterator->low.x >> QG_TILE_BITS, z = iterator->low.z >> QG_TILE_BITS;
    const uint32_t width = (uint32_t)((iterator->high.x >> QG_TILE_BITS) - x + 1);
    const bool by_instance = iterator->position_count > map->instance_count;
    iterator->instance = by_instance && iterator->position++ < map->instance_count
                             ? qg_next_instance(map, iterator->instance)
                             : NULL;
    iterator->word = 0;
    while (!by_instance && !iterator->instance && iterator->position < iterator->position_count) {
        const uint32_t i = (uint32_t)iterator->position++;
        iterator->instance =
            qg_map_instance_at(map, x + (int32_t)(i % width), z + (int32_t)(i / width));
    }
    return iterator->instance != NULL;
}

/* Returns those of the next 64 polygons of the iterator's tile that are live and may overlap the
 * box. The band index filters only in plan view. */
static uint64_t next_candidates(qg_box_iterator *iterator) {
    const qg_tile_instance *instance = iterator->instance;
    const qg_tile *tile = instance->tile;
    const int32_t x = tile->x * QG_TILE_CELLS, z = tile->z * QG_TILE_CELLS;
    const uint32_t word = iterator->word++;
    uint64_t kept = 0;
    for (uint64_t bits =
             qg_band_index_in_box(&tile->polygon_bands, word,
                                  qg_bands_of_cells(iterator->low.x - x, iterator->high.x - x),
                                  qg_bands_of_cells(iterator->low.z - z, iterator->high.z - z));
         bits; bits &= bits - 1) {
        const uint32_t bit = qg_lowest_bit(bits), index = word * 64 + bit;
        const uint32_t piece = tile->piece[index];
        const bool is_kept = iterator->island == QG_NONE
                                 ? instance->mask[piece] == QG_LIVE
                                 : instance->island[piece] == iterator->island;
        kept |= (uint64_t)(is_kept & (tile->low[index] <= iterator->high.y) &
                           (tile->high[index] >= iterator->low.y))
                << bit;
    }
    return kept;
}

/* True if the iterator's tile has any ground of the island that is asked for. */
static bool has_island(const qg_box_iterator *iterator) {
    bool is_there = iterator->island == QG_NONE;
    for (uint32_t i = 0; !is_there && i < iterator->instance->tile->piece_count; i++)
        is_there = iterator->instance->island[i] == iterator->island;
    return is_there;
}

bool qg_box_iterator_refill(qg_box_iterator *iterator) {
    while (!iterator->bits) {
        while (!iterator->instance ||
               iterator->word == iterator->instance->tile->polygon_bands.words) {
            if (!next_instance(iterator)) return false;
            if (!has_island(iterator))
                iterator->word = iterator->instance->tile->polygon_bands.words;
        }
        iterator->bits = next_candidates(iterator);
    }
    return true;
}

uint32_t qg_surface_corners(const qg_map *map, uint32_t id, qg_point corners[QG_MAX_CORNERS]) {
    const qg_tile_instance *instance = qg_instance_of(map, id);
    const uint32_t *first = instance->tile->first_corner + (id - instance->first_id);
    for (uint32_t c = first[0]; c < first[1]; c++)
        corners[c - first[0]] = qg_corner_point(map, instance->tile, c);
    return first[1] - first[0];
}

qg_point qg_polygon_middle(const qg_map *map, uint32_t id, double y) {
    qg_point corners[QG_MAX_CORNERS], middle = {0, y, 0};
    const uint32_t count = qg_surface_corners(map, id, corners);
    for (uint32_t k = 0; k < count; k++) {
        middle.x += corners[k].x / count;
        middle.z += corners[k].z / count;
    }
    return middle;
}

qg_point qg_surface_closest_in_plan(const qg_map *map, uint32_t id, qg_point p) {
    const qg_polygon_vertices vertices = qg_polygon_vertices_of(map, id);
    const qg_point local = {p.x - vertices.origin.x, 0, p.z - vertices.origin.z};
    qg_point closest = p, a = qg_vertex_point(&vertices, vertices.count - 1), b;
    double best = HUGE_VAL;
    for (uint32_t k = 0; k < vertices.count; k++, a = b) {
        b = qg_vertex_point(&vertices, k);
        /* The nearest point is on an edge that has `p` on its outer side. If there is no such
         * edge, `p` is inside and is its own nearest point. */
        if (qg_signed_area2(a, b, local) >= 0) continue;
        const qg_point on_edge = qg_lerp(a, b, qg_nearest_fraction(a, b, local));
        if (qg_plan_distance2(on_edge, local) >= best) continue;
        best = qg_plan_distance2(on_edge, local);
        closest = (qg_point){on_edge.x + vertices.origin.x, 0, on_edge.z + vertices.origin.z};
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
    qg_box_iterator iterator =
        qg_box_iterator_start(map, (qg_point){p.x - reach, p.y - rise, p.z - reach},
                              (qg_point){p.x + reach, p.y + rise, p.z + reach});
    while (qg_box_iterator_next(&iterator)) {
        const qg_point q = qg_surface_closest(map, iterator.id, p);
        const double plan2 = qg_plan_distance2(p, q), up = fabs(q.y - p.y);
        if (plan2 > reach * reach || up > rise || plan2 + up * up >= best) continue;
        best = plan2 + up * up;
        nearest = iterator.id;
        *at = q;
    }
    return nearest;
}

qg_range qg_surface_clip(const qg_map *map, uint32_t id, qg_point a, qg_point b) {
    qg_point corners[QG_MAX_CORNERS];
    const uint32_t count = qg_surface_corners(map, id, corners);
    qg_range range = {0, 1};
    /* Clip the segment against the half-plane inside each edge. */
    for (uint32_t k = 0, before = count - 1; k < count && range.low <= range.high; before = k++)
        range =
            qg_range_clip(range, -qg_signed_area2(corners[before], corners[k], a) - SURFACE_EPSILON,
                          -qg_signed_area2(corners[before], corners[k], b) - SURFACE_EPSILON);
    return range;
}

/* A line leaves a polygon by the edge that starts on its right and ends on its left. A corner on
 * the line counts as being on the right for every polygon alike, so a walk cannot cycle. */
static bool leaves_by(qg_point a, qg_point b, qg_point from, qg_point to) {
    return qg_signed_area2(a, b, from) <= 0 && qg_signed_area2(a, b, to) > 0;
}

static uint32_t next_polygon(const qg_map *map, uint32_t id, qg_point a, qg_point b) {
    const qg_tile_instance *instance = qg_instance_of(map, id);
    const qg_portal_span portals = qg_instance_portals(instance, id);
    for (const qg_portal *p = portals.first; p < portals.end; p++)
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
        /* Find the edge by which the line leaves this polygon. */
        uint32_t k = 0, before = count - 1;
        while (k < count && !leaves_by(a, b, corners[before], corners[k])) before = k++;
        if (k == count) return 0; /* The line only grazes the polygon. */
        const double in = qg_signed_area2(corners[before], corners[k], a);
        const double out = qg_signed_area2(corners[before], corners[k], b);
        /* If `b` is on the inner side of that edge, the walk ends in this polygon. */
        if (out >= 0) return 1;
        /* Otherwise go through the portal there. With no portal, the walk stops at the edge. */
        const uint32_t next = next_polygon(map, *id, a, b);
        if (next == QG_NONE) return in > 0 ? qg_fmin(in / (in - out), 1 - SURFACE_EPSILON) : 0;
        *id = next;
    }
    return 0;
}
