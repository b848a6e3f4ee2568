/* neural: a convolutional network reads the spectrum, and every few rows casts a vote for where the voice lies in a
 * space of voices. Their sum is the embedding. The score is its cosine with the speaker's direction, standardised.
 *
 * The network runs once, however many claims there are.
 */
#include "vox54_stages.h"

#define MOST_ROWS 8192 /* as in a tally; a multiple of every period */
#define MOST_VALUE 2047 /* of the embedding: with up to 128 values, its length is below 2^15 */

static void forget(vox54_embedder *embedder, const vox54_extras *extras)
{
    int j;

    for (j = 0; j < extras->memory; j++)
        embedder->memory[j] = 0;
    for (j = 0; j < extras->votes; j++)
        embedder->votes[j] = 0;
}

static void hear_row(vox54_embedder *embedder, const vox54_recipe *recipe, const fx_word *row)
{
    const vox54_neural_background *background = (const vox54_neural_background *)recipe->shared;
    const vox54_convolution *layer;
    int taps = background->taps, words = recipe->layout.width * taps, ran = 0, j;
    fx_word *in = embedder->memory;

    if (embedder->rows == MOST_ROWS) {
        for (j = 0; j < recipe->extras.votes; j++)
            embedder->votes[j] >>= 1;
        embedder->rows >>= 1;
    }
    embedder->rows++;

    vox54_make_room(in, words, 1);
    for (j = 0; j < recipe->layout.width; j++)
        in[j * taps + taps - 1] = row[j];
    for (layer = background->layers; layer; layer = layer->next) {
        ran = embedder->rows >= layer->first && ((embedder->rows - layer->first) & (layer->period - 1)) == 0;
        if (ran)
            vox54_convolve(layer, in, in + words);
        in += words;
        words = layer->positions * layer->pitch;
    }
    for (j = 0; ran && j < words; j++)
        embedder->votes[j] += in[j];
}

/* Rounded down. */
static fx_long square_root(fx_long a)
{
    fx_long root = 0, bit;

    for (bit = 0x4000; bit > 0; bit >>= 1)
        if ((root + bit) * (root + bit) <= a)
            root += bit;
    return root;
}

/* Brings the votes down to words, and returns their length. */
static fx_long embed(const fx_long *votes, int size, fx_word *embedding)
{
    fx_long most = 0, squares = 0;
    int shift = 0, j;

    for (j = 0; j < size; j++)
        most = fx_greater(most, fx_magnitude(votes[j]));
    while (most >> shift > MOST_VALUE)
        shift++;
    for (j = 0; j < size; j++) {
        embedding[j] = (fx_word)(votes[j] >> shift);
        squares += (fx_long)embedding[j] * embedding[j];
    }
    return square_root(squares);
}

/* A tally's ratio is a quarter of the cosine. */
VOX54_API void vox54_neural_match(vox54_verifier *verifier, const fx_word *rows, int count)
{
    const vox54_recipe *recipe = verifier->recipe;
    vox54_embedder *embedder = &verifier->embedder;
    fx_word embedding[VOX54_MAX_VOTES];
    fx_long length;
    int size = recipe->extras.votes, c, j;

    if (embedder->rows == 0)
        forget(embedder, &recipe->extras);
    for (j = 0; j < count; j++)
        hear_row(embedder, recipe, rows + j * recipe->layout.width);

    length = fx_greater(embed(embedder->votes, size, embedding), 1);
    for (c = 0; c < verifier->claim_count; c++) {
        const fx_word *direction_q13 = ((const vox54_neural_voice *)verifier->claims[c].model->voice)->direction_q13;
        vox54_tally *tally = &verifier->claims[c].tally;
        fx_long sum = 0;

        for (j = 0; j < size; j++)
            sum += (fx_long)direction_q13[j] * embedding[j];
        tally->sum = sum;
        tally->weight = length << 15;
        tally->frames = embedder->rows;
    }
}

VOX54_API fx_word vox54_neural_score(const vox54_recipe *recipe, const vox54_claim *claim)
{
    const vox54_neural_voice *voice = (const vox54_neural_voice *)claim->model->voice;

    (void)recipe;
    return vox54_standardise(&claim->tally, voice->centre_q16, voice->scale_q10);
}
