/* surface_height.c: finds the height of a polygon's surface at a point, by barycentric
 * interpolation in the triangle that contains the point.
 *
 * A polygon without triangles of its own is a fan, in which the diagonals tell which triangle
 * that is. A polygon on rolling ground can have hundreds of triangles, too many to try in turn,
 * so its tile instance keeps a band index of them (base/band_index.h). Only if no triangle
 * contains the point, as when it is just beside the polygon, are they all tried for the one that
 * it is least far outside. */
#include "runtime/mesh/surface.h"

/* A point counts as inside a triangle if all its barycentric weights are above this. */
#define MIN_INSIDE_WEIGHT (-1.0 / 4096)

typedef struct height_query {
    const qg_tile *tile;
    uint32_t polygon, first_corner, corners;
    double x, z; /* the point, in fixed point from the tile's origin */
} height_query;

/* Returns a vertex with x and z relative to the query point, in fixed point, and y in height
 * units. */
static inline qg_point relative_vertex(const height_query *query, uint32_t v) {
    const qg_tile *tile = query->tile;
    if (v >= query->corners) {
        const qg_fixed f = tile->points[tile->first_point[query->polygon] + v - query->corners];
        return (qg_point){f.x - query->x, f.y, f.z - query->z};
    }
    const uint32_t c = query->first_corner + v;
    return (qg_point){tile->corner_x[c] - query->x, tile->corner_y[c],
                      tile->corner_z[c] - query->z};
}

/* Returns twice the signed area of the triangle that two vertices form with the query point. */
static double area_with_point(qg_point a, qg_point b) {
    return a.z * b.x - a.x * b.z;
}

typedef struct height_sample {
    double min_weight; /* the point's least barycentric weight: negative outside the triangle */
    double height;
} height_sample;

/* If the point is deeper inside this triangle than in `*best`, replaces that and returns true. */
static inline bool try_triangle(const height_query *query, qg_triangle t, height_sample *best) {
    const qg_point a = relative_vertex(query, t.v[0]), b = relative_vertex(query, t.v[1]),
                   c = relative_vertex(query, t.v[2]);
    double wa = area_with_point(b, c), wb = area_with_point(c, a), wc = area_with_point(a, b);
    const double area = wa + wb + wc, least = qg_fmin(wa, qg_fmin(wb, wc));
    /* The weights are not yet divided by the area. A degenerate triangle is skipped. */
    if (least <= best->min_weight * area || area < 0.5) return false;
    /* Clamp the weights, so that a point outside gets a height on the triangle's border. */
    wa = qg_fmax(wa, 0);
    wb = qg_fmax(wb, 0);
    wc = qg_fmax(wc, 0);
    *best = (height_sample){least / area, (wa * a.y + wb * b.y + wc * c.y) / (wa + wb + wc)};
    return true;
}

static qg_triangle fan_triangle(uint32_t index) {
    return (qg_triangle){{0, (uint16_t)(index + 1), (uint16_t)(index + 2)}};
}

/* Tries the fan's triangle whose index is the number of diagonals with the point on their left. */
static bool find_in_fan(const height_query *query, height_sample *found) {
    const qg_point apex = relative_vertex(query, 0);
    uint32_t index = 0;
    for (uint32_t k = 2; k + 1 < query->corners; k++)
        index += area_with_point(apex, relative_vertex(query, k)) > 0;
    return try_triangle(query, fan_triangle(index), found);
}

/* Tries those of triangles `first` up to `end` that the index puts near the point, or all of
 * them if `bands` is NULL. Stops at the first that contains it. */
static bool find_in_triangles(const height_query *query, const qg_band_index *bands, uint32_t first,
                              uint32_t end, height_sample *found) {
    const int32_t x = qg_band_at((int32_t)query->x), z = qg_band_at((int32_t)query->z);
    for (uint32_t word = first / 64; word * 64 < end; word++) {
        uint64_t bits = bands ? qg_band_index_at(bands, word, x, z) : UINT64_MAX;
        /* The index covers the whole tile, so mask out the triangles of earlier polygons. */
        if (word == first / 64) bits &= UINT64_MAX << first % 64;
        for (; bits; bits &= bits - 1) {
            const uint32_t t = word * 64 + qg_lowest_bit(bits);
            if (t >= end) return false;
            if (try_triangle(query, query->tile->triangles[t], found)) return true;
        }
    }
    return false;
}

