/* gmm: a UBM of Gaussians, with its means MAP-adapted to the speaker (Reynolds, Quatieri and Dunn, 2000). The score is
 * the log-likelihood ratio, in bits a frame.
 */
#include "vox54_stages.h"

VOX54_API void vox54_gmm_match(vox54_verifier *verifier, const fx_word *vectors, int count)
{
    const vox54_recipe *recipe = verifier->recipe;
    const vox54_layer *ubm = (const vox54_layer *)recipe->shared;
    fx_pairs statistics[VOX54_STATISTICS_PAIRS];

    vox54_gaussian_statistics(statistics, vectors, recipe->layout.width, count);
    vox54_match_mixture(ubm, statistics, verifier->claims, verifier->claim_count, count);
}

VOX54_API fx_word vox54_gmm_score(const vox54_recipe *recipe, const vox54_claim *claim)
{
    (void)recipe;
    return fx_divide(claim->tally.sum, claim->tally.weight, 0);
}

#if VOX54_LOADS_MODELS
VOX54_API void vox54_gmm_load(vox54_reader *from, vox54_layer *speaker, const vox54_recipe *recipe)
{
    int densities = ((const vox54_layer *)recipe->shared)->count;

    vox54_read_layer(from, speaker, densities, densities, recipe->layout.width);
}
#endif
