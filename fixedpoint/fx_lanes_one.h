/* One lane: the chips' back end, and with fx_pairs_plain.h, the definition of every lane operator.
 *
 * Only fx_store_words saturates. Frama-C and the sanitizer tests show that every value fits.
 */
#define FX_LANES 1

typedef fx_long fx_longs;

#ifdef FX_ARM_DSP
#include "fx_pairs_arm.h"
#else
#include "fx_pairs_plain.h"
#endif

/* The same value in every lane. */
FX_INLINE fx_longs fx_all(fx_long a) { return a; }

/* Lane r of out[j] becomes pair j of row r, for j < count <= FX_LANES. Rows start `stride` words apart.
 * Lanes past `rows` repeat the last row, and nothing else is read. `out` has room for FX_LANES. */
FX_INLINE void fx_gather(fx_pairs *out, int count, const fx_word *first_row, int stride, int rows)
{
    (void)count, (void)stride, (void)rows;
    out[0] = fx_all_pairs(first_row);
}

/* Between lanes and an array of FX_LANES. */
FX_INLINE fx_longs fx_load(const fx_long *in) { return in[0]; }
FX_INLINE void fx_store(fx_long *out, fx_longs a) { out[0] = a; }
FX_INLINE void fx_store_words(fx_word *out, fx_longs a) { out[0] = fx_saturate(a); }

/* The nth FX_LANES of words that each pack a pair, its first in the low byte. With FX_INTERLEAVED_BYTES, each two pairs
 * share two words instead: one has their firsts and the next their seconds. A Cortex-M unpacks those more quickly. */
FX_INLINE fx_pairs fx_byte_pairs(const fx_word *in, int n)
{
#ifdef FX_INTERLEAVED_BYTES
    return fx_bytes_of(in + n / 2 * 2, n % 2);
#else
    return fx_words(fx_low_byte(in[n]), fx_high_byte(in[n]));
#endif
}

FX_INLINE fx_longs fx_add(fx_longs a, fx_longs b) { return a + b; }
FX_INLINE fx_longs fx_sub(fx_longs a, fx_longs b) { return a - b; }
FX_INLINE fx_longs fx_and(fx_longs a, fx_longs b) { return a & b; }
FX_INLINE fx_longs fx_abs(fx_longs a) { return fx_magnitude(a); }
FX_INLINE fx_longs fx_min(fx_longs a, fx_longs b) { return fx_lesser(a, b); }
FX_INLINE fx_longs fx_max(fx_longs a, fx_longs b) { return fx_greater(a, b); }
FX_INLINE fx_longs fx_if_less(fx_longs a, fx_longs b, fx_longs yes, fx_longs no) { return a < b ? yes : no; }

/* a * 2^shift, and a / 2^shift rounded down. 0 <= shift <= 30. In the second two, each lane has its own shift. */
FX_INLINE fx_longs fx_left(fx_longs a, int shift) { return a * ((fx_long)1 << shift); }
FX_INLINE fx_longs fx_right(fx_longs a, int shift) { return a >> shift; }
FX_INLINE fx_longs fx_left_by(fx_longs a, fx_longs shift) { return a * ((fx_long)1 << shift); }
FX_INLINE fx_longs fx_right_by(fx_longs a, fx_longs shift) { return a >> shift; }

/* The left shift that brings a > 0 into 2^30..2^31 - 1. It is 31 for 0. */
FX_INLINE fx_longs fx_norm(fx_longs a)
{
#ifdef _TMS320C5XX
    return a == 0 ? 31 : _lnorm(a);
#elif defined(FX_ARM_DSP)
    return a == 0 ? 31 : __builtin_clz((fx_ulong)a) - 1;
#else
    int step, bits = 0;
    for (step = 16; step > 0; step >>= 1)
        if (a >= (fx_long)1 << (bits + step - 1))
            bits += step;
    return 31 - bits;
#endif
}

/* a * b, where both fit a word. */
FX_INLINE fx_longs fx_mul(fx_longs a, fx_longs b) { return (fx_long)(fx_word)a * (fx_word)b; }
