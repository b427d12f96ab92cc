/* simd.c: finds the instruction sets that this processor runs. SSE2 and NEON are part of their
 * 64-bit architectures, so only AVX2 has to be asked for at run time. */
#include "base/prelude.h"

#include "base/simd/simd.h"

#if defined(_WIN32)
#include <windows.h>
#endif

bool qg_has_avx2(void) {
#if defined(QG_HAVE_AVX2) && defined(_WIN32)
    /* This is PF_AVX2_INSTRUCTIONS_AVAILABLE, which older headers lack. */
    enum { AVX2_FEATURE = 40 };
    return IsProcessorFeaturePresent(AVX2_FEATURE);
#elif defined(QG_HAVE_AVX2)
    return __builtin_cpu_supports("avx2");
#else
    return false;
#endif
}

uint32_t qg_list_instruction_sets(qg_instruction_set sets[QG_MAX_INSTRUCTION_SETS]) {
    uint32_t count = 0;
    sets[count++] = QG_SIMD_PLAIN;
#if defined(QG_HAVE_NEON)
    sets[count++] = QG_SIMD_NEON;
#elif defined(QG_HAVE_SSE2)
    sets[count++] = QG_SIMD_SSE2;
#elif defined(QG_HAVE_WASM)
    sets[count++] = QG_SIMD_WASM;
#endif
    if (qg_has_avx2()) sets[count++] = QG_SIMD_AVX2;
    return count;
}

qg_instruction_set qg_fastest_instruction_set(void) {
    qg_instruction_set sets[QG_MAX_INSTRUCTION_SETS];
    return sets[qg_list_instruction_sets(sets) - 1];
}

const char *qg_instruction_set_name(qg_instruction_set set) {
    static const char names[][6] = {"plain", "sse2", "avx2", "neon", "wasm"};
    return names[set];
}
