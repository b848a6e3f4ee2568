/* Eight lanes, in two registers of 64-bit Arm's NEON. fx_lanes_one.h says what each operator means. */
#include <arm_neon.h>
#include <string.h>

#define FX_LANES 8
#define FX_FUSED_DOT

typedef struct { int32x4_t low, high; } fx_longs;
typedef struct { int16x8_t first, second; } fx_pairs;

#define FX_EACH_HALF(operation, a, b) ((fx_longs){operation((a).low, (b).low), operation((a).high, (b).high)})

FX_INLINE fx_longs fx_all(fx_long a) { return (fx_longs){vdupq_n_s32(a), vdupq_n_s32(a)}; }

/* One load serves both, as a multiplication can take its operand from a lane. */
FX_INLINE fx_pairs fx_all_pairs(const fx_word *two)
{
    float both;
    memcpy(&both, two, sizeof both);
    int16x4_t words = vreinterpret_s16_f32(vdup_n_f32(both));
    return (fx_pairs){vdupq_lane_s16(words, 0), vdupq_lane_s16(words, 1)};
}

/* Interleaves the two halves of an 8 x 8 block. Three such shuffles transpose it. */
FX_INLINE void fx_riffle(int16x8_t *out, const int16x8_t *in)
{
    for (int i = 0; i < 4; i++) {
        out[2 * i] = vzip1q_s16(in[i], in[i + 4]);
        out[2 * i + 1] = vzip2q_s16(in[i], in[i + 4]);
    }
}

FX_INLINE void fx_gather(fx_pairs *out, int count, const fx_word *first_row, int stride, int rows)
{
    int done = 0;

    for (; done + 4 <= count; done += 4) {
        int16x8_t a[8], b[8];

        for (int i = 0; i < 8; i++)
            a[i] = vld1q_s16(first_row + fx_lesser(i, rows - 1) * stride + 2 * done);
        fx_riffle(b, a);
        fx_riffle(a, b);
        fx_riffle(b, a);
        for (int j = 0; j < 4; j++)
            out[done + j] = (fx_pairs){b[2 * j], b[2 * j + 1]};
    }
    for (; done < count; done++) {
        fx_word pairs[8][2];

        for (int i = 0; i < 8; i++)
            memcpy(pairs[i], first_row + fx_lesser(i, rows - 1) * stride + 2 * done, sizeof *pairs);
        int16x8x2_t apart = vld2q_s16(pairs[0]);
        out[done] = (fx_pairs){apart.val[0], apart.val[1]};
    }
}

FX_INLINE fx_longs fx_load(const fx_long *in) { return (fx_longs){vld1q_s32(in), vld1q_s32(in + 4)}; }
FX_INLINE void fx_store(fx_long *out, fx_longs a) { vst1q_s32(out, a.low), vst1q_s32(out + 4, a.high); }

FX_INLINE int16x8_t fx_halves(int32x4_t a) { return vreinterpretq_s16_s32(a); }
FX_INLINE int16x8_t fx_low_halves(fx_longs a) { return vuzp1q_s16(fx_halves(a.low), fx_halves(a.high)); }
FX_INLINE int16x8_t fx_high_halves(fx_longs a) { return vuzp2q_s16(fx_halves(a.low), fx_halves(a.high)); }
FX_INLINE void fx_store_words(fx_word *out, fx_longs a) { vst1q_s16(out, vqmovn_high_s32(vqmovn_s32(a.low), a.high)); }
FX_INLINE fx_pairs fx_low_words(fx_longs a, fx_longs b) { return (fx_pairs){fx_low_halves(a), fx_low_halves(b)}; }
FX_INLINE fx_pairs fx_upper_words(fx_longs a, fx_longs b) { return (fx_pairs){fx_high_halves(a), fx_high_halves(b)}; }

FX_INLINE fx_pairs fx_byte_pairs(const fx_word *in, int n)
{
    int16x8_t both = vld1q_s16(in + n * FX_LANES);
    return (fx_pairs){vshrq_n_s16(vshlq_n_s16(both, 8), 8), vshrq_n_s16(both, 8)};
}

FX_INLINE fx_longs fx_add(fx_longs a, fx_longs b) { return FX_EACH_HALF(vaddq_s32, a, b); }
FX_INLINE fx_longs fx_sub(fx_longs a, fx_longs b) { return FX_EACH_HALF(vsubq_s32, a, b); }
FX_INLINE fx_longs fx_and(fx_longs a, fx_longs b) { return FX_EACH_HALF(vandq_s32, a, b); }
FX_INLINE fx_longs fx_min(fx_longs a, fx_longs b) { return FX_EACH_HALF(vminq_s32, a, b); }
FX_INLINE fx_longs fx_max(fx_longs a, fx_longs b) { return FX_EACH_HALF(vmaxq_s32, a, b); }
FX_INLINE fx_longs fx_abs(fx_longs a) { return (fx_longs){vabsq_s32(a.low), vabsq_s32(a.high)}; }
FX_INLINE fx_longs fx_norm(fx_longs a) { return (fx_longs){vclsq_s32(a.low), vclsq_s32(a.high)}; }
FX_INLINE fx_longs fx_mul(fx_longs a, fx_longs b) { return FX_EACH_HALF(vmulq_s32, a, b); }
FX_INLINE fx_longs fx_left_by(fx_longs a, fx_longs shift) { return FX_EACH_HALF(vshlq_s32, a, shift); }
FX_INLINE fx_longs fx_right_by(fx_longs a, fx_longs shift) { return fx_left_by(a, fx_sub(fx_all(0), shift)); }
FX_INLINE fx_longs fx_left(fx_longs a, int shift) { return fx_left_by(a, fx_all(shift)); }
FX_INLINE fx_longs fx_right(fx_longs a, int shift) { return fx_left_by(a, fx_all(-shift)); }

FX_INLINE fx_longs fx_if_less(fx_longs a, fx_longs b, fx_longs yes, fx_longs no)
{
    return (fx_longs){vbslq_s32(vcltq_s32(a.low, b.low), yes.low, no.low),
                      vbslq_s32(vcltq_s32(a.high, b.high), yes.high, no.high)};
}

FX_INLINE fx_longs fx_add_word_products(fx_longs sum, int16x8_t a, int16x8_t b)
{
    return (fx_longs){vmlal_s16(sum.low, vget_low_s16(a), vget_low_s16(b)), vmlal_high_s16(sum.high, a, b)};
}

FX_INLINE fx_longs fx_add_dot(fx_longs sum, fx_pairs a, fx_pairs b)
{
    return fx_add_word_products(fx_add_word_products(sum, a.first, b.first), a.second, b.second);
}

FX_INLINE fx_longs fx_dot(fx_pairs a, fx_pairs b)
{
    fx_longs firsts = {vmull_s16(vget_low_s16(a.first), vget_low_s16(b.first)), vmull_high_s16(a.first, b.first)};
    return fx_add_word_products(firsts, a.second, b.second);
}

FX_INLINE fx_pairs fx_times_minus_two(fx_pairs a)
{
    return (fx_pairs){vmulq_n_s16(a.first, -2), vmulq_n_s16(a.second, -2)};
}
