/* chmm: a hidden Markov model with a mixture of Gaussians in each state. The score is how many bits a frame the best
 * path through it gains on the UBM, by Viterbi's algorithm.
 *
 * A claim holds the log of the best path to each state, less that of the best of all, which goes to the accumulator.
 * So a stream can be of any length.
 */
#include "vox54_stages.h"

/* The best of `paths`, each followed by its move. Both lie in VOX54_NEVER..0. */
static fx_long best_arrival(const fx_long *paths, const fx_long *moves_q10, int states)
{
    fx_long best = VOX54_NEVER;
    int from;

    for (from = 0; from < states; from++)
        best = fx_greater(best, paths[from] + moves_q10[from]);
    return best;
}

static void viterbi_step(const vox54_chmm_voice *speaker, const vox54_unit *gains_q10, int lane, vox54_claim *claim)
{
    fx_long next[VOX54_MAX_CELLS], best = VOX54_NEVER;
    int states = speaker->states, s;

    for (s = 0; s < states; s++) {
        next[s] = claim->tally.frames ? best_arrival(claim->paths, speaker->moves_q10 + s * states, states)
                                      : speaker->entries_q10[s];
        next[s] += gains_q10[s].lanes[lane];
        best = fx_greater(best, next[s]);
    }
    for (s = 0; s < states; s++)
        claim->paths[s] = fx_greater(next[s] - best, VOX54_NEVER);
    vox54_accumulate(&claim->tally, best, 1);
}

VOX54_API void vox54_chmm_match(vox54_verifier *verifier, const fx_word *vectors, int count)
{
    const vox54_recipe *recipe = verifier->recipe;
    vox54_claim *claims = verifier->claims;
    const vox54_layer *ubm = (const vox54_layer *)recipe->shared;
    fx_pairs statistics[VOX54_STATISTICS_PAIRS];
    vox54_unit logs_q10[VOX54_MAX_UNITS];
    fx_longs ubm_q10;
    int c, s, r;

    vox54_gaussian_statistics(statistics, vectors, recipe->layout.width, count);
    vox54_apply(ubm, statistics, logs_q10);
    ubm_q10 = vox54_log_sum(logs_q10, ubm->count);
    for (c = 0; c < verifier->claim_count; c++) {
        const vox54_chmm_voice *speaker = (const vox54_chmm_voice *)claims[c].model->voice;
        int each = speaker->gaussians.count / speaker->states;

        vox54_apply(&speaker->gaussians, statistics, logs_q10);
        for (s = 0; s < speaker->states; s++)
            fx_store(logs_q10[s].lanes,
                     fx_clamp(fx_sub(vox54_log_sum(logs_q10 + s * each, each), ubm_q10), VOX54_CHMM_GAIN_LIMIT));
        for (r = 0; r < count; r++)
            viterbi_step(speaker, logs_q10, r, claims + c);
    }
}

VOX54_API fx_word vox54_chmm_score(const vox54_recipe *recipe, const vox54_claim *claim)
{
    const vox54_chmm_voice *speaker = (const vox54_chmm_voice *)claim->model->voice;
    fx_long ending_q10 = best_arrival(claim->paths, speaker->exits_q10, speaker->states), frames = claim->tally.weight;

    (void)recipe;
    return fx_saturate((fx_long)fx_divide(claim->tally.sum, frames, 0) + fx_divide(ending_q10, frames, 0));
}

#if VOX54_LOADS_MODELS
VOX54_API void vox54_chmm_load(vox54_reader *from, vox54_chmm_voice *speaker, const vox54_recipe *recipe)
{
    vox54_read_layer(from, &speaker->gaussians, 1, recipe->extras.units, 2 * recipe->layout.width);
    speaker->states = vox54_read_within(from, 1, recipe->extras.cells);
    speaker->entries_q10 = vox54_read_longs(from, speaker->states);
    speaker->exits_q10 = vox54_read_longs(from, speaker->states);
    speaker->moves_q10 = vox54_read_longs(from, (fx_long)speaker->states * speaker->states);
    vox54_require(from, speaker->gaussians.count % speaker->states == 0);
}
#endif
