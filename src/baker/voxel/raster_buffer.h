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
 * The sum may wrap on the way, but not at a cell that the triangle covers. Within the cell the
 * plane rises and falls by `spread`, which is in the same units as the sum. The cell's floor is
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
 * (Schwarz and Seidel 2010). x and z count from the set-up's first cell, which has entry 1 of each
 * table. */
typedef struct qg_triangle_setup {
    const qg_face *face;
    int32_t x, z, columns, rows; /* `rows` is 0 or less if it covers no cell of the grid */
    bool is_flat;                /* it is all at `plane.base`, and has no tables of heights */
    qg_raster_plane plane;
    int32_t row_first[QG_TABLE_SIZE], row_end[QG_TABLE_SIZE]; /* the cells that each row covers */
    int32_t row_low[QG_TABLE_SIZE], row_high[QG_TABLE_SIZE];
    int32_t column_low[QG_TABLE_SIZE], column_high[QG_TABLE_SIZE];
} qg_triangle_setup;

/* Triangles are set up several at a time. The caller gives each set-up its `face`. */
typedef struct qg_triangle_batch {
    uint32_t count;
    qg_triangle_setup setups[QG_MAX_LANES];
} qg_triangle_batch;

/* Gives the heights that a triangle spans in one cell that it covers. */
static inline void qg_triangle_heights(const qg_triangle_setup *s, int32_t x, int32_t z,
                                       int32_t *low, int32_t *high) {
    const qg_raster_plane p = s->plane;
    *low = *high = p.base;
    if (s->is_flat) return;
    const uint32_t height = p.start + (uint32_t)x * p.per_x + (uint32_t)z * p.per_z;
    const int32_t under = p.base + ((int32_t)(height - (uint32_t)p.spread) >> p.shift);
    const int32_t over = p.base + ((int32_t)(height + (uint32_t)p.spread) >> p.shift);
    *high = qg_min(qg_min(s->column_high[x + 1], s->row_high[z + 1]), over);
    *low = qg_min(qg_max(qg_max(s->column_low[x + 1], s->row_low[z + 1]), under), *high);
}

#endif
