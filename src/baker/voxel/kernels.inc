/* kernels.inc: every kernel, for the lanes of the file that includes it. */

#include "baker/voxel/kernel_draw.inc"
#include "baker/voxel/kernel_fit.inc"
#include "baker/voxel/kernel_join.inc"
#include "baker/voxel/kernel_match.inc"
#include "baker/voxel/kernel_slice.inc"
#include "baker/voxel/kernel_stack.inc"

static qg_kernels kernel_table(void) {
    return (qg_kernels){fill_tables, draw, place_tops,   name_columns,
                        match_row,   join, find_hazards, fit};
}
