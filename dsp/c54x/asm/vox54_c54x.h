/* With VOX54_ASSEMBLY defined, vox54.h includes this, and the verifier and resampler are those of kernels.asm.
 *
 * They give the same words as the C, with an FFT of 512, a frame of up to 384 and up to 20 cepstra. One variant has the
 * matchers vq and vq-plain, for up to 32 bands and no vox54_extras. The other has neural. vox54_start refuses any other
 * recipe, and state that is not aligned.
 */
#ifndef VOX54_C54X_H
#define VOX54_C54X_H

typedef struct {
    const vox54_model *model;
    vox54_accumulator tally;
} vox54_claim;

#if VOX54_MAX_MEMORY > 1
typedef struct { fx_long opaque[4800]; } vox54_verifier;
#else
typedef struct { fx_long opaque[896]; } vox54_verifier; /* on a multiple of 512 words */
#endif
typedef struct { fx_long opaque[64]; } vox54_resampler; /* on a multiple of 128 */

#define vox54_start vox54_c54x_start
#define vox54_listen vox54_c54x_listen
#define vox54_speech_frames vox54_c54x_speech_frames
#define vox54_heard_enough vox54_c54x_heard_enough
#define vox54_score_q10 vox54_c54x_score_q10
#define vox54_decide vox54_c54x_decide
#define vox54_start_resampler vox54_c54x_start_resampler
#define vox54_resample vox54_c54x_resample

/* layout.inc takes each field to be one word, and a long to be two at an even address. The build stops otherwise. */
#ifdef _TMS320C5XX
typedef char vox54_structs_match_layout_inc[sizeof(vox54_recipe) == 50 && sizeof(vox54_analysis) == 15 &&
                                            sizeof(vox54_codebook) == 4 && sizeof(vox54_model) == 6 &&
                                            sizeof(vox54_claim) == 8 && sizeof(vox54_filter) == 10 &&
                                            sizeof(vox54_convolution) == 12 ? 1 : -1];
#endif

#endif
