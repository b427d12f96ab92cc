/* raster_buffer.h: the rasterizer's working data: a triangle that is set up for drawing, and the
 * buffer that it is drawn into.
 *
 * The buffer keeps only the top span of each column, in flat arrays, so a row of a triangle can
 * merge into several columns at once (kernels_raster.inc). When a new piece of solid is too far
 * from the top span to merge with it, the lower of the two goes to an overflow list as a
 * fragment. Faces come lowest first, so most fragments are finished spans. At the end,
 * raster_buffer.c sorts them into their columns. */
#ifndef QG_VOXEL_RASTER_BUFFER_H
#define QG_VOXEL_RASTER_BUFFER_H

#include "baker/voxel/spans.h"
#include "runtime/mesh/bounds.h"

enum {
    QG_MAX_WIDTH = QG_TILE_CELLS + 2 * QG_MAX_MARGIN,
    QG_PAGE_FRAGMENTS = 2000,
    QG_TABLE_SIZE = QG_MAX_WIDTH + 1 + QG_MAX_LANES
};

/* A piece of solid in one column. Its heights are as in qg_spans. */
typedef struct qg_fragment {
    uint32_t column;
    int32_t low, high, floor;
} qg_fragment;

typedef struct qg_fragment_page {
    struct qg_fragment_page *before;
    const qg_fragment *end; /* set when the next page is added */
    qg_fragment fragments[QG_PAGE_FRAGMENTS];
} qg_fragment_page;

typedef struct qg_raster_buffer {
    int32_t width, gap; /* spans less than `gap` apart merge */
    /* The top spans, by column. An empty column has QG_HEIGHT_LIMIT, -QG_HEIGHT_LIMIT and
     * QG_NO_FLOOR, which any merge replaces. */
    int32_t *low, *high, *floor;
    qg_arena *arena;
    uint32_t pages;
    qg_fragment_page *page;          /* the last */
    qg_fragment *next_fragment;      /* where the next one goes */
    qg_fragment *last_safe_fragment; /* the last place from which a whole row of them fits */
} qg_raster_buffer;

/* Makes an empty buffer in `arena`. This and the next three return false if memory runs out. */
bool qg_raster_buffer_clear(qg_raster_buffer *raster_buffer, const qg_bake_config *config,
                            qg_arena *arena);

/* Starts a new page of fragments. */
bool qg_raster_buffer_add_page(qg_raster_buffer *raster_buffer);

/* Sorts and merges all that has been drawn into `spans`, whose arrays are made in `arena`. */
bool qg_raster_buffer_to_spans(qg_raster_buffer *raster_buffer, const qg_bake_config *config,
                               qg_spans *spans, qg_arena *arena);

/* Puts spans back into an empty buffer, so that more can be drawn on them. */
bool qg_raster_buffer_from_spans(qg_raster_buffer *raster_buffer, const qg_spans *spans);

/* A triangle's plane. At a cell's centre it is base + ((start + x * per_x + z * per_z) >> shift).
 * The sum may wrap on the way, but not at a cell that the triangle covers. The cell's floor is
 * (min(plane, high + floor_cap) << QG_SURFACE_BITS & floor_mask) + floor_add. */
typedef struct qg_raster_plane {
    uint32_t start, per_x, per_z;
    int32_t base, spread, shift;
    int32_t floor_cap, floor_mask, floor_add;
} qg_raster_plane;

/* One triangle, ready to draw. In a cell it spans
 *
 *     from max(column_low[x],  row_low[z],  plane(x, z) - spread)
 *     to   min(column_high[x], row_high[z], plane(x, z) + spread)
 *
 * which is exact: these are the separating axes of a triangle and an upright square column
 * (Schwarz and Seidel 2010). Tables start at the triangle set-up's first cell. */
typedef struct qg_triangle_setup {
    int32_t x, z, columns, rows;
    bool is_flat; /* it is all at `plane.base`, and has no tables of heights */
    qg_raster_plane plane;
    int32_t row_first[QG_TABLE_SIZE], row_end[QG_TABLE_SIZE]; /* the cells that each row covers */
    int32_t row_low[QG_TABLE_SIZE], row_high[QG_TABLE_SIZE];
    int32_t column_low[QG_TABLE_SIZE], column_high[QG_TABLE_SIZE];
} qg_triangle_setup;

/* Prepares `face` for drawing on the tile's grid. Returns false if it covers no cell of the grid.
 */
bool qg_triangle_set_up(qg_triangle_setup *triangle_setup, const qg_face *face,
                        const qg_tile_input *input, const qg_bake_config *config);

/* Does the same for a rectangle of the grid's cells. */
bool qg_triangle_set_up_within(qg_triangle_setup *triangle_setup, const qg_face *face,
                               const qg_tile_input *input, const qg_bake_config *config,
                               qg_bounds within);

/* Gives the heights that a triangle spans in the one cell (x, z) of the grid. Returns false if it
 * does not cover that cell. */
bool qg_triangle_heights(const qg_triangle_setup *triangle_setup, int32_t x, int32_t z,
                         int32_t *low, int32_t *high);

#endif
