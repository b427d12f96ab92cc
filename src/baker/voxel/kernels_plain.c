/* kernels_plain.c: compiles the kernels of kernels.inc for one lane of plain C. */
#include "baker/voxel/patches.h"
#include "baker/voxel/raster_buffer.h"

#include "base/simd/lanes_plain.inc"

#include "baker/voxel/kernels.inc"

qg_kernels qg_kernels_plain(void) {
    return kernel_table();
}
