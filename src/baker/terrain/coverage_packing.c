/* coverage_packing.c: encodes fragments column by column. A column's fragments are first merged as
 * far as they can be without loss. Along a wall the same few ranges of heights come again and
 * again, so a small cache of them, which the reader keeps too, reduces most fragments to a byte and
 * a mask.
 *
 * A rebuild asks for the fragments of few columns. So the grid is cut into squares, each of which
 * is encoded on its own and starts with its size, and the reader steps over most of them. */
#include "baker/terrain/coverage_packing.h"

#include "base/sort.h"

enum { CACHE_SLOTS = 31 };
enum { SQUARE = 16, SQUARE_AREA = SQUARE * SQUARE }; /* columns; the side divides 64 */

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
    qg_byte_writer square; /* the bytes of the present square */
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
    qg_put_bytes(&w->square, bytes, is_partial ? 3 : 1);
    if (is_cached) return;
    qg_put_signed(&w->square, p.low - w->cache.last_low);
    qg_put_varint(&w->square, (uint32_t)(p.high - p.low));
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

/* Gives the writer a column's fragments, merged. Returns false if they need not be stored. */
static bool take_column(fragment_writer *w, const qg_coverage *coverage, const qg_spans *spans,
                        int32_t x, int32_t z) {
    if (x >= spans->width || z >= spans->width || !qg_coverage_is_wanted(coverage, x, z))
        return false;
    const uint32_t column = (uint32_t)(z * spans->width + x);
    w->fragments.count = 0;
    for (uint32_t p = qg_coverage_column(coverage, column)->first; p != QG_NONE;
         p = coverage->fragments.items[p].next)
        if (!QG_APPEND(w->scratch, &w->fragments, coverage->fragments.items[p])) return false;
    if (w->fragments.count == 0) return false;
    merge_fragments(w);
    return !equals_spans(w, spans, column);
}

/* Encodes the square whose least column is (x, z). */
static void encode_square(fragment_writer *w, const qg_coverage *coverage, const qg_spans *spans,
                          int32_t x, int32_t z) {
    w->square.bytes.count = 0;
    w->cache = (height_cache){.last_low = 0};
    for (int32_t i = 0, next = 0; i < SQUARE_AREA; i++) {
        if (!take_column(w, coverage, spans, x + i % SQUARE, z + i / SQUARE)) continue;
        qg_put_varint(&w->square, (uint32_t)(i - next));
        next = i + 1;
        for (uint32_t p = 0; p < w->fragments.count; p++)
            put_fragment(w, w->fragments.items[p], p + 1 == w->fragments.count);
    }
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
    fragment_writer w = {.square.arena = scratch, .scratch = scratch};
    for (int32_t z = 0; z < config->width; z += SQUARE)
        for (int32_t x = 0; x < config->width; x += SQUARE) {
            encode_square(&w, &coverage, spans, x, z);
            qg_put_varint(out, w.square.bytes.count);
            qg_put_bytes(out, w.square.bytes.items, w.square.bytes.count);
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

/* Returns true if any column is wanted in the square whose least is (x, z). */
static bool is_square_wanted(const qg_coverage *coverage, int32_t x, int32_t z) {
    uint64_t any = 0;
    for (int32_t k = z; k < qg_min(z + SQUARE, coverage->width); k++)
        any |= coverage->is_wanted[k * coverage->words + x / 64];
    return any >> x % 64 & ((1U << SQUARE) - 1);
}

/* Adds the wanted fragments of that square. Returns false if its bytes are malformed. */
static bool get_square(qg_byte_reader in, int32_t least_x, int32_t least_z, qg_coverage *coverage) {
    height_cache cache = {.last_low = 0};
    for (int32_t i = 0; in.at != in.end; i++) {
        i += (int32_t)qg_get_varint(&in, SQUARE_AREA);
        const int32_t x = least_x + i % SQUARE, z = least_z + i / SQUARE;
        if (i >= SQUARE_AREA || x >= coverage->width || z >= coverage->width) return false;
        const bool is_wanted = qg_coverage_is_wanted(coverage, x, z);
        for (uint32_t code = 0; !(code & IS_LAST);) {
            code = qg_get_byte(&in);
            const qg_masked_fragment fragment = get_fragment(&in, &cache, code);
            if (in.bad) return false;
            if (is_wanted) qg_coverage_add(coverage, (uint32_t)(z * coverage->width + x), fragment);
        }
    }
    return true;
}

bool qg_get_fragments(qg_bytes bytes, qg_coverage *coverage) {
    qg_byte_reader in = qg_byte_reader_of(bytes);
    for (int32_t z = 0; bytes.size > 0 && z < coverage->width; z += SQUARE)
        for (int32_t x = 0; x < coverage->width; x += SQUARE) {
            const qg_bytes square = qg_get_sized_bytes(&in);
            if (square.size > 0 && is_square_wanted(coverage, x, z) &&
                !get_square(qg_byte_reader_of(square), x, z, coverage))
                return false;
        }
    return qg_was_read_to_end(&in);
}
