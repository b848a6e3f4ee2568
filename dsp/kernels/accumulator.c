/* The accumulator: the two totals whose ratio is a score. They hold for a stream of any length. */
#include "vox54_stages.h"

VOX54_API void vox54_start_accumulator(vox54_accumulator *accumulator)
{
    accumulator->sum = accumulator->weight = 0;
    accumulator->frames = 0;
}

/* A full accumulator is halved, which keeps its ratio and lets later speech count double. */
VOX54_API void vox54_accumulate(vox54_accumulator *accumulator, fx_long term, fx_long weight)
{
    if (accumulator->frames == VOX54_ACCUMULATOR_FRAMES) {
        accumulator->sum >>= 1;
        accumulator->weight >>= 1;
        accumulator->frames >>= 1;
    }
    accumulator->sum += fx_limit(term, VOX54_ACCUMULATOR_TERM_LIMIT);
    accumulator->weight += fx_greater(1, fx_lesser(weight, VOX54_ACCUMULATOR_TERM_LIMIT));
    accumulator->frames++;
}

/* The first `count` lanes, each with a weight of 1. */
VOX54_API void vox54_accumulate_lanes(vox54_accumulator *accumulator, fx_longs terms, int count)
{
    fx_long lanes[FX_LANES];
    int r;

    fx_store(lanes, terms);
    for (r = 0; r < count; r++)
        vox54_accumulate(accumulator, lanes[r], 1);
}

/* Z-norm: how far the ratio lies above the impostors' mean, in their standard deviations. */
VOX54_API fx_word vox54_z_norm(const vox54_accumulator *accumulator, fx_word centre_q16, fx_word scale_q10)
{
    fx_long ratio_q16 = fx_divide(accumulator->sum, accumulator->weight, 16);

    return fx_saturate(fx_round((ratio_q16 - centre_q16) * scale_q10, 10));
}
