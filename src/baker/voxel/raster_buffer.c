/* raster_buffer.c: from the raster buffer to spans, by a counting sort. Nearly every column's
 * spills were made from the bottom up and are far enough apart, so they need only be put in their
 * places. The few columns in which they are not are marked, and sorted and merged afterwards. */
#include "baker/voxel/raster_buffer.h"

#include <string.h>

bool qg_raster_buffer_turn_page(qg_raster_buffer *raster_buffer) {
    qg_spill_page *page = QG_NEW(raster_buffer->arena, qg_spill_page, 1);
    if (!page) return false;
    if (raster_buffer->page) raster_buffer->page->end = raster_buffer->spill;
    page->before = raster_buffer->page;
    raster_buffer->page = page;
    raster_buffer->pages++;
    raster_buffer->spill = page->spills;
    raster_buffer->last_spill = page->spills + (QG_PAGE_SPILLS - raster_buffer->width);
    return true;
}

bool qg_raster_buffer_clear(qg_raster_buffer *raster_buffer, const qg_bake_config *config,
                            qg_arena *arena) {
    const size_t columns = qg_count_columns(config->width) + QG_MAX_LANES;
    int32_t *low = QG_NEW(arena, int32_t, columns), *high = QG_NEW(arena, int32_t, columns);
    int32_t *floor = QG_NEW(arena, int32_t, columns);
    if (arena->failed) return false;
    for (size_t c = 0; c < columns; c++) low[c] = QG_HEIGHT_LIMIT;
    for (size_t c = 0; c < columns; c++) high[c] = -QG_HEIGHT_LIMIT;
    for (size_t c = 0; c < columns; c++) floor[c] = QG_NO_FLOOR;
    *raster_buffer =
        (qg_raster_buffer){config->width, config->height, low, high, floor, .arena = arena};
    return qg_raster_buffer_turn_page(raster_buffer);
}

static size_t count_pieces(const qg_raster_buffer *raster_buffer) {
    const int32_t *low = raster_buffer->low;
    uint32_t tops = 0;
    for (size_t c = 0, columns = qg_count_columns(raster_buffer->width); c < columns; c++)
        tops += low[c] != QG_HEIGHT_LIMIT;
    size_t pieces = tops;
    for (const qg_spill_page *page = raster_buffer->page; page; page = page->before)
        pieces += (size_t)(page->end - page->spills);
    return pieces;
}

static void count_spills(const qg_raster_buffer *raster_buffer, uint32_t *by_column) {
    for (const qg_spill_page *page = raster_buffer->page; page; page = page->before)
        for (const qg_spill *spill = page->spills; spill < page->end; spill++)
            by_column[spill->column]++;
}

/* Stacks the spills under the tops, last first. Sets the bit of each column in which that leaves
 * them out of order, or too close together. */
static void place_spills(const qg_raster_buffer *raster_buffer, qg_spans to, uint64_t *untidy) {
    const int32_t gap = raster_buffer->gap;
    for (const qg_spill_page *page = raster_buffer->page; page; page = page->before)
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

bool qg_raster_buffer_settle(qg_raster_buffer *raster_buffer, const qg_bake_config *config,
                             qg_spans *spans, qg_arena *arena) {
    raster_buffer->page->end = raster_buffer->spill;
    uint64_t *untidy =
        QG_ZEROS(raster_buffer->arena, uint64_t, qg_count_columns(config->width) / 64 + 1);
    if (!untidy || !qg_spans_make(spans, config, count_pieces(raster_buffer), arena)) return false;
    count_spills(raster_buffer, spans->first);
    config->kernels.place_tops(raster_buffer, spans);
    place_spills(raster_buffer, *spans, untidy);
    tidy_columns(spans, untidy, config->height);
    return true;
}

bool qg_raster_buffer_restore(qg_raster_buffer *raster_buffer, const qg_spans *spans) {
    for (uint32_t c = 0; c < qg_count_columns(spans->width); c++)
        for (uint32_t s = spans->first[c]; s < spans->first[c + 1]; s++) {
            if (raster_buffer->spill > raster_buffer->last_spill &&
                !qg_raster_buffer_turn_page(raster_buffer))
                return false;
            if (s > spans->first[c])
                *raster_buffer->spill++ = (qg_spill){
                    c, raster_buffer->low[c], raster_buffer->high[c], raster_buffer->floor[c]};
            raster_buffer->low[c] = spans->low[s];
            raster_buffer->high[c] = spans->high[s];
            raster_buffer->floor[c] = spans->floor[s];
        }
    return true;
}
