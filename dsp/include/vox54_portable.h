/* The state that callers declare, as the portable C has it. Include vox54.h, which picks this or the assembly's.
 *
 * The Python host reads these declarations too, to count their words: define no macro here, and use no condition.
 */
#ifndef VOX54_PORTABLE_H
#define VOX54_PORTABLE_H

#include "vox54_state.h"

/* A model being tested against the audio. The caller sets `model`. */
typedef struct {
    const vox54_model *model;
    vox54_accumulator tally;
    fx_long paths[VOX54_MAX_CELLS];
} vox54_claim;

typedef struct {
    vox54_analyser analyser;
    const vox54_recipe *recipe; /* null after a refused start */
    vox54_claim *claims;
    int claim_count;
    vox54_tones tones;
    vox54_history history;
    vox54_vad vad;
    vox54_repetition repetition;
    vox54_cmn cmn;
    fx_word past_deltas[VOX54_MAX_SHIFTED];
    vox54_embedder embedder;
    fx_long speech_frames;
    int voiced[FX_LANES]; /* for each frame just analysed, whether it yielded a feature vector */
    fx_word vectors[FX_LANES * VOX54_MAX_WIDTH];
    int vector_count;
    int false_start; /* whether those frames made it forget all earlier vectors */
} vox54_verifier;

typedef struct {
    const vox54_filter *filter;
    int running, newest;
    fx_long place_q16; /* of the next output, in rows of the filter */
    fx_word past[2 * VOX54_MAX_TAPS];
} vox54_resampler;

#endif
