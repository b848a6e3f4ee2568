/* vq-plain: the classic matcher. The score is one over the distortion, per value, against the speaker's own codebook.
 *
 * Taken that way up, impostors' scores have the shape that calibration expects.
 */
#include "vox54_stages.h"

#ifndef VOX54_ASSEMBLY /* which matches and scores, but does not load */
VOX54_API void vox54_vq_plain_match(vox54_verifier *verifier, const fx_word *vectors, int count)
{
    const vox54_recipe *recipe = verifier->recipe;
    vox54_claim *claims = verifier->claims;
    vox54_found found;
    int c, r;

    for (c = 0; c < verifier->claim_count; c++) {
        vox54_find_nearest((const vox54_codebook *)claims[c].model->voice, vectors, count, &found);
        for (r = 0; r < count; r++)
            vox54_accumulate(&claims[c].tally, fx_round(found.distance[r], 8), recipe->layout.width);
    }
}

/* Feature vectors are Q6, so the terms are Q4. */
VOX54_API fx_word vox54_vq_plain_score(const vox54_recipe *recipe, const vox54_claim *claim)
{
    (void)recipe;
    return fx_divide(claim->tally.weight, fx_greater(claim->tally.sum, 1), 4 + 10);
}
#endif

#if VOX54_LOADS_MODELS
VOX54_API void vox54_vq_plain_load(vox54_reader *from, vox54_codebook *speaker, const vox54_recipe *recipe)
{
    vox54_read_codebook(from, speaker, recipe->layout.width);
}
#endif
