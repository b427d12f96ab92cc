/* coverage_packing.h: stores the fragments (baker/voxel/coverage.h) of all of a tile's uneven
 * columns. A rebuild has no triangles, and an obstacle may make a narrow passage beside any wall.
 */
#ifndef QG_TERRAIN_COVERAGE_PACKING_H
#define QG_TERRAIN_COVERAGE_PACKING_H

#include "baker/voxel/coverage.h"
#include "runtime/format/format.h"

/* Finds the fragments of `input`, whose spans are given, and appends them to `out`. The bytes do
 * not depend on the order of the faces. Returns false if memory runs out. */
bool qg_put_fragments(qg_byte_writer *out, const qg_tile_input *input, const qg_spans *spans,
                      const qg_bake_config *config, qg_arena *scratch);

/* Adds to `coverage` the fragments of the columns that it wants. `bytes` may be empty. Returns
 * false if those that had to be read are malformed. */
bool qg_get_fragments(qg_bytes bytes, qg_coverage *coverage);

#endif
