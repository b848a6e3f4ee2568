/* Masking: turns a band down when it is not well above its own recent past.
 *
 * What lingers in a band is the room's echo and steady noise, which everyone at one door shares. Onsets are speech.
 */
#include "vox54_stages.h"

FX_INLINE fx_longs loss_q10(fx_longs rise_q10)
{
    fx_longs shortfall_q10 = fx_sub(fx_all(VOX54_MASK_CLEAR_Q10), rise_q10);
    fx_longs held_q10 = fx_max(fx_all(0), fx_min(shortfall_q10, fx_all(FX_WORD_MAX)));

    return fx_min(fx_right(fx_mul(held_q10, fx_all(VOX54_MASK_SLOPE_Q3)), 3), fx_all(VOX54_MASK_MOST_Q10));
}

/* Changes the logs of the first `count` lanes, in order. Frames that are marked with a tone are left alone, and are no
 * part of the past, which starts as the first other frame. */
VOX54_API void vox54_mask(vox54_masker *masker, int bands, const vox54_frame *frames, int count, fx_longs *logs_q10)
{
    fx_longs rises_q10[VOX54_MAX_BANDS];
    int band, f;

    for (band = 0; band < bands; band++)
        rises_q10[band] = fx_all(VOX54_MASK_CLEAR_Q10);
    for (f = 0; f < count; f++) {
        if (frames[f].tone)
            continue;
        for (band = 0; band < bands; band++) {
            fx_long log_q10 = fx_lane(logs_q10 + band, f);
            fx_long past_q10 = masker->started ? masker->past_q10[band] : log_q10;

            fx_set_lane(rises_q10 + band, f, log_q10 - past_q10);
            masker->past_q10[band] = past_q10 + fx_round(log_q10 - past_q10, VOX54_MASK_MEMORY_SHIFT);
        }
        masker->started = 1;
    }
    for (band = 0; band < bands; band++)
        logs_q10[band] = fx_sub(logs_q10[band], loss_q10(rises_q10[band]));
}
