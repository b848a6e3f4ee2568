/* The stages, in the order that a sample meets them. Each is described in its own file. */
#ifndef VOX54_STAGES_H
#define VOX54_STAGES_H

#include "vox54.h"
#include "vox54_reader.h"

/* Samples to cepstra, FX_LANES frames at a time. */

VOX54_API void vox54_remove_dc(vox54_dc *dc, fx_word *samples, int count);

VOX54_API void vox54_start_framer(vox54_framer *framer);
VOX54_API int vox54_fill_frames(vox54_framer *framer, const vox54_analysis *analysis, const fx_word *samples,
                                int count);

VOX54_API fx_longs vox54_window(const vox54_analysis *analysis, const vox54_framer *framer, fx_longs *windowed);

VOX54_API fx_longs vox54_power_spectrum(const vox54_analysis *analysis, const fx_longs *windowed,
                                        vox54_fft_scratch *scratch, fx_longs *power);

VOX54_API void vox54_start_tones(vox54_tones *tones, const vox54_recipe *recipe);
VOX54_API void vox54_remove_tones(vox54_tones *tones, int fft, fx_longs *power, fx_longs exponent, vox54_frame *frames,
                                  int count);

VOX54_API void vox54_log_mel(const vox54_analysis *analysis, const fx_longs *power, fx_longs exponent,
                             fx_longs *logs_q10);

VOX54_API void vox54_mask(vox54_masker *masker, int bands, const vox54_frame *frames, int count, fx_longs *logs_q10);

VOX54_API void vox54_cepstrum(const vox54_analysis *analysis, const fx_longs *logs_q10, vox54_frame *frames);

VOX54_API void vox54_start_analyser(vox54_analyser *analyser);
VOX54_API int vox54_analyse(vox54_analyser *analyser, const vox54_analysis *analysis, vox54_tones *tones,
                            const fx_word *samples, int count);

VOX54_API void vox54_predict(vox54_analyser *analyser, const vox54_recipe *recipe);
VOX54_API void vox54_keep_bands(vox54_analyser *analyser, const vox54_recipe *recipe);

/* Frames to feature vectors, one at a time. */

/* How many of a frame's values go into a feature vector. */
FX_INLINE int vox54_stream_values(const vox54_recipe *recipe)
{
    const vox54_extras *extras = &recipe->extras;

    return recipe->analysis.cepstra - extras->unused_cepstra + extras->lpc + extras->lpcc + extras->mel;
}

FX_INLINE int vox54_unprojected_width(const vox54_recipe *recipe)
{
    return recipe->extras.projection ? recipe->extras.projection->width : recipe->layout.width;
}

VOX54_API void vox54_remember(vox54_history *history, const vox54_frame *frame);
VOX54_API void vox54_deltas(const vox54_history *history, const vox54_recipe *recipe, fx_word *out);
VOX54_API void vox54_double_deltas(const vox54_history *history, const vox54_recipe *recipe, fx_word *out);

VOX54_API int vox54_shifted_span(const vox54_sdc *sdc);
VOX54_API void vox54_start_shifted_deltas(fx_word *past, const vox54_sdc *sdc);
VOX54_API void vox54_shift_deltas(fx_word *past, const vox54_sdc *sdc, const vox54_history *history);
VOX54_API void vox54_shifted_deltas(const fx_word *past, const vox54_sdc *sdc, fx_word *out);

FX_INLINE void vox54_add_margin(fx_long *sum, fx_long margin)
{
    *sum = fx_limit(*sum + margin, VOX54_VAD_MARGIN_LIMIT);
}

VOX54_API void vox54_start_vad(vox54_vad *vad, const vox54_recipe *recipe);
VOX54_API int vox54_run_vad(vox54_vad *vad, const vox54_recipe *recipe, const vox54_history *history, fx_long scored);
VOX54_API int vox54_sounds_like_speech(const vox54_vad *vad);

VOX54_API void vox54_start_repetition(vox54_repetition *repetition);
VOX54_API void vox54_compare_sounds(vox54_repetition *repetition, const vox54_history *history);
VOX54_API int vox54_repeats_itself(const vox54_repetition *repetition);

VOX54_API void vox54_start_cmn(vox54_cmn *cmn, const vox54_recipe *recipe);
VOX54_API void vox54_apply_cmn(vox54_cmn *cmn, fx_word *values, int count);

VOX54_API void vox54_make_vector(vox54_verifier *verifier, fx_word *vector);

