/* One lane, in plain C: the DSP's back end, and the definition of every lane operator.
 *
 * No operator here saturates. Frama-C and the sanitizer tests show that every value fits.
 */
#define FX_LANES 1

typedef fx_long fx_longs;
typedef struct { fx_word first, second; } fx_pairs;

/* The same value in every lane. */
FX_INLINE fx_longs fx_all(fx_long a) { return a; }

FX_INLINE fx_pairs fx_all_pairs(const fx_word *two)
{
    fx_pairs pair;
    pair.first = two[0];
    pair.second = two[1];
    return pair;
}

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

/* Likewise with words: from those that each pack a pair, its first in the low byte; and to those that `a` fits. */
FX_INLINE fx_pairs fx_byte_pairs(const fx_word *in)
{
    fx_pairs pair;
    pair.first = fx_low_byte(in[0]);
    pair.second = fx_high_byte(in[0]);
    return pair;
}

FX_INLINE void fx_store_words(fx_word *out, fx_longs a) { out[0] = (fx_word)a; }

FX_INLINE fx_longs fx_add(fx_longs a, fx_longs b) { return a + b; }
FX_INLINE fx_longs fx_sub(fx_longs a, fx_longs b) { return a - b; }
FX_INLINE fx_longs fx_and(fx_longs a, fx_longs b) { return a & b; }
FX_INLINE fx_longs fx_abs(fx_longs a) { return fx_magnitude(a); }
FX_INLINE fx_longs fx_min(fx_longs a, fx_longs b) { return fx_lesser(a, b); }
FX_INLINE fx_longs fx_max(fx_longs a, fx_longs b) { return fx_greater(a, b); }
FX_INLINE fx_longs fx_if_less(fx_longs a, fx_longs b, fx_longs yes, fx_longs no) { return a < b ? yes : no; }

/* a * 2^shift, and a / 2^shift rounded down. 0 <= shift <= 30. */
FX_INLINE fx_longs fx_left(fx_longs a, fx_longs shift) { return a * ((fx_long)1 << shift); }
FX_INLINE fx_longs fx_right(fx_longs a, fx_longs shift) { return a >> shift; }

/* The left shift that brings a > 0 into 2^30..2^31 - 1. It is 31 for 0. */
FX_INLINE fx_longs fx_norm(fx_longs a)
{
#ifdef _TMS320C5XX
    return a == 0 ? 31 : _lnorm(a);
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

/* Two multiply-accumulates on the C54x, one pmaddwd on a PC. */
FX_INLINE fx_longs fx_dot(fx_pairs a, fx_pairs b)
{
    return (fx_long)a.first * b.first + (fx_long)a.second * b.second;
}

/* a and b, which fit words. */
FX_INLINE fx_pairs fx_words(fx_longs a, fx_longs b)
{
    fx_pairs pair;
    pair.first = (fx_word)a;
    pair.second = (fx_word)b;
    return pair;
}

/* Each word times -2, which must fit. */
FX_INLINE fx_pairs fx_times_minus_two(fx_pairs a) { return fx_words((fx_long)-2 * a.first, (fx_long)-2 * a.second); }

/* The low 16 bits of a and of b, read as signed words. This is the one operator that wraps on purpose. */
FX_INLINE fx_word fx_low_word(fx_long a) { return (fx_word)(((a & 0xFFFFL) ^ 0x8000L) - 0x8000L); }
FX_INLINE fx_pairs fx_low_words(fx_longs a, fx_longs b) { return fx_words(fx_low_word(a), fx_low_word(b)); }

/* The rounded high words of a and of b, so that a = high * 2^16 + low. */
FX_INLINE fx_pairs fx_high_words(fx_longs a, fx_longs b) { return fx_words(fx_round(a, 16), fx_round(b, 16)); }
