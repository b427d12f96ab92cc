/* tile.c: packs a draft into a tile, and unpacks it again. Packing measures the draft, lays all the
 * arrays out in a single block, fills them, and derives each polygon's range of heights, the band
 * index and the pieces. */
#include "runtime/mesh/tile.h"

#include "base/union_find.h"

#include <string.h>

enum { ALIGN = 16 };

uint32_t qg_tile_triangle_count(const qg_tile *tile, uint32_t polygon) {
    const uint32_t own = qg_tile_item(tile, tile->first_triangle, polygon + 1) -
                         qg_tile_item(tile, tile->first_triangle, polygon);
    return own ? own : tile->first_corner[polygon + 1] - tile->first_corner[polygon] - 2;
}

void qg_tile_triangle(const qg_tile *tile, uint32_t polygon, uint32_t index, qg_fixed out[3]) {
    const uint32_t first = tile->first_corner[polygon];
    const uint32_t corners = tile->first_corner[polygon + 1] - first;
    const uint32_t points =
        tile->first_corner[tile->polygon_count] + qg_tile_item(tile, tile->first_point, polygon);
    const uint32_t stored = qg_tile_item(tile, tile->first_triangle, polygon);
    const qg_triangle triangle = stored < qg_tile_item(tile, tile->first_triangle, polygon + 1)
                                     ? qg_stored_triangle(tile, stored + index)
                                     : qg_fan_triangle(index);
    for (int k = 0; k < 3; k++) {
        const uint32_t v = triangle.v[k];
        out[k] = qg_fixed_corner(tile, v < corners ? first + v : points + v - corners);
    }
}

/* ---- Packing ---- */

/* The lengths of a draft's arrays. */
typedef struct draft_counts {
    uint32_t polygons, corners, points, triangles, gaps, attribute_sets;
} draft_counts;

static uint32_t across_code(const qg_tile_draft *draft, uint32_t corner) {
    const uint32_t across = draft->across[corner];
    return qg_is_seam(across) ? across - QG_SEAM + draft->polygon_count + 1 : across + 1;
}

/* A polygon shares the attribute set of the first polygon, or of the one before it, if it can. */
static bool starts_attribute_set(const qg_tile_draft *draft, uint32_t polygon) {
    const qg_attributes *all = draft->attributes;
    return polygon == 0 || (!qg_same_attributes(all[polygon], all[0]) &&
                            !qg_same_attributes(all[polygon], all[polygon - 1]));
}

static draft_counts count_draft(const qg_tile_draft *draft) {
    const uint32_t count = draft->polygon_count;
    draft_counts counts = {count,
                           draft->first_corner[count],
                           draft->first_point[count],
                           draft->first_triangle[count],
                           draft->first_gap ? draft->first_gap[count] : 0,
                           0};
    for (uint32_t p = 0; p < count; p++) counts.attribute_sets += starts_attribute_set(draft, p);
    return counts;
}

/* Chooses the width and the place of each packed array, and returns the size of their block. */
static uint64_t place_packed_arrays(qg_tile *tile, const qg_tile_draft *draft, draft_counts n) {
    int32_t low = n.corners > 0 ? draft->corner_y[0] : 0, high = low;
    uint32_t codes = 0, vertices = 0;
    for (uint32_t c = 0; c < n.corners; c++) {
        low = qg_min(low, draft->corner_y[c]);
        high = qg_max(high, draft->corner_y[c]);
        codes |= across_code(draft, c);
    }
    for (uint32_t i = 0; i < n.points; i++) {
        low = qg_min(low, draft->points[i].y);
        high = qg_max(high, draft->points[i].y);
    }
    for (uint32_t t = 0; t < n.triangles; t++)
        for (int k = 0; k < 3; k++) vertices |= draft->triangles[t].v[k];
    uint64_t size = 0;
    tile->lowest = low;
    tile->heights =
        qg_packed_place(&size, (size_t)n.corners + n.points, qg_bits_for((uint32_t)(high - low)));
    tile->triangles = qg_packed_place(&size, n.triangles, 3 * qg_bits_for(vertices));
    tile->across_codes = qg_packed_place(&size, n.corners, qg_bits_for(codes));
    tile->attribute_index =
        qg_packed_place(&size, n.polygons, n.polygons > 0 ? qg_bits_for(n.attribute_sets - 1) : 0);
    tile->first_point = qg_packed_place(&size, n.polygons + 1, qg_bits_for(n.points));
    tile->first_triangle = qg_packed_place(&size, n.polygons + 1, qg_bits_for(n.triangles));
    tile->first_gap = qg_packed_place(&size, n.polygons + 1, qg_bits_for(n.gaps));
    return size + QG_PACKED_PADDING;
}

