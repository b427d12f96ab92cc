/* coverage_packing.c: encodes fragments column by column. A column's fragments are first merged as
 * far as they can be without loss. Along a wall the same few ranges of heights come again and
 * again, so a small cache of them, which the reader keeps too, reduces most fragments to a byte and
 * a mask. */
#include "baker/terrain/coverage_packing.h"

#include "base/sort.h"

enum { CACHE_SLOTS = 31 };

/* A fragment's first byte is a slot of the cache, or NEW_HEIGHTS, plus these flags. */
enum { NEW_HEIGHTS = CACHE_SLOTS, IS_FLOOR = 32, IS_PARTIAL = 64, IS_LAST = 128 };

typedef struct height_cache {
    int32_t low[CACHE_SLOTS], high[CACHE_SLOTS];
    int32_t last_low;
} height_cache;

static uint32_t slot_of(qg_masked_fragment p) {
    return ((uint32_t)p.low * 7U + (uint32_t)p.high) % CACHE_SLOTS;
}

static void remember(height_cache *cache, qg_masked_fragment p) {
    cache->last_low = cache->low[slot_of(p)] = p.low;
    cache->high[slot_of(p)] = p.high;
}

typedef struct fragment_writer {
    qg_byte_writer *out;
    qg_arena *scratch;
    height_cache cache;
    QG_LIST(qg_masked_fragment) fragments, sorted; /* of the present column */
    qg_key_list keys;
} fragment_writer;

typedef uint32_t fragment_rank(qg_masked_fragment p);

static uint32_t by_low(qg_masked_fragment p) {
    return qg_signed_rank(p.low);
}

static uint32_t by_shape(qg_masked_fragment p) {
    return (uint32_t)p.mask << 1 | p.is_floor;
}

static uint32_t by_top(qg_masked_fragment p) {
    return qg_signed_rank(2 * p.high + p.is_floor);
}

/* Sorts the column's fragments, keeping the order of those with equal ranks. */
static void sort_fragments(fragment_writer *w, fragment_rank *rank) {
    const uint32_t count = w->fragments.count;
    if (count < 2 || !QG_RESERVE(w->scratch, &w->keys, count) ||
        !QG_RESERVE(w->scratch, &w->sorted, count))
        return;
    for (uint32_t i = 0; i < count; i++) {
        w->sorted.items[i] = w->fragments.items[i];
        w->keys.items[i] = qg_key(rank(w->fragments.items[i]), i);
    }
    if (!qg_sort(w->keys.items, count, w->scratch)) return;
    for (uint32_t i = 0; i < count; i++)
        w->fragments.items[i] = w->sorted.items[qg_key_index(w->keys.items[i])];
}

/* Merges fragments that are not floor, have one mask and overlap in height. Then merges those that
 * differ only in their masks. */
static void merge_fragments(fragment_writer *w) {
    qg_masked_fragment *p = w->fragments.items;
    sort_fragments(w, by_low);
    sort_fragments(w, by_shape);
    uint32_t last = 0;
    for (uint32_t i = 1; i < w->fragments.count; i++)
        if (!p[i].is_floor && by_shape(p[i]) == by_shape(p[last]) && p[i].low <= p[last].high)
            p[last].high = qg_max(p[last].high, p[i].high);
        else
            p[++last] = p[i];
    w->fragments.count = last + 1;
    sort_fragments(w, by_top);
    sort_fragments(w, by_low);
    last = 0;
    for (uint32_t i = 1; i < w->fragments.count; i++)
        if (p[i].low == p[last].low && by_top(p[i]) == by_top(p[last]))
            p[last].mask |= p[i].mask;
        else
            p[++last] = p[i];
    w->fragments.count = last + 1;
}

static void put_fragment(fragment_writer *w, qg_masked_fragment p, bool is_last) {
    const uint32_t slot = slot_of(p);
    const bool is_cached = w->cache.low[slot] == p.low && w->cache.high[slot] == p.high;
    const bool is_partial = p.mask != QG_WHOLE_CELL;
    const uint8_t bytes[3] = {(uint8_t)((is_cached ? slot : NEW_HEIGHTS) + p.is_floor * IS_FLOOR +
                                        is_partial * IS_PARTIAL + is_last * IS_LAST),
                              (uint8_t)p.mask, (uint8_t)(p.mask >> 8)};
    qg_put_bytes(w->out, bytes, is_partial ? 3 : 1);
    if (is_cached) return;
    qg_put_signed(w->out, p.low - w->cache.last_low);
    qg_put_varint(w->out, (uint32_t)(p.high - p.low));
    remember(&w->cache, p);
}

