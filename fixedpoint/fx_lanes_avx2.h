/* Eight lanes, in AVX2. fx_lanes_one.h says what each operator means. */
#include <immintrin.h>
#include <string.h>

#define FX_LANES 8

typedef __m256i fx_longs;
typedef __m256i fx_pairs;

FX_INLINE fx_longs fx_all(fx_long a) { return _mm256_set1_epi32(a); }

FX_INLINE fx_pairs fx_all_pairs(const fx_word *two)
{
    fx_long both;
    memcpy(&both, two, sizeof both);
    return fx_all(both);
}

FX_INLINE void fx_gather(fx_pairs *out, int count, const fx_word *first_row, int stride, int rows)
{
    __m256i wanted = _mm256_cmpgt_epi32(fx_all(count), _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
    __m256i row[8], two[8], four[8];
    int i;

    for (i = 0; i < 8; i++)
        row[i] = _mm256_maskload_epi32((const void *)(first_row + fx_lesser(i, rows - 1) * stride), wanted);
    for (i = 0; i < 8; i += 2) {
        two[i] = _mm256_unpacklo_epi32(row[i], row[i + 1]);
        two[i + 1] = _mm256_unpackhi_epi32(row[i], row[i + 1]);
    }
    for (i = 0; i < 8; i += 2) {
        int from = (i & 4) + (i >> 1 & 1);
        four[i] = _mm256_unpacklo_epi64(two[from], two[from + 2]);
        four[i + 1] = _mm256_unpackhi_epi64(two[from], two[from + 2]);
    }
    for (i = 0; i < 4; i++) {
        out[i] = _mm256_permute2x128_si256(four[i], four[i + 4], 0x20);
        out[i + 4] = _mm256_permute2x128_si256(four[i], four[i + 4], 0x31);
    }
}

FX_INLINE fx_longs fx_load(const fx_long *in) { return _mm256_loadu_si256((const void *)in); }
FX_INLINE void fx_store(fx_long *out, fx_longs a) { _mm256_storeu_si256((void *)out, a); }

FX_INLINE fx_pairs fx_byte_pairs(const fx_word *in, int n)
{
    return _mm256_cvtepi8_epi16(_mm_loadu_si128((const void *)(in + n * FX_LANES)));
}

FX_INLINE void fx_store_words(fx_word *out, fx_longs a)
{
    _mm_storeu_si128((void *)out, _mm_packs_epi32(_mm256_castsi256_si128(a), _mm256_extracti128_si256(a, 1)));
}

FX_INLINE fx_longs fx_add(fx_longs a, fx_longs b) { return _mm256_add_epi32(a, b); }
FX_INLINE fx_longs fx_sub(fx_longs a, fx_longs b) { return _mm256_sub_epi32(a, b); }
FX_INLINE fx_longs fx_and(fx_longs a, fx_longs b) { return _mm256_and_si256(a, b); }
FX_INLINE fx_longs fx_abs(fx_longs a) { return _mm256_abs_epi32(a); }
FX_INLINE fx_longs fx_min(fx_longs a, fx_longs b) { return _mm256_min_epi32(a, b); }
FX_INLINE fx_longs fx_max(fx_longs a, fx_longs b) { return _mm256_max_epi32(a, b); }
FX_INLINE fx_longs fx_left(fx_longs a, int shift) { return _mm256_slli_epi32(a, shift); }
FX_INLINE fx_longs fx_right(fx_longs a, int shift) { return _mm256_srai_epi32(a, shift); }
FX_INLINE fx_longs fx_left_by(fx_longs a, fx_longs shift) { return _mm256_sllv_epi32(a, shift); }
FX_INLINE fx_longs fx_right_by(fx_longs a, fx_longs shift) { return _mm256_srav_epi32(a, shift); }
FX_INLINE fx_longs fx_mul(fx_longs a, fx_longs b) { return _mm256_madd_epi16(a, fx_and(b, fx_all(0xFFFF))); }
FX_INLINE fx_longs fx_dot(fx_pairs a, fx_pairs b) { return _mm256_madd_epi16(a, b); }
FX_INLINE fx_longs fx_add_dot(fx_longs sum, fx_pairs a, fx_pairs b) { return fx_add(sum, fx_dot(a, b)); }
FX_INLINE fx_pairs fx_times_minus_two(fx_pairs a) { return _mm256_mullo_epi16(a, _mm256_set1_epi16(-2)); }

FX_INLINE fx_longs fx_if_less(fx_longs a, fx_longs b, fx_longs yes, fx_longs no)
{
    return _mm256_blendv_epi8(no, yes, _mm256_cmpgt_epi32(b, a));
}

/* AVX2 cannot count leading zeros, so read a float's exponent. Clearing a bit below the top stops it rounding up. */
FX_INLINE fx_longs fx_norm(fx_longs a)
{
    __m256 as_float = _mm256_cvtepi32_ps(_mm256_andnot_si256(_mm256_srli_epi32(a, 8), a));
    return fx_min(fx_sub(fx_all(157), _mm256_srli_epi32(_mm256_castps_si256(as_float), 23)), fx_all(31));
}

FX_INLINE fx_pairs fx_low_words(fx_longs a, fx_longs b)
{
    return _mm256_blend_epi16(a, _mm256_slli_epi32(b, 16), 0xAA);
}

FX_INLINE fx_pairs fx_upper_words(fx_longs a, fx_longs b)
{
    return _mm256_blend_epi16(_mm256_srli_epi32(a, 16), b, 0xAA);
}
