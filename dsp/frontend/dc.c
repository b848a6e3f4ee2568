/* DC removal: each sample less a running average of the blocks before its own.
 *
 * The offset is held through a block. Moved at every sample, its rounding would add noise across the spectrum.
 */
#include "vox54_stages.h"

static void end_block(vox54_dc *dc)
{
    dc->average_q8 += (2 * dc->sum - dc->average_q8) >> dc->shift;
    dc->shift = (int)fx_lesser(dc->shift + 1, VOX54_DC_MEMORY_SHIFT);
    dc->sum = dc->filled = 0;
}

/* The average starts at the first sample, so adding a constant to every sample changes nothing. count > 0. */
VOX54_API void vox54_remove_dc(vox54_dc *dc, fx_word *samples, int count)
{
    if (!dc->started) {
        dc->average_q8 = (fx_long)samples[0] * 256;
        dc->sum = dc->filled = dc->shift = 0;
        dc->started = 1;
    }
    while (count > 0) {
        fx_word offset = fx_saturate(fx_round(dc->average_q8, 8));
        fx_long sum = 0;
        int some = (int)fx_lesser(count, VOX54_DC_BLOCK - dc->filled), n;

        FX_UNROLLED(8)
        for (n = 0; n < some; n++) {
            sum += samples[n];
            samples[n] = fx_difference(samples[n], offset);
        }
        samples += some;
        count -= some;
        dc->sum += sum;
        dc->filled += some;
        if (dc->filled == VOX54_DC_BLOCK)
            end_block(dc);
    }
}
