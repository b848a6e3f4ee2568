/* Framing: gathers chunks of any size into overlapping frames. */
#include "vox54_stages.h"

VOX54_API void vox54_start_framer(vox54_framer *framer)
{
    framer->samples[0] = 0;
    framer->filled = 1;
    framer->ready = 0;
}

/* Drops the frames that were ready, then appends samples for up to FX_LANES more. Returns how many it took. */
VOX54_API int vox54_fill_frames(vox54_framer *framer, const vox54_analysis *analysis, const fx_word *samples, int count)
{
    int used = framer->ready * analysis->hop;
    int kept = framer->filled - used;
    int taken = (int)fx_lesser(count, 1 + analysis->frame + (FX_LANES - 1) * analysis->hop - kept);

    if (used > 0)
        fx_copy_forwards(framer->samples, framer->samples + used, kept);
    fx_copy_forwards(framer->samples + kept, samples, taken);
    framer->filled = kept + taken;
    framer->ready = framer->filled > analysis->frame ? (framer->filled - 1 - analysis->frame) / analysis->hop + 1 : 0;
    return taken;
}
