/* From a matcher's score to a verdict. */
#include "vox54_stages.h"

/* A short clip's score is noisy, and an impostor could get lucky. So a duration penalty is taken off it, which is the
 * model's doubt_q10 times (ample / frames - 1). */
VOX54_API fx_word vox54_final_score(const vox54_recipe *recipe, const vox54_claim *claim)
{
    fx_long frames = claim->tally.frames, missing = fx_greater(0, recipe->ample_frames - frames);

    if (frames == 0)
        return FX_WORD_MIN;
    return fx_saturate(vox54_raw_score(recipe, claim) - claim->model->doubt_q10 * missing / frames);
}

VOX54_API fx_long vox54_speech_frames(const vox54_verifier *verifier)
{
    if (!verifier->recipe || !vox54_sounds_like_speech(&verifier->vad) || vox54_repeats_itself(&verifier->repetition))
        return 0;
    return verifier->speech_frames;
}

/* The VAD's hangover runs out in a pause of half a second. */
VOX54_API int vox54_heard_enough(const vox54_verifier *verifier)
{
    const vox54_recipe *recipe = verifier->recipe;

    if (recipe && recipe->phrase)
        return vox54_speech_frames(verifier) >= recipe->least_frames && verifier->vad.hangover == 0;
    return recipe && vox54_speech_frames(verifier) >= recipe->ample_frames;
}

VOX54_API fx_word vox54_score_q10(const vox54_verifier *verifier, const vox54_claim *claim)
{
    return verifier->recipe ? vox54_final_score(verifier->recipe, claim) : FX_WORD_MIN;
}

/* A score must exceed the threshold, so the highest threshold accepts nobody. */
VOX54_API vox54_verdict vox54_verdict_after(const vox54_recipe *recipe, const vox54_claim *claim, fx_long speech_frames)
{
    if (speech_frames < recipe->least_frames)
        return VOX54_NO_SPEECH;
    return vox54_final_score(recipe, claim) > claim->model->threshold_q10 ? VOX54_ACCEPT : VOX54_REJECT;
}

VOX54_API vox54_verdict vox54_decide(const vox54_verifier *verifier, const vox54_claim *claim)
{
    const vox54_recipe *recipe = verifier->recipe;

    return recipe ? vox54_verdict_after(recipe, claim, vox54_speech_frames(verifier)) : VOX54_REJECT;
}
