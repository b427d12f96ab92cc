#include "baker/pipeline/narrow.h"

#include "baker/terrain/span_accumulator.h"

static void copy_column(const qg_spans *wide, uint32_t column, int32_t height, qg_spans *out) {
    for (uint32_t s = wide->first[column]; s < wide->first[column + 1]; s++) {
        qg_span lump = qg_lump_of(wide, s);
        if (s > wide->first[column] && lump.low - out->high[out->count - 1] < height)
            lump = qg_lump_join(lump, qg_lump_of(out, --out->count));
        qg_lump_store(out, out->count++, lump);
    }
}

bool qg_spans_narrow(const qg_spans *wide, const qg_bake_config *from, const qg_bake_config *to,
                     qg_spans *out, qg_arena *arena) {
    *out = *wide;
    if (from->margin == to->margin && from->height == to->height) return true;
    if (!qg_spans_make(out, to, wide->count, arena)) return false;
    const int32_t skipped = from->margin - to->margin;
    uint32_t column = 0;
    for (int32_t z = skipped; z < skipped + to->width; z++)
        for (int32_t x = skipped; x < skipped + to->width; x++) {
            copy_column(wide, (uint32_t)(z * wide->width + x), to->height, out);
            out->first[++column] = out->count;
        }
    return true;
}
