/* Sixteen lanes, in AVX-512 F, BW and CD. fx_lanes_one.h says what each operator means. */
#include <immintrin.h>
#include <string.h>

#define FX_LANES 16
#define FX_SECOND_WORDS 0xAAAAAAAAU

typedef __m512i fx_longs;
typedef __m512i fx_pairs;

FX_INLINE fx_longs fx_all(fx_long a) { return _mm512_set1_epi32(a); }

FX_INLINE fx_pairs fx_all_pairs(const fx_word *two)
{
    fx_long both;
    memcpy(&both, two, sizeof both);
    return fx_all(both);
}

/* Interleaves the two halves of a 16 x 16 block. Four such shuffles transpose it. */
FX_INLINE void fx_riffle(__m512i *out, const __m512i *in)
{
    __m512i low = _mm512_set_epi32(23, 7, 22, 6, 21, 5, 20, 4, 19, 3, 18, 2, 17, 1, 16, 0);
    int i;

    for (i = 0; i < 8; i++) {
        out[2 * i] = _mm512_permutex2var_epi32(in[i], low, in[i + 8]);
        out[2 * i + 1] = _mm512_permutex2var_epi32(in[i], _mm512_add_epi32(low, fx_all(8)), in[i + 8]);
    }
}

FX_INLINE void fx_gather(fx_pairs *out, int count, const fx_word *first_row, int stride, int rows)
{
    __m512i a[16], b[16];
    int i;

    for (i = 0; i < 16; i++)
        a[i] = _mm512_maskz_loadu_epi32((__mmask16)((1 << count) - 1), first_row + fx_lesser(i, rows - 1) * stride);
    fx_riffle(b, a);
    fx_riffle(a, b);
    fx_riffle(b, a);
    fx_riffle(out, b);
}

FX_INLINE fx_longs fx_load(const fx_long *in) { return _mm512_loadu_si512(in); }
FX_INLINE void fx_store(fx_long *out, fx_longs a) { _mm512_storeu_si512(out, a); }
FX_INLINE void fx_store_words(fx_word *out, fx_longs a) { _mm256_storeu_si256((void *)out, _mm512_cvtsepi32_epi16(a)); }

FX_INLINE fx_pairs fx_byte_pairs(const fx_word *in, int n)
{
    return _mm512_cvtepi8_epi16(_mm256_loadu_si256((const void *)(in + n * FX_LANES)));
}

FX_INLINE fx_longs fx_add(fx_longs a, fx_longs b) { return _mm512_add_epi32(a, b); }
FX_INLINE fx_longs fx_sub(fx_longs a, fx_longs b) { return _mm512_sub_epi32(a, b); }
FX_INLINE fx_longs fx_and(fx_longs a, fx_longs b) { return _mm512_and_si512(a, b); }
FX_INLINE fx_longs fx_abs(fx_longs a) { return _mm512_abs_epi32(a); }
FX_INLINE fx_longs fx_min(fx_longs a, fx_longs b) { return _mm512_min_epi32(a, b); }
FX_INLINE fx_longs fx_max(fx_longs a, fx_longs b) { return _mm512_max_epi32(a, b); }
FX_INLINE fx_longs fx_left(fx_longs a, int shift) { return _mm512_slli_epi32(a, (unsigned)shift); }
FX_INLINE fx_longs fx_right(fx_longs a, int shift) { return _mm512_srai_epi32(a, (unsigned)shift); }
FX_INLINE fx_longs fx_left_by(fx_longs a, fx_longs shift) { return _mm512_sllv_epi32(a, shift); }
FX_INLINE fx_longs fx_right_by(fx_longs a, fx_longs shift) { return _mm512_srav_epi32(a, shift); }
FX_INLINE fx_longs fx_norm(fx_longs a) { return fx_sub(_mm512_lzcnt_epi32(a), fx_all(1)); }
FX_INLINE fx_longs fx_mul(fx_longs a, fx_longs b) { return _mm512_madd_epi16(a, fx_and(b, fx_all(0xFFFF))); }
FX_INLINE fx_longs fx_dot(fx_pairs a, fx_pairs b) { return _mm512_madd_epi16(a, b); }
FX_INLINE fx_longs fx_add_dot(fx_longs sum, fx_pairs a, fx_pairs b) { return fx_add(sum, fx_dot(a, b)); }
FX_INLINE fx_pairs fx_times_minus_two(fx_pairs a) { return _mm512_mullo_epi16(a, _mm512_set1_epi16(-2)); }

FX_INLINE fx_longs fx_if_less(fx_longs a, fx_longs b, fx_longs yes, fx_longs no)
{
    return _mm512_mask_blend_epi32(_mm512_cmplt_epi32_mask(a, b), no, yes);
}

FX_INLINE fx_pairs fx_low_words(fx_longs a, fx_longs b)
{
    return _mm512_mask_blend_epi16(FX_SECOND_WORDS, a, _mm512_slli_epi32(b, 16));
}

FX_INLINE fx_pairs fx_upper_words(fx_longs a, fx_longs b)
{
    return _mm512_mask_blend_epi16(FX_SECOND_WORDS, _mm512_srli_epi32(a, 16), b);
}
