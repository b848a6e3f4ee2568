/* The cepstrum: a DCT of the log bands.
 *
 * Bands are taken relative to the strongest, which changes only the unused c0 and makes them fit a word.
 * They are all <= 0, and the coefficients of one sign in a row sum to less than 2^16, so no sum overflows.
 */
#include "vox54_stages.h"

FX_INLINE fx_longs relative(fx_longs log_q10, fx_longs strongest, fx_longs floor)
{
    return fx_within(fx_max(fx_sub(log_q10, strongest), floor), floor, fx_all(0));
}

/* Writes FX_LANES frames. */
VOX54_API void vox54_cepstrum(const vox54_analysis *analysis, const fx_longs *logs_q10, vox54_frame *frames)
{
    const fx_word *dct_q14 = analysis->dct_q14;
    fx_longs strongest = logs_q10[0], floor = fx_all(analysis->floor_q10);
    fx_pairs relative_q10[(VOX54_MAX_BANDS + 1) / 2];
    fx_long lanes[FX_LANES];
    int bands = VOX54_SIZE(analysis->bands, VOX54_MAX_BANDS), band, k, lane;

    for (band = 1; band < bands; band++)
        strongest = fx_max(strongest, logs_q10[band]);
    for (band = 0; band < bands; band += 2) {
        fx_longs next = band + 1 < bands ? relative(logs_q10[band + 1], strongest, floor) : floor;
        relative_q10[band / 2] = fx_words(relative(logs_q10[band], strongest, floor), next);
    }

    for (k = 0; k < analysis->cepstra; k++) {
        fx_longs sum_q24 = fx_all(0);
        FX_UNROLLED(32)
        for (band = 0; band < bands; band += 2, dct_q14 += 2)
            sum_q24 = fx_add_dot(sum_q24, relative_q10[band / 2], fx_all_pairs(dct_q14));
        fx_store(lanes, fx_max(fx_min(fx_round_right(sum_q24, 15), fx_all(FX_WORD_MAX)), fx_all(FX_WORD_MIN)));
        for (lane = 0; lane < FX_LANES; lane++)
            frames[lane].values[k] = (fx_word)lanes[lane];
    }

    /* Levels lie within -32..70, whatever the samples. */
    fx_store(lanes, fx_round_right(logs_q10[bands], 2));
    for (lane = 0; lane < FX_LANES; lane++)
        frames[lane].level_q8 = (fx_word)lanes[lane];
    fx_store(lanes, fx_round_right(logs_q10[bands + 1], 2));
    for (lane = 0; lane < FX_LANES; lane++)
        frames[lane].low_q8 = (fx_word)lanes[lane];
    fx_store(lanes, fx_round_right(strongest, 2));
    for (lane = 0; lane < FX_LANES; lane++)
        frames[lane].strongest_q8 = (fx_word)lanes[lane];
}
