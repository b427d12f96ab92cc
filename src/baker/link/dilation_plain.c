/* dilation_plain.c: compiles the kernels of dilation.inc for one lane of plain C. */
#include "baker/link/dilation.h"

#include "base/simd/lanes_plain.inc"

#include "baker/link/dilation.inc"

qg_dilation_kernels qg_dilation_kernels_plain(void) {
    return kernel_table();
}
