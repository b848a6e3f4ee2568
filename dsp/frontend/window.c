/* Pre-emphasis and window in one step, then normalisation: w[n] x[n] - a w[n] x[n - 1], rounded to 16 bits once.
 *
 * Rounding after pre-emphasis alone would cost quiet speech most of its precision.
 * With a <= 0.99 the sum is below 0.995 * 2^31.
 */
#include "vox54_stages.h"

static fx_longs weigh(const vox54_analysis *analysis, fx_pairs previous_and_current, int n)
{
    int mirrored = (int)fx_lesser(n, analysis->frame - 1 - n);
    return fx_dot(previous_and_current, fx_all_pairs(analysis->window_q15 + 2 * mirrored));
}

/* Writes values of at most 32736. Returns their exponent: the true value is windowed * 2^exponent. */
VOX54_API fx_longs vox54_window(const vox54_analysis *analysis, const vox54_framer *framer, fx_longs *windowed)
{
    fx_longs peak = fx_all(0), up;
    int frame = analysis->frame, parity, start, n;

    /* Pairs overlap by a sample, so the even ones are gathered apart from the odd. */
    for (start = 0; start < frame; start += 2 * FX_LANES) {
        for (parity = 0; parity < 2; parity++) {
            fx_pairs pairs[FX_LANES];
            int first = start + parity, count = (int)fx_lesser(FX_LANES, (frame - first + 1) >> 1);

            if (count > 0)
                fx_gather(pairs, count, framer->samples + first, analysis->hop, framer->ready);
            for (n = 0; n < count; n++) {
                fx_longs value_q15 = weigh(analysis, pairs[n], first + 2 * n);
                peak = fx_max(peak, fx_abs(value_q15));
                windowed[first + 2 * n] = value_q15;
            }
        }
    }

    up = fx_headroom(peak);
    for (n = 0; n < frame; n++)
        windowed[n] = fx_round_right(fx_raise(windowed[n], up), 16);
    return fx_sub(fx_all(1), up);
}
