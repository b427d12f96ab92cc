/* kernels_sse2.c: compiles the kernels of kernels.inc for SSE2. */
#include "baker/voxel/patches.h"
#include "baker/voxel/raster_buffer.h"

#ifdef QG_HAVE_SSE2
#include "base/simd/lanes_sse2.inc"

#include "baker/voxel/kernels.inc"

qg_kernels qg_kernels_sse2(void) {
    return kernel_table();
}
#endif
