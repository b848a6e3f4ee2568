/* A prompted attempt: the person must say five digits that were chosen just now, in their own voice.
 *
 *     static vox54_prompt prompt;                     (neither needs clearing)
 *     static fx_word workspace[VOX54_PROMPT_WORKSPACE];
 *
 *     if (!vox54_start(&verifier, &recipe, &claim, 1) ||
 *         !vox54_start_prompt(&prompt, &recipe, digits, templates, count, workspace))
 *         deny();
 *     while (!vox54_prompt_ended(&prompt) && !timed_out())
 *         vox54_listen_to_prompt(&prompt, &verifier, samples, count);
 *     if (vox54_decide_prompt(&prompt, &verifier, &claim) == VOX54_ACCEPT)
 *         open_the_door();
 */
#ifndef VOX54_PROMPT_H
#define VOX54_PROMPT_H

#include "vox54.h"

#define VOX54_PROMPT_WIDTH (VOX54_PROMPT_CEPSTRA + 1 + VOX54_PROMPT_DELTAS)
#define VOX54_PROMPT_PLACES (VOX54_PROMPT_DIGITS * (VOX54_PROMPT_LONGEST + 1) + 1)
#define VOX54_PROMPT_WORKSPACE (VOX54_PROMPT_PLACES * (1 + VOX54_PROMPT_TOKEN))

/* The places of the words in a person's templates. */
enum {
    VOX54_TEMPLATE_REFERENCE_Q10, /* the mean distance that leaves the matcher's score as it is */
    VOX54_TEMPLATE_WEIGHT_Q10,    /* what each 1 less adds to it */
    VOX54_TEMPLATE_SCALES_Q12,    /* of an observation's values */
    VOX54_TEMPLATE_LENGTHS = VOX54_TEMPLATE_SCALES_Q12 + VOX54_PROMPT_WIDTH, /* in states; 0 if a digit is left out */
    VOX54_TEMPLATE_CODEBOOK = VOX54_TEMPLATE_LENGTHS + 10,
    VOX54_TEMPLATE_STATES = VOX54_TEMPLATE_CODEBOOK + VOX54_PROMPT_CODEWORDS * VOX54_PROMPT_WIDTH
};

/* What is heard in one step, which is two frames. */
typedef struct {
    fx_word values[VOX54_PROMPT_WIDTH]; /* cepstra, and then the deltas of the level and of the first cepstra */
    fx_word loudness_q7;                /* from 0 in a pause to 1 in speech */
    fx_word level_q8;
    fx_word onset; /* 1 if a sound begins that is much louder than all before it */
} vox54_observation;

typedef struct {
    int room, frames; /* samples until the next frame, and frames until the next step */
    int hop;
    int made;         /* whether the latest samples gave `observation` */
    fx_word peak_q8, onset_q8; /* the second follows the first by a decibel a step, or at once at an onset */
    vox54_observation observation;
} vox54_observer;

typedef struct {
    vox54_observer observer;
    const fx_word *templates; /* null after a refused start */
    const fx_word *states[VOX54_PROMPT_DIGITS];
    int pauses[VOX54_PROMPT_DIGITS + 1]; /* their places, between which the digits' states lie */
    fx_word *costs, *tokens;
    fx_long distances_q5; /* of the loud steps from the codebook */
    int loud_steps, final_steps;
} vox54_prompt;

#ifdef __cplusplus
extern "C" {
#endif

/* `digits` are VOX54_PROMPT_DIGITS numbers from 0 to 9, and `templates` are the `count` words that hold the person's
 * digits. Returns 0, and will accept nobody, if those are malformed or lack one of the digits. */
VOX54_API int vox54_start_prompt(vox54_prompt *prompt, const vox54_recipe *recipe, const fx_word *digits,
                                 const fx_word *templates, int count, fx_word *workspace);

/* These four take the place of vox54_listen, vox54_heard_enough, vox54_score_q10 and vox54_decide. A rejection whose
 * score is above the model's threshold means the right voice and the wrong words. */
VOX54_API void vox54_listen_to_prompt(vox54_prompt *prompt, vox54_verifier *verifier, const fx_word *samples, int count);
VOX54_API int vox54_prompt_ended(const vox54_prompt *prompt);
VOX54_API fx_word vox54_prompt_score_q10(const vox54_prompt *prompt, const vox54_verifier *verifier,
                                         const vox54_claim *claim);
VOX54_API vox54_verdict vox54_decide_prompt(const vox54_prompt *prompt, const vox54_verifier *verifier,
                                            const vox54_claim *claim);

/* Matches the test signal against made-up templates, and returns a hash of the warps and the score. It returns 0 if the
 * recipe cannot take digits. `room` has VOX54_KNOWN_PROMPT_ROOM words. */
#define VOX54_KNOWN_TEMPLATES (VOX54_TEMPLATE_STATES + 10 * VOX54_PROMPT_SHORTEST * VOX54_PROMPT_WIDTH)
#define VOX54_KNOWN_PROMPT_ROOM (VOX54_KNOWN_TEMPLATES + VOX54_PROMPT_WORKSPACE)
VOX54_API fx_long vox54_known_prompt(vox54_verifier *verifier, const vox54_recipe *recipe, vox54_claim *claim,
                                     fx_word *room);

/* The parts of listening. The second gives the verifier some of count > 0 samples, and returns how many. */
VOX54_API void vox54_start_observer(vox54_observer *observer, const vox54_recipe *recipe);
VOX54_API int vox54_observe(vox54_observer *observer, vox54_verifier *verifier, const fx_word *samples, int count);
VOX54_API void vox54_match_prompt(vox54_prompt *prompt, const vox54_observation *observation);

#ifdef __cplusplus
}
#endif

#endif