/* Hands out the parts of a block in order. While `bytes` is NULL, it only adds up their size. */
typedef struct block_layout {
    uint8_t *bytes;
    uint64_t size;
} block_layout;

static void *take_part(block_layout *block, uint64_t count, size_t size) {
    void *part = block->bytes ? block->bytes + block->size : NULL;
    block->size += count * size;
    return part;
}

static void copy_items(void *to, const void *from, size_t count, size_t size) {
    if (count > 0) memcpy(to, from, count * size);
}

/* Takes a part of the block and copies `items` into it. */
static void *copy_part(block_layout *block, const void *items, uint32_t count, size_t size) {
    void *part = take_part(block, count, size);
    if (part) copy_items(part, items, count, size);
    return part;
}

/* Copies a draft's doors into the block. Most tiles have none, and share one empty set. */
static const qg_doors *copy_doors(block_layout *block, qg_doors doors) {
    static const qg_doors none = {0};
    if (doors.shapes.count == 0 && doors.corners.count == 0 && doors.contacts.count == 0)
        return &none;
    qg_doors *copy = take_part(block, 1, sizeof doors);
    doors.shapes.items = copy_part(block, doors.shapes.items, doors.shapes.count, sizeof(qg_door));
    doors.corners.items =
        copy_part(block, doors.corners.items, doors.corners.count, sizeof(qg_fixed));
    doors.contacts.items =
        copy_part(block, doors.contacts.items, doors.contacts.count, sizeof(qg_door_contact));
    if (copy) *copy = doors;
    return copy;
}

/* Points a tile's arrays into its block, and copies those that need no packing. The widest items
 * come first, so that all are aligned. */
static void lay_out(qg_tile *tile, block_layout *block, const qg_tile_draft *draft, draft_counts n,
                    uint64_t packed_size) {
    (void)take_part(block, 1, sizeof *tile);
    tile->doors = copy_doors(block, draft->doors);
    tile->piece = take_part(block, n.polygons, sizeof(uint32_t));
    tile->low = take_part(block, n.polygons, sizeof(int32_t));
    tile->high = take_part(block, n.polygons, sizeof(int32_t));
    tile->first_corner = copy_part(block, draft->first_corner, n.polygons + 1, sizeof(uint32_t));
    tile->attribute_sets = take_part(block, n.attribute_sets, sizeof(qg_attributes));
    tile->corner_x = take_part(block, (uint64_t)n.corners + n.points, sizeof(uint16_t));
    tile->corner_z = take_part(block, (uint64_t)n.corners + n.points, sizeof(uint16_t));
    tile->gaps = copy_part(block, draft->gaps, n.gaps, sizeof(qg_gap_run));
    tile->polygon_bands = qg_band_index_in(
        take_part(block, qg_band_index_bytes(QG_BANDS, n.polygons), 1), n.polygons);
    tile->packed = take_part(block, packed_size, 1);
}

