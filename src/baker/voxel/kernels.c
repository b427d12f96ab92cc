#include "baker/voxel/kernels.h"

uint32_t qg_list_kernels(qg_kernels sets[QG_MOST_KERNEL_SETS]) {
    uint32_t count = 0;
    sets[count++] = qg_plain_kernels();
#ifdef QG_HAVE_NEON
    sets[count++] = qg_neon_kernels();
#endif
#ifdef QG_HAVE_SSE2
    sets[count++] = qg_sse2_kernels();
#endif
#ifdef QG_HAVE_AVX2
    if (qg_has_avx2()) sets[count++] = qg_avx2_kernels();
#endif
    return count;
}
