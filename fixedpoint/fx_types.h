/* The two integer widths of vox54. They are chosen from limits.h, so a 16-bit int is no surprise. */
#ifndef FX_TYPES_H
#define FX_TYPES_H

#include <limits.h>

typedef short fx_word; /* 16 bits */

#if INT_MAX >= 2147483647L
typedef int fx_long; /* 32 bits */
typedef unsigned int fx_ulong;
#else
typedef long fx_long;
typedef unsigned long fx_ulong;
#endif

#define FX_WORD_MAX 32767
#define FX_WORD_MIN (-32767 - 1)
#define FX_LONG_MAX ((fx_long)2147483647L)

/* C89 leaves these to the compiler, and vox54 relies on them: the build stops where one does not hold. */
typedef char fx_word_has_16_bits[SHRT_MAX == 32767 ? 1 : -1];
typedef char fx_right_shift_rounds_down[((fx_long)-3 >> 1) == -2 ? 1 : -1];
typedef char fx_unsigned_wraps_to_signed[(fx_long)(fx_ulong)0xFFFFFFFFUL == -1 ? 1 : -1];

/* A Cortex-M4, M7 or M33 can multiply two pairs of words at once. GCC has had the intrinsics since version 10. */
#if defined(__ARM_FEATURE_SIMD32) && defined(__ARMEL__) && (defined(__clang__) || __GNUC__ >= 10)
#define FX_ARM_DSP
#include <arm_acle.h>
#endif

/* Before a loop: where counting and branching cost as much as the work, it is unrolled up to so many times. */
#if defined(FX_ARM_DSP) && !defined(__OPTIMIZE_SIZE__)
#define FX_PRAGMA(text) _Pragma(#text)
#define FX_UNROLLED(times) FX_PRAGMA(GCC unroll times)
#else
#define FX_UNROLLED(times)
#endif

/* Before a function whose sums fill the registers. GCC would move its loads up, and then run out of them. */
#if defined(FX_ARM_DSP) && !defined(__clang__)
#define FX_IN_ORDER __attribute__((optimize("no-schedule-insns")))
#else
#define FX_IN_ORDER
#endif

#if defined(__GNUC__)
#define FX_INLINE static __inline__ __attribute__((always_inline, unused))
#elif defined(_TMS320C5XX)
#define FX_INLINE static inline
#elif defined(_MSC_VER)
#define FX_INLINE static __forceinline
#else
#define FX_INLINE static
#endif

#endif
