/* surface_height.c: finds the height of a polygon's surface at a point, by barycentric
 * interpolation in the triangle that contains the point.
 *
 * A polygon without triangles of its own is a fan, in which the diagonals tell which triangle
 * that is. A polygon on rolling ground can have hundreds of triangles, too many to try in turn,
 * so its tile instance keeps a band index of them (base/band_index.h). Only if no triangle
 * contains the point, as when it is just beside the polygon, are they all tried for the one that
 * it is least far outside. */
#include "runtime/mesh/surface.h"

/* The query point is rounded to this many bits below a subcell, so that all the rest is exact. It
 * counts as inside a triangle if no barycentric weight is below -2^-INSIDE_BITS. */
enum { POINT_BITS = 12, INSIDE_BITS = 12 };

typedef struct height_query {
    const qg_tile *tile;
    int64_t x, z; /* the point, from the tile's origin */
    /* A polygon numbers its corners first. Adding one of these gives the vertex in the tile. */
    uint32_t corners, corner_base, point_base;
} height_query;

/* A triangle, and twice the area that the point makes with the side that is opposite each vertex.
 */
typedef struct height_sample {
    uint32_t vertices[3];
    int64_t weights[3];
} height_sample;

static inline int64_t relative(const uint16_t *axis, uint32_t vertex, int64_t to) {
    return ((int64_t)axis[vertex] << POINT_BITS) - to;
}

static inline height_sample sample_triangle(const height_query *query, qg_triangle triangle) {
    height_sample sample;
    int64_t x[3], z[3];
    for (int k = 0; k < 3; k++) {
        const uint32_t v = triangle.v[k];
        sample.vertices[k] = v + (v < query->corners ? query->corner_base : query->point_base);
        x[k] = relative(query->tile->corner_x, sample.vertices[k], query->x);
        z[k] = relative(query->tile->corner_z, sample.vertices[k], query->z);
    }
    sample.weights[0] = z[1] * x[2] - x[1] * z[2];
    sample.weights[1] = z[2] * x[0] - x[2] * z[0];
    sample.weights[2] = z[0] * x[1] - x[0] * z[1];
    return sample;
}

/* A degenerate triangle contains nothing. */
static inline bool contains_point(const height_sample *sample) {
    const int64_t *w = sample->weights, area = w[0] + w[1] + w[2],
                  slack = (int64_t)((uint64_t)area >> INSIDE_BITS);
    return ((w[0] + slack) | (w[1] + slack) | (w[2] + slack) | (area - 1)) >= 0;
}

/* The weights are clamped, so that a point outside gets a height on the triangle's border. */
static inline double interpolate(const qg_tile *tile, const height_sample *sample) {
    double sum = 0, total = 0;
    for (int k = 0; k < 3; k++) {
        const double weight = (double)(sample->weights[k] > 0 ? sample->weights[k] : 0);
        sum += weight * qg_tile_item(tile, tile->heights, sample->vertices[k]);
        total += weight;
    }
    return tile->lowest + sum / total;
}

/* Returns the fan's triangle whose index is the number of diagonals with the point on their left.
 */
static qg_triangle find_in_fan(const height_query *query) {
    const uint16_t *x = query->tile->corner_x + query->corner_base,
                   *z = query->tile->corner_z + query->corner_base;
    const int64_t apex_x = relative(x, 0, query->x), apex_z = relative(z, 0, query->z);
    uint32_t index = 0;
    for (uint32_t k = 2; k + 1 < query->corners; k++)
        index += apex_z * (x[k] - x[0]) > apex_x * (z[k] - z[0]);
    return qg_fan_triangle(index);
}

/* Tries those of triangles `first` up to `end` that the index puts near the point, or all of
 * them if there is no index. Stops at the first that contains it. */
static bool find_in_triangles(const height_query *query, const qg_band_index *bands, uint32_t first,
                              uint32_t end, height_sample *found) {
    const bool is_indexed = end - first > QG_FEW_TRIANGLES && bands->sets;
    const int32_t x = qg_band_at((int32_t)(query->x / (1 << POINT_BITS))),
                  z = qg_band_at((int32_t)(query->z / (1 << POINT_BITS)));
    /* The index covers the whole tile, so mask out the triangles of earlier polygons. */
    uint64_t mask = UINT64_MAX << first % 64;
    for (uint32_t word = first / 64; word * 64 < end; word++, mask = UINT64_MAX)
        for (uint64_t bits = is_indexed ? qg_band_index_at(bands, word, x, z) & mask : mask; bits;
             bits &= bits - 1) {
            const uint32_t t = word * 64 + qg_lowest_bit(bits);
            if (t >= end) return false;
            *found = sample_triangle(query, qg_stored_triangle(query->tile, t));
            if (contains_point(found)) return true;
        }
    return false;
}

