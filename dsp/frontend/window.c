/* Pre-emphasis and window in one step, then normalisation: w[n] x[n] - a w[n] x[n - 1], rounded to 16 bits once.
 *
 * Rounding after pre-emphasis alone would cost quiet speech most of its precision.
 * With a <= 0.99 the sum is below 0.995 * 2^31.
 */
#include "vox54_stages.h"

/* Writes values of at most 32736. Returns their exponent: the true value is windowed * 2^exponent. */
VOX54_API fx_longs vox54_window(const vox54_analysis *analysis, const vox54_framer *framer, fx_longs *windowed)
{
    const fx_word *window_q15 = analysis->window_q15;
    fx_longs peak = fx_all(0), up;
    int frame = VOX54_SIZE(analysis->frame, VOX54_MAX_FRAME), half = (frame + 1) / 2, parity, first, n;

    /* The window is symmetric, so this works inwards from both ends. Pairs overlap by a sample, so the even ones are
     * gathered apart from the odd. */
    for (parity = 0; parity < 2; parity++) {
        FX_UNROLLED(5)
        for (first = parity; first < half; first += 2 * FX_LANES) {
            fx_pairs early[FX_LANES], late[FX_LANES];
            int count = fx_lanes_for((half - first + 1) / 2), last = frame - 1 - first;

            fx_gather(early, count, framer->samples + first, analysis->hop, framer->ready);
            fx_gather(late, count, framer->samples + last - 2 * (count - 1), analysis->hop, framer->ready);
            for (n = 0; n < count; n++) {
                fx_pairs weights_q15 = fx_all_pairs(window_q15 + 2 * (first + 2 * n));
                fx_longs early_q15 = fx_dot(early[n], weights_q15), late_q15 = fx_dot(late[count - 1 - n], weights_q15);

                peak = fx_max(peak, fx_max(fx_abs(early_q15), fx_abs(late_q15)));
                windowed[first + 2 * n] = early_q15;
                windowed[last - 2 * n] = late_q15;
            }
        }
    }

    up = fx_headroom(peak);
    FX_UNROLLED(8)
    for (n = 0; n < frame; n++)
        windowed[n] = fx_round_right(fx_raise(windowed[n], up), 16);
    return fx_sub(fx_all(1), up);
}