static void set_vertex(qg_tile *tile, uint32_t polygon, uint32_t vertex, qg_fixed at) {
    tile->corner_x[vertex] = (uint16_t)at.x;
    tile->corner_z[vertex] = (uint16_t)at.z;
    qg_packed_set(tile->packed, tile->heights, vertex, (uint32_t)(at.y - tile->lowest));
    tile->low[polygon] = qg_min(tile->low[polygon], at.y);
    tile->high[polygon] = qg_max(tile->high[polygon], at.y);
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

static void pack_polygon(qg_tile *tile, const qg_tile_draft *draft, uint32_t p) {
    tile->piece[p] = p;
    tile->low[p] = INT32_MAX;
    tile->high[p] = INT32_MIN;
    for (uint32_t c = draft->first_corner[p]; c < draft->first_corner[p + 1]; c++) {
        set_vertex(tile, p, c,
                   (qg_fixed){draft->corner_x[c], draft->corner_y[c], draft->corner_z[c]});
        qg_packed_set(tile->packed, tile->across_codes, c, across_code(draft, c));
        /* Merge with earlier neighbours. Seams and open edges are larger than any polygon. */
        if (draft->across[c] < p) qg_union_find_merge(tile->piece, p, draft->across[c]);
    }
    for (uint32_t i = draft->first_point[p]; i < draft->first_point[p + 1]; i++)
        set_vertex(tile, p, draft->first_corner[draft->polygon_count] + i, draft->points[i]);
    const uint32_t bits = tile->triangles.bits / 3;
    for (uint32_t t = draft->first_triangle[p]; t < draft->first_triangle[p + 1]; t++) {
        const uint16_t *v = draft->triangles[t].v;
        qg_packed_set(tile->packed, tile->triangles, t,
                      v[0] | (uint64_t)v[1] << bits | (uint64_t)v[2] << 2 * bits);
    }
    qg_packed_set(tile->packed, tile->first_point, p + 1, draft->first_point[p + 1]);
    qg_packed_set(tile->packed, tile->first_triangle, p + 1, draft->first_triangle[p + 1]);
    if (draft->first_gap)
        qg_packed_set(tile->packed, tile->first_gap, p + 1, draft->first_gap[p + 1]);
    qg_band_index_add(&tile->polygon_bands, p, bands_of(tile, p, tile->corner_x),
                      bands_of(tile, p, tile->corner_z));
}

static void fill_arrays(qg_tile *tile, const qg_tile_draft *draft, draft_counts n) {
    for (uint32_t p = 0, sets = 0; p < n.polygons; p++) {
        if (starts_attribute_set(draft, p)) tile->attribute_sets[sets++] = draft->attributes[p];
        if (!qg_same_attributes(draft->attributes[p], draft->attributes[0]))
            qg_packed_set(tile->packed, tile->attribute_index, p, sets - 1);
        pack_polygon(tile, draft, p);
    }
    tile->piece_count = qg_union_find_number(tile->piece, n.polygons);
}

qg_tile *qg_tile_create(const qg_tile_draft *draft, const qg_allocator *allocator) {
    const draft_counts counts = count_draft(draft);
    qg_tile header = {.x = draft->x,
                      .z = draft->z,
                      .polygon_count = counts.polygons,
                      .input_hash = draft->input_hash,
                      .allocator = qg_allocator_or_default(allocator)};
    const uint64_t packed_size = place_packed_arrays(&header, draft, counts);
    block_layout block = {0};
    lay_out(&header, &block, draft, counts, packed_size);
    if (block.size > UINT32_MAX) return NULL;
    header.size = (size_t)block.size;
    qg_tile *tile = header.allocator.alloc(header.allocator.user, header.size, ALIGN);
    if (!tile) return NULL;
    block = (block_layout){memset(tile, 0, header.size), 0};
    *tile = header;
    lay_out(tile, &block, draft, counts, packed_size);
    fill_arrays(tile, draft, counts);
    if (qg_tile_set_links(tile, draft->links, draft->link_count) &&
        qg_tile_set_optional_sections(tile, draft->optional_sections))
        return tile;
    qg_tile_destroy(tile);
    return NULL;
}

/* ---- Links and sections ---- */

/* Returns a copy of `size` bytes in an allocation of their own, and frees the `old_size` bytes at
 * `old`. No bytes need no allocation, and get the tile's own address. If memory runs out, it frees
 * nothing and returns NULL. */
static void *replace_bytes(qg_tile *tile, void *old, size_t old_size, const void *bytes,
                           size_t size) {
    const qg_allocator *from = &tile->allocator;
    void *copy = size > 0 ? from->alloc(from->user, size, ALIGN) : tile;
    if (!copy) return NULL;
    copy_items(copy, bytes, size, 1);
    if (old_size > 0) from->release(from->user, old, old_size);
    return copy;
}

bool qg_tile_set_links(qg_tile *tile, const qg_link *links, uint32_t count) {
    qg_link *copy = replace_bytes(tile, tile->links, tile->link_count * sizeof *links, links,
                                  count * sizeof *links);
    if (!copy) return false;
    tile->links = copy;
    tile->link_count = count;
    return true;
}

bool qg_tile_set_optional_sections(qg_tile *tile, qg_bytes optional_sections) {
    uint8_t *copy = replace_bytes(tile, tile->section_block, tile->optional_sections.size,
                                  optional_sections.bytes, optional_sections.size);
    if (!copy) return false;
    tile->section_block = copy;
    tile->optional_sections = (qg_bytes){copy, optional_sections.size};
    return true;
}

void qg_tile_destroy(qg_tile *tile) {
    if (!tile) return;
    (void)qg_tile_set_links(tile, NULL, 0);
    (void)qg_tile_set_optional_sections(tile, (qg_bytes){0});
    tile->allocator.release(tile->allocator.user, tile, tile->size);
}

/* ---- Unpacking ---- */

static uint32_t *unpack_firsts(const qg_tile *tile, qg_packed_array array, qg_arena *arena) {
    uint32_t *firsts = QG_NEW(arena, uint32_t, tile->polygon_count + 1);
    for (uint32_t p = 0; firsts && p <= tile->polygon_count; p++)
        firsts[p] = qg_tile_item(tile, array, p);
    return firsts;
}

qg_tile_draft qg_tile_unpack(const qg_tile *tile, qg_arena *arena) {
    const uint32_t count = tile->polygon_count, corners = tile->first_corner[count];
    const uint32_t points = qg_tile_item(tile, tile->first_point, count);
    const uint32_t triangles = qg_tile_item(tile, tile->first_triangle, count);
    qg_tile_draft draft = {.x = tile->x,
                           .z = tile->z,
                           .polygon_count = count,
                           .first_corner = tile->first_corner,
                           .corner_x = tile->corner_x,
                           .corner_z = tile->corner_z,
                           .gaps = tile->gaps,
                           .doors = *tile->doors,
                           .link_count = tile->link_count,
                           .links = tile->links,
                           .input_hash = tile->input_hash,
                           .optional_sections = tile->optional_sections};
    draft.first_point = unpack_firsts(tile, tile->first_point, arena);
    draft.first_triangle = unpack_firsts(tile, tile->first_triangle, arena);
    draft.first_gap = unpack_firsts(tile, tile->first_gap, arena);
    draft.attributes = QG_NEW(arena, qg_attributes, count);
    draft.corner_y = QG_NEW(arena, int32_t, corners);
    draft.across = QG_NEW(arena, uint32_t, corners);
    draft.points = QG_NEW(arena, qg_fixed, points);
    draft.triangles = QG_NEW(arena, qg_triangle, triangles);
    if (arena->failed) return draft;
    for (uint32_t p = 0; p < count; p++) draft.attributes[p] = qg_tile_attributes(tile, p);
    for (uint32_t c = 0; c < corners; c++) {
        draft.corner_y[c] = qg_fixed_corner(tile, c).y;
        draft.across[c] = qg_across(tile, c);
    }
    for (uint32_t i = 0; i < points; i++) draft.points[i] = qg_fixed_corner(tile, corners + i);
    for (uint32_t t = 0; t < triangles; t++) draft.triangles[t] = qg_stored_triangle(tile, t);
    return draft;
}
