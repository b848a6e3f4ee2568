/* dtw: dynamic time warping (Sakoe and Chiba, 1978). A speaker model is their takes of a phrase. The score is the
 * distortion against the UBM codebook, over that along the best warp onto any one take.
 *
 * For each feature vector, a warp stays on a frame of the take, or moves on by one or two. It starts and ends within a
 * few frames of the take's ends. A claim holds one cost for each frame of the takes, less the least of them, which
 * goes to the accumulator. So a stream can be of any length. Costs are squared distances over 256.
 */
#include "vox54_stages.h"
#include "vox54_warp.h"

#define BARRED (-VOX54_NEVER)

/* Extends the warps onto one take by a feature vector, and returns the least cost. `apart` lacks that vector's own
 * squared length. */
static fx_long warp(fx_long *costs, const vox54_unit *apart, int length, int lane, int first_vector)
{
    fx_long least = FX_LONG_MAX;
    int j;

    for (j = length - 1; j >= 0; j--) {
        fx_long before = j <= VOX54_DTW_SLACK ? 0 : BARRED;

        if (!first_vector)
            before = VOX54_WARP_FROM(costs, j);
        costs[j] = before + apart[j].lanes[lane];
        least = fx_lesser(least, costs[j]);
    }
    return least;
}

VOX54_API void vox54_dtw_match(vox54_verifier *verifier, const fx_word *vectors, int count)
{
    const vox54_recipe *recipe = verifier->recipe;
    vox54_claim *claims = verifier->claims;
    fx_pairs vector[VOX54_VECTOR_PAIRS];
    vox54_unit apart[VOX54_MAX_UNITS], own;
    vox54_found found;
    int width = recipe->layout.width, c, r, take, j;

    vox54_find_nearest((const vox54_codebook *)recipe->shared, vectors, count, &found);
    vox54_gather_vectors(vector, vectors, width, count);
    fx_store(own.lanes, fx_round_right(vox54_squared_length(vector, width), 8));
    for (c = 0; c < verifier->claim_count; c++) {
        const vox54_dtw_voice *speaker = (const vox54_dtw_voice *)claims[c].model->voice;
        fx_long *costs = claims[c].paths;

        vox54_apply(&speaker->frames, vector, apart);
        for (r = 0; r < count; r++) {
            fx_long least = FX_LONG_MAX;

            for (take = j = 0; take < speaker->takes; j += speaker->lengths[take++])
                least = fx_lesser(least,
                                  warp(costs + j, apart + j, speaker->lengths[take], r, !claims[c].tally.frames));
            for (j = 0; j < speaker->frames.count; j++)
                costs[j] = fx_lesser(costs[j] - least, BARRED);
            vox54_accumulate(&claims[c].tally, fx_round(found.distance[r], 8), least + own.lanes[r]);
        }
    }
}

VOX54_API fx_word vox54_dtw_score(const vox54_recipe *recipe, const vox54_claim *claim)
{
    const vox54_dtw_voice *speaker = (const vox54_dtw_voice *)claim->model->voice;
    fx_long ending = BARRED;
    int end = 0, take, j;

    (void)recipe;
    for (take = 0; take < speaker->takes; take++)
        for (end += speaker->lengths[take], j = 0; j <= VOX54_DTW_SLACK; j++)
            ending = fx_lesser(ending, claim->paths[end - 1 - j]);
    return fx_divide(claim->tally.sum, (claim->tally.weight >> 1) + (ending >> 1) + 1, 10 - 1);
}

#if VOX54_LOADS_MODELS
VOX54_API void vox54_dtw_load(vox54_reader *from, vox54_dtw_voice *speaker, const vox54_recipe *recipe)
{
    fx_long frames = 0;
    int take;

    vox54_read_layer(from, &speaker->frames, 1, recipe->extras.cells, recipe->layout.width);
    speaker->takes = vox54_read_within(from, 1, VOX54_ANY_COUNT);
    speaker->lengths = from->words;
    for (take = 0; take < speaker->takes; take++)
        frames += vox54_read_within(from, VOX54_DTW_SLACK + 1, VOX54_ANY_COUNT);
    vox54_require(from, frames == speaker->frames.count);
}
#endif
