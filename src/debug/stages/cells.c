/* cells.c: spans as boxes, and the cells on top of them as squares, coloured by what a stage made
 * of each. */
#include "debug/stages/stage_drawing.h"

typedef struct place {
    int32_t x, z;
    uint32_t column, cell;
} place;

/* The side of a cell that faces a direction, with the cell on its left. */
static void side_of(const qg_stage_drawing *e, place at, int direction, int32_t y,
                    qg_vec3 ends[2]) {
    static const int32_t corner_x[] = {1, 1, 0, 0, 1}, corner_z[] = {1, 0, 0, 1, 1};
    for (int i = 0; i < 2; i++)
        ends[i] = qg_stage_drawing_point(e, at.x + corner_x[direction + i], y,
                                         at.z + corner_z[direction + i]);
}

static void draw_square(const qg_stage_drawing *e, place at, int32_t y, qg_feature feature,
                        uint32_t value) {
    qg_vec3 corners[4];
    side_of(e, at, QG_EAST, y, corners);
    side_of(e, at, QG_WEST, y, corners + 2);
    qg_pen_face(e->pen, feature, value, corners, 4);
}

static bool is_covered(const qg_spans *spans, uint32_t span, uint32_t column) {
    for (uint32_t s = spans->first[column]; s < spans->first[column + 1]; s++)
        if (spans->low[s] <= spans->low[span] && spans->high[s] >= spans->high[span]) return true;
    return false;
}

/* A side that the next column covers is left out, and so is the bottom of a mere sheet. */
static void draw_span(const qg_stage_drawing *e, place at) {
    const int32_t low = e->spans.low[at.cell], high = e->spans.high[at.cell];
    const bool level = e->floor.grade[at.cell] != QG_STEEP;
    draw_square(e, at, high, level ? QG_FEATURE_LEVEL_TOP : QG_FEATURE_SOLID, 0);
    if (low == high) return;
    qg_vec3 bottom[4];
    for (int d = 0; d < 4; d++) {
        qg_vec3 foot[2], top[2];
        side_of(e, at, d, low, foot);
        side_of(e, at, d, high, top);
        bottom[3 - d] = foot[0];
        if (!is_covered(&e->spans, at.cell, qg_column_beside(&e->spans, at.column, d)))
            qg_pen_face(e->pen, QG_FEATURE_SOLID, 0, (qg_vec3[]){foot[0], foot[1], top[1], top[0]},
                        4);
    }
    qg_pen_face(e->pen, QG_FEATURE_SOLID, 0, bottom, 4);
}

static void draw_grade(const qg_stage_drawing *e, place at) {
    static const qg_feature of_grade[] = {[QG_KEPT] = QG_FEATURE_KEPT,
                                          [QG_MARGIN] = QG_FEATURE_MARGIN,
                                          [QG_UNSAFE] = QG_FEATURE_UNSAFE,
                                          [QG_STEEP] = QG_FEATURE_STEEP,
                                          [QG_BARRED] = QG_FEATURE_NOT_WALKABLE};
    const uint8_t grade = e->floor.grade[at.cell];
    const int32_t y = grade == QG_STEEP ? e->spans.high[at.cell] : e->floor.ground[at.cell];
    draw_square(e, at, y, of_grade[grade], 0);
}

/* A region's raw outline is every side of its cells that has no cell of its own beyond. */
static void draw_raw_outline(const qg_stage_drawing *e, place at) {
    for (int d = 0; d < 4; d++) {
        const uint32_t next = qg_next(&e->floor, at.cell, d);
        if (qg_is_cell(next) && e->regions.label[next] == e->regions.label[at.cell]) continue;
        qg_vec3 ends[2];
        side_of(e, at, d, e->floor.ground[at.cell], ends);
        qg_pen_line(e->pen, QG_FEATURE_RAW_OUTLINE, 0, ends, 2);
    }
}

static void draw_cell(const qg_stage_drawing *e, place at) {
    const uint32_t layers = e->pen->drawing.layers;
    if (layers & QG_DRAW_SPANS) draw_span(e, at);
    if (layers & QG_DRAW_FLOOR) draw_grade(e, at);
    if (e->floor.grade[at.cell] != QG_KEPT) return;
    const int32_t y = e->floor.ground[at.cell];
    if (layers & QG_DRAW_DISTANCE) draw_square(e, at, y, QG_FEATURE_DISTANCE, e->depths[at.cell]);
    if (layers & QG_DRAW_REGIONS)
        draw_square(e, at, y, QG_FEATURE_REGION, e->regions.label[at.cell]);
    if (layers & QG_DRAW_RAW_OUTLINES) draw_raw_outline(e, at);
}

void qg_draw_cells(const qg_stage_drawing *easel) {
    const uint32_t *first = easel->spans.first;
    for (int32_t z = 0; z < QG_TILE_CELLS && !easel->pen->stopped; z++)
        for (int32_t x = 0; x < QG_TILE_CELLS; x++) {
            const uint32_t column = qg_tile_column(&easel->floor, x, z);
            for (uint32_t cell = first[column]; cell < first[column + 1]; cell++)
                draw_cell(easel, (place){x, z, column, cell});
        }
}
