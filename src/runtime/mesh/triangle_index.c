/* triangle_index.c: a polygon on rolling ground can have hundreds of triangles, too many to try in
 * turn for each height. So a tile instance indexes them as a tile does its polygons: a set of bits
 * for each 8-cell strip by x, and for each by z. The triangles near a point are those in both its
 * strips. */
#include "runtime/mesh/map.h"

static void enter(uint64_t *bands, int32_t a, int32_t b, int32_t c, uint64_t bit) {
    const int32_t last = qg_band_at(qg_max(a, qg_max(b, c)));
    for (int32_t band = qg_band_at(qg_min(a, qg_min(b, c)) - 1); band <= last; band++)
        bands[band] |= bit;
}

static void index_polygon(const qg_tile *tile, uint32_t polygon, qg_triangle_bands *bands) {
    const uint32_t first = tile->first_triangle[polygon];
    for (uint32_t t = first; t < tile->first_triangle[polygon + 1]; t++) {
        qg_fixed v[3];
        qg_tile_triangle(tile, polygon, t - first, v);
        enter(bands[t / 64].by_x, v[0].x, v[1].x, v[2].x, (uint64_t)1 << t % 64);
        enter(bands[t / 64].by_z, v[0].z, v[1].z, v[2].z, (uint64_t)1 << t % 64);
    }
}

static bool has_many_triangles(const qg_tile *tile, uint32_t polygon) {
    return tile->first_triangle[polygon + 1] - tile->first_triangle[polygon] > QG_FEW_TRIANGLES;
}

bool qg_map_index_triangles(qg_map *map, qg_arena *arena) {
    for (qg_tile_instance *instance = map->instances;
         instance < map->instances + map->instance_count; instance++) {
        const qg_tile *tile = instance->tile;
        const size_t words = ((size_t)tile->first_triangle[tile->polygon_count] + 63) / 64;
        for (uint32_t p = 0; p < tile->polygon_count; p++) {
            if (!has_many_triangles(tile, p)) continue;
            if (!instance->triangle_bands)
                instance->triangle_bands = QG_ZEROS(arena, qg_triangle_bands, words);
            if (!instance->triangle_bands) return false;
            index_polygon(tile, p, instance->triangle_bands);
        }
    }
    return true;
}
