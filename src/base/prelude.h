/* prelude.h: settings that must come before every other header. They are the rules for
 * floating-point arithmetic, and the feature macros that make the system's headers declare the
 * functions we use. It is the first thing in the amalgamation and in each file that calls the
 * system.
 *
 * Every platform must give the same bits, so each operation must be rounded once, to its own
 * type, in the order written. A compiler option that breaks this, and cannot be undone here, is
 * an error. */
#ifndef QG_BASE_PRELUDE_H
#define QG_BASE_PRELUDE_H

/* NOLINTBEGIN(bugprone-reserved-identifier): a program is meant to define these. */
#if defined(_WIN32)
#ifndef _CRT_SECURE_NO_WARNINGS
#define _CRT_SECURE_NO_WARNINGS
#endif
#elif defined(__APPLE__)
#ifndef _DARWIN_C_SOURCE
#define _DARWIN_C_SOURCE
#endif
#else
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#ifndef _FILE_OFFSET_BITS
#define _FILE_OFFSET_BITS 64
#endif
#endif
/* NOLINTEND(bugprone-reserved-identifier) */

#include <float.h>

#if defined(__FAST_MATH__) || defined(_M_FP_FAST) || defined(__ASSOCIATIVE_MATH__) ||              \
    defined(__RECIPROCAL_MATH__) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__)
#error "Qinggong needs IEEE 754 arithmetic: compile it with -fno-fast-math, or /fp:precise"
#endif

#if FLT_EVAL_METHOD == 1 || FLT_EVAL_METHOD == 2 || FLT_EVAL_METHOD < 0
#error "Qinggong cannot use x87 arithmetic: compile it with -msse2 -mfpmath=sse, or /arch:SSE2"
#endif

#if defined(__MINGW32__) && !defined(__clang__) /* its isnan() and isfinite() warn of any double   \
                                                 */
#pragma GCC diagnostic ignored "-Wfloat-conversion"
#endif

/* A fused multiply-add rounds once where the source rounds twice. */
#if defined(__clang__)
#pragma STDC FP_CONTRACT OFF
#elif defined(__GNUC__)
#pragma GCC optimize("fp-contract=off")
#elif defined(_MSC_VER)
#pragma fp_contract(off)
#else
#pragma STDC FP_CONTRACT OFF
#endif

#endif
