/* narrow.h: several bodies from one rasterizing. It is done for the widest margin and the lowest
 * body; a narrower margin is a part of that grid, and a taller body only fills more gaps. */
#ifndef QG_PIPELINE_NARROW_H
#define QG_PIPELINE_NARROW_H

#include "baker/voxel/spans.h"

/* From spans that were rasterized for `from`, just those that `to` would have given. They may be
 * the same ones. False if memory runs out. */
bool qg_spans_narrow(const qg_spans *wide, const qg_bake_config *from, const qg_bake_config *to,
                     qg_spans *out, qg_arena *arena);

#endif
