/* What the matchers with densities share. Logs are Q10 and in bits.
 *
 * A feature vector's sufficient statistics are twice as wide as it is. The log of a density is a weighted sum of them,
 * so a whole mixture is one layer.
 */
#include "vox54_stages.h"

FX_INLINE fx_longs square(fx_longs a) { return fx_round_right(fx_mul(a, a), 8); }

/* For Gaussians: the values, then their squares over 256. */
VOX54_API void vox54_gaussian_statistics(fx_pairs *statistics, const fx_word *vectors, int width, int count)
{
    int half = width / 2, j;

    vox54_gather_vectors(statistics, vectors, width, count);
    for (j = 0; j < half; j++)
        statistics[half + j] = fx_words(square(fx_first(statistics[j])), square(fx_second(statistics[j])));
}

/* log2 of the sum of 2^log. There are at most 512, each of magnitude at most 2^29. */
VOX54_API fx_longs vox54_log_sum(const vox54_unit *logs_q10, int count)
{
    fx_longs most = fx_load(logs_q10[0].lanes), sum_q21 = fx_all(0);
    int i;

    for (i = 1; i < count; i++)
        most = fx_max(most, fx_load(logs_q10[i].lanes));
    for (i = 0; i < count; i++)
        sum_q21 = fx_add(sum_q21, fx_exp2_q21(fx_sub(fx_load(logs_q10[i].lanes), most)));
    return fx_add(most, fx_sub(fx_log2_q10(sum_q21), fx_all(21 * 1024)));
}

/* Accumulates each speaker's log-likelihood, less the UBM's. A speaker model is a layer over the first half of the
 * statistics, whose outputs are added to the UBM's. */
VOX54_API void vox54_match_mixture(const vox54_layer *ubm, const fx_pairs *statistics, vox54_claim *claims,
                                   int claim_count, int count)
{
    vox54_unit common[VOX54_MAX_UNITS], own[VOX54_MAX_UNITS];
    fx_longs ubm_q10;
    int densities = ubm->count, c, i;

    vox54_apply(ubm, statistics, common);
    ubm_q10 = vox54_log_sum(common, densities);
    for (c = 0; c < claim_count; c++) {
        vox54_apply((const vox54_layer *)claims[c].model->voice, statistics, own);
        for (i = 0; i < densities; i++)
            fx_store(own[i].lanes, fx_add(fx_load(own[i].lanes), fx_load(common[i].lanes)));
        vox54_accumulate_lanes(&claims[c].tally, fx_sub(vox54_log_sum(own, densities), ubm_q10), count);
    }
}
