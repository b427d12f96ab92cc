/* packing.h: a tile's spans in few bytes, from which they come back exactly, and quickly. */
#ifndef QG_PACKING_H
#define QG_PACKING_H

#include "navmesh/format/format.h"
#include "voxel/spans.h"

/* `chamber_of` is by span, as in a qg_enclosure, and may be NULL. */
void qg_put_spans(qg_out *out, const qg_spans *spans, const uint32_t *chamber_of);

typedef struct qg_span_limits {
    const qg_measures *m;
    uint32_t surface_count, chamber_count;
} qg_span_limits;

/* Whatever the bytes, either the spans are sound or `in` is bad, or `arena` has failed. */
void qg_get_spans(qg_in *in, qg_span_limits limits, qg_spans *spans, uint32_t **chamber_of,
                  qg_arena *arena);

#endif
