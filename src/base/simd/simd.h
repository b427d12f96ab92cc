/* simd.h: how an inner loop is written once and compiled for every instruction set.
 *
 * Such a loop is a kernel. It is written in a .inc file, with operations on `lanes`: a vector of
 * LANES 32-bit integers. Five lanes_*.inc files here define the same operations, each for one
 * instruction set. lanes_plain.inc has one lane and no vector instructions. It says what each
 * operation means, and the others give the same bytes.
 *
 * To give a stage kernels of its own (baker/link/dilation.h is a small example):
 *
 * 1. Declare a struct of function pointers, and five functions that return it: NAME_plain(),
 *    NAME_sse2(), NAME_avx2(), NAME_neon() and NAME_wasm().
 * 2. Define each in a source file that includes one lanes_*.inc and then the kernels, under that
 *    set's QG_HAVE_ macro. The files are separate so that every set can use the same names.
 * 3. Get the struct with QG_DISPATCH(set, NAME). */
#ifndef QG_SIMD_SIMD_H
#define QG_SIMD_SIMD_H

#include <stdbool.h>
#include <stdint.h>

/* QG_HAVE_SET is defined if this compiler and target can build that set, and QG_IF_SET() keeps its
 * argument only then. */
#if defined(__SSE2__) || defined(_M_X64)
#define QG_HAVE_SSE2 1
#define QG_IF_SSE2(code) code
#else
#define QG_IF_SSE2(code)
#endif

/* On Windows, GCC does not align the stack for the 32-byte registers that it saves there. So it
 * gets AVX2 only if the build passes -Wa,-muse-unaligned-vector-move, and defines
 * QG_UNALIGNED_MOVES to say so. */
#if (defined(_MSC_VER) && !defined(__clang__) && defined(_M_X64) && !defined(_M_ARM64EC)) ||       \
    (defined(__x86_64__) && defined(__GNUC__) &&                                                   \
     (defined(__clang__) || !defined(_WIN32) || defined(QG_UNALIGNED_MOVES)))
#define QG_HAVE_AVX2 1
#define QG_IF_AVX2(code) code
#else
#define QG_IF_AVX2(code)
#endif

#if !defined(QG_HAVE_SSE2) && (defined(__aarch64__) || defined(_M_ARM64))
#define QG_HAVE_NEON 1
#define QG_IF_NEON(code) code
#else
#define QG_IF_NEON(code)
#endif

#ifdef __wasm_simd128__
#define QG_HAVE_WASM 1
#define QG_IF_WASM(code) code
#else
#define QG_IF_WASM(code)
#endif

typedef enum qg_instruction_set {
    QG_SIMD_PLAIN,
    QG_SIMD_SSE2,
    QG_SIMD_AVX2,
    QG_SIMD_NEON,
    QG_SIMD_WASM
} qg_instruction_set;

/* No set has more lanes than this. A kernel reads and writes whole vectors, so an array that it is
 * given must have this many items to spare at its end, or a length that is a multiple of it. */
enum { QG_MAX_LANES = 8 };

/* No processor runs more sets than this. */
enum { QG_MAX_INSTRUCTION_SETS = 3 };

/* Calls whichever of NAME_plain(), NAME_sse2() and the others belongs to `set`. */
/* clang-format off */
#define QG_DISPATCH(set, name)                             \
    (QG_IF_AVX2((set) == QG_SIMD_AVX2 ? name##_avx2() :)   \
     QG_IF_SSE2((set) == QG_SIMD_SSE2 ? name##_sse2() :)   \
     QG_IF_NEON((set) == QG_SIMD_NEON ? name##_neon() :)   \
     QG_IF_WASM((set) == QG_SIMD_WASM ? name##_wasm() :)   \
     ((void)(set), name##_plain()))
/* clang-format on */

/* True if the AVX2 kernels were compiled and this processor runs them. */
bool qg_has_avx2(void);

/* Lists the sets that this processor runs, from the plain one to the fastest. Returns how many. */
uint32_t qg_list_instruction_sets(qg_instruction_set sets[QG_MAX_INSTRUCTION_SETS]);

/* Returns the last of that list. */
qg_instruction_set qg_fastest_instruction_set(void);

/* Returns "plain", "sse2", "avx2", "neon" or "wasm". */
const char *qg_instruction_set_name(qg_instruction_set set);

#endif
