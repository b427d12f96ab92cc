/* dilation_sse2.c: compiles the kernels of dilation.inc for SSE2. */
#include "baker/link/dilation.h"

#ifdef QG_HAVE_SSE2
#include "base/simd/lanes_sse2.inc"

#include "baker/link/dilation.inc"

qg_dilation_kernels qg_dilation_kernels_sse2(void) {
    return kernel_table();
}
#endif
