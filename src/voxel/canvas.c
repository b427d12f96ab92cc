/* canvas.c: from the canvas to spans, by a counting sort. Nearly every column's spills were made
 * from the bottom up and are far enough apart, so they need only be put in their places. The few
 * columns in which they are not are marked, and sorted and merged afterwards. */
#include "voxel/canvas.h"

#include <string.h>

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

bool qg_canvas_clear(qg_canvas *canvas, const qg_measures *m, qg_arena *arena) {
    const size_t columns = qg_count_columns(m->width) + QG_LANES;
    int32_t *low = QG_NEW(arena, int32_t, columns), *high = QG_NEW(arena, int32_t, columns);
    int32_t *floor = QG_NEW(arena, int32_t, columns);
    if (arena->failed) return false;
    for (size_t c = 0; c < columns; c++) low[c] = QG_SKY;
    for (size_t c = 0; c < columns; c++) high[c] = -QG_SKY;
    for (size_t c = 0; c < columns; c++) floor[c] = QG_NO_FLOOR;
    *canvas = (qg_canvas){m->width, m->height, low, high, floor, .arena = arena};
    return qg_canvas_turn_page(canvas);
}

static size_t count_pieces(const qg_canvas *canvas) {
    const int32_t *low = canvas->low;
    uint32_t tops = 0;
    for (size_t c = 0, columns = qg_count_columns(canvas->width); c < columns; c++)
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
    const uint32_t columns = qg_count_columns(spans->width);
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

bool qg_canvas_settle(qg_canvas *canvas, const qg_measures *m, qg_spans *spans, qg_arena *arena) {
    canvas->page->end = canvas->spill;
    uint64_t *untidy = QG_ZEROS(canvas->arena, uint64_t, qg_count_columns(m->width) / 64 + 1);
    if (!untidy || !qg_spans_make(spans, m, count_pieces(canvas), arena)) return false;
    count_spills(canvas, spans->first);
    m->kernels.place_tops(canvas, spans);
    place_spills(canvas, *spans, untidy);
    tidy_columns(spans, untidy, m->height);
    return true;
}

bool qg_canvas_restore(qg_canvas *canvas, const qg_spans *spans) {
    for (uint32_t c = 0; c < qg_count_columns(spans->width); c++)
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
