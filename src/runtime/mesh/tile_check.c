/* tile_check.c: is a draft well formed? Every tile that is read from a file passes through here. */
#include "runtime/mesh/tile.h"

static bool same_spot(const qg_tile *tile, uint32_t a, uint32_t b) {
    return tile->corner_x[a] == tile->corner_x[b] && tile->corner_z[a] == tile->corner_z[b];
}

static const char *shape_fault(const qg_tile *tile, uint32_t polygon) {
    const uint32_t first = tile->first_corner[polygon], end = tile->first_corner[polygon + 1];
    if (end - first < 3 || end - first > QG_MAX_CORNERS) return "too few or too many corners";
    for (uint32_t c = first; c < end; c++) {
        if (tile->corner_x[c] > QG_TILE_CELLS || tile->corner_z[c] > QG_TILE_CELLS)
            return "a corner lies outside its tile";
        const qg_fixed a = qg_fixed_corner(tile, c),
                       b = qg_fixed_corner(tile, qg_next_corner(tile, polygon, c));
        for (uint32_t other = first; other < end; other++) {
            if (other != c && same_spot(tile, c, other)) return "a polygon repeats a corner";
            if (qg_fixed_turn(a, b, qg_fixed_corner(tile, other)) < 0)
                return "a polygon is not convex";
        }
    }
    return qg_tile_area2(tile, polygon) > 0 ? NULL : "a polygon has no area";
}

static bool neighbour_agrees(const qg_tile *tile, uint32_t polygon, uint32_t corner) {
    const uint32_t other = tile->across[corner], next = qg_next_corner(tile, polygon, corner);
    if (other >= tile->polygon_count) return false;
    for (uint32_t c = tile->first_corner[other]; c < tile->first_corner[other + 1]; c++)
        if (tile->across[c] == polygon && same_spot(tile, c, next) &&
            same_spot(tile, qg_next_corner(tile, other, c), corner))
            return true;
    return false;
}

static const char *edge_fault(const qg_tile *tile, uint32_t polygon) {
    for (uint32_t c = tile->first_corner[polygon]; c < tile->first_corner[polygon + 1]; c++) {
        if (tile->across[c] == QG_OPEN_EDGE) continue;
        if (!qg_is_seam(tile->across[c])) {
            if (!neighbour_agrees(tile, polygon, c)) return "two neighbours disagree on an edge";
        } else if (qg_tile_side(tile, c, qg_next_corner(tile, polygon, c)) < 0) {
            return "a seam is not on its tile's side";
        }
    }
    return NULL;
}

static const char *surface_fault(const qg_tile *tile, uint32_t polygon) {
    const uint32_t vertices = tile->first_corner[polygon + 1] - tile->first_corner[polygon] +
                              tile->first_point[polygon + 1] - tile->first_point[polygon];
    if (tile->attributes[polygon].area >= QG_AREA_COUNT) return "an area type is out of range";
    for (uint32_t t = tile->first_triangle[polygon]; t < tile->first_triangle[polygon + 1]; t++)
        for (int k = 0; k < 3; k++)
            if (tile->triangles[t].v[k] >= vertices) return "a triangle names a missing point";
    return NULL;
}

const char *qg_tile_fault(const qg_tile *draft) {
    const char *fault = NULL;
    for (uint32_t p = 0; !fault && p < draft->polygon_count; p++) fault = shape_fault(draft, p);
    for (uint32_t p = 0; !fault && p < draft->polygon_count; p++) fault = edge_fault(draft, p);
    for (uint32_t p = 0; !fault && p < draft->polygon_count; p++) fault = surface_fault(draft, p);
    return fault;
}
