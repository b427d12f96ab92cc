/* tile.h: a tile is a square of the navigation mesh, and the unit in which a mesh is baked,
 * stored and shared. It holds convex polygons, triangles that give their heights in more detail,
 * and links. It never changes once it is baked, and knows nothing of its neighbours: map.h joins
 * tiles together. The border between two tiles is called a seam. */
#ifndef QG_MESH_TILE_H
#define QG_MESH_TILE_H

#include "base/band_index.h"
#include "qinggong/world.h"
#include "runtime/mesh/door.h"
#include "runtime/mesh/link.h"

/* What lies across an edge: a polygon's index in the tile, nothing, or the next tile.
 *
 * Two tiles that share a side see the same cells along it, so they number its unbroken runs of
 * walkable floor alike. An edge on a seam carries its run's number, and joins the edges across
 * the seam that overlap it and carry the same number. No heights are compared. */
#define QG_OPEN_EDGE QG_NONE
#define QG_SEAM 0x80000000U /* plus the number of the run */

static inline bool qg_is_seam(uint32_t across) {
    return across != QG_OPEN_EDGE && across >= QG_SEAM;
}

/* The properties that a polygon gets from the input's triangles and volumes. */
typedef struct qg_attributes {
    uint32_t user_id;
    uint16_t flags;
    uint8_t area, rules;
    uint32_t contacts; /* the doors that a body here touches: a list in its own tile (door.h) */
} qg_attributes;

/* Compares all but the contacts, so the two may be of different tiles. */
static inline bool qg_same_kind_of_floor(qg_attributes a, qg_attributes b) {
    return a.user_id == b.user_id && a.flags == b.flags && a.area == b.area && a.rules == b.rules;
}

/* Compares two sets of attributes of one tile. */
static inline bool qg_same_attributes(qg_attributes a, qg_attributes b) {
    return qg_same_kind_of_floor(a, b) && a.contacts == b.contacts;
}

/* One triangle of a polygon's height surface. */
typedef struct qg_triangle {
    uint16_t v[3]; /* the polygon's corners are numbered first, then its points */
} qg_triangle;

/* A tile's band indexes (base/band_index.h) cut it into bands of 8 cells. */
enum { QG_BAND_BITS = 3, QG_BANDS = QG_TILE_CELLS >> QG_BAND_BITS };

/* Returns the bands that hold cells `low` to `high` of a tile. Cells outside it are left out. */
static inline qg_band_range qg_bands_of_cells(int32_t low, int32_t high) {
    return (qg_band_range){qg_max(low, 0) >> QG_BAND_BITS,
                           qg_min(high, QG_TILE_CELLS - 1) >> QG_BAND_BITS};
}

/* What lies beyond a stretch of an open edge. edge_gap.h explains the fields. */
typedef struct qg_gap_run {
    uint8_t head, position, widths[2];
} qg_gap_run;

/* A view of bytes that something else owns. */
typedef struct qg_bytes {
    const uint8_t *bytes;
    uint32_t size;
} qg_bytes;

/* A tile exists wherever there is geometry, so it may have no polygons. */
typedef struct qg_tile {
    int32_t x, z; /* in tiles */

    /* Polygon i owns entries first[i] up to first[i + 1] of the corners, points and triangles. */
    uint32_t polygon_count;
    uint32_t *first_corner, *first_point, *first_triangle;
    qg_attributes *attributes;

    /* Corners run counter-clockwise seen from above. Edge k runs from corner k to the next. */
    uint16_t *corner_x, *corner_z; /* subcells from the tile's origin, 0 to QG_TILE_SUBCELLS */
    int32_t *corner_y;             /* height units */
    uint32_t *across;              /* what lies across each edge; see QG_OPEN_EDGE */

    /* What lies beyond the open edges (edge_gap.h), in order of edge and then of position. A draft
     * may leave these NULL, for unknown. */
    uint32_t *first_gap; /* by polygon, with one more at the end */
    qg_gap_run *gaps;

    /* The height surface, whose vertices are the corners and these extra points. A polygon with
     * no triangles of its own is a fan from its first corner. */
    qg_fixed *points; /* x and z from the tile's origin */
    qg_triangle *triangles;

    qg_doors doors; /* those that a body over this tile can touch */

    uint32_t link_count;
    qg_link *links;

    /* These two are for the baker; queries read neither. */
    uint64_t input_hash; /* of all that its polygons were made from; 0 if that is not known */
    qg_bytes optional_sections; /* exactly as they are in the file */

    /* The rest is derived by qg_tile_create(). A piece is a connected component of the polygons
     * within this tile, and `piece` gives each polygon's. */
    uint32_t piece_count, *piece;
    int32_t *low, *high;         /* height units; the range of each polygon's surface */
    qg_band_index polygon_bands; /* finds the polygons near a place; it has QG_BANDS bands */
    qg_arena memory;
} qg_tile;

/* Creates a tile as a copy of `draft`, whose derived fields are ignored and computed afresh.
 * Returns NULL if memory runs out. */
qg_tile *qg_tile_create(const qg_tile *draft, const qg_allocator *allocator);

/* These copy links or sections into a tile that is not yet shared, in place of any that it has.
 * They return false if memory runs out. */
bool qg_tile_set_links(qg_tile *tile, const qg_link *links, uint32_t count);
bool qg_tile_set_optional_sections(qg_tile *tile, qg_bytes optional_sections);

/* Frees a tile, which may be NULL. */
void qg_tile_destroy(qg_tile *tile);

/* Returns a description of what is wrong with a draft's polygons, or NULL if nothing is. Each
 * must be convex and counter-clockwise, neighbours must agree on their edges, seams must lie on
 * the tile's sides, and every index must be in range. */
const char *qg_tile_find_defect(const qg_tile *draft);

/* Returns a corner in fixed point, from the tile's origin. */
static inline qg_fixed qg_fixed_corner(const qg_tile *tile, uint32_t corner) {
    return (qg_fixed){tile->corner_x[corner], tile->corner_y[corner], tile->corner_z[corner]};
}

/* Returns the corner that follows `corner` around its polygon. Both are indices into the tile. */
static inline uint32_t qg_next_corner(const qg_tile *tile, uint32_t polygon, uint32_t corner) {
    return corner + 1 < tile->first_corner[polygon + 1] ? corner + 1 : tile->first_corner[polygon];
}

/* Returns the side of the tile (QG_EAST and so on) that the edge between two corners is on, or
 * -1. */
int qg_tile_side(const qg_tile *tile, uint32_t from, uint32_t to);

/* Returns twice a polygon's area, in square subcells. */
int32_t qg_tile_area2(const qg_tile *tile, uint32_t polygon);

/* These give the number of triangles in a polygon's surface, whether stored or a fan, and the
 * vertices of one of them, from the tile's origin. */
uint32_t qg_tile_triangle_count(const qg_tile *tile, uint32_t polygon);
void qg_tile_triangle(const qg_tile *tile, uint32_t polygon, uint32_t index, qg_fixed out[3]);

#endif
