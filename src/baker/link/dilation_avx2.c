/* dilation_avx2.c: compiles the kernels of dilation.inc for AVX2. */
#include "baker/link/dilation.h"

#ifdef QG_HAVE_AVX2
#include "base/simd/lanes_avx2.inc"

#include "baker/link/dilation.inc"

qg_dilation_kernels qg_dilation_kernels_avx2(void) {
    return kernel_table();
}
#endif
