/* The running mean, whose removal cancels the steady colouring of a microphone and room. */
#include "vox54_stages.h"

#define HEAD_START 40 /* the usual mean counts as this many frames already heard */
#define MEMORY 512    /* frames, after which old ones fade */

VOX54_API void vox54_start_mean(vox54_running_mean *mean, const vox54_recipe *recipe)
{
    int statics = vox54_stream_values(recipe) + recipe->layout.loudness, j;

    for (j = 0; j < statics; j++)
        mean->mean[j] = recipe->layout.usual[j];
    mean->frames = HEAD_START;
}

/* Subtracts the mean of the earlier frames from `values`, and takes them into it. */
VOX54_API void vox54_remove_mean(vox54_running_mean *mean, fx_word *values, int count)
{
    fx_long share_q15;
    int j;

    if (mean->frames < MEMORY)
        mean->frames++;
    share_q15 = (fx_long)32768L / mean->frames;
    for (j = 0; j < count; j++) {
        fx_word value = values[j];
        values[j] = fx_difference(value, mean->mean[j]);
        mean->mean[j] = fx_follow(mean->mean[j], value, share_q15);
    }
}
