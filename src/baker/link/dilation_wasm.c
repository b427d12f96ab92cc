/* dilation_wasm.c: compiles the kernels of dilation.inc for WebAssembly. */
#include "baker/link/dilation.h"

#ifdef QG_HAVE_WASM
#include "base/simd/lanes_wasm.inc"

#include "baker/link/dilation.inc"

qg_dilation_kernels qg_dilation_kernels_wasm(void) {
    return kernel_table();
}
#endif
