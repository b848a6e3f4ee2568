/* A polyphase filter that takes the codec's rate to the recipe's.
 *
 * The table has a row of weights for each of `phases` places between two input samples, and one more for the next
 * sample. An output that falls between two rows is interpolated. The magnitudes in a row sum to less than 4, so no sum
 * overflows. The first output waits out the filter's delay, so that frames fall where the PC's resampler puts them.
 */
#include "vox54_stages.h"

VOX54_API int vox54_start_resampler(vox54_resampler *resampler, const vox54_filter *filter, const vox54_recipe *recipe,
                                    fx_long codec_rate)
{
    int n;

    for (n = 0; n < 2 * VOX54_MAX_TAPS; n++)
        resampler->past[n] = 0;
    resampler->newest = 0;
    resampler->place_q16 = filter ? (fx_long)filter->taps * filter->phases << 15 : 0;
    resampler->filter = filter;
    resampler->running = filter ? filter->from_rate == codec_rate && filter->to_rate == recipe->rate &&
                                      filter->taps <= VOX54_MAX_TAPS
                                : codec_rate == recipe->rate;
    return resampler->running;
}

static fx_word convolve(const vox54_resampler *resampler, int row)
{
    int taps = resampler->filter->taps, n;
    const fx_word *weights_q14 = resampler->filter->weights_q14 + row * taps;
    const fx_word *past = resampler->past + resampler->newest;
    fx_long sum_q14 = 0;

    FX_UNROLLED(4)
    for (n = 0; n < taps; n += 2)
        sum_q14 = fx_add_products(sum_q14, weights_q14 + n, past + n);
    return fx_saturate(fx_round(sum_q14, 14));
}

static fx_word next_output(const vox54_resampler *resampler)
{
    int row = (int)(resampler->place_q16 >> 16);
    fx_long share_q15 = (resampler->place_q16 & 0xFFFFL) >> 1;
    fx_word sample = convolve(resampler, row);

    return share_q15 == 0 ? sample : fx_follow(sample, convolve(resampler, row + 1), share_q15);
}

VOX54_API int vox54_resample(vox54_resampler *resampler, fx_word *samples, int count)
{
    const vox54_filter *filter = resampler->filter;
    fx_word *inputs = samples;
    int made = 0, n;

    if (!resampler->running || !filter)
        return resampler->running ? count : 0;
    if (filter->to_rate > filter->from_rate) /* the outputs would overtake the inputs */
        for (inputs += count, n = 0; n < count; n++)
            inputs[n] = samples[n];
    for (n = 0; n < count; n++) {
        fx_long period_q16 = (fx_long)filter->phases << 16;

        /* Each sample is kept twice, so that the latest ones always lie in a row, newest first. */
        resampler->newest = (resampler->newest > 0 ? resampler->newest : filter->taps) - 1;
        resampler->past[resampler->newest] = resampler->past[resampler->newest + filter->taps] = inputs[n];
        for (; resampler->place_q16 < period_q16; resampler->place_q16 += filter->step_q16)
            samples[made++] = next_output(resampler);
        resampler->place_q16 -= period_q16;
    }
    return made;
}
