/* gamma: as gmm, with generalized gamma densities, whose scales move towards the speaker.
 *
 * The densities share each dimension's location a and shape c. With u as x - a over its largest value, the log of one
 * is a weighted sum of u^c and log u. A value at or below a counts as u = 1/64.
 */
#include "vox54_stages.h"

FX_INLINE fx_longs log_of_u_q10(const vox54_gamma_background *background, int j, fx_longs x)
{
    fx_longs log_q10 = fx_log2_q10(fx_sub(x, fx_all(background->a[j])));
    fx_longs least_q10 = fx_all(VOX54_GAMMA_LEAST_LOG_Q10);

    return fx_min(fx_max(fx_sub(log_q10, fx_all(background->top_q10[j])), least_q10), fx_all(0));
}

FX_INLINE fx_longs power_of_u_q14(const vox54_gamma_background *background, int j, fx_longs log_q10)
{
    return fx_round_right(fx_exp2_q21(fx_round_right(fx_mul(log_q10, fx_all(background->c_q12[j])), 12)), 7);
}

VOX54_API void vox54_gamma_match(vox54_verifier *verifier, const fx_word *vectors, int count)
{
    const vox54_recipe *recipe = verifier->recipe;
    const vox54_gamma_background *background = (const vox54_gamma_background *)recipe->shared;
    fx_pairs statistics[VOX54_STATISTICS_PAIRS];
    int half = recipe->layout.width / 2, j;

    vox54_gather_vectors(statistics, vectors, 2 * half, count);
    for (j = 0; j < half; j++) {
        fx_longs first = log_of_u_q10(background, 2 * j, fx_first(statistics[j]));
        fx_longs second = log_of_u_q10(background, 2 * j + 1, fx_second(statistics[j]));

        statistics[j] = fx_words(power_of_u_q14(background, 2 * j, first),
                                 power_of_u_q14(background, 2 * j + 1, second));
        statistics[half + j] = fx_words(first, second);
    }
    vox54_match_mixture(&background->densities, statistics, verifier->claims, verifier->claim_count, count);
}

VOX54_API fx_word vox54_gamma_score(const vox54_recipe *recipe, const vox54_claim *claim)
{
    (void)recipe;
    return fx_divide(claim->tally.sum, claim->tally.weight, 0);
}

#if VOX54_LOADS_MODELS
VOX54_API void vox54_gamma_load(vox54_reader *from, vox54_layer *speaker, const vox54_recipe *recipe)
{
    int densities = ((const vox54_gamma_background *)recipe->shared)->densities.count;

    vox54_read_layer(from, speaker, densities, densities, recipe->layout.width);
}
#endif
