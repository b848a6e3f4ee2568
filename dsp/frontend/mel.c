/* The mel filter bank, and log2 of each band.
 *
 * A power has 30 bits, so its two 15-bit halves are weighted apart. A band's weights sum to less than 2^16, so both
 * sums fit 31 bits, and a weak band keeps every bit that a strong one would.
 */
#include "vox54_stages.h"

#define HALF_MASK 0x7FFF

FX_INLINE fx_longs upper(fx_longs a) { return fx_right(a, 15); }
FX_INLINE fx_longs lower(fx_longs a) { return fx_and(a, fx_all(HALF_MASK)); }

/* log2(a * 2^exponent) in Q10. */
FX_INLINE fx_longs scaled_log_q10(fx_longs a, fx_longs exponent)
{
    return fx_add(fx_log2_q10(a), fx_left(exponent, 10));
}

/* The same of high * 2^15 + low, from its top 31 bits. */
FX_INLINE fx_longs wide_log_q10(fx_longs high, fx_longs low, fx_longs exponent)
{
    fx_longs up = fx_min(fx_norm(high), fx_all(15)), down = fx_sub(fx_all(15), up);
    return scaled_log_q10(fx_add(fx_left_by(high, up), fx_right_by(low, down)), fx_add(exponent, down));
}

FX_INLINE fx_longs sum_log_q10(fx_longs sum, fx_longs exponent)
{
    return scaled_log_q10(sum, fx_add(exponent, fx_all(15 + VOX54_MEL_SUM_SHIFT)));
}

/* The true power is power * 2^exponent. Writes the logs of each band, of their sum, and of the low bands' sum. */
VOX54_API void vox54_log_mel(const vox54_analysis *analysis, const fx_longs *power, fx_longs exponent,
                             fx_longs *logs_q10)
{
    const fx_word *weights = analysis->mel_weights, *span = analysis->mel_spans;
    fx_longs sum = fx_all(0), low_sum = sum;
    int bands = VOX54_SIZE(analysis->bands, VOX54_MAX_BANDS), band;

    for (band = 0; band < bands; band++, span += 2) {
        const fx_longs *bins = power + span[0], *end = bins + span[1];
        fx_longs high = fx_all(0), low = fx_all(0);

        for (; bins != end; bins += 2, weights += 2) {
            high = fx_add_dot(high, fx_words(upper(bins[0]), upper(bins[1])), fx_all_pairs(weights));
            low = fx_add_dot(low, fx_words(lower(bins[0]), lower(bins[1])), fx_all_pairs(weights));
        }
        high = fx_add(high, upper(low));
        sum = fx_add(sum, fx_right(high, VOX54_MEL_SUM_SHIFT));
        logs_q10[band] = wide_log_q10(high, lower(low), exponent);
        if (band < bands * VOX54_MEL_LOW_Q3 >> 3)
            low_sum = sum;
    }
    logs_q10[bands] = sum_log_q10(sum, exponent);
    logs_q10[bands + 1] = sum_log_q10(low_sum, exponent);
}
