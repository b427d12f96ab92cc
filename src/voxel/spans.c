/* spans.c: triangles to solid spans. Each face is cut into a stencil (stencil.c) and drawn on the
 * canvas (canvas.h); then each column's top span and spills are sorted and merged. */
#include "voxel/spans.h"

#include "base/error.h"
#include "voxel/canvas.h"

#include <string.h>

/* So many spills must be merged before any more are drawn, or memory would know no bound. */
enum { MOST_PAGES = 2 * QG_MAX_SPANS / QG_PAGE_SPILLS };

static uint32_t count_columns(int32_t width) {
    return (uint32_t)(width * width);
}

bool qg_spans_make(qg_spans *spans, const qg_measures *m, size_t count, qg_arena *arena) {
    *spans = (qg_spans){.width = m->width};
    spans->first = QG_ZEROS(arena, uint32_t, count_columns(m->width) + QG_SPAN_PADDING);
    spans->low = QG_NEW(arena, int32_t, count + QG_SPAN_PADDING);
    spans->high = QG_NEW(arena, int32_t, count + QG_SPAN_PADDING);
    spans->floor = QG_NEW(arena, int32_t, count + QG_SPAN_PADDING);
    return !arena->failed;
}

bool qg_canvas_turn_page(qg_canvas *canvas) {
    qg_spill_page *page = QG_NEW(canvas->arena, qg_spill_page, 1);
    if (!page) return false;
    if (canvas->page) canvas->page->end = canvas->spill;
    page->before = canvas->page;
    canvas->page = page;
    canvas->pages++;
    canvas->spill = page->spills;
    canvas->last_spill = page->spills + (QG_PAGE_SPILLS - canvas->width);
    return true;
}

