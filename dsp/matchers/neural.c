/* neural: each branch of a network reads the spectrum, and gives a frame embedding every few feature vectors. Their
 * sums are the embedding of the speech. The score is its cosine with the speaker's direction, after Z-norm.
 *
 * The network runs once, however many claims there are.
 */
#include "vox54_stages.h"

#ifndef VOX54_ASSEMBLY /* which matches and scores, but does not load */
static void forget(vox54_embedder *embedder, const vox54_extras *extras)
{
    int j;

    for (j = 0; j < extras->memory; j++)
        embedder->memory[j] = 0;
    for (j = 0; j < extras->votes; j++)
        embedder->sum[j] = 0;
}

/* Gives a branch's first layer the newest vector. */
static void feed(vox54_verifier *verifier, const vox54_neural_background *branch, const fx_word *vector, fx_word *in)
{
    fx_word centred_q8[VOX54_MAX_BANDS];
    int width = verifier->recipe->layout.width, taps = branch->taps, j;

    if (branch->centred) {
        for (j = 0; j < width; j++)
            centred_q8[j] = (fx_word)(vector[j] * 8);
        vox54_apply_cmn(&verifier->cmn, centred_q8, width);
        vector = centred_q8;
    }
    vox54_make_room(in, width * taps, 1);
    for (j = 0; j < width; j++)
        in[j * taps + taps - 1] = vector[j];
}

static void hear_vector(vox54_verifier *verifier, const fx_word *vector)
{
    const vox54_recipe *recipe = verifier->recipe;
    const vox54_neural_background *branch;
    const vox54_convolution *layer;
    vox54_embedder *embedder = &verifier->embedder;
    fx_word *in = embedder->memory;
    fx_long *sum = embedder->sum;
    int words, ran = 0, j;

    if (embedder->vectors == VOX54_ACCUMULATOR_FRAMES) { /* half of which is a multiple of every period */
        for (j = 0; j < recipe->extras.votes; j++)
            sum[j] >>= 1;
        embedder->vectors >>= 1;
    }
    embedder->vectors++;

    for (branch = (const vox54_neural_background *)recipe->shared; branch; branch = branch->next) {
        feed(verifier, branch, vector, in);
        words = recipe->layout.width * branch->taps;
        for (layer = branch->layers; layer; layer = layer->next) {
            ran = embedder->vectors >= layer->first && ((embedder->vectors - layer->first) & (layer->period - 1)) == 0;
            if (ran)
                vox54_convolve(layer, in, in + words);
            in += words;
            words = layer->positions * layer->pitch;
        }
        for (j = 0; ran && j < words; j++)
            sum[j] += in[j];
        in += words;
        sum += words;
    }
}

/* Brings the sum of the frame embeddings down to words, and returns its length. */
static fx_long embed(const fx_long *sum, int size, fx_word *embedding)
{
    fx_long most = 0, squares = 0;
    int shift = 0, j;

    for (j = 0; j < size; j++)
        most = fx_greater(most, fx_magnitude(sum[j]));
    while (most >> shift >= 1 << VOX54_NEURAL_EMBEDDING_BITS)
        shift++;
    for (j = 0; j < size; j++) {
        embedding[j] = (fx_word)(sum[j] >> shift);
        squares += (fx_long)embedding[j] * embedding[j];
    }
    return fx_square_root(squares);
}

/* An accumulator's ratio is a quarter of the cosine. */
VOX54_API void vox54_neural_match(vox54_verifier *verifier, const fx_word *vectors, int count)
{
    const vox54_recipe *recipe = verifier->recipe;
    vox54_embedder *embedder = &verifier->embedder;
    fx_word embedding[VOX54_MAX_EMBEDDING];
    fx_long length;
    int size = recipe->extras.votes, c, j;

    if (embedder->vectors == 0)
        forget(embedder, &recipe->extras);
    for (j = 0; j < count; j++)
        hear_vector(verifier, vectors + j * recipe->layout.width);

    length = fx_greater(embed(embedder->sum, size, embedding), 1);
    for (c = 0; c < verifier->claim_count; c++) {
        const fx_word *direction_q13 = ((const vox54_neural_voice *)verifier->claims[c].model->voice)->direction_q13;
        vox54_accumulator *accumulator = &verifier->claims[c].tally;
        fx_long sum = 0;

        for (j = 0; j < size; j += 2)
            sum = fx_add_products(sum, direction_q13 + j, embedding + j);
        accumulator->sum = sum;
        accumulator->weight = length << 15;
        accumulator->frames = embedder->vectors;
    }
}

VOX54_API fx_word vox54_neural_score(const vox54_recipe *recipe, const vox54_claim *claim)
{
    const vox54_neural_voice *speaker = (const vox54_neural_voice *)claim->model->voice;

    (void)recipe;
    return vox54_z_norm(&claim->tally, speaker->centre_q16, speaker->scale_q10);
}
#endif

#if VOX54_LOADS_MODELS
VOX54_API void vox54_neural_load(vox54_reader *from, vox54_neural_voice *speaker, const vox54_recipe *recipe)
{
    speaker->centre_q16 = vox54_read_word(from);
    speaker->scale_q10 = vox54_read_word(from);
    speaker->direction_q13 = vox54_read_words(from, recipe->extras.votes);
}
#endif
