/* raster_buffer.c: turns the raster buffer into spans, by a counting sort on the column. Nearly
 * every column's fragments were made from the bottom up and are far enough apart, so they only
 * need to be put in their places. The few other columns are marked, and sorted and merged
 * afterwards. */
#include "baker/voxel/raster_buffer.h"

#include <string.h>

bool qg_raster_buffer_add_page(qg_raster_buffer *buffer) {
    qg_fragment_page *page = QG_NEW(buffer->arena, qg_fragment_page, 1);
    if (!page) return false;
    if (buffer->page) buffer->page->end = buffer->next_fragment;
    page->before = buffer->page;
    buffer->page = page;
    buffer->pages++;
    buffer->next_fragment = page->fragments;
    buffer->last_safe_fragment = page->fragments + (QG_PAGE_FRAGMENTS - buffer->width);
    return true;
}

bool qg_raster_buffer_clear(qg_raster_buffer *buffer, const qg_bake_config *config,
                            qg_arena *arena) {
    const size_t columns = qg_count_columns(config->width) + QG_MAX_LANES;
    int32_t *low = QG_NEW(arena, int32_t, columns), *high = QG_NEW(arena, int32_t, columns);
    int32_t *floor = QG_NEW(arena, int32_t, columns);
    if (arena->failed) return false;
    for (size_t c = 0; c < columns; c++) low[c] = QG_HEIGHT_LIMIT;
    for (size_t c = 0; c < columns; c++) high[c] = -QG_HEIGHT_LIMIT;
    for (size_t c = 0; c < columns; c++) floor[c] = QG_NO_FLOOR;
    *buffer = (qg_raster_buffer){config->width, config->height, low, high, floor, .arena = arena};
    return qg_raster_buffer_add_page(buffer);
}

/* Counts the columns and the fragments, which is an upper bound on the final spans. */
static size_t count_pieces(const qg_raster_buffer *buffer) {
    size_t pieces = qg_count_columns(buffer->width);
    for (const qg_fragment_page *page = buffer->page; page; page = page->before)
        pieces += (size_t)(page->end - page->fragments);
    return pieces;
}

static void count_fragments(const qg_raster_buffer *buffer, uint32_t *by_column) {
    for (const qg_fragment_page *page = buffer->page; page; page = page->before)
        for (const qg_fragment *fragment = page->fragments; fragment < page->end; fragment++)
            by_column[fragment->column]++;
}

/* Places the fragments under their columns' top spans, newest first. Sets the bit of each column
 * in which that leaves them out of order, or too close together. */
static void place_fragments(const qg_raster_buffer *buffer, qg_spans to, uint64_t *unsorted) {
    const int32_t gap = buffer->gap;
    for (const qg_fragment_page *page = buffer->page; page; page = page->before)
        for (const qg_fragment *next = page->end; next > page->fragments;) {
            const qg_fragment fragment = *--next;
            const uint32_t s = --to.first[fragment.column];
            to.low[s] = fragment.low;
            to.high[s] = fragment.high;
            to.floor[s] = fragment.floor;
            if (to.low[s + 1] - fragment.high < gap)
                unsorted[fragment.column / 64] |= UINT64_C(1) << fragment.column % 64;
        }
}

/* Moves the spans of the columns from `column` up to `end` back by `freed` places. */
static void shift_columns(const qg_spans *spans, uint32_t column, uint32_t end, uint32_t freed) {
    if (freed == 0 || column == end) return;
    const uint32_t first = spans->first[column];
    const size_t bytes = (spans->first[end] - first) * sizeof(int32_t);
    memmove(spans->low + first - freed, spans->low + first, bytes);
    memmove(spans->high + first - freed, spans->high + first, bytes);
    memmove(spans->floor + first - freed, spans->floor + first, bytes);
    for (uint32_t *at = spans->first + column; at < spans->first + end; at++) *at -= freed;
}

/* Repairs the marked columns. Merging frees places, so the columns after each are moved back. */
static void sort_and_merge_columns(qg_spans *spans, const uint64_t *unsorted, int32_t gap) {
    const uint32_t columns = qg_count_columns(spans->width);
    uint32_t done = 0, freed = 0;
    for (uint32_t word = 0; 64 * word < columns; word++)
        for (uint64_t bits = unsorted[word]; bits; bits &= bits - 1) {
            const uint32_t c = 64 * word + qg_lowest_bit(bits);
            const uint32_t first = spans->first[c], end = spans->first[c + 1];
            shift_columns(spans, done, c, freed);
            spans->first[c] -= freed;
            freed = end - qg_merge_column(spans, first, end, first - freed, gap);
            done = c + 1;
        }
    shift_columns(spans, done, columns, freed);
    spans->first[columns] = spans->count -= freed;
}

bool qg_raster_buffer_to_spans(qg_raster_buffer *buffer, const qg_bake_config *config,
                               qg_spans *spans, qg_arena *arena) {
    buffer->page->end = buffer->next_fragment;
    uint64_t *unsorted =
        QG_ZEROS(buffer->arena, uint64_t, qg_count_columns(config->width) / 64 + 1);
    if (!unsorted || !qg_spans_make(spans, config, count_pieces(buffer), arena)) return false;
    count_fragments(buffer, spans->first);
    config->kernels.place_top_spans(buffer, spans);
    place_fragments(buffer, *spans, unsorted);
    sort_and_merge_columns(spans, unsorted, config->height);
    return true;
}

bool qg_raster_buffer_from_spans(qg_raster_buffer *buffer, const qg_spans *spans) {
    for (uint32_t c = 0; c < qg_count_columns(spans->width); c++)
        for (uint32_t s = spans->first[c]; s < spans->first[c + 1]; s++) {
            if (buffer->next_fragment > buffer->last_safe_fragment &&
                !qg_raster_buffer_add_page(buffer))
                return false;
            if (s > spans->first[c])
                *buffer->next_fragment++ =
                    (qg_fragment){c, buffer->low[c], buffer->high[c], buffer->floor[c]};
            buffer->low[c] = spans->low[s];
            buffer->high[c] = spans->high[s];
            buffer->floor[c] = spans->floor[s];
        }
    return true;
}
