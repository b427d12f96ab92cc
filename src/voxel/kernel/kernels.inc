/* kernels.inc: every kernel, for the lanes of the file that includes it. */
enum { ALL_LANES = (1 << LANES) - 1 }; /* as bits */

#include "voxel/kernel/draw.inc"
#include "voxel/kernel/fit.inc"
#include "voxel/kernel/join.inc"
#include "voxel/kernel/match.inc"
#include "voxel/kernel/slice.inc"
#include "voxel/kernel/stack.inc"

static qg_kernels kernels_named(const char *name) {
    return (qg_kernels){name,      fill_tables, draw,         place_tops, name_columns,
                        match_row, join,        find_hazards, fit};
}
