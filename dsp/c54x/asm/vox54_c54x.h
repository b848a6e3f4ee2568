/* With VOX54_ASSEMBLY defined, vox54.h includes this, and the verifier and resampler are those of kernels.asm.
 *
 * They give the same words as the C. variant.inc says which matchers they have, and for what sizes. vox54_start refuses
 * any other recipe, and state that is not aligned.
 *
 * The Python host reads this declaration too, for its offsets: use no condition here.
 */
#ifndef VOX54_C54X_H
#define VOX54_C54X_H

typedef struct {
    const vox54_model *model;
    vox54_accumulator tally;
} vox54_claim;

#include "vox54_c54x_sizes.h"

#define vox54_start vox54_c54x_start
#define vox54_listen vox54_c54x_listen
#define vox54_speech_frames vox54_c54x_speech_frames
#define vox54_heard_enough vox54_c54x_heard_enough
#define vox54_score_q10 vox54_c54x_score_q10
#define vox54_decide vox54_c54x_decide
#define vox54_start_resampler vox54_c54x_start_resampler
#define vox54_resample vox54_c54x_resample

#endif
