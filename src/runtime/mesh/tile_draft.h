/* tile_draft.h: a draft holds what a tile (tile.h) does, in plain arrays that are easy to fill. The
 * baker and the file reader each make one, and qg_tile_create() packs it into a tile. */
#ifndef QG_MESH_TILE_DRAFT_H
#define QG_MESH_TILE_DRAFT_H

#include "qinggong/world.h"
#include "runtime/mesh/door.h"
#include "runtime/mesh/link.h"

/* What lies across an edge: a polygon's index in the tile, nothing, or the next tile.
 *
 * Two tiles that share a side see the same cells along it, so they number its unbroken stretches of
 * walkable floor alike. An edge on a seam carries its stretch's number, and joins the edges across
 * the seam that overlap it and carry the same number. No heights are compared. */
#define QG_OPEN_EDGE QG_NONE
#define QG_SEAM 0x80000000U /* plus the number of the stretch */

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

/* What lies beyond a stretch of an open edge. edge_gap.h explains the fields. */
typedef struct qg_gap_run {
    uint8_t head, position, widths[2];
} qg_gap_run;

/* A view of bytes that something else owns. */
typedef struct qg_bytes {
    const uint8_t *bytes;
    uint32_t size;
} qg_bytes;

typedef struct qg_tile_draft {
    int32_t x, z; /* in tiles */

    /* Polygon i owns entries first[i] up to first[i + 1] of the corners, points and triangles. */
    uint32_t polygon_count;
    uint32_t *first_corner, *first_point, *first_triangle;
    qg_attributes *attributes;

    /* Corners run counter-clockwise seen from above. Edge k runs from corner k to the next. */
    uint16_t *corner_x, *corner_z; /* subcells from the tile's origin, 0 to QG_TILE_SUBCELLS */
    int32_t *corner_y;             /* height units */
    uint32_t *across;              /* what lies across each edge; see QG_OPEN_EDGE */

    /* What lies beyond the open edges (edge_gap.h), in order of edge and then of position. These
     * may be NULL, for unknown. */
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
} qg_tile_draft;

/* Returns a description of what is wrong with a draft's polygons, or NULL if nothing is. Each
 * must be convex and counter-clockwise, neighbours must agree on their edges, seams must lie on
 * the tile's sides, and every index must be in range. */
const char *qg_tile_find_defect(const qg_tile_draft *draft);

/* Returns the side of the tile (QG_EAST and so on) that the edge between two corners is on, or -1.
 * `x` and `z` are the corners of a draft or of a tile, here and in the next function. */
int qg_side_of_edge(const uint16_t *x, const uint16_t *z, uint32_t from, uint32_t to);

/* Returns twice the area, in square subcells, within corners `first[0]` up to `first[1]`. */
int32_t qg_area2_of_corners(const uint16_t *x, const uint16_t *z, const uint32_t first[2]);

/* Returns triangle `index` of a polygon that has none of its own. */
static inline qg_triangle qg_fan_triangle(uint32_t index) {
    return (qg_triangle){{0, (uint16_t)(index + 1), (uint16_t)(index + 2)}};
}

/* The rest do for a draft what their namesakes in tile.h do for a tile. */
static inline uint32_t qg_draft_next_corner(const qg_tile_draft *draft, uint32_t polygon,
                                            uint32_t corner) {
    return corner + 1 < draft->first_corner[polygon + 1] ? corner + 1
                                                         : draft->first_corner[polygon];
}

static inline int32_t qg_draft_area2(const qg_tile_draft *draft, uint32_t polygon) {
    return qg_area2_of_corners(draft->corner_x, draft->corner_z, draft->first_corner + polygon);
}

uint32_t qg_draft_triangle_count(const qg_tile_draft *draft, uint32_t polygon);
void qg_draft_triangle(const qg_tile_draft *draft, uint32_t polygon, uint32_t index,
                       qg_fixed out[3]);

#endif
