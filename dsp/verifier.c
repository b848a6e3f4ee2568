/* The block diagram: samples -> cepstra and predictors -> VAD -> feature vectors -> accumulators. */
#include "vox54_stages.h"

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

VOX54_API int vox54_start(vox54_verifier *verifier, const vox54_recipe *recipe, vox54_claim *claims, int claim_count)
{
    int c;

    verifier->recipe = 0;
    if (!fits_this_build(recipe))
        return 0;
    for (c = 0; c < claim_count; c++) {
        if (claims[c].model->fingerprint != recipe->fingerprint)
            return 0;
        vox54_start_accumulator(&claims[c].tally);
    }

    vox54_start_analyser(&verifier->analyser);
    vox54_start_vad(&verifier->vad);
    vox54_start_cmn(&verifier->cmn, recipe);
    vox54_start_shifted_deltas(verifier->past_deltas, &recipe->extras.sdc);
    verifier->history.filled = verifier->embedder.vectors = 0;
    verifier->speech_frames = 0;
    verifier->claims = claims;
    verifier->claim_count = claim_count;
    verifier->recipe = recipe;
    return 1;
}

VOX54_API int vox54_step(vox54_verifier *verifier, const fx_word *samples, int count)
{
    const vox54_recipe *recipe = verifier->recipe;
    const vox54_extras *extras = &recipe->extras;
    int taken = vox54_analyse(&verifier->analyser, &recipe->analysis, samples, count);
    int frames = verifier->analyser.framer.ready, vectors = 0, f;

#if VOX54_MAX_ORDER
    if (frames > 0 && extras->lpc + extras->lpcc > 0)
        vox54_predict(&verifier->analyser, recipe);
#endif
    if (frames > 0 && extras->mel > 0)
        vox54_keep_bands(&verifier->analyser, recipe);
    for (f = 0; f < frames; f++) {
        vox54_remember(&verifier->history, &verifier->analyser.frames[f]);
        if (extras->sdc.n > 0 && verifier->history.filled == VOX54_SPAN)
            vox54_shift_deltas(verifier->past_deltas, &extras->sdc, &verifier->history);
        verifier->voiced[f] = vox54_run_vad(&verifier->vad, recipe, &verifier->history);
        if (verifier->voiced[f])
            vox54_make_vector(verifier, verifier->vectors + vectors++ * vox54_unprojected_width(recipe));
    }
    if (vectors > 0 && extras->projection)
        vox54_project(extras->projection, verifier->vectors, vectors);
    if (vectors > 0 && verifier->claim_count > 0)
        vox54_match(verifier, verifier->vectors, vectors);

    verifier->vector_count = vectors;
    verifier->speech_frames = fx_lesser(verifier->speech_frames + vectors, FX_LONG_MAX - FX_LANES);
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
