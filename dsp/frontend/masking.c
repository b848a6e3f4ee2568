/* Masking: turns a band down when it is not well above its own recent past.
 *
 * What lingers in a band is the room's echo and steady noise, which everyone at one door shares. Onsets are speech.
 */
#include "vox54_stages.h"

/* Changes the logs of the first `count` lanes, in order. Frames that are marked with a tone are left alone, and are no
 * part of the past, which starts as the first other frame. */
VOX54_API void vox54_mask(vox54_masker *masker, int bands, const vox54_frame *frames, int count, fx_longs *logs_q10)
{
    fx_long lanes[FX_LANES];
    int unmarked[FX_LANES], used = 0, band, n;

    for (n = 0; n < count; n++)
        if (!frames[n].tone)
            unmarked[used++] = n;
    if (used == 0)
        return;
    for (band = 0; band < bands; band++) {
        fx_long past_q10;

        fx_store(lanes, logs_q10[band]);
        past_q10 = masker->started ? masker->past_q10[band] : lanes[unmarked[0]];
        for (n = 0; n < used; n++) {
            fx_long rise_q10 = lanes[unmarked[n]] - past_q10;
            fx_long loss_q10 = (VOX54_MASK_CLEAR_Q10 - rise_q10) * VOX54_MASK_SLOPE_Q3 >> 3;

            past_q10 += fx_round(rise_q10, VOX54_MASK_MEMORY_SHIFT);
            lanes[unmarked[n]] -= fx_greater(0, fx_lesser(loss_q10, VOX54_MASK_MOST_Q10));
        }
        masker->past_q10[band] = past_q10;
        logs_q10[band] = fx_load(lanes);
    }
    masker->started = 1;
}