/* Returns the height in the triangle that the point is least far outside. */
static double height_in_nearest_triangle(height_query query, uint32_t polygon, uint32_t first,
                                         uint32_t end) {
    double height = query.tile->low[polygon], best = -HUGE_VAL;
    for (uint32_t t = 0; t < (first < end ? end - first : query.corners - 2); t++) {
        const height_sample sample = sample_triangle(
            &query, first < end ? qg_stored_triangle(query.tile, first + t) : qg_fan_triangle(t));
        const int64_t *w = sample.weights, area = w[0] + w[1] + w[2];
        const double least = qg_fmin((double)w[0], qg_fmin((double)w[1], (double)w[2]));
        if (area <= 0 || least / (double)area <= best) continue;
        best = least / (double)area;
        height = interpolate(query.tile, &sample);
    }
    return height;
}

/* Converts cells from a tile's origin to the units of a height_query. A point far outside the tile
 * is brought nearer, so that no product overflows. */
static inline int64_t query_coordinate(double cells) {
    return (int64_t)(qg_clamp(cells, -2.0 * QG_TILE_CELLS, 3.0 * QG_TILE_CELLS) *
                     (QG_SUBCELLS << POINT_BITS));
}

double qg_uneven_height(const qg_tile_instance *instance, uint32_t index, double x, double z) {
    const qg_tile *tile = instance->tile;
    const uint32_t *corner = tile->first_corner + index;
    height_query query = {tile,
                          query_coordinate(x - tile->x * QG_TILE_CELLS),
                          query_coordinate(z - tile->z * QG_TILE_CELLS),
                          corner[1] - corner[0],
                          corner[0],
                          0};
    const uint32_t first = qg_tile_item(tile, tile->first_triangle, index);
    const uint32_t end = qg_tile_item(tile, tile->first_triangle, index + 1);
    height_sample found;
    bool is_inside;
    if (first == end) {
        found = sample_triangle(&query, find_in_fan(&query));
        is_inside = contains_point(&found);
    } else {
        query.point_base = tile->first_corner[tile->polygon_count] +
                           qg_tile_item(tile, tile->first_point, index) - query.corners;
        is_inside = find_in_triangles(&query, &instance->triangle_bands, first, end, &found);
    }
    return is_inside ? interpolate(tile, &found)
                     : height_in_nearest_triangle(query, index, first, end);
}

/* Returns the bands that a triangle overlaps along one axis, given its vertices' coordinates. One
 * that starts exactly on a band's border is also put in the band before. */
static qg_band_range bands_of_triangle(int32_t a, int32_t b, int32_t c) {
    return (qg_band_range){qg_band_at(qg_min(a, qg_min(b, c)) - 1),
                           qg_band_at(qg_max(a, qg_max(b, c)))};
}

static void index_polygon(const qg_tile *tile, uint32_t polygon, qg_band_index *bands) {
    const uint32_t first = qg_tile_item(tile, tile->first_triangle, polygon);
    for (uint32_t t = first; t < qg_tile_item(tile, tile->first_triangle, polygon + 1); t++) {
        qg_fixed v[3];
        qg_tile_triangle(tile, polygon, t - first, v);
        qg_band_index_add(bands, t, bands_of_triangle(v[0].x, v[1].x, v[2].x),
                          bands_of_triangle(v[0].z, v[1].z, v[2].z));
    }
}

static bool has_many_triangles(const qg_tile *tile, uint32_t polygon) {
    return qg_tile_item(tile, tile->first_triangle, polygon + 1) -
               qg_tile_item(tile, tile->first_triangle, polygon) >
           QG_FEW_TRIANGLES;
}

bool qg_map_index_triangles(qg_map *map, qg_arena *arena) {
    for (qg_tile_instance *instance = map->instances;
         instance < map->instances + map->instance_count; instance++) {
        const qg_tile *tile = instance->tile;
        qg_band_index *bands = &instance->triangle_bands;
        for (uint32_t p = 0; p < tile->polygon_count; p++) {
            if (!has_many_triangles(tile, p)) continue;
            if (!bands->sets)
                *bands = qg_band_index_make(
                    arena, QG_BANDS, qg_tile_item(tile, tile->first_triangle, tile->polygon_count));
            if (!bands->sets) return false;
            index_polygon(tile, p, bands);
        }
    }
    return true;
}
