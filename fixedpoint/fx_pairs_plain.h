/* The operators on one pair of words, in plain C. This defines them. */
typedef struct { fx_word first, second; } fx_pairs;

/* a and b, which fit words. */
FX_INLINE fx_pairs fx_words(fx_long a, fx_long b)
{
    fx_pairs pair;
    pair.first = (fx_word)a;
    pair.second = (fx_word)b;
    return pair;
}

/* The same two words in every lane. */
FX_INLINE fx_pairs fx_all_pairs(const fx_word *two) { return fx_words(two[0], two[1]); }

/* The high bytes of two words, or the low. */
FX_INLINE fx_pairs fx_bytes_of(const fx_word *two, int high)
{
    return high ? fx_words(fx_high_byte(two[0]), fx_high_byte(two[1]))
                : fx_words(fx_low_byte(two[0]), fx_low_byte(two[1]));
}

/* Two multiply-accumulates on the C54x, one instruction on a Cortex-M or a PC. The second adds them to a sum. */
FX_INLINE fx_long fx_dot(fx_pairs a, fx_pairs b) { return (fx_long)a.first * b.first + (fx_long)a.second * b.second; }
FX_INLINE fx_long fx_add_dot(fx_long sum, fx_pairs a, fx_pairs b) { return sum + fx_dot(a, b); }

/* Each word times -2, which must fit. */
FX_INLINE fx_pairs fx_times_minus_two(fx_pairs a) { return fx_words((fx_long)-2 * a.first, (fx_long)-2 * a.second); }

/* The low 16 bits of a and of b, read as signed words. This is the one operator that wraps on purpose. */
FX_INLINE fx_word fx_low_word(fx_long a) { return (fx_word)(((a & 0xFFFFL) ^ 0x8000L) - 0x8000L); }
FX_INLINE fx_pairs fx_low_words(fx_long a, fx_long b) { return fx_words(fx_low_word(a), fx_low_word(b)); }

/* The high 16 bits of a and of b. */
FX_INLINE fx_pairs fx_upper_words(fx_long a, fx_long b) { return fx_words(a >> 16, b >> 16); }