/* Returns true if the column's fragments say no more than its spans do. */
static bool equals_spans(const fragment_writer *w, const qg_spans *spans, uint32_t column) {
    if (w->fragments.count != spans->first[column + 1] - spans->first[column]) return false;
    for (uint32_t i = 0, s = spans->first[column]; i < w->fragments.count; i++, s++) {
        const qg_masked_fragment p = w->fragments.items[i];
        if (p.mask != QG_WHOLE_CELL || p.low != spans->low[s] || p.high != spans->high[s] ||
            p.is_floor != (spans->floor[s] != QG_NO_FLOOR))
            return false;
    }
    return true;
}

bool qg_put_fragments(qg_byte_writer *out, const qg_tile_input *input, const qg_spans *spans,
                      const qg_bake_config *config, qg_arena *scratch) {
    const qg_arena_mark mark = qg_arena_get_mark(scratch);
    qg_coverage coverage = qg_coverage_make(config, scratch);
    for (int32_t z = 0; z < config->width && !scratch->failed; z++)
        for (int32_t x = 0; x < config->width; x++)
            if (qg_is_uneven(spans, x, z, config))
                qg_coverage_want(&coverage, x, z, -QG_HEIGHT_LIMIT, QG_HEIGHT_LIMIT);
    if (!qg_coverage_fill(&coverage, input, spans, config)) return false;
    fragment_writer w = {.out = out, .scratch = scratch};
    for (uint32_t i = 0, next_column = 0; i < coverage.wanted.count; i++) {
        const uint32_t column = coverage.wanted.items[i];
        w.fragments.count = 0;
        for (uint32_t p = coverage.columns[column].first; p != QG_NONE;
             p = coverage.fragments.items[p].next)
            if (!QG_APPEND(scratch, &w.fragments, coverage.fragments.items[p])) return false;
        if (w.fragments.count == 0) continue;
        merge_fragments(&w);
        if (equals_spans(&w, spans, column)) continue;
        qg_put_varint(out, column - next_column);
        next_column = column + 1;
        for (uint32_t p = 0; p < w.fragments.count; p++)
            put_fragment(&w, w.fragments.items[p], p + 1 == w.fragments.count);
    }
    if (scratch->failed) return false;
    qg_arena_rewind(scratch, mark);
    return !out->arena->failed;
}

/* Reads the rest of a fragment whose first byte was `code`. */
static qg_masked_fragment get_fragment(qg_byte_reader *in, height_cache *cache, uint32_t code) {
    qg_masked_fragment p = {.mask = QG_WHOLE_CELL, .is_floor = code & IS_FLOOR};
    if (code & IS_PARTIAL) {
        p.mask = qg_get_byte(in);
        p.mask = (uint16_t)(p.mask | qg_get_byte(in) << 8);
    }
    const uint32_t slot = code % IS_FLOOR;
    if (slot != NEW_HEIGHTS) {
        p.low = cache->low[slot];
        p.high = cache->high[slot];
        return p;
    }
    p.low = qg_get_offset(in, cache->last_low, 2 * QG_MAX_HEIGHT_UNIT);
    p.high = p.low + (int32_t)qg_get_varint(in, 4 * QG_MAX_HEIGHT_UNIT);
    remember(cache, p);
    return p;
}

void qg_get_fragments(qg_byte_reader *in, int32_t width, qg_coverage *coverage) {
    const uint32_t columns = qg_count_columns(width);
    height_cache cache = {.last_low = 0};
    for (uint32_t column = 0; in->at != in->end && !in->bad; column++) {
        column += qg_get_varint(in, columns);
        in->bad |= column >= columns;
        const bool is_wanted =
            coverage && !in->bad &&
            qg_coverage_is_wanted(coverage, (int32_t)column % width, (int32_t)column / width);
        for (uint32_t code = 0; !(code & IS_LAST) && !in->bad;) {
            code = qg_get_byte(in);
            const qg_masked_fragment fragment = get_fragment(in, &cache, code);
            if (is_wanted) qg_coverage_add(coverage, column, fragment);
        }
    }
}
