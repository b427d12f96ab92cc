/* packed_lists.c: packs an extent, and the end of its list if that comes next, into one word:
 *
 *     bits 16 to 31   its bottom, less that of the extent before, plus MOST_STEP
 *     bits 1 to 15    its thickness
 *     bit 0           set if it is the last of its list
 *
 * An extent that does not fit has the thickness LITERAL, and its bottom and top follow in two more
 * words. The end of a list is stored in that way too, unless a packed extent comes before it. */
#include "baker/link/packed_lists.h"

#include <string.h>

enum { MOST_STEP = 1 << 15, LITERAL = (1 << 15) - 1 };

qg_packed_lists qg_pack_lists(const qg_extent *extents, uint32_t count, qg_arena *memory,
                              qg_arena *scratch) {
    const qg_arena_mark mark = qg_arena_get_mark(scratch);
    uint32_t *const words = QG_NEW(scratch, uint32_t, (size_t)3 * count), *out = words;
    if (!words) return (qg_packed_lists){0};
    int32_t before = -MOST_STEP;
    for (const qg_extent *e = extents, *end = e + count; e != end;) {
        const uint32_t step = (uint32_t)(e->low - before), thickness = (uint32_t)(e->high - e->low);
        if (step < 2 * MOST_STEP && thickness < LITERAL) {
            const uint32_t is_last = e[1].low == QG_HEIGHT_LIMIT;
            *out++ = step << 16 | thickness << 1 | is_last;
            before = e->low - MOST_STEP;
            e += 1 + is_last;
            continue;
        }
        *out++ = LITERAL << 1;
        *out++ = (uint32_t)e->low;
        *out++ = (uint32_t)e->high;
        if (e->low != QG_HEIGHT_LIMIT) before = e->low - MOST_STEP;
        e++;
    }
    const qg_packed_lists packed = {QG_COPY(memory, uint32_t, words, (size_t)(out - words)), count};
    qg_arena_rewind(scratch, mark);
    return packed;
}

void qg_unpack_lists(qg_packed_lists lists, qg_extent *out) {
    const uint32_t *word = lists.words;
    int32_t low = 0;
    for (const qg_extent *const end = out + lists.count; out != end;) {
        const uint32_t bits = *word++, thickness = bits >> 1 & LITERAL;
        if (thickness == LITERAL) {
            *out = (qg_extent){(int32_t)word[0], (int32_t)word[1]};
            if (out->low != QG_HEIGHT_LIMIT) low = out->low;
            word += 2;
            out++;
            continue;
        }
        low += (int32_t)(bits >> 16) - MOST_STEP;
        out[0] = (qg_extent){low, low + (int32_t)thickness};
        out[1] = QG_EXTENTS_END;
        out += 1 + (bits & 1);
    }
}

void qg_find_places(const qg_sharing *sharing, const qg_extent *lists,
                    uint32_t places[QG_BLOCK_AREA]) {
    uint32_t place = 0, *row = places;
    for (int z = 0; z < QG_BLOCK_CELLS; z++, row += QG_BLOCK_CELLS) {
        if (z > 0) memcpy(row, row - QG_BLOCK_CELLS, QG_BLOCK_CELLS * sizeof *row);
        for (uint32_t bits = sharing->own[z]; bits; bits &= bits - 1) {
            row[qg_lowest_bit(bits)] = place;
            place += (uint32_t)qg_count_extents(lists + place) + 1;
        }
        for (uint32_t bits = sharing->along_x[z]; bits; bits &= bits - 1)
            row[qg_lowest_bit(bits)] = row[qg_lowest_bit(bits) - 1];
    }
}

qg_packed_grid qg_pack_grid(const qg_list_grid *grid, qg_arena *memory, qg_arena *scratch) {
    const qg_extent_array *lists = &grid->lists;
    qg_packed_grid packed = {.lists = qg_pack_lists(lists->items, lists->count, memory, scratch)};
    if (qg_count_extents(lists->items) + 1 < lists->count)
        packed.sharing = QG_COPY(memory, qg_sharing, &grid->sharing, 1);
    return packed;
}
