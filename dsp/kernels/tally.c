/* The two totals whose ratio is a score. They hold for a stream of any length. */
#include "vox54_stages.h"

#define TERM_LIMIT 0x3FFFFL /* 2^18 - 1: some fifty times a usual frame's */
#define FRAME_LIMIT 8192    /* 2^13, so a total stays below 2^31 */

VOX54_API void vox54_start_tally(vox54_tally *tally)
{
    tally->sum = tally->weight = 0;
    tally->frames = 0;
}

/* A full tally is halved, which keeps its ratio and lets later speech count double. */
VOX54_API void vox54_add_to_tally(vox54_tally *tally, fx_long term, fx_long weight)
{
    if (tally->frames == FRAME_LIMIT) {
        tally->sum >>= 1;
        tally->weight >>= 1;
        tally->frames >>= 1;
    }
    tally->sum += fx_limit(term, TERM_LIMIT);
    tally->weight += fx_greater(1, fx_lesser(weight, TERM_LIMIT));
    tally->frames++;
}

/* The first `count` lanes, each with a weight of 1. */
VOX54_API void vox54_tally_lanes(vox54_tally *tally, fx_longs terms, int count)
{
    fx_long lanes[FX_LANES];
    int r;

    fx_store(lanes, terms);
    for (r = 0; r < count; r++)
        vox54_add_to_tally(tally, lanes[r], 1);
}

/* How far the ratio lies above a centre, times a scale. */
VOX54_API fx_word vox54_standardise(const vox54_tally *tally, fx_word centre_q16, fx_word scale_q10)
{
    fx_long ratio_q16 = fx_divide(tally->sum, tally->weight, 16);

    return fx_saturate(fx_round((ratio_q16 - centre_q16) * scale_q10, 10));
}