/* Feature vectors to a score, up to FX_LANES vectors at a time. */

#define VOX54_VECTOR_PAIRS (VOX54_MAX_WIDTH / 2 + FX_LANES - 1)
#define VOX54_STATISTICS_PAIRS (VOX54_VECTOR_PAIRS + VOX54_MAX_WIDTH / 2)

/* Puts a vector in each lane. `pairs` has room for VOX54_VECTOR_PAIRS. */
FX_INLINE void vox54_gather_vectors(fx_pairs *pairs, const fx_word *vectors, int width, int count)
{
    int j;

    for (j = 0; j < width / 2; j += FX_LANES)
        fx_gather(pairs + j, fx_lanes_for(width / 2 - j), vectors + 2 * j, width, count);
}

FX_INLINE fx_longs vox54_squared_length(const fx_pairs *pairs, int width)
{
    fx_longs sum = fx_all(0);
    int j;

    for (j = 0; j < width / 2; j++)
        sum = fx_add_dot(sum, pairs[j], pairs[j]);
    return sum;
}

/* One output of a layer, for each vector. */
typedef struct {
    fx_long lanes[FX_LANES];
} vox54_unit;

VOX54_API void vox54_apply(const vox54_layer *layer, const fx_pairs *in, vox54_unit *out);
VOX54_API void vox54_project(const vox54_layer *layer, fx_word *vectors, int count);

typedef struct {
    fx_long distance[FX_LANES]; /* squared, from each vector to its nearest codeword */
    fx_long index[VOX54_SHORTLIST][FX_LANES];
} vox54_found;

VOX54_API void vox54_find_nearest(const vox54_codebook *book, const fx_word *vectors, int count, vox54_found *found);
VOX54_API void vox54_find_shortlist(const vox54_codebook *book, const fx_word *vectors, int count, vox54_found *found);

VOX54_API void vox54_start_accumulator(vox54_accumulator *accumulator);
VOX54_API void vox54_accumulate(vox54_accumulator *accumulator, fx_long term, fx_long weight);
VOX54_API void vox54_accumulate_lanes(vox54_accumulator *accumulator, fx_longs terms, int count);
VOX54_API fx_word vox54_z_norm(const vox54_accumulator *accumulator, fx_word centre_q16, fx_word scale_q10);

VOX54_API void vox54_gaussian_statistics(fx_pairs *statistics, const fx_word *vectors, int width, int count);
VOX54_API fx_longs vox54_log_sum(const vox54_unit *logs_q10, int count);
VOX54_API void vox54_match_mixture(const vox54_layer *ubm, const fx_pairs *statistics, vox54_claim *claims,
                                   int claim_count, int count);

VOX54_API void vox54_make_room(fx_word *steps, int words, int channels);
VOX54_API void vox54_convolve(const vox54_convolution *layer, const fx_word *in, fx_word *out);

/* A matcher is these three functions, and an entry in matchers/register.h.
 *
 *     match  adds 1..FX_LANES feature vectors to the accumulator of each of the verifier's claims
 *     score  gives the Q10 score of a claim that has matched at least one, before any duration penalty
 *     load   reads a speaker model, and checks its sizes against the recipe; only under `#if VOX54_LOADS_MODELS`
 */
typedef void vox54_match_vectors(vox54_verifier *verifier, const fx_word *vectors, int count);
typedef fx_word vox54_score_claim(const vox54_recipe *recipe, const vox54_claim *claim);

#define VOX54_DECLARE_MATCHER(id, name, model)          \
    VOX54_API vox54_match_vectors vox54_##name##_match; \
    VOX54_API vox54_score_claim vox54_##name##_score;   \
    VOX54_API void vox54_##name##_load(vox54_reader *from, model *speaker, const vox54_recipe *recipe);
VOX54_MATCHERS(VOX54_DECLARE_MATCHER)

VOX54_API int vox54_has_matcher(const vox54_recipe *recipe);
VOX54_API vox54_match_vectors vox54_match;
VOX54_API vox54_score_claim vox54_raw_score, vox54_final_score;
VOX54_API vox54_verdict vox54_verdict_after(const vox54_recipe *recipe, const vox54_claim *claim,
                                            fx_long speech_frames);

/* Every stage, on as many of the samples as fit the next frames. Returns how many it took. */
VOX54_API int vox54_step(vox54_verifier *verifier, const fx_word *samples, int count);

#endif
