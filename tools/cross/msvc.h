/* msvc.h: included before all else, it lets clang's imitation of MSVC read mingw-w64's headers. */
#include <_mingw.h>

#undef __attribute__ /* they define it away, and clang's own intrinsics need it */
#undef __MINGW_ATTRIB_NORETURN
#undef __MINGW_ATTRIB_DEPRECATED
#define __MINGW_ATTRIB_NORETURN
#define __MINGW_ATTRIB_DEPRECATED

#include <math.h>
#undef HUGE_VAL /* these are constants in MSVC's own headers */
#undef INFINITY
#define HUGE_VAL (1e300 * 1e300)
#define INFINITY ((float)HUGE_VAL)

#include <setjmp.h>
#define _setjmp msvc_setjmp /* clang's <intrin.h> declares it otherwise */
