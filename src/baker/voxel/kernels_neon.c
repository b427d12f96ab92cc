/* kernels_neon.c: compiles the kernels of kernels.inc for NEON. */
#include "baker/voxel/patches.h"
#include "baker/voxel/raster_buffer.h"

#ifdef QG_HAVE_NEON
#include "base/simd/lanes_neon.inc"

#include "baker/voxel/kernels.inc"

qg_kernels qg_kernels_neon(void) {
    return kernel_table();
}
#endif
