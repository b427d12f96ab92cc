/* kernels_avx2.c: compiles the kernels of kernels.inc for AVX2. */
#include "baker/voxel/patches.h"
#include "baker/voxel/raster_buffer.h"

#ifdef QG_HAVE_AVX2
#include "base/simd/lanes_avx2.inc"

#include "baker/voxel/kernels.inc"

qg_kernels qg_kernels_avx2(void) {
    return kernel_table();
}
#endif
