/* Four lanes, in SSE2, which every x86-64 has. fx_lanes_one.h says what each operator means. */
#include <emmintrin.h>
#include <string.h>

#define FX_LANES 4

typedef __m128i fx_longs;
typedef __m128i fx_pairs;

FX_INLINE fx_longs fx_all(fx_long a) { return _mm_set1_epi32(a); }

FX_INLINE fx_pairs fx_all_pairs(const fx_word *two)
{
    fx_long both;
    memcpy(&both, two, sizeof both);
    return fx_all(both);
}

FX_INLINE void fx_gather(fx_pairs *out, int count, const fx_word *first_row, int stride, int rows)
{
    __m128i row[4], two[4];
    int i;

    for (i = 0; i < 4; i++) {
        const fx_word *from = first_row + fx_lesser(i, rows - 1) * stride;

        if (count == 4)
            row[i] = _mm_loadu_si128((const void *)from);
        else if (count > 1)
            row[i] = _mm_unpacklo_epi64(_mm_loadl_epi64((const void *)from), fx_all_pairs(from + 2 * count - 2));
        else
            row[i] = fx_all_pairs(from);
    }
    for (i = 0; i < 4; i += 2) {
        two[i] = _mm_unpacklo_epi32(row[i], row[i + 1]);
        two[i + 1] = _mm_unpackhi_epi32(row[i], row[i + 1]);
    }
    for (i = 0; i < 2; i++) {
        out[2 * i] = _mm_unpacklo_epi64(two[i], two[i + 2]);
        out[2 * i + 1] = _mm_unpackhi_epi64(two[i], two[i + 2]);
    }
}

FX_INLINE fx_longs fx_load(const fx_long *in) { return _mm_loadu_si128((const void *)in); }
FX_INLINE void fx_store(fx_long *out, fx_longs a) { _mm_storeu_si128((void *)out, a); }
FX_INLINE void fx_store_words(fx_word *out, fx_longs a) { _mm_storel_epi64((void *)out, _mm_packs_epi32(a, a)); }

FX_INLINE fx_pairs fx_byte_pairs(const fx_word *in, int n)
{
    __m128i bytes = _mm_loadl_epi64((const void *)(in + n * FX_LANES));
    return _mm_srai_epi16(_mm_unpacklo_epi8(bytes, bytes), 8);
}

FX_INLINE fx_longs fx_add(fx_longs a, fx_longs b) { return _mm_add_epi32(a, b); }
FX_INLINE fx_longs fx_sub(fx_longs a, fx_longs b) { return _mm_sub_epi32(a, b); }
FX_INLINE fx_longs fx_and(fx_longs a, fx_longs b) { return _mm_and_si128(a, b); }
FX_INLINE fx_longs fx_left(fx_longs a, int shift) { return _mm_slli_epi32(a, shift); }
FX_INLINE fx_longs fx_right(fx_longs a, int shift) { return _mm_srai_epi32(a, shift); }
FX_INLINE fx_longs fx_abs(fx_longs a) { return fx_sub(_mm_xor_si128(a, fx_right(a, 31)), fx_right(a, 31)); }
FX_INLINE fx_longs fx_mul(fx_longs a, fx_longs b) { return _mm_madd_epi16(a, fx_and(b, fx_all(0xFFFF))); }
FX_INLINE fx_longs fx_dot(fx_pairs a, fx_pairs b) { return _mm_madd_epi16(a, b); }
FX_INLINE fx_longs fx_add_dot(fx_longs sum, fx_pairs a, fx_pairs b) { return fx_add(sum, fx_dot(a, b)); }
FX_INLINE fx_pairs fx_times_minus_two(fx_pairs a) { return _mm_mullo_epi16(a, _mm_set1_epi16(-2)); }

FX_INLINE fx_longs fx_if_less(fx_longs a, fx_longs b, fx_longs yes, fx_longs no)
{
    return _mm_xor_si128(no, fx_and(_mm_cmplt_epi32(a, b), _mm_xor_si128(yes, no)));
}

FX_INLINE fx_longs fx_min(fx_longs a, fx_longs b) { return fx_if_less(a, b, a, b); }
FX_INLINE fx_longs fx_max(fx_longs a, fx_longs b) { return fx_if_less(a, b, b, a); }

/* SSE2 shifts all lanes alike. So to the left it multiplies, by a power of two that it makes from a float. */
FX_INLINE fx_longs fx_left_by(fx_longs a, fx_longs shift)
{
    __m128i power = _mm_cvttps_epi32(_mm_castsi128_ps(fx_left(fx_add(shift, fx_all(127)), 23)));
    __m128 even = _mm_castsi128_ps(_mm_mul_epu32(a, power));
    __m128 odd = _mm_castsi128_ps(_mm_mul_epu32(_mm_shuffle_epi32(a, 0xF5), _mm_shuffle_epi32(power, 0xF5)));

    return _mm_shuffle_epi32(_mm_castps_si128(_mm_shuffle_ps(even, odd, 0x88)), 0xD8);
}

/* To the right, it shifts by each lane's count in turn, and keeps that lane. */
FX_INLINE fx_longs fx_right_by(fx_longs a, fx_longs shift)
{
    __m128i low = _mm_unpacklo_epi32(shift, fx_all(0)), high = _mm_unpackhi_epi32(shift, fx_all(0));
    __m128i first = _mm_unpacklo_epi64(_mm_sra_epi32(a, low), _mm_sra_epi32(a, _mm_srli_si128(low, 8)));
    __m128i last = _mm_unpackhi_epi64(_mm_sra_epi32(a, high), _mm_sra_epi32(a, _mm_srli_si128(high, 8)));

    return _mm_castps_si128(_mm_shuffle_ps(_mm_castsi128_ps(first), _mm_castsi128_ps(last), 0xCC));
}

/* As in fx_lanes_avx2.h. */
FX_INLINE fx_longs fx_norm(fx_longs a)
{
    __m128 as_float = _mm_cvtepi32_ps(_mm_andnot_si128(_mm_srli_epi32(a, 8), a));
    return _mm_min_epi16(fx_sub(fx_all(157), _mm_srli_epi32(_mm_castps_si128(as_float), 23)), fx_all(31));
}

FX_INLINE fx_pairs fx_low_words(fx_longs a, fx_longs b)
{
    return _mm_or_si128(fx_and(a, fx_all(0xFFFF)), fx_left(b, 16));
}

FX_INLINE fx_pairs fx_upper_words(fx_longs a, fx_longs b)
{
    return _mm_or_si128(_mm_srli_epi32(a, 16), fx_and(b, fx_all(~0xFFFF)));
}
