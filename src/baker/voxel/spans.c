/* spans.c: rasterizes triangles into solid spans. Each face is set up (kernels_setup.inc) and
 * drawn into the raster buffer (raster_buffer.h), which is then sorted into columns of spans
 * (raster_buffer.c). */
#include "baker/voxel/spans.h"

#include "baker/voxel/raster_buffer.h"
#include "base/error.h"

/* When this many pages of fragments are full, they are merged before more faces are drawn. That
 * bounds the memory, however many faces overlap. */
enum { MAX_PAGES = 2 * QG_MAX_SPANS / QG_PAGE_FRAGMENTS };

bool qg_spans_make(qg_spans *spans, const qg_bake_config *config, size_t count, qg_arena *arena) {
    *spans = (qg_spans){.width = config->width};
    spans->first = QG_ZEROS(arena, uint32_t, qg_count_columns(config->width) + QG_SPAN_PADDING);
    spans->low = QG_NEW(arena, int32_t, count + QG_SPAN_PADDING);
    spans->high = QG_NEW(arena, int32_t, count + QG_SPAN_PADDING);
    spans->floor = QG_NEW(arena, int32_t, count + QG_SPAN_PADDING);
    return !arena->failed;
}

/* Draws from face `*next` on, until there are none left or the raster buffer is full. */
static bool draw_faces(qg_raster_buffer *raster_buffer, const qg_tile_input *input,
                       const qg_bake_config *config, uint8_t rules, uint32_t *next) {
    qg_triangle_batch *batch = QG_NEW(raster_buffer->arena, qg_triangle_batch, 1);
    if (!batch) return false;
    while (*next < input->face_count && raster_buffer->pages < MAX_PAGES) {
        for (batch->count = 0; batch->count < QG_MAX_LANES && *next < input->face_count;) {
            const qg_face *face = batch->setups[batch->count].face = &input->faces[(*next)++];
            batch->count += (input->surfaces[face->surface].rules & rules) == rules;
        }
        config->kernels.set_up(batch, input, config);
        if (!config->kernels.draw(raster_buffer, batch)) return false;
    }
    return true;
}

bool qg_rasterize(const qg_tile_input *input, const qg_bake_config *config, uint8_t rules,
                  qg_spans *spans, qg_arena *arena, qg_arena *scratch) {
    const qg_arena_mark before_spans = qg_arena_get_mark(arena),
                        before_buffer = qg_arena_get_mark(scratch);
    uint32_t drawn = 0;
    /* One round is nearly always enough. If the buffer fills, the next round starts from the
     * merged spans. */
    do {
        qg_raster_buffer raster_buffer;
        if (!qg_raster_buffer_clear(&raster_buffer, config, scratch) ||
            (drawn > 0 && !qg_raster_buffer_from_spans(&raster_buffer, spans)))
            return false;
        qg_arena_rewind(arena, before_spans);
        if (!draw_faces(&raster_buffer, input, config, rules, &drawn) ||
            !qg_raster_buffer_to_spans(&raster_buffer, config, spans, arena) ||
            spans->count > QG_MAX_SPANS)
            return false;
        qg_arena_rewind(scratch, before_buffer);
    } while (drawn < input->face_count);
    /* Heightmaps and voxels add their spans directly, without triangles. */
    return (!input->more_spans || input->more_spans(input, config, rules, spans, arena, scratch)) &&
           spans->count <= QG_MAX_SPANS;
}

bool qg_spans_crop(const qg_spans *wide, const qg_bake_config *from, const qg_bake_config *to,
                   qg_spans *out, qg_arena *arena) {
    *out = *wide;
    if (from->margin == to->margin && from->height == to->height) return true;
    if (!qg_spans_make(out, to, wide->count, arena)) return false;
    const int32_t skipped = from->margin - to->margin;
    uint32_t column = 0;
    for (int32_t z = skipped; z < skipped + to->width; z++)
        for (int32_t x = skipped; x < skipped + to->width; x++) {
            const uint32_t *source = wide->first + (z * wide->width + x), first = out->count;
            for (uint32_t s = source[0]; s < source[1]; s++)
                qg_span_set(out, out->count++, qg_span_get(wide, s));
            if (out->count > first + 1)
                out->count = qg_merge_column(out, first, out->count, first, to->height);
            out->first[++column] = out->count;
        }
    return true;
}

qg_status qg_spans_validate(const qg_spans *spans, const qg_bake_config *config, qg_error *err) {
    for (uint32_t c = 0; c < qg_count_columns(spans->width); c++)
        for (uint32_t s = spans->first[c]; s < spans->first[c + 1]; s++) {
            if (spans->low[s] > spans->high[s])
                return QG_FAIL(err, QG_ERR_BUG, "spans: one in column %u is upside down", c);
            if (s > spans->first[c] && spans->low[s] - spans->high[s - 1] < config->height)
                return QG_FAIL(err, QG_ERR_BUG, "spans: column %u has a gap too low for the body",
                               c);
        }
    return QG_OK;
}
