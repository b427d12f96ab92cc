/* tile.c: creates tiles and validates them. Creating one copies its arrays into a single block,
 * and derives each polygon's range of heights, the band index and the pieces. Every tile that is
 * read from a file is validated first, because queries follow its indices without checking them. */
#include "runtime/mesh/tile.h"

#include "base/union_find.h"

int qg_tile_side(const qg_tile *tile, uint32_t from, uint32_t to) {
    const int x = tile->corner_x[from], z = tile->corner_z[from];
    if (x == tile->corner_x[to] && x % QG_TILE_SUBCELLS == 0) return x ? QG_EAST : QG_WEST;
    if (z == tile->corner_z[to] && z % QG_TILE_SUBCELLS == 0) return z ? QG_SOUTH : QG_NORTH;
    return -1;
}

int32_t qg_tile_area2(const qg_tile *tile, uint32_t polygon) {
    /* This is the shoelace formula. */
    int64_t area2 = 0;
    for (uint32_t c = tile->first_corner[polygon]; c < tile->first_corner[polygon + 1]; c++) {
        const uint32_t next = qg_next_corner(tile, polygon, c);
        area2 +=
            tile->corner_z[c] * tile->corner_x[next] - tile->corner_x[c] * tile->corner_z[next];
    }
    return (int32_t)area2;
}

uint32_t qg_tile_triangle_count(const qg_tile *tile, uint32_t polygon) {
    const uint32_t own = tile->first_triangle[polygon + 1] - tile->first_triangle[polygon];
    return own ? own : tile->first_corner[polygon + 1] - tile->first_corner[polygon] - 2;
}

void qg_tile_triangle(const qg_tile *tile, uint32_t polygon, uint32_t index, qg_fixed out[3]) {
    const uint32_t first = tile->first_corner[polygon];
    const uint32_t corners = tile->first_corner[polygon + 1] - first;
    qg_triangle triangle = {{0, (uint16_t)(index + 1), (uint16_t)(index + 2)}};
    if (tile->first_triangle[polygon] < tile->first_triangle[polygon + 1])
        triangle = tile->triangles[tile->first_triangle[polygon] + index];
    for (int k = 0; k < 3; k++) {
        const uint32_t v = triangle.v[k];
        out[k] = v < corners ? qg_fixed_corner(tile, first + v)
                             : tile->points[tile->first_point[polygon] + v - corners];
    }
}

static void find_heights(qg_tile *tile, uint32_t polygon) {
    int32_t low = QG_HEIGHT_LIMIT, high = -QG_HEIGHT_LIMIT;
    for (uint32_t c = tile->first_corner[polygon]; c < tile->first_corner[polygon + 1]; c++) {
        low = qg_min(low, tile->corner_y[c]);
        high = qg_max(high, tile->corner_y[c]);
    }
    for (uint32_t p = tile->first_point[polygon]; p < tile->first_point[polygon + 1]; p++) {
        low = qg_min(low, tile->points[p].y);
        high = qg_max(high, tile->points[p].y);
    }
    tile->low[polygon] = low;
    tile->high[polygon] = high;
}

/* Returns the bands that a polygon overlaps along one axis, given the corners' x or z array. */
static qg_band_range bands_of(const qg_tile *tile, uint32_t polygon, const uint16_t *axis) {
    int32_t low = QG_TILE_SUBCELLS, high = 0;
    for (uint32_t c = tile->first_corner[polygon]; c < tile->first_corner[polygon + 1]; c++) {
        low = qg_min(low, axis[c]);
        high = qg_max(high, axis[c]);
    }
    return qg_bands_of_cells(low >> QG_SUBCELL_BITS, high >> QG_SUBCELL_BITS);
}

static void compute_derived_fields(qg_tile *tile) {
    for (uint32_t p = 0; p < tile->polygon_count; p++) {
        find_heights(tile, p);
        qg_band_index_add(&tile->polygon_bands, p, bands_of(tile, p, tile->corner_x),
                          bands_of(tile, p, tile->corner_z));
        for (uint32_t c = tile->first_corner[p]; c < tile->first_corner[p + 1]; c++)
            /* Merge with earlier neighbours. Seams and open edges have larger codes than any
             * polygon. */
            if (tile->across[c] < p) qg_union_find_merge(tile->piece, p, tile->across[c]);
    }
    tile->piece_count = qg_union_find_number(tile->piece, tile->polygon_count);
}

