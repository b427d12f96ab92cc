/* dilation_neon.c: compiles the kernels of dilation.inc for NEON. */
#include "baker/link/dilation.h"

#ifdef QG_HAVE_NEON
#include "base/simd/lanes_neon.inc"

#include "baker/link/dilation.inc"

qg_dilation_kernels qg_dilation_kernels_neon(void) {
    return kernel_table();
}
#endif
