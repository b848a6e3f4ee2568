/* Makes the observations from which digits are recognised, out of the frames that the verifier keeps for its VAD.
 *
 * It gives the verifier one frame's samples at a time, and only reads its state. So it serves every recipe that has the
 * cepstra, and the assembly as well as the C.
 */
#include "vox54_prompt.h"

#ifdef VOX54_ASSEMBLY
#define LEVEL_Q8(t) verifier->words[VOX54_C54X_HISTORY + (t) * VOX54_C54X_SLOT]
#define CEPSTRA_Q9(t) (verifier->words + VOX54_C54X_CEPSTRA + (t) * VOX54_C54X_SLOT)
#define FLOOR_Q8 verifier->words[VOX54_C54X_FLOOR]
#define PEAK_Q8 verifier->words[VOX54_C54X_PEAK]
#define SPOILT verifier->words[VOX54_C54X_SPOILT]
#else
#define LEVEL_Q8(t) verifier->history.frames[t].level_q8
#define CEPSTRA_Q9(t) verifier->history.frames[t].values
#define FLOOR_Q8 verifier->vad.floor_q8
#define PEAK_Q8 verifier->vad.peak_q8
#define SPOILT verifier->vad.spoilt
#endif

VOX54_API void vox54_start_observer(vox54_observer *observer, const vox54_recipe *recipe)
{
    observer->room = recipe->analysis.frame;
    observer->hop = recipe->analysis.hop;
    observer->frames = VOX54_SPAN;
    observer->peak_q8 = observer->onset_q8 = FX_WORD_MIN;
}

/* A cepstrum is summed over the middle three frames, and a delta is the slope over all seven, both over 4. */
static void take_values(const vox54_verifier *verifier, fx_word *values)
{
    fx_long sums[VOX54_PROMPT_WIDTH], *slopes = sums + VOX54_PROMPT_CEPSTRA;
    int t, k;

    for (k = 0; k < VOX54_PROMPT_WIDTH; k++)
        sums[k] = 0;
    for (t = -VOX54_REACH; t <= VOX54_REACH; t++) {
        const fx_word *cepstra_q9 = CEPSTRA_Q9(VOX54_REACH + t);

        for (k = 0; k < VOX54_PROMPT_CEPSTRA && t * t <= 1; k++)
            sums[k] += cepstra_q9[k];
        slopes[0] += (fx_long)t * LEVEL_Q8(VOX54_REACH + t);
        for (k = 0; k < VOX54_PROMPT_DELTAS; k++)
            slopes[1 + k] += (fx_long)t * cepstra_q9[k];
    }
    for (k = 0; k < VOX54_PROMPT_WIDTH; k++)
        values[k] = fx_saturate(fx_round(sums[k], 2));
}

/* Unlike the VAD's, this peak never decays, so the noise after the speech stays quiet. A tone or a click is quiet too. */
static void take_loudness(vox54_observer *observer, const vox54_verifier *verifier)
{
    vox54_observation *observation = &observer->observation;
    fx_long least_q8;

    observer->peak_q8 = (fx_word)fx_greater(observer->peak_q8, SPOILT ? FX_WORD_MIN : PEAK_Q8);
    observation->onset = observer->peak_q8 > (fx_long)observer->onset_q8 + VOX54_PROMPT_ONSET_Q8;
    observer->onset_q8 = (fx_word)fx_lesser(observer->peak_q8,
                                            observation->onset ? FX_WORD_MAX : (fx_long)observer->onset_q8 + VOX54_DB_Q8);
    least_q8 = fx_greater((fx_long)FLOOR_Q8 + VOX54_PROMPT_CLEAR_Q8, (fx_long)observer->peak_q8 - VOX54_PROMPT_RANGE_Q8);
    observation->level_q8 = LEVEL_Q8(VOX54_REACH);
    observation->loudness_q7 = (fx_word)fx_greater(0, fx_lesser(3 * (observation->level_q8 - least_q8) >> 4, 128));
    if (SPOILT)
        observation->loudness_q7 = 0;
}

VOX54_API int vox54_observe(vox54_observer *observer, vox54_verifier *verifier, const fx_word *samples, int count)
{
    int taken = (int)fx_lesser(count, observer->room);

    vox54_listen(verifier, samples, taken);
    observer->made = 0;
    if ((observer->room -= taken) > 0)
        return taken;
    observer->room = observer->hop;
    if (--observer->frames == 0) {
        observer->frames = 2;
        observer->made = 1;
        take_values(verifier, observer->observation.values);
        take_loudness(observer, verifier);
    }
    return taken;
}

#undef LEVEL_Q8
#undef CEPSTRA_Q9
#undef FLOOR_Q8
#undef PEAK_Q8
#undef SPOILT
