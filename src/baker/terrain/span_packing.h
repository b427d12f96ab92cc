/* span_packing.h: compresses a tile's spans without loss, so that a file can store them for
 * rebuilds and decode them quickly. span_packing.c describes the encoding. */
#ifndef QG_TERRAIN_SPAN_PACKING_H
#define QG_TERRAIN_SPAN_PACKING_H

#include "baker/voxel/spans.h"
#include "runtime/format/format.h"

/* Writes the spans. `enclosure_of` gives each span's enclosure, as in a qg_enclosure_map, and
 * may be NULL. */
void qg_put_spans(qg_byte_writer *out, const qg_spans *spans, const uint32_t *enclosure_of);

/* The bounds against which the decoder checks every span. */
typedef struct qg_span_limits {
    const qg_bake_config *config;
    uint32_t surface_count, enclosure_count;
} qg_span_limits;

/* Reads spans. Whatever the bytes are, the spans are valid unless `in` is marked bad or `arena`
 * has failed. `*enclosure_of` is NULL if no enclosures were written. */
void qg_get_spans(qg_byte_reader *in, qg_span_limits limits, qg_spans *spans,
                  uint32_t **enclosure_of, qg_arena *arena);

#endif
