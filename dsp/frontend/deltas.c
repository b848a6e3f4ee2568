/* How values change over seven frames. A delta is their least-squares slope, times 7. A double delta is the second
 * derivative of their least-squares parabola, times 10.5.
 */
#include "vox54_stages.h"

VOX54_API void vox54_remember(vox54_history *history, const vox54_frame *frame)
{
    int t;

    if (history->filled == VOX54_SPAN) {
        for (t = 1; t < VOX54_SPAN; t++)
            history->frames[t - 1] = history->frames[t];
        history->filled--;
    }
    history->frames[history->filled++] = *frame;
}

FX_INLINE void filter(const vox54_history *history, const vox54_recipe *recipe, const fx_word *taps_q2, fx_word *out)
{
    const vox54_frame *frames = history->frames;
    int first = recipe->extras.unused_cepstra, count = vox54_stream_values(recipe), j, t;
    fx_long sum;

    for (j = 0; j < count; j++) {
        for (sum = t = 0; t < VOX54_SPAN; t++)
            sum += (fx_long)taps_q2[t] * frames[t].values[first + j];
        out[j] = fx_saturate(fx_round(sum, 2));
    }
    if (recipe->layout.loudness) {
        for (sum = t = 0; t < VOX54_SPAN; t++)
            sum += (fx_long)taps_q2[t] * frames[t].level_q8;
        out[count] = fx_saturate(fx_round(sum, 2));
    }
}

/* The history is full. Each writes a value for each of a vector's statics. */
VOX54_API void vox54_deltas(const vox54_history *history, const vox54_recipe *recipe, fx_word *out)
{
    static const fx_word slope_q2[VOX54_SPAN] = {-3, -2, -1, 0, 1, 2, 3};
    filter(history, recipe, slope_q2, out);
}

VOX54_API void vox54_double_deltas(const vox54_history *history, const vox54_recipe *recipe, fx_word *out)
{
    static const fx_word bend_q2[VOX54_SPAN] = {5, 0, -3, -4, -3, 0, 5};
    filter(history, recipe, bend_q2, out);
}
