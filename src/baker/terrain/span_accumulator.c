/* span_accumulator.c: merges accumulated pieces of solid into a tile's spans. Only the columns
 * that received a piece are sorted and merged. The runs of columns between them are copied
 * whole. */
#include "baker/terrain/span_accumulator.h"

#include <string.h>

qg_span_accumulator qg_accumulator_make(const qg_tile_input *tile_input,
                                        const qg_bake_config *config, uint8_t rules,
                                        qg_arena *arena) {
    return (qg_span_accumulator){.arena = arena,
                                 .config = config,
                                 .tile_input = tile_input,
                                 .rules = rules,
                                 .last = QG_NONES(arena, qg_count_columns(config->width))};
}

void qg_spans_append(qg_spans *to, uint32_t at, const qg_spans *from, uint32_t first,
                     uint32_t end) {
    const uint32_t start = from->first[first], count = from->first[end] - start;
    /* The spans move as one block, so every column's offset changes by the same amount. */
    const uint32_t shift = to->count - start, *old_first = from->first + first + 1;
    uint32_t *new_first = to->first + at + 1;
    for (uint32_t i = 0; i < end - first; i++) new_first[i] = old_first[i] + shift;
    if (count == 0) return;
    memcpy(to->low + to->count, from->low + start, count * sizeof(int32_t));
    memcpy(to->high + to->count, from->high + start, count * sizeof(int32_t));
    memcpy(to->floor + to->count, from->floor + start, count * sizeof(int32_t));
    to->count += count;
}

bool qg_accumulator_merge_into(const qg_span_accumulator *accumulator, qg_spans *spans,
                               qg_arena *arena) {
    if (accumulator->arena->failed) return false;
    if (accumulator->pieces.count == 0) return true;
    const uint32_t columns = qg_count_columns(accumulator->config->width);
    const qg_spans old = *spans;
    /* Merging never adds spans, so the old ones and the pieces together are room enough. */
    qg_spans all;
    if (!qg_spans_make(&all, accumulator->config, (size_t)old.count + accumulator->pieces.count,
                       arena))
        return false;
    uint32_t copied = 0;
    for (uint32_t c = 0; c < columns; c++) {
        if (accumulator->last[c] == QG_NONE) continue;
        /* Copy the unchanged columns before this one. */
        if (copied < c) qg_spans_append(&all, copied, &old, copied, c);
        /* Sort the new pieces in among the old spans, then close the gaps in which no body fits. */
        const uint32_t first = all.count;
        for (uint32_t s = old.first[c]; s < old.first[c + 1]; s++)
            qg_span_set(&all, all.count++, qg_span_get(&old, s));
        for (uint32_t i = accumulator->last[c]; i != QG_NONE; i = accumulator->before.items[i])
            qg_span_set(&all, all.count++, accumulator->pieces.items[i]);
        all.count = qg_merge_column(&all, first, all.count, first, accumulator->config->height);
        all.first[c + 1] = all.count;
        copied = c + 1;
    }
    qg_spans_append(&all, copied, &old, copied, columns);
    *spans = all;
    return true;
}
