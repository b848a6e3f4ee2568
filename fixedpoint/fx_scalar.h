/* Operators on single values, for the stages that must take frames in order. */
#ifndef FX_SCALAR_H
#define FX_SCALAR_H

#include "fx_types.h"

FX_INLINE fx_long fx_lesser(fx_long a, fx_long b) { return a < b ? a : b; }
FX_INLINE fx_long fx_greater(fx_long a, fx_long b) { return a > b ? a : b; }
FX_INLINE fx_long fx_magnitude(fx_long a) { return a < 0 ? -a : a; }

/* a, held within -limit..limit. */
FX_INLINE fx_long fx_limit(fx_long a, fx_long limit) { return fx_greater(-limit, fx_lesser(a, limit)); }

/* a, held within the range of a word. */
#ifdef FX_ARM_DSP
FX_INLINE fx_word fx_saturate(fx_long a) { return (fx_word)__builtin_arm_ssat(a, 16); }
#else
FX_INLINE fx_word fx_saturate(fx_long a) { return (fx_word)fx_greater(FX_WORD_MIN, fx_lesser(a, FX_WORD_MAX)); }
#endif

/* a - b, likewise. Of TI's intrinsics, vox54 uses only those whose meaning the compiler's own output confirms. */
#ifdef _TMS320C5XX
FX_INLINE fx_word fx_difference(fx_word a, fx_word b) { return (fx_word)_ssub(a, b); }
#else
FX_INLINE fx_word fx_difference(fx_word a, fx_word b) { return fx_saturate((fx_long)a - b); }
#endif

/* a / 2^shift, for shift >= 1. Halves round up. The caller leaves room for adding the half. */
FX_INLINE fx_long fx_round(fx_long a, int shift) { return (a + ((fx_long)1 << (shift - 1))) >> shift; }

/* sum + a[0] b[0] + a[1] b[1]. */
#ifdef FX_ARM_DSP
FX_INLINE fx_long fx_both_words(const fx_word *two)
{
    fx_long both;
    __builtin_memcpy(&both, two, sizeof both);
    return both;
}

FX_INLINE fx_long fx_add_products(fx_long sum, const fx_word *a, const fx_word *b)
{
    return __smlad(fx_both_words(a), fx_both_words(b), sum);
}
#else
FX_INLINE fx_long fx_add_products(fx_long sum, const fx_word *a, const fx_word *b)
{
    return sum + (fx_long)a[0] * b[0] + (fx_long)a[1] * b[1];
}
#endif

/* The two may overlap, if `to` comes first. */
FX_INLINE void fx_copy_forwards(fx_word *to, const fx_word *from, int count)
{
    int n = 0;

#ifdef FX_ARM_DSP
    FX_UNROLLED(8)
    for (; n < count - 1; n += 2) {
        fx_long both = fx_both_words(from + n);
        __builtin_memcpy(to + n, &both, sizeof both);
    }
#endif
    for (; n < count; n++)
        to[n] = from[n];
}

/* The signed bytes of a word that packs two. */
FX_INLINE fx_word fx_high_byte(fx_word a) { return (fx_word)(a >> 8); }
FX_INLINE fx_word fx_low_byte(fx_word a) { return (fx_word)(((a & 0xFF) ^ 0x80) - 0x80); }

/* `mean` moved a share of the way to `value`. 0 <= share_q15 <= 32768, so the product is under 2^31 - 2^14. */
FX_INLINE fx_word fx_follow(fx_word mean, fx_word value, fx_long share_q15)
{
    return (fx_word)(mean + fx_round(((fx_long)value - mean) * share_q15, 15));
}

/* The square root, rounded down. 0 <= a < 2^30. */
FX_INLINE fx_long fx_square_root(fx_long a)
{
    fx_long root = 0, bit;

    for (bit = 0x4000; bit > 0; bit >>= 1)
        if ((root + bit) * (root + bit) <= a)
            root += bit;
    return root;
}

/* top * 2^shift / bottom, cut towards zero and held within +-32767. bottom > 0, and top > -2^31. */
FX_INLINE fx_word fx_divide(fx_long top, fx_long bottom, int shift)
{
    fx_long quotient = fx_magnitude(top) / bottom;
    fx_ulong rest = (fx_ulong)(fx_magnitude(top) % bottom);

    for (; shift > 0 && quotient < FX_WORD_MAX; shift--) {
        rest <<= 1;
        quotient <<= 1;
        if (rest >= (fx_ulong)bottom) {
            rest -= (fx_ulong)bottom;
            quotient++;
        }
    }
    return (fx_word)fx_limit(top < 0 ? -quotient : quotient, FX_WORD_MAX);
}

#endif
