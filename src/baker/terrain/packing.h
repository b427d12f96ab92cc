/* packing.h: a tile's spans in few bytes, from which they come back exactly, and quickly. */
#ifndef QG_TERRAIN_PACKING_H
#define QG_TERRAIN_PACKING_H

#include "baker/voxel/spans.h"
#include "runtime/format/format.h"

/* `enclosure_of` is by span, as in a qg_enclosure_map, and may be NULL. */
void qg_put_spans(qg_out *out, const qg_spans *spans, const uint32_t *enclosure_of);

typedef struct qg_span_limits {
    const qg_bake_config *config;
    uint32_t surface_count, enclosure_count;
} qg_span_limits;

/* Whatever the bytes, either the spans are sound or `in` is bad, or `arena` has failed. */
void qg_get_spans(qg_in *in, qg_span_limits limits, qg_spans *spans, uint32_t **enclosure_of,
                  qg_arena *arena);

#endif
