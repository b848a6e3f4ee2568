/* Shifted delta cepstra, N-d-P-k: k blocks, P frames apart, of c[t + d] - c[t - d] for the first N mel cepstra.
 *
 * The last block is at the frame being decided, so they add no delay. Blocks from before the audio are zero.
 */
#include "vox54_stages.h"

VOX54_API int vox54_shifted_span(const vox54_sdc *sdc) { return sdc->n * (sdc->p * (sdc->k - 1) + 1); }

VOX54_API void vox54_start_shifted_deltas(fx_word *past, const vox54_sdc *sdc)
{
    int span = vox54_shifted_span(sdc), j;

    for (j = 0; j < span; j++)
        past[j] = 0;
}

/* For every frame, voiced or not, once the history is full. `past` holds a block for each frame, oldest first. */
VOX54_API void vox54_shift_deltas(fx_word *past, const vox54_sdc *sdc, const vox54_history *history)
{
    const vox54_frame *now = history->frames + VOX54_REACH;
    int n = sdc->n, kept = vox54_shifted_span(sdc) - n, j;

    for (j = 0; j < kept; j++)
        past[j] = past[j + n];
    for (j = 0; j < n; j++)
        past[kept + j] = fx_difference(now[sdc->d].values[j], now[-sdc->d].values[j]);
}

VOX54_API void vox54_shifted_deltas(const fx_word *past, const vox54_sdc *sdc, fx_word *out)
{
    int block, j;

    for (block = 0; block < sdc->k; block++)
        for (j = 0; j < sdc->n; j++)
            *out++ = past[block * sdc->p * sdc->n + j];
}