/* Returns the height in the triangle that the point is least far outside. */
static double height_in_nearest_triangle(const height_query *query, uint32_t first, uint32_t end) {
    height_sample best = {-HUGE_VAL, query->tile->low[query->polygon]};
    const uint32_t count = qg_tile_triangle_count(query->tile, query->polygon);
    for (uint32_t t = 0; t < count; t++)
        (void)try_triangle(query, first < end ? query->tile->triangles[first + t] : fan_triangle(t),
                           &best);
    return best.height;
}

double qg_surface_height(const qg_map *map, uint32_t id, qg_point p) {
    const qg_tile_instance *instance = qg_instance_of(map, id);
    const qg_tile *tile = instance->tile;
    const uint32_t index = id - instance->first_id;
    /* A level polygon needs no search. */
    if (tile->low[index] == tile->high[index]) return tile->low[index] * map->scale.height_unit;
    const qg_point origin = qg_tile_point(tile, 0, 0);
    const uint32_t *corner = tile->first_corner + index;
    const height_query query = {
        tile,
        index,
        corner[0],
        corner[1] - corner[0],
        qg_clamp((p.x - origin.x) * QG_SUBCELLS, -QG_HEIGHT_LIMIT, QG_HEIGHT_LIMIT),
        qg_clamp((p.z - origin.z) * QG_SUBCELLS, -QG_HEIGHT_LIMIT, QG_HEIGHT_LIMIT)};
    const uint32_t first = tile->first_triangle[index], end = tile->first_triangle[index + 1];
    const qg_band_index *bands = end - first > QG_FEW_TRIANGLES && instance->triangle_bands.sets
                                     ? &instance->triangle_bands
                                     : NULL;
    height_sample found = {MIN_INSIDE_WEIGHT, 0};
    const bool is_inside = first == end ? find_in_fan(&query, &found)
                                        : find_in_triangles(&query, bands, first, end, &found);
    return (is_inside ? found.height : height_in_nearest_triangle(&query, first, end)) *
           map->scale.height_unit;
}

/* Returns the bands that a triangle overlaps along one axis, given its vertices' coordinates. One
 * that starts exactly on a band's border is also put in the band before. */
static qg_band_range bands_of_triangle(int32_t a, int32_t b, int32_t c) {
    return (qg_band_range){qg_band_at(qg_min(a, qg_min(b, c)) - 1),
                           qg_band_at(qg_max(a, qg_max(b, c)))};
}

static void index_polygon(const qg_tile *tile, uint32_t polygon, qg_band_index *bands) {
    const uint32_t first = tile->first_triangle[polygon];
    for (uint32_t t = first; t < tile->first_triangle[polygon + 1]; t++) {
        qg_fixed v[3];
        qg_tile_triangle(tile, polygon, t - first, v);
        qg_band_index_add(bands, t, bands_of_triangle(v[0].x, v[1].x, v[2].x),
                          bands_of_triangle(v[0].z, v[1].z, v[2].z));
    }
}

static bool has_many_triangles(const qg_tile *tile, uint32_t polygon) {
    return tile->first_triangle[polygon + 1] - tile->first_triangle[polygon] > QG_FEW_TRIANGLES;
}

bool qg_map_index_triangles(qg_map *map, qg_arena *arena) {
    for (qg_tile_instance *instance = map->instances;
         instance < map->instances + map->instance_count; instance++) {
        const qg_tile *tile = instance->tile;
        qg_band_index *bands = &instance->triangle_bands;
        for (uint32_t p = 0; p < tile->polygon_count; p++) {
            if (!has_many_triangles(tile, p)) continue;
            if (!bands->sets)
                *bands =
                    qg_band_index_make(arena, QG_BANDS, tile->first_triangle[tile->polygon_count]);
            if (!bands->sets) return false;
            index_polygon(tile, p, bands);
        }
    }
    return true;
}
