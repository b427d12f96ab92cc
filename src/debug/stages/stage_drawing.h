/* stage_drawing.h: one tile's stages, set out to be drawn. Only the tile proper is drawn, not its
 * margin, so the tiles of a level fit together. */
#ifndef QG_STAGES_STAGE_DRAWING_H
#define QG_STAGES_STAGE_DRAWING_H

#include "baker/contour/outlines.h"
#include "debug/draw/pen.h"

typedef struct qg_stage_drawing {
    qg_pen *pen;
    qg_scale scale;
    int32_t x, z; /* the tile's origin, in cells */
    qg_spans spans;
    qg_floor floor;
    qg_regions regions;
    const uint8_t *depths; /* by cell */
    qg_outlines outlines;
} qg_stage_drawing;

/* A corner of the tile's grid, at a height in height units. */
static inline qg_vec3 qg_stage_drawing_point(const qg_stage_drawing *e, int32_t x, int32_t y,
                                             int32_t z) {
    return qg_point_to_metres(e->scale, (qg_point){e->x + x, y * e->scale.height_unit, e->z + z});
}

/* Draws those of the pen's layers that are made of cells: up to the raw outlines. */
void qg_draw_cells(const qg_stage_drawing *easel);

void qg_draw_outlines(const qg_stage_drawing *easel);

#endif