qg_tile *qg_tile_create(const qg_tile *draft, const qg_allocator *allocator) {
    const uint32_t count = draft->polygon_count;
    const size_t corners = draft->first_corner[count], points = draft->first_point[count];
    const size_t triangles = draft->first_triangle[count];
    const size_t gaps = draft->first_gap ? draft->first_gap[count] : 0;
    /* Size the arena's first block to hold the tile and all its polygon arrays. */
    const size_t bytes = sizeof(qg_tile) + count * (7 * sizeof(uint32_t) + sizeof(qg_attributes)) +
                         corners * 12 + gaps * sizeof(qg_gap_run) + points * sizeof(qg_fixed) +
                         triangles * sizeof(qg_triangle) + qg_band_index_bytes(QG_BANDS, count);
    qg_arena memory = qg_arena_make(allocator, bytes + 256 /* for alignment */);
    qg_tile *result = QG_NEW(&memory, qg_tile, 1);
    qg_tile tile = {.x = draft->x, .z = draft->z, .polygon_count = count};
    tile.input_hash = draft->input_hash;
    tile.first_corner = QG_COPY(&memory, uint32_t, draft->first_corner, count + 1);
    tile.first_point = QG_COPY(&memory, uint32_t, draft->first_point, count + 1);
    tile.first_triangle = QG_COPY(&memory, uint32_t, draft->first_triangle, count + 1);
    tile.attributes = QG_COPY(&memory, qg_attributes, draft->attributes, count);
    tile.corner_x = QG_COPY(&memory, uint16_t, draft->corner_x, corners);
    tile.corner_z = QG_COPY(&memory, uint16_t, draft->corner_z, corners);
    tile.corner_y = QG_COPY(&memory, int32_t, draft->corner_y, corners);
    tile.across = QG_COPY(&memory, uint32_t, draft->across, corners);
    tile.first_gap = draft->first_gap ? QG_COPY(&memory, uint32_t, draft->first_gap, count + 1)
                                      : QG_ZEROS(&memory, uint32_t, count + 1);
    tile.gaps = QG_COPY(&memory, qg_gap_run, draft->gaps, gaps);
    tile.points = QG_COPY(&memory, qg_fixed, draft->points, points);
    tile.triangles = QG_COPY(&memory, qg_triangle, draft->triangles, triangles);
    tile.piece = qg_union_find_make(&memory, count);
    tile.low = QG_NEW(&memory, int32_t, count);
    tile.high = QG_NEW(&memory, int32_t, count);
    tile.polygon_bands = qg_band_index_make(&memory, QG_BANDS, count);
    /* Links and optional sections may be set later, and get blocks of just their own size. */
    memory.block_size = 0;
    tile.doors = qg_doors_copy(&draft->doors, &memory);
    tile.memory = memory;
    if (memory.failed || !qg_tile_set_links(&tile, draft->links, draft->link_count) ||
        !qg_tile_set_optional_sections(&tile, draft->optional_sections)) {
        qg_arena_release(&tile.memory);
        return NULL;
    }
    compute_derived_fields(&tile);
    *result = tile;
    return result;
}

bool qg_tile_set_links(qg_tile *tile, const qg_link *links, uint32_t count) {
    tile->links = QG_COPY(&tile->memory, qg_link, links, count);
    tile->link_count = tile->links ? count : 0;
    return tile->links != NULL;
}

bool qg_tile_set_optional_sections(qg_tile *tile, qg_bytes optional_sections) {
    const uint8_t *copy =
        QG_COPY(&tile->memory, uint8_t, optional_sections.bytes, optional_sections.size);
    tile->optional_sections = (qg_bytes){copy, copy ? optional_sections.size : 0};
    return copy != NULL;
}

void qg_tile_destroy(qg_tile *tile) {
    if (!tile) return;
    /* The tile lives in its own arena, so the arena is copied out before it is released. */
    qg_arena memory = tile->memory;
    qg_arena_release(&memory);
}

static bool same_position(const qg_tile *tile, uint32_t a, uint32_t b) {
    return tile->corner_x[a] == tile->corner_x[b] && tile->corner_z[a] == tile->corner_z[b];
}

static const char *shape_defect(const qg_tile *tile, uint32_t polygon) {
    const uint32_t first = tile->first_corner[polygon], end = tile->first_corner[polygon + 1];
    if (end - first < 3 || end - first > QG_MAX_CORNERS) return "too few or too many corners";
    for (uint32_t c = first; c < end; c++) {
        if (tile->corner_x[c] > QG_TILE_SUBCELLS || tile->corner_z[c] > QG_TILE_SUBCELLS)
            return "a corner lies outside its tile";
        const qg_fixed a = qg_fixed_corner(tile, c),
                       b = qg_fixed_corner(tile, qg_next_corner(tile, polygon, c));
        /* A polygon is convex and counter-clockwise if no corner is to the right of any edge. */
        for (uint32_t other = first; other < end; other++) {
            if (other != c && same_position(tile, c, other)) return "a polygon repeats a corner";
            if (qg_fixed_signed_area2(a, b, qg_fixed_corner(tile, other)) < 0)
                return "a polygon is not convex";
        }
    }
    return qg_tile_area2(tile, polygon) > 0 ? NULL : "a polygon has no area";
}

/* Returns whether the polygon across an edge has the same edge, reversed, and leading back. */
static bool neighbour_agrees(const qg_tile *tile, uint32_t polygon, uint32_t corner) {
    const uint32_t other = tile->across[corner], next = qg_next_corner(tile, polygon, corner);
    if (other >= tile->polygon_count) return false;
    for (uint32_t c = tile->first_corner[other]; c < tile->first_corner[other + 1]; c++)
        if (tile->across[c] == polygon && same_position(tile, c, next) &&
            same_position(tile, qg_next_corner(tile, other, c), corner))
            return true;
    return false;
}

static const char *edge_defect(const qg_tile *tile, uint32_t polygon) {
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

static const char *surface_defect(const qg_tile *tile, uint32_t polygon) {
    const uint32_t vertices = tile->first_corner[polygon + 1] - tile->first_corner[polygon] +
                              tile->first_point[polygon + 1] - tile->first_point[polygon];
    if (tile->attributes[polygon].area >= QG_AREA_COUNT) return "an area type is out of range";
    for (uint32_t t = tile->first_triangle[polygon]; t < tile->first_triangle[polygon + 1]; t++)
        for (int k = 0; k < 3; k++)
            if (tile->triangles[t].v[k] >= vertices) return "a triangle names a missing point";
    return NULL;
}

const char *qg_tile_find_defect(const qg_tile *draft) {
    /* Check every shape first, because the check of an edge reads its neighbour's corners. */
    const char *defect = NULL;
    for (uint32_t p = 0; !defect && p < draft->polygon_count; p++) defect = shape_defect(draft, p);
    for (uint32_t p = 0; !defect && p < draft->polygon_count; p++) defect = edge_defect(draft, p);
    for (uint32_t p = 0; !defect && p < draft->polygon_count; p++)
        defect = surface_defect(draft, p);
    return defect;
}
