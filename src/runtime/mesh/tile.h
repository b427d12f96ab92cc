/* tile.h: a tile is a square of the navigation mesh, and the unit in which a mesh is baked,
 * stored and shared. It holds convex polygons, triangles that give their heights in more detail,
 * and links. It never changes once it is baked, and knows nothing of its neighbours: map.h joins
 * tiles together. The border between two tiles is called a seam.
 *
 * A tile is made from a draft (tile_draft.h), which explains the fields that they share. What
 * queries read at every step stays in plain arrays. The rest is packed into as few bits as it
 * needs, and is read through the functions below. */
#ifndef QG_MESH_TILE_H
#define QG_MESH_TILE_H

#include "base/band_index.h"
#include "base/packed_array.h"
#include "runtime/mesh/tile_draft.h"

/* A tile's band indexes (base/band_index.h) cut it into bands of 8 cells. */
enum { QG_BAND_BITS = 3, QG_BANDS = QG_TILE_CELLS >> QG_BAND_BITS };

/* Returns the bands that hold cells `low` to `high` of a tile. Cells outside it are left out. */
static inline qg_band_range qg_bands_of_cells(int32_t low, int32_t high) {
    return (qg_band_range){qg_max(low, 0) >> QG_BAND_BITS,
                           qg_min(high, QG_TILE_CELLS - 1) >> QG_BAND_BITS};
}

/* A tile exists wherever there is geometry, so it may have no polygons. */
typedef struct qg_tile {
    int32_t x, z; /* in tiles */
    uint32_t polygon_count;

    /* A piece is a connected component of the polygons within this tile. */
    uint32_t piece_count, *piece; /* by polygon */

    /* The vertices are all the corners, and after them all the points of the height surface. */
    uint32_t *first_corner;
    uint16_t *corner_x, *corner_z; /* by vertex */
    int32_t *low, *high;           /* by polygon, in height units: the range of its surface */
    qg_band_index polygon_bands;   /* finds the polygons near a place; it has QG_BANDS bands */
    qg_gap_run *gaps;
    qg_attributes *attribute_sets; /* those that the polygons choose from */

    uint8_t *packed;              /* the block that holds the packed arrays */
    qg_packed_array heights;      /* by vertex: height units above `lowest` */
    qg_packed_array triangles;    /* three vertices of its polygon, each in a third of the bits */
    qg_packed_array across_codes; /* by corner; see qg_across() */
    qg_packed_array attribute_index; /* by polygon */
    qg_packed_array first_point, first_triangle, first_gap;
    int32_t lowest;

    uint32_t link_count;
    qg_link *links;
    const qg_doors *doors;
    uint64_t input_hash;
    qg_bytes optional_sections;

    /* The tile and its arrays are one allocation. Its links and its sections each have another. */
    size_t size;
    uint8_t *section_block;
    qg_allocator allocator;
} qg_tile;

/* Creates a tile from a draft. Returns NULL if memory runs out. */
qg_tile *qg_tile_create(const qg_tile_draft *draft, const qg_allocator *allocator);

/* Does the reverse. The draft points into the tile, and into `arena`, which the caller checks for
 * failure. */
qg_tile_draft qg_tile_unpack(const qg_tile *tile, qg_arena *arena);

/* These copy links or sections into a tile that is not yet shared, in place of any that it has.
 * They return false if memory runs out. */
bool qg_tile_set_links(qg_tile *tile, const qg_link *links, uint32_t count);
bool qg_tile_set_optional_sections(qg_tile *tile, qg_bytes optional_sections);

/* Frees a tile, which may be NULL. */
void qg_tile_destroy(qg_tile *tile);

/* Returns the bytes that a tile has taken from its allocator. */
static inline size_t qg_tile_bytes(const qg_tile *tile) {
    return tile->size + tile->link_count * sizeof(qg_link) + tile->optional_sections.size;
}

/* Returns an item of one of the tile's packed arrays. */
static inline uint32_t qg_tile_item(const qg_tile *tile, qg_packed_array array, uint32_t index) {
    return (uint32_t)qg_packed_get(tile->packed, array, index);
}

static inline qg_attributes qg_tile_attributes(const qg_tile *tile, uint32_t polygon) {
    return tile->attribute_sets[qg_tile_item(tile, tile->attribute_index, polygon)];
}

/* Returns what lies across the edge that starts at a corner. Its code is 0 for an open edge. The
 * next codes stand for the polygons, and those after them for the stretches of the seams. */
static inline uint32_t qg_across(const qg_tile *tile, uint32_t corner) {
    const uint32_t code = qg_tile_item(tile, tile->across_codes, corner);
    return code > tile->polygon_count ? QG_SEAM + (code - tile->polygon_count - 1) : code - 1;
}

/* Returns a corner, or any other vertex, in fixed point from the tile's origin. */
static inline qg_fixed qg_fixed_corner(const qg_tile *tile, uint32_t vertex) {
    return (qg_fixed){tile->corner_x[vertex],
                      tile->lowest + (int32_t)qg_tile_item(tile, tile->heights, vertex),
                      tile->corner_z[vertex]};
}

/* Returns the corner that follows `corner` around its polygon. Both are indices into the tile. */
static inline uint32_t qg_next_corner(const qg_tile *tile, uint32_t polygon, uint32_t corner) {
    return corner + 1 < tile->first_corner[polygon + 1] ? corner + 1 : tile->first_corner[polygon];
}

/* Returns the side of the tile (QG_EAST and so on) that the edge between two corners is on, or
 * -1. */
static inline int qg_tile_side(const qg_tile *tile, uint32_t from, uint32_t to) {
    return qg_side_of_edge(tile->corner_x, tile->corner_z, from, to);
}

/* Returns twice a polygon's area, in square subcells. */
static inline int32_t qg_tile_area2(const qg_tile *tile, uint32_t polygon) {
    return qg_area2_of_corners(tile->corner_x, tile->corner_z, tile->first_corner + polygon);
}

/* Returns one of the stored triangles. `index` counts over the whole tile. */
static inline qg_triangle qg_stored_triangle(const qg_tile *tile, uint32_t index) {
    const uint64_t item = qg_packed_get(tile->packed, tile->triangles, index);
    const uint32_t bits = tile->triangles.bits / 3, mask = (1U << bits) - 1;
    return (qg_triangle){
        {(uint16_t)(item & mask), (uint16_t)(item >> bits & mask), (uint16_t)(item >> 2 * bits)}};
}

/* These give the number of triangles in a polygon's surface, whether stored or a fan, and the
 * vertices of one of them, from the tile's origin. */
uint32_t qg_tile_triangle_count(const qg_tile *tile, uint32_t polygon);
void qg_tile_triangle(const qg_tile *tile, uint32_t polygon, uint32_t index, qg_fixed out[3]);

#endif
