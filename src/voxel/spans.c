/* spans.c: triangles to solid spans. Each face is cut into a stencil (stencil.c) and drawn on the
 * canvas (canvas.h), which is then settled into columns of spans (canvas.c). */
#include "voxel/spans.h"

#include "base/error.h"
#include "voxel/canvas.h"

/* So many spills must be merged before any more are drawn, or memory would know no bound. */
enum { MOST_PAGES = 2 * QG_MAX_SPANS / QG_PAGE_SPILLS };

bool qg_spans_make(qg_spans *spans, const qg_measures *m, size_t count, qg_arena *arena) {
    *spans = (qg_spans){.width = m->width};
    spans->first = QG_ZEROS(arena, uint32_t, qg_count_columns(m->width) + QG_SPAN_PADDING);
    spans->low = QG_NEW(arena, int32_t, count + QG_SPAN_PADDING);
    spans->high = QG_NEW(arena, int32_t, count + QG_SPAN_PADDING);
    spans->floor = QG_NEW(arena, int32_t, count + QG_SPAN_PADDING);
    return !arena->failed;
}

/* Draws from face `*next` on, until there are none left or the canvas is full. */
static bool draw_faces(qg_canvas *canvas, const qg_scenery *scene, const qg_measures *m,
                       uint8_t rules, uint32_t *next) {
    qg_stencil *stencil = QG_ZEROS(canvas->arena, qg_stencil, 1);
    if (!stencil) return false;
    while (*next < scene->face_count && canvas->pages < MOST_PAGES) {
        const qg_face *face = &scene->faces[(*next)++];
        if ((scene->surfaces[face->surface].rules & rules) == rules &&
            qg_stencil_cut(stencil, face, scene, m) && !m->kernels.draw(canvas, stencil))
            return false;
    }
    return true;
}

bool qg_rasterize(const qg_scenery *scene, const qg_measures *m, uint8_t rules, qg_spans *spans,
                  qg_arena *arena, qg_arena *scratch) {
    const qg_arena_mark no_spans = qg_arena_here(arena), no_canvas = qg_arena_here(scratch);
    uint32_t drawn = 0;
    do {
        qg_canvas canvas;
        if (!qg_canvas_clear(&canvas, m, scratch) ||
            (drawn > 0 && !qg_canvas_restore(&canvas, spans)))
            return false;
        qg_arena_rewind(arena, no_spans);
        if (!draw_faces(&canvas, scene, m, rules, &drawn) ||
            !qg_canvas_settle(&canvas, m, spans, arena) || spans->count > QG_MAX_SPANS)
            return false;
        qg_arena_rewind(scratch, no_canvas);
    } while (drawn < scene->face_count);
    return (!scene->more_spans || scene->more_spans(scene, m, rules, spans, arena, scratch)) &&
           spans->count <= QG_MAX_SPANS;
}

qg_status qg_spans_validate(const qg_spans *spans, const qg_measures *m, qg_error *err) {
    for (uint32_t c = 0; c < qg_count_columns(spans->width); c++)
        for (uint32_t s = spans->first[c]; s < spans->first[c + 1]; s++) {
            if (spans->low[s] > spans->high[s])
                return QG_FAIL(err, QG_ERR_BUG, "spans: one in column %u is upside down", c);
            if (s > spans->first[c] && spans->low[s] - spans->high[s - 1] < m->height)
                return QG_FAIL(err, QG_ERR_BUG, "spans: column %u has a gap too low for the body",
                               c);
        }
    return QG_OK;
}
