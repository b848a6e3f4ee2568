/* gmm: a background mixture of Gaussians, with its means moved towards the speaker. The score is how many bits a frame
 * the move gains.
 */
#include "vox54_stages.h"

VOX54_API void vox54_gmm_match(vox54_verifier *verifier, const fx_word *rows, int count)
{
    const vox54_recipe *recipe = verifier->recipe;
    fx_pairs lifted[VOX54_LIFTED_PAIRS];

    vox54_lift_squares(lifted, rows, recipe->layout.width, count);
    vox54_match_mixture((const vox54_layer *)recipe->shared, lifted, verifier->claims, verifier->claim_count, count);
}

VOX54_API fx_word vox54_gmm_score(const vox54_recipe *recipe, const vox54_claim *claim)
{
    (void)recipe;
    return fx_divide(claim->tally.sum, claim->tally.weight, 0);
}
