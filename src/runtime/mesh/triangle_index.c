/* triangle_index.c: a polygon on rolling ground can have hundreds of triangles, too many to try in
 * turn for each height. So a tile instance indexes them as a tile does its polygons: a set of bits
 * for each 8-cell strip by x, and for each by z. The triangles near a point are those in both its
 * strips. */
#include "runtime/mesh/map.h"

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
