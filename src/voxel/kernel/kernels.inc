/* kernels.inc: every kernel, for the lanes of the file that includes it. */
#include "voxel/kernel/draw.inc"
#include "voxel/kernel/join.inc"
#include "voxel/kernel/match.inc"
#include "voxel/kernel/slice.inc"

static qg_kernels kernels_named(const char *name) {
    return (qg_kernels){name, fill_tables, draw, name_columns, match_row, join, find_drops};
}
