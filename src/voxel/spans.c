/* spans.c: triangles to solid spans. Each face is cut into a stencil (stencil.c) and drawn on the
 * canvas (canvas.h); then each column's top span and spills are sorted and merged. */
#include "voxel/spans.h"

#include "base/error.h"
#include "voxel/canvas.h"

static bool clear_canvas(qg_canvas *canvas, const qg_measures *m, qg_arena *scratch) {
    const size_t columns = (size_t)m->width * (size_t)m->width + QG_LANES;
    *canvas = (qg_canvas){.width = m->width, .gap = m->height};
    int32_t *low = QG_NEW(scratch, int32_t, columns), *high = QG_NEW(scratch, int32_t, columns);
    int32_t *floor = QG_NEW(scratch, int32_t, columns);
    if (!QG_RESERVE(scratch, &canvas->spills, 1) || scratch->failed) return false;
    for (size_t c = 0; c < columns; c++) low[c] = QG_SKY;
    for (size_t c = 0; c < columns; c++) high[c] = -QG_SKY;
    for (size_t c = 0; c < columns; c++) floor[c] = QG_NO_FLOOR;
    canvas->low = low;
    canvas->high = high;
    canvas->floor = floor;
    return true;
}

static bool draw_faces(qg_canvas *canvas, const qg_scenery *scene, const qg_measures *m,
                       uint8_t rules, qg_arena *scratch) {
    void (*draw)(qg_canvas *, const qg_stencil *) = qg_draw_plain;
#ifdef QG_HAVE_AVX2
    if (m->vectors) draw = qg_draw_avx2;
#endif
    qg_stencil *stencil = QG_ZEROS(scratch, qg_stencil, 1);
    if (!stencil) return false;
    for (const qg_face *face = scene->faces; face < scene->faces + scene->face_count; face++) {
        if ((scene->surfaces[face->surface].rules & rules) != rules) continue;
        if (!qg_stencil_cut(stencil, face, scene, m)) continue;
        if (!QG_RESERVE(scratch, &canvas->spills, (size_t)stencil->rows * (size_t)stencil->columns))
            return false;
        draw(canvas, stencil);
    }
    return true;
}

/* Adds a piece to the column that is being built at the end of `spans`, from span `first` on. It
 * nearly always belongs on top. */
static void settle(qg_spans *spans, uint32_t first, qg_spill piece, int32_t gap) {
    uint32_t end = spans->count;
    while (end > first && spans->low[end - 1] - piece.high >= gap) end--;
    uint32_t start = end; /* spans from `start` up to `end` merge with the piece */
    for (; start > first && piece.low - spans->high[start - 1] < gap; start--) {
        piece.low = qg_min(piece.low, spans->low[start - 1]);
        piece.high = qg_max(piece.high, spans->high[start - 1]);
        piece.floor = qg_max(piece.floor, spans->floor[start - 1]);
    }
    const uint32_t above = spans->count - end;
    for (uint32_t i = 0; i < above; i++) {
        const uint32_t k = start == end ? above - 1 - i : i; /* upward moves go top first */
        spans->low[start + 1 + k] = spans->low[end + k];
        spans->high[start + 1 + k] = spans->high[end + k];
        spans->floor[start + 1 + k] = spans->floor[end + k];
    }
    spans->low[start] = piece.low;
    spans->high[start] = piece.high;
    spans->floor[start] = piece.floor;
    spans->count = start + 1 + above;
}

/* Chains each column's spills, in the order in which they were made, through their `column` fields.
 * Returns the first of each column. */
static uint32_t *chain_spills(qg_canvas *canvas, uint32_t columns, qg_arena *scratch) {
    uint32_t *head = QG_NONES(scratch, columns);
    for (uint32_t i = canvas->spills.count; head && i-- > 0;) {
        qg_spill *spill = &canvas->spills.items[i];
        const uint32_t column = spill->column;
        spill->column = head[column];
        head[column] = i;
    }
    return head;
}

bool qg_rasterize(const qg_scenery *scene, const qg_measures *m, uint8_t rules, qg_spans *out,
                  qg_arena *arena, qg_arena *scratch) {
    const qg_arena_mark mark = qg_arena_here(scratch);
    const uint32_t columns = (uint32_t)(m->width * m->width);
    qg_canvas canvas;
    if (!clear_canvas(&canvas, m, scratch) || !draw_faces(&canvas, scene, m, rules, scratch))
        return false;
    const uint32_t *head = chain_spills(&canvas, columns, scratch);
    const size_t room = (size_t)columns + canvas.spills.count;
    qg_spans spans = {.width = m->width, .first = QG_NEW(arena, uint32_t, columns + 1)};
    spans.low = QG_NEW(arena, int32_t, room);
    spans.high = QG_NEW(arena, int32_t, room);
    spans.floor = QG_NEW(arena, int32_t, room);
    if (!head || arena->failed) return false;
    for (uint32_t c = 0; c < columns; c++) {
        const uint32_t first = spans.first[c] = spans.count;
        const qg_spill top = {c, canvas.low[c], canvas.high[c], canvas.floor[c]};
        if (head[c] == QG_NONE) {
            spans.low[first] = top.low;
            spans.high[first] = top.high;
            spans.floor[first] = top.floor;
            spans.count += top.low <= top.high;
            continue;
        }
        for (uint32_t i = head[c]; i != QG_NONE; i = canvas.spills.items[i].column)
            settle(&spans, first, canvas.spills.items[i], m->height);
        settle(&spans, first, top, m->height);
    }
    spans.first[columns] = spans.count;
    *out = spans;
    qg_arena_rewind(scratch, mark);
    return !scene->more_spans || scene->more_spans(scene, m, rules, out, arena, scratch);
}

qg_status qg_spans_validate(const qg_spans *spans, const qg_measures *m, qg_error *err) {
    for (uint32_t c = 0; c < (uint32_t)(spans->width * spans->width); c++)
        for (uint32_t s = spans->first[c]; s < spans->first[c + 1]; s++) {
            if (spans->low[s] > spans->high[s])
                return QG_FAIL(err, QG_ERR_BUG, "spans: one in column %u is upside down", c);
            if (qg_ceiling(spans, c, s) - spans->high[s] < m->height)
                return QG_FAIL(err, QG_ERR_BUG, "spans: column %u has a gap too low for the body",
                               c);
        }
    return QG_OK;
}
