/* outlines.c: the simplified outlines, each edge by what lies across it, and their vertices. */
#include "debug/stages/stage_drawing.h"

static qg_feature feature_across(uint32_t across) {
    if (across == QG_OPEN_EDGE) return QG_FEATURE_OUTLINE;
    return qg_is_seam(across) ? QG_FEATURE_SEAM : QG_FEATURE_BORDER;
}

void qg_draw_outlines(const qg_stage_drawing *easel) {
    const qg_outlines *outlines = &easel->outlines;
    for (uint32_t v = 0; v < outlines->first[outlines->region_count]; v++) {
        const qg_vertex *from = &outlines->vertices[v], *to = &outlines->vertices[from->next];
        const qg_vec3 ends[2] = {qg_stage_drawing_point(easel, from->x, from->y, from->z),
                                 qg_stage_drawing_point(easel, to->x, to->y, to->z)};
        qg_pen_line(easel->pen, feature_across(from->across), 0, ends, 2);
        qg_pen_line(easel->pen, QG_FEATURE_VERTEX, 0, ends, 1);
    }
}
