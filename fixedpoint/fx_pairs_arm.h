/* The operators on one pair of words, in one register of Arm's DSP extension. fx_pairs_plain.h says what each means. */
#define FX_FUSED_DOT

typedef fx_long fx_pairs;

/* GCC has no intrinsics for the instructions that pack two words. */
FX_INLINE fx_pairs fx_low_words(fx_long a, fx_long b)
{
    fx_pairs pair;
    __asm__("pkhbt %0, %1, %2, lsl #16" : "=r"(pair) : "r"(a), "r"(b));
    return pair;
}

FX_INLINE fx_pairs fx_upper_words(fx_long a, fx_long b)
{
    fx_pairs pair;
    __asm__("pkhtb %0, %1, %2, asr #16" : "=r"(pair) : "r"(b), "r"(a));
    return pair;
}

FX_INLINE fx_pairs fx_words(fx_long a, fx_long b) { return fx_low_words(a, b); }
FX_INLINE fx_pairs fx_all_pairs(const fx_word *two) { return fx_both_words(two); }

FX_INLINE fx_pairs fx_bytes_of(const fx_word *two, int high)
{
    fx_pairs pair;

    if (!high)
        return __sxtb16(fx_both_words(two));
    __asm__("sxtb16 %0, %1, ror #8" : "=r"(pair) : "r"(fx_both_words(two)));
    return pair;
}

FX_INLINE fx_long fx_dot(fx_pairs a, fx_pairs b) { return __smuad(a, b); }
FX_INLINE fx_long fx_add_dot(fx_long sum, fx_pairs a, fx_pairs b) { return __smlad(a, b, sum); }
FX_INLINE fx_pairs fx_times_minus_two(fx_pairs a) { return __ssub16(__ssub16(0, a), a); }