static bool clear_canvas(qg_canvas *canvas, const qg_measures *m, qg_arena *scratch) {
    const size_t columns = count_columns(m->width) + QG_LANES;
    int32_t *low = QG_NEW(scratch, int32_t, columns), *high = QG_NEW(scratch, int32_t, columns);
    int32_t *floor = QG_NEW(scratch, int32_t, columns);
    if (scratch->failed) return false;
    for (size_t c = 0; c < columns; c++) low[c] = QG_SKY;
    for (size_t c = 0; c < columns; c++) high[c] = -QG_SKY;
    for (size_t c = 0; c < columns; c++) floor[c] = QG_NO_FLOOR;
    *canvas = (qg_canvas){m->width, m->height, low, high, floor, .arena = scratch};
    return qg_canvas_turn_page(canvas);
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

static size_t count_pieces(const qg_canvas *canvas) {
    const int32_t *low = canvas->low;
    uint32_t tops = 0;
    for (size_t c = 0, columns = count_columns(canvas->width); c < columns; c++)
        tops += low[c] != QG_SKY;
    size_t pieces = tops;
    for (const qg_spill_page *page = canvas->page; page; page = page->before)
        pieces += (size_t)(page->end - page->spills);
    return pieces;
}

static void count_spills(const qg_canvas *canvas, uint32_t *by_column) {
    for (const qg_spill_page *page = canvas->page; page; page = page->before)
        for (const qg_spill *spill = page->spills; spill < page->end; spill++)
            by_column[spill->column]++;
}

/* Stacks the spills under the tops, last first. Sets the bit of each column in which that leaves
 * them out of order, or too close together. */
static void place_spills(const qg_canvas *canvas, qg_spans to, uint64_t *untidy) {
    const int32_t gap = canvas->gap;
    for (const qg_spill_page *page = canvas->page; page; page = page->before)
        for (const qg_spill *next = page->end; next > page->spills;) {
            const qg_spill spill = *--next;
            const uint32_t s = --to.first[spill.column];
            to.low[s] = spill.low;
            to.high[s] = spill.high;
            to.floor[s] = spill.floor;
            if (to.low[s + 1] - spill.high < gap)
                untidy[spill.column / 64] |= UINT64_C(1) << spill.column % 64;
        }
}

static qg_spill piece_at(const qg_spans *spans, uint32_t s) {
    return (qg_spill){0, spans->low[s], spans->high[s], spans->floor[s]};
}

static void put_piece(const qg_spans *spans, uint32_t s, qg_spill piece) {
    spans->low[s] = piece.low;
    spans->high[s] = piece.high;
    spans->floor[s] = piece.floor;
}

/* Sorts the pieces from `first` up to `end`, merges those less than `gap` apart, and writes the
 * spans from `to` on, which is no later. Returns their end. */
static uint32_t tidy_column(const qg_spans *spans, uint32_t first, uint32_t end, uint32_t to,
                            int32_t gap) {
    for (uint32_t s = first + 1; s < end; s++) {
        const qg_spill piece = piece_at(spans, s);
        uint32_t at = s;
        for (; at > first && spans->low[at - 1] > piece.low; at--)
            put_piece(spans, at, piece_at(spans, at - 1));
        put_piece(spans, at, piece);
    }
    qg_spill span = piece_at(spans, first);
    for (uint32_t s = first + 1; s < end; s++) {
        const qg_spill piece = piece_at(spans, s);
        if (piece.low - span.high >= gap) {
            put_piece(spans, to++, span);
            span = piece;
        }
        span.high = qg_max(span.high, piece.high);
        span.floor = qg_max(span.floor, piece.floor);
    }
    put_piece(spans, to, span);
    return to + 1;
}

/* Moves the spans of the columns from `column` up to `end` back by `slack` places. */
static void close_up(const qg_spans *spans, uint32_t column, uint32_t end, uint32_t slack) {
    if (slack == 0 || column == end) return;
    const uint32_t first = spans->first[column];
    const size_t bytes = (spans->first[end] - first) * sizeof(int32_t);
    memmove(spans->low + first - slack, spans->low + first, bytes);
    memmove(spans->high + first - slack, spans->high + first, bytes);
    memmove(spans->floor + first - slack, spans->floor + first, bytes);
    for (uint32_t *at = spans->first + column; at < spans->first + end; at++) *at -= slack;
}

static void tidy_columns(qg_spans *spans, const uint64_t *untidy, int32_t gap) {
    const uint32_t columns = count_columns(spans->width);
    uint32_t done = 0, slack = 0;
    for (uint32_t word = 0; 64 * word < columns; word++)
        for (uint64_t bits = untidy[word]; bits; bits &= bits - 1) {
            const uint32_t c = 64 * word + qg_lowest_bit(bits);
            const uint32_t first = spans->first[c], end = spans->first[c + 1];
            close_up(spans, done, c, slack);
            spans->first[c] -= slack;
            slack = end - tidy_column(spans, first, end, first - slack, gap);
            done = c + 1;
        }
    close_up(spans, done, columns, slack);
    spans->first[columns] = spans->count -= slack;
}

static bool settle(qg_canvas *canvas, const qg_measures *m, qg_spans *spans, qg_arena *arena) {
    canvas->page->end = canvas->spill;
    uint64_t *untidy = QG_ZEROS(canvas->arena, uint64_t, count_columns(m->width) / 64 + 1);
    if (!untidy || !qg_spans_make(spans, m, count_pieces(canvas), arena)) return false;
    count_spills(canvas, spans->first);
    m->kernels.place_tops(canvas, spans);
    place_spills(canvas, *spans, untidy);
    tidy_columns(spans, untidy, m->height);
    return spans->count <= QG_MAX_SPANS;
}

/* Puts spans back on a clear canvas. */
static bool redraw(qg_canvas *canvas, const qg_spans *spans) {
    for (uint32_t c = 0; c < count_columns(spans->width); c++)
        for (uint32_t s = spans->first[c]; s < spans->first[c + 1]; s++) {
            if (canvas->spill > canvas->last_spill && !qg_canvas_turn_page(canvas)) return false;
            if (s > spans->first[c])
                *canvas->spill++ = (qg_spill){c, canvas->low[c], canvas->high[c], canvas->floor[c]};
            canvas->low[c] = spans->low[s];
            canvas->high[c] = spans->high[s];
            canvas->floor[c] = spans->floor[s];
        }
    return true;
}

bool qg_rasterize(const qg_scenery *scene, const qg_measures *m, uint8_t rules, qg_spans *spans,
                  qg_arena *arena, qg_arena *scratch) {
    const qg_arena_mark no_spans = qg_arena_here(arena), no_canvas = qg_arena_here(scratch);
    uint32_t drawn = 0;
    do {
        qg_canvas canvas;
        if (!clear_canvas(&canvas, m, scratch) || (drawn > 0 && !redraw(&canvas, spans)))
            return false;
        qg_arena_rewind(arena, no_spans);
        if (!draw_faces(&canvas, scene, m, rules, &drawn) || !settle(&canvas, m, spans, arena))
            return false;
        qg_arena_rewind(scratch, no_canvas);
    } while (drawn < scene->face_count);
    return (!scene->more_spans || scene->more_spans(scene, m, rules, spans, arena, scratch)) &&
           spans->count <= QG_MAX_SPANS;
}

qg_status qg_spans_validate(const qg_spans *spans, const qg_measures *m, qg_error *err) {
    for (uint32_t c = 0; c < count_columns(spans->width); c++)
        for (uint32_t s = spans->first[c]; s < spans->first[c + 1]; s++) {
            if (spans->low[s] > spans->high[s])
                return QG_FAIL(err, QG_ERR_BUG, "spans: one in column %u is upside down", c);
            if (s > spans->first[c] && spans->low[s] - spans->high[s - 1] < m->height)
                return QG_FAIL(err, QG_ERR_BUG, "spans: column %u has a gap too low for the body",
                               c);
        }
    return QG_OK;
}
