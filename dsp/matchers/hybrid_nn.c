/* hybrid-nn: one feed-forward network, with two hidden layers, names the speaker of each frame or calls them an
 * impostor. The score is 16 times the mean probability that it gives to the speaker claimed.
 */
#include "vox54_stages.h"

FX_INLINE fx_longs rectified(const vox54_unit *unit)
{
    return fx_min(fx_max(fx_load(unit->lanes), fx_all(0)), fx_all(VOX54_HYBRID_NN_MOST_ACTIVE_Q8));
}

/* Leaves the Q10 log2 of each class's odds in `units`, and returns that of their sum. */
static fx_longs classify(const vox54_network *network, const fx_pairs *vector, vox54_unit *units)
{
    fx_pairs active[VOX54_MAX_UNITS / 2 + 1];
    int depth, j;

    vox54_apply(&network->first, vector, units);
    for (depth = 0; depth < 2; depth++) {
        const vox54_layer *layer = depth == 0 ? &network->second : &network->last;

        for (j = 0; j < layer->width; j += 2)
            active[j / 2] = fx_words(rectified(units + j), rectified(units + j + 1));
        vox54_apply(layer, active, units);
    }
    return vox54_log_sum(units, network->last.count);
}

/* Claims that follow each other, and have the same network, share its work. */
VOX54_API void vox54_hybrid_nn_match(vox54_verifier *verifier, const fx_word *vectors, int count)
{
    const vox54_recipe *recipe = verifier->recipe;
    vox54_claim *claims = verifier->claims;
    const vox54_network *network = 0;
    fx_pairs vector[VOX54_VECTOR_PAIRS];
    vox54_unit odds_q10[VOX54_MAX_UNITS];
    fx_longs total_q10 = fx_all(0), share_q21;
    int c;

    vox54_gather_vectors(vector, vectors, recipe->layout.width, count);
    for (c = 0; c < verifier->claim_count; c++) {
        const vox54_hybrid_nn_voice *speaker = (const vox54_hybrid_nn_voice *)claims[c].model->voice;

        if (speaker->network != network)
            total_q10 = classify(network = speaker->network, vector, odds_q10);
        share_q21 = fx_exp2_q21(fx_min(fx_sub(fx_load(odds_q10[speaker->index].lanes), total_q10), fx_all(0)));
        vox54_accumulate_lanes(&claims[c].tally, fx_round_right(share_q21, 7), count);
    }
}

VOX54_API fx_word vox54_hybrid_nn_score(const vox54_recipe *recipe, const vox54_claim *claim)
{
    (void)recipe;
    return fx_divide(claim->tally.sum, claim->tally.weight, 0);
}

#if VOX54_LOADS_MODELS
VOX54_API void vox54_hybrid_nn_load(vox54_reader *from, vox54_hybrid_nn_loaded *speaker, const vox54_recipe *recipe)
{
    vox54_network *network = &speaker->network;

    speaker->model.index = vox54_read_within(from, 0, VOX54_ANY_COUNT);
    speaker->model.network = network;
    vox54_read_layer(from, &network->first, 2, recipe->extras.units, recipe->layout.width);
    vox54_read_layer(from, &network->second, 2, recipe->extras.units, network->first.count);
    vox54_read_layer(from, &network->last, 2, recipe->extras.units, network->second.count);
    vox54_require(from, (network->first.count | network->second.count) % 2 == 0);
    vox54_require(from, speaker->model.index < network->last.count);
}
#endif
