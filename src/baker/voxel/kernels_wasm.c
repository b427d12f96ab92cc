/* kernels_wasm.c: compiles the kernels of kernels.inc for WebAssembly. */
#include "baker/voxel/patches.h"
#include "baker/voxel/raster_buffer.h"

#ifdef QG_HAVE_WASM
#include "base/simd/lanes_wasm.inc"

#include "baker/voxel/kernels.inc"

qg_kernels qg_kernels_wasm(void) {
    return kernel_table();
}
#endif
