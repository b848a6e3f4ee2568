/* The log mel bands as values of their own, for a matcher that reads the spectrum as a picture. */
#include "vox54_stages.h"

/* Adds them to the frames just analysed, after all their other values. Each is a Q8 level, held above the floor. */
VOX54_API void vox54_keep_bands(vox54_analyser *analyser, const vox54_recipe *recipe)
{
    const vox54_extras *extras = &recipe->extras;
    fx_long lanes[FX_LANES];
    fx_longs floor_q8;
    int first = recipe->analysis.cepstra + extras->lpc + extras->lpcc, band, lane;

    for (lane = 0; lane < FX_LANES; lane++)
        lanes[lane] = (fx_long)analyser->frames[lane].strongest_q8 + (recipe->analysis.floor_q10 >> 2);
    floor_q8 = fx_load(lanes);
    for (band = 0; band < extras->mel; band++) {
        fx_store(lanes, fx_max(fx_round_right(analyser->logs_q10[band], 2), floor_q8));
        for (lane = 0; lane < FX_LANES; lane++)
            analyser->frames[lane].values[first + band] = (fx_word)lanes[lane];
    }
}
