/* vq: how far a clip's distortion against the UBM codebook falls when the codewords move towards the speaker.
 *
 * Moving codeword c by an offset o lowers |x - c|^2 by 2 o.(x - c), less a term that is the same for everyone.
 * That gain is taken over a frame's three nearest codewords, the nearest counted twice, so one search serves any
 * number of speakers. It is below 4 * 128 * 128 * 4094 < 2^28.
 *
 * Gain grows with a frame's distance from the codewords. Frames up to an ordinary distance all weigh the same, and
 * farther ones weigh by their distortion, so that an odd sound cannot buy a high score.
 */
#include "vox54_stages.h"

#ifndef VOX54_ASSEMBLY /* which matches and scores, but does not load */
static fx_long gain(const fx_word *offsets, const fx_word *residual, int half)
{
    fx_long sum = 0;
    int j;

    FX_UNROLLED(32)
    for (j = 0; j < half; j++)
        sum += (fx_long)fx_high_byte(offsets[j]) * residual[j] + (fx_long)fx_low_byte(offsets[j]) * residual[half + j];
    return sum;
}

VOX54_API void vox54_vq_match(vox54_verifier *verifier, const fx_word *vectors, int count)
{
    const vox54_recipe *recipe = verifier->recipe;
    vox54_claim *claims = verifier->claims;
    const vox54_codebook *ubm = (const vox54_codebook *)recipe->shared;
    fx_word residuals[VOX54_SHORTLIST][VOX54_MAX_WIDTH];
    vox54_found found;
    int width = VOX54_SIZE(ubm->width, VOX54_WIDTH), half = width / 2, r, place, j, c;

    vox54_find_shortlist(ubm, vectors, count, &found);
    for (r = 0; r < count; r++, vectors += width) {
        fx_long weight = fx_round(fx_greater(found.distance[r], width * (fx_long)VOX54_VQ_ORDINARY), 8);

        for (place = 0; place < VOX54_SHORTLIST; place++) {
            const fx_word *word = ubm->words + found.index[place][r] * width;
            for (j = 0; j < width; j++)
                residuals[place][j] = (fx_word)((vectors[j] - word[j]) * (place == 0 ? 2 : 1));
        }
        for (c = 0; c < verifier->claim_count; c++) {
            const fx_word *offsets = ((const vox54_vq_voice *)claims[c].model->voice)->offsets;
            fx_long sum = 0;

            for (place = 0; place < VOX54_SHORTLIST; place++)
                sum += gain(offsets + found.index[place][r] * half, residuals[place], half);
            vox54_accumulate(&claims[c].tally, fx_round(sum, 8), weight);
        }
    }
}

/* The mean gain, after Z-norm. */
VOX54_API fx_word vox54_vq_score(const vox54_recipe *recipe, const vox54_claim *claim)
{
    const vox54_vq_voice *speaker = (const vox54_vq_voice *)claim->model->voice;

    (void)recipe;
    return vox54_z_norm(&claim->tally, speaker->centre_q16, speaker->scale_q10);
}
#endif

#if VOX54_LOADS_MODELS
VOX54_API void vox54_vq_load(vox54_reader *from, vox54_vq_voice *speaker, const vox54_recipe *recipe)
{
    const vox54_codebook *ubm = (const vox54_codebook *)recipe->shared;

    speaker->centre_q16 = vox54_read_word(from);
    speaker->scale_q10 = vox54_read_word(from);
    speaker->offsets = vox54_read_words(from, (fx_long)ubm->size * recipe->layout.width / 2);
}
#endif
