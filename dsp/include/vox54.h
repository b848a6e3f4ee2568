/* vox54: speaker verification in 16-bit fixed point.
 *
 *     static vox54_verifier verifier;                 (neither needs clearing)
 *     static vox54_claim claim;
 *
 *     claim.model = &model;                           (the recipe and models come from `vox54 export`)
 *     if (!vox54_start(&verifier, &recipe, &claim, 1))
 *         deny();
 *     while (!vox54_heard_enough(&verifier) && !timed_out())
 *         vox54_listen(&verifier, samples, count);    (mono, at recipe.rate, in chunks of any size)
 *     if (vox54_decide(&verifier, &claim) == VOX54_ACCEPT)
 *         open_the_door();
 *
 * Decide once an attempt: asking after every chunk gives an impostor many tries.
 * The core uses no heap, float, library call or mutable global.
 */
#ifndef VOX54_H
#define VOX54_H

#include "vox54_state.h"

/* The native build makes one private copy of the core for each CPU back end. */
#ifndef VOX54_API
#define VOX54_API
#endif

/* The values are the exit statuses of `vox54 verify`. Compare with VOX54_ACCEPT: it is 0. */
typedef enum { VOX54_ACCEPT = 0, VOX54_REJECT = 1, VOX54_NO_SPEECH = 3 } vox54_verdict;

/* Each declares vox54_verifier, vox54_resampler, and vox54_claim, whose `model` the caller sets. */
#ifdef VOX54_ASSEMBLY
#include "vox54_c54x.h"
#else
#include "vox54_portable.h"
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Begins an attempt. The recipe and claims must outlive it. Returns 0, and will accept nobody, if the recipe is
 * beyond this build or a model was made with another recipe. */
VOX54_API int vox54_start(vox54_verifier *verifier, const vox54_recipe *recipe, vox54_claim *claims, int claim_count);

VOX54_API void vox54_listen(vox54_verifier *verifier, const fx_word *samples, int count);

/* Frames of speech so far. It is 0 while what was heard is not like speech, or repeats itself. It starts again after
 * a false start, such as noise before the speech. */
VOX54_API fx_long vox54_speech_frames(const vox54_verifier *verifier);

/* Whether there is ample speech, so that the score will have no duration penalty; or whether a phrase has ended. */
VOX54_API int vox54_heard_enough(const vox54_verifier *verifier);

/* Higher is more alike. It means nothing when the verdict is VOX54_NO_SPEECH. */
VOX54_API fx_word vox54_score_q10(const vox54_verifier *verifier, const vox54_claim *claim);

VOX54_API vox54_verdict vox54_decide(const vox54_verifier *verifier, const vox54_claim *claim);

/* Returns 0, and will pass no sample, unless the filter leads from the codec's rate to the recipe's. Where those are
 * equal, give a null filter. */
VOX54_API int vox54_start_resampler(vox54_resampler *resampler, const vox54_filter *filter, const vox54_recipe *recipe,
                                    fx_long codec_rate);

/* Works in place, on chunks of any size. Returns how many samples it made. Where the codec is slower than the recipe,
 * `samples` needs room for twice `count`. */
VOX54_API int vox54_resample(vox54_resampler *resampler, fx_word *samples, int count);

/* A fixed synthetic signal, for comparing a build's scores with the PC's. Reading returns 0 at its end. */
VOX54_API void vox54_start_test_signal(vox54_test_signal *signal);
VOX54_API int vox54_read_test_signal(vox54_test_signal *signal, fx_word *samples, int most);
VOX54_API void vox54_listen_to_test_signal(vox54_verifier *verifier);

#ifdef __cplusplus
}
#endif

#endif
