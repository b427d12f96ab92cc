/* raster_buffer.h: what the rasterizer draws, and what it draws on.
 *
 * The raster buffer holds the top span of every column in flat arrays, so a row of a triangle
 * merges into several columns at once (kernel/draw.inc). Whatever cannot merge with the top span is
 * spilled to a list, to be sorted at the end. Faces come lowest first, so little is spilled but
 * finished spans. */
#ifndef QG_VOXEL_RASTER_BUFFER_H
#define QG_VOXEL_RASTER_BUFFER_H

#include "baker/voxel/spans.h"

enum {
    QG_MAX_WIDTH = QG_TILE_CELLS + 2 * (QG_MAX_RADIUS_CELLS + 2),
    QG_PAGE_SPILLS = 2000,
    QG_TABLE_SIZE = QG_MAX_WIDTH + 1 + QG_MAX_LANES
};

typedef struct qg_spill {
    uint32_t column;
    int32_t low, high, floor;
} qg_spill;

typedef struct qg_spill_page {
    struct qg_spill_page *before;
    const qg_spill *end; /* set when the page is turned */
    qg_spill spills[QG_PAGE_SPILLS];
} qg_spill_page;

typedef struct qg_raster_buffer {
    int32_t width, gap; /* spans less than `gap` apart merge */
    int32_t *low, *high,
        *floor; /* by column; an empty one is QG_HEIGHT_LIMIT, -QG_HEIGHT_LIMIT, QG_NO_FLOOR */
    qg_arena *arena;
    uint32_t pages;
    qg_spill_page *page;  /* the last */
    qg_spill *spill;      /* where the next one goes */
    qg_spill *last_spill; /* the last place on the page that leaves room for a row of them */
} qg_raster_buffer;

/* Each of these is false if memory runs out. */
bool qg_raster_buffer_clear(qg_raster_buffer *raster_buffer, const qg_bake_config *config,
                            qg_arena *arena);
bool qg_raster_buffer_turn_page(qg_raster_buffer *raster_buffer); /* starts a new page of spills */
bool qg_raster_buffer_settle(qg_raster_buffer *raster_buffer, const qg_bake_config *config,
                             qg_spans *spans, qg_arena *arena);
bool qg_raster_buffer_restore(qg_raster_buffer *raster_buffer,
                              const qg_spans *spans); /* puts them on a clear raster buffer */

/* A triangle's plane. At a cell's centre it is base + ((start + x * per_x + z * per_z) >> shift).
 * The sum may wrap on the way, but not at a cell that the triangle covers. The cell's floor is
 * (min(plane, high + floor_cap) << QG_SURFACE_BITS & floor_mask) + floor_add. */
typedef struct qg_slant {
    uint32_t start, per_x, per_z;
    int32_t base, spread, shift;
    int32_t floor_cap, floor_mask, floor_add;
} qg_slant;

/* One triangle, ready to draw. In a cell it spans
 *
 *     from max(column_low[x],  row_low[z],  plane(x, z) - spread)
 *     to   min(column_high[x], row_high[z], plane(x, z) + spread)
 *
 * which is exact: these are the separating axes of a triangle and an upright square column
 * (Schwarz and Seidel 2010). Tables start at the triangle set-up's first cell. */
typedef struct qg_triangle_setup {
    int32_t x, z, columns, rows;
    bool is_flat; /* it is all at `slant.base`, and has no tables of heights */
    qg_slant slant;
    int32_t row_first[QG_TABLE_SIZE], row_end[QG_TABLE_SIZE]; /* the cells that each row covers */
    int32_t row_low[QG_TABLE_SIZE], row_high[QG_TABLE_SIZE];
    int32_t column_low[QG_TABLE_SIZE], column_high[QG_TABLE_SIZE];
} qg_triangle_setup;

/* Prepares `face` for the scene's grid. False if it covers no cell of the grid. */
bool qg_triangle_set_up(qg_triangle_setup *triangle_setup, const qg_face *face,
                        const qg_tile_input *scene, const qg_bake_config *config);

#endif
