/* canvas.h: the rasterizer's inner loop, in a plain and a vector form that give the same bytes.
 *
 * The canvas holds the top span of every column in flat arrays, so a row of a triangle merges into
 * eight columns at once. Whatever cannot merge with the top span is spilled to a list, to be sorted
 * at the end. Faces come lowest first, so little is spilled but finished spans. */
#ifndef QG_CANVAS_H
#define QG_CANVAS_H

#include "base/system.h"
#include "voxel/spans.h"

enum {
    QG_LANES = 8, /* arrays are padded by this much, so a vector can overhang a row */
    QG_MAX_WIDTH = QG_TILE_CELLS + 2 * (QG_MAX_RADIUS_CELLS + 2)
};

typedef struct qg_spill {
    uint32_t column;
    int32_t low, high, floor;
} qg_spill;

typedef struct qg_canvas {
    int32_t width, gap;          /* spans less than `gap` apart merge */
    int32_t *low, *high, *floor; /* by column; an empty one is QG_SKY, -QG_SKY, QG_NO_FLOOR */
    QG_LIST(qg_spill) spills;
} qg_canvas;

/* One triangle, ready to draw. In a cell it spans
 *
 *     from max(column_low[x],  row_low[z],  plane(x, z) - spread)
 *     to   min(column_high[x], row_high[z], plane(x, z) + spread)
 *
 * which is exact: these are the separating axes of a triangle and an upright square column
 * (Schwarz and Seidel 2010). Tables start at the stencil's first cell. */
typedef struct qg_stencil {
    int32_t x, z, columns, rows;
    int32_t row_first[QG_MAX_WIDTH], row_last[QG_MAX_WIDTH]; /* the cells that each row covers */
    int32_t row_low[QG_MAX_WIDTH], row_high[QG_MAX_WIDTH];
    int32_t column_low[QG_MAX_WIDTH + QG_LANES], column_high[QG_MAX_WIDTH + QG_LANES];
    /* The plane at a cell's centre is base + ((start + x * per_x + z * per_z) >> shift). The sum
     * may wrap on the way, but not at a cell that the triangle covers. */
    uint32_t start, per_x, per_z;
    int32_t base, spread, shift;
    /* A cell's floor is (min(plane, high + floor_cap) << QG_SURFACE_BITS) + floor_add. */
    bool is_floor;
    int32_t floor_cap, floor_add;
} qg_stencil;

/* The canvas must have room for a spill from every cell of the stencil. */
void qg_draw_plain(qg_canvas *canvas, const qg_stencil *stencil);
#ifdef QG_HAVE_AVX2
void qg_draw_avx2(qg_canvas *canvas, const qg_stencil *stencil);
#endif

/* Merges one piece of solid into a column. */
static inline void qg_canvas_add(qg_canvas *canvas, qg_spill piece) {
    const uint32_t c = piece.column;
    const qg_spill top = {c, canvas->low[c], canvas->high[c], canvas->floor[c]};
    const bool is_empty = top.low > top.high;
    if (!is_empty && top.low - piece.high >= canvas->gap) {
        canvas->spills.items[canvas->spills.count++] = piece;
        return;
    }
    if (!is_empty && piece.low - top.high >= canvas->gap) {
        canvas->spills.items[canvas->spills.count++] = top;
    } else {
        piece.low = qg_min(piece.low, top.low);
        piece.high = qg_max(piece.high, top.high);
        piece.floor = qg_max(piece.floor, top.floor);
    }
    canvas->low[c] = piece.low;
    canvas->high[c] = piece.high;
    canvas->floor[c] = piece.floor;
}

/* Prepares `face` for the scene's grid. False if it covers no cell of the grid. */
bool qg_stencil_cut(qg_stencil *stencil, const qg_face *face, const qg_scenery *scene,
                    const qg_measures *m);

#endif
