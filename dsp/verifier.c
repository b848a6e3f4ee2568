/* The block diagram: samples -> tone removal -> cepstra, predictors -> VAD -> feature vectors -> accumulators. */
#include "vox54_stages.h"

static int has_the_sizes_of_this_build(const vox54_recipe *recipe)
{
    const vox54_analysis *analysis = &recipe->analysis;

    return analysis->frame == VOX54_SIZE(analysis->frame, VOX54_MAX_FRAME) &&
           analysis->fft == VOX54_SIZE(analysis->fft, VOX54_MAX_FFT) &&
           analysis->bands == VOX54_SIZE(analysis->bands, VOX54_MAX_BANDS) &&
           recipe->layout.width == VOX54_SIZE(recipe->layout.width, VOX54_WIDTH);
}

static int fits_this_build(const vox54_recipe *recipe)
{
    const vox54_analysis *analysis = &recipe->analysis;
    const vox54_extras *extras = &recipe->extras;

    return analysis->frame <= VOX54_MAX_FRAME && analysis->hop <= VOX54_MAX_HOP && analysis->fft <= VOX54_MAX_FFT &&
           analysis->seed >= VOX54_MIN_SEED && analysis->bands <= VOX54_MAX_BANDS &&
           fx_greater(extras->lpc, extras->lpcc) <= VOX54_MAX_ORDER &&
           analysis->cepstra + extras->lpc + extras->lpcc + extras->mel <= VOX54_MAX_VALUES &&
           vox54_shifted_span(&extras->sdc) <= VOX54_MAX_SHIFTED &&
           vox54_unprojected_width(recipe) <= VOX54_MAX_WIDTH && extras->units <= VOX54_MAX_UNITS &&
           extras->cells <= VOX54_MAX_CELLS && extras->memory <= VOX54_MAX_MEMORY &&
           extras->votes <= VOX54_MAX_EMBEDDING && vox54_has_matcher(recipe);
}

/* Discards all that has been scored. */
static void forget_speech(vox54_verifier *verifier)
{
    int c;

    for (c = 0; c < verifier->claim_count; c++)
        vox54_start_accumulator(&verifier->claims[c].tally);
    vox54_start_cmn(&verifier->cmn, verifier->recipe);
    vox54_start_repetition(&verifier->repetition);
    verifier->embedder.vectors = 0;
    verifier->speech_frames = 0;
}

VOX54_API int vox54_start(vox54_verifier *verifier, const vox54_recipe *recipe, vox54_claim *claims, int claim_count)
{
    int c;

    verifier->recipe = 0;
    if (!fits_this_build(recipe) || !has_the_sizes_of_this_build(recipe))
        return 0;
    for (c = 0; c < claim_count; c++)
        if (claims[c].model->fingerprint != recipe->fingerprint)
            return 0;

    vox54_start_analyser(&verifier->analyser);
    vox54_start_tones(&verifier->tones, recipe);
    vox54_start_vad(&verifier->vad, recipe);
    vox54_start_shifted_deltas(verifier->past_deltas, &recipe->extras.sdc);
    verifier->history.filled = 0;
    verifier->claims = claims;
    verifier->claim_count = claim_count;
    verifier->recipe = recipe;
    forget_speech(verifier);
    return 1;
}

/* Takes one of the frames just analysed through the VAD, and makes a feature vector if it yields one. */
static void hear_frame(vox54_verifier *verifier, int f)
{
    const vox54_recipe *recipe = verifier->recipe;
    int earlier;

    vox54_remember(&verifier->history, &verifier->analyser.frames[f]);
    if (recipe->extras.sdc.n > 0 && verifier->history.filled == VOX54_SPAN)
        vox54_shift_deltas(verifier->past_deltas, &recipe->extras.sdc, &verifier->history);
    verifier->voiced[f] = vox54_run_vad(&verifier->vad, recipe, &verifier->history, verifier->speech_frames);
    if (verifier->vad.false_start) {
        forget_speech(verifier);
        for (earlier = 0; earlier < f; earlier++)
            verifier->voiced[earlier] = 0;
        verifier->vector_count = 0;
        verifier->false_start = 1;
    }
    if (verifier->voiced[f]) {
        vox54_compare_sounds(&verifier->repetition, &verifier->history);
        vox54_make_vector(verifier, verifier->vectors + verifier->vector_count++ * vox54_unprojected_width(recipe));
        verifier->speech_frames = fx_lesser(verifier->speech_frames + 1, FX_LONG_MAX - 1);
    }
}

VOX54_API int vox54_step(vox54_verifier *verifier, const fx_word *samples, int count)
{
    const vox54_recipe *recipe = verifier->recipe;
    const vox54_extras *extras = &recipe->extras;
    int taken = vox54_analyse(&verifier->analyser, &recipe->analysis, &verifier->tones, samples, count);
    int frames = verifier->analyser.framer.ready, f;

#if VOX54_MAX_ORDER
    if (frames > 0 && extras->lpc + extras->lpcc > 0)
        vox54_predict(&verifier->analyser, recipe);
#endif
    if (frames > 0 && extras->mel > 0)
        vox54_keep_bands(&verifier->analyser, recipe);
    verifier->vector_count = verifier->false_start = 0;
    for (f = 0; f < frames; f++)
        hear_frame(verifier, f);
    if (verifier->vector_count > 0 && extras->projection)
        vox54_project(extras->projection, verifier->vectors, verifier->vector_count);
    if (verifier->vector_count > 0 && verifier->claim_count > 0)
        vox54_match(verifier, verifier->vectors, verifier->vector_count);
    return taken;
}

VOX54_API void vox54_listen(vox54_verifier *verifier, const fx_word *samples, int count)
{
    while (verifier->recipe && count > 0) {
        int taken = vox54_step(verifier, samples, count);
        samples += taken;
        count -= taken;
    }
}
