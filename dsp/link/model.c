/* Makes a model of the words and the longs that the server sent. Each has a struct's fields in order, with what a
 * pointer points to in its place. Every size is checked against the recipe, so that no matcher strays outside an array.
 */
#include "vox54_door.h"

/* As in VOX54_MATCHERS, of which an export has only its own. */
enum { VQ_PLAIN, VQ, GMM, GAMMA, CHMM, DTW, HYBRID_NN, NEURAL };

#define ANY_COUNT 512
#define LEAST_TAKE 5 /* frames */

typedef struct {
    const fx_word *words;
    const fx_long *longs;
    fx_long words_left, longs_left;
    int sound;
} reader;

static int require(reader *from, int condition) { return from->sound = from->sound && condition; }

/* After a fault these give the place reached, which is not to be read. */
static const fx_word *take_words(reader *from, fx_long count)
{
    const fx_word *first = from->words;

    if (require(from, count <= from->words_left))
        from->words += count, from->words_left -= count;
    return first;
}

static const fx_long *take_longs(reader *from, fx_long count)
{
    const fx_long *first = from->longs;

    if (require(from, count <= from->longs_left))
        from->longs += count, from->longs_left -= count;
    return first;
}

static fx_word word_within(reader *from, int least, int most)
{
    const fx_word *word = take_words(from, 1);
    return (fx_word)(require(from, from->sound && *word >= least && *word <= most) ? *word : least);
}

static fx_word any_word(reader *from) { return word_within(from, FX_WORD_MIN, FX_WORD_MAX); }

static void read_layer(reader *from, vox54_layer *layer, int least, int most, int width)
{
    layer->count = word_within(from, least, most);
    layer->width = word_within(from, width, width);
    layer->shift = word_within(from, 2, 30);
    layer->weights = take_words(from, (fx_long)layer->count * width);
    layer->biases = take_longs(from, layer->count);
}

static void read_codebook(reader *from, vox54_codebook *book, int width)
{
    book->size = word_within(from, 4, ANY_COUNT);
    book->width = word_within(from, width, width);
    book->words = take_words(from, (fx_long)book->size * width);
    book->squared_lengths = take_longs(from, book->size);
    require(from, book->size % 4 == 0);
}

static void read_chmm(reader *from, vox54_chmm_voice *voice, const vox54_recipe *recipe)
{
    read_layer(from, &voice->gaussians, 1, recipe->extras.units, 2 * recipe->layout.width);
    voice->states = word_within(from, 1, recipe->extras.cells);
    voice->entries_q10 = take_longs(from, voice->states);
    voice->exits_q10 = take_longs(from, voice->states);
    voice->moves_q10 = take_longs(from, (fx_long)voice->states * voice->states);
    require(from, voice->gaussians.count % voice->states == 0);
}

static void read_dtw(reader *from, vox54_dtw_voice *voice, const vox54_recipe *recipe)
{
    fx_long frames = 0;
    int take;

    read_layer(from, &voice->frames, 1, recipe->extras.cells, recipe->layout.width);
    voice->takes = word_within(from, 1, ANY_COUNT);
    voice->lengths = from->words;
    for (take = 0; take < voice->takes; take++)
        frames += word_within(from, LEAST_TAKE, ANY_COUNT);
    require(from, frames == voice->frames.count);
}

static void read_network(reader *from, vox54_network *network, const vox54_recipe *recipe)
{
    read_layer(from, &network->first, 2, recipe->extras.units, recipe->layout.width);
    read_layer(from, &network->second, 2, recipe->extras.units, network->first.count);
    read_layer(from, &network->last, 2, recipe->extras.units, network->second.count);
    require(from, (network->first.count | network->second.count) % 2 == 0);
}

static void read_voice(reader *from, vox54_loaded *loaded, const vox54_recipe *recipe)
{
    const vox54_layer *mixture = (const vox54_layer *)recipe->shared; /* a gamma background starts with one too */
    int width = recipe->layout.width;

    switch (recipe->matcher) {
    case VQ_PLAIN:
        read_codebook(from, &loaded->voice.codebook, width);
        break;
    case VQ:
        loaded->voice.vq.centre_q16 = any_word(from);
        loaded->voice.vq.scale_q10 = any_word(from);
        loaded->voice.vq.offsets = take_words(from, (fx_long)((const vox54_codebook *)recipe->shared)->size * width / 2);
        break;
    case GMM:
    case GAMMA:
        read_layer(from, &loaded->voice.layer, mixture->count, mixture->count, width);
        break;
    case CHMM:
        read_chmm(from, &loaded->voice.chmm, recipe);
        break;
    case DTW:
        read_dtw(from, &loaded->voice.dtw, recipe);
        break;
    case HYBRID_NN:
        loaded->voice.hybrid_nn.index = word_within(from, 0, ANY_COUNT);
        loaded->voice.hybrid_nn.network = &loaded->network;
        read_network(from, &loaded->network, recipe);
        require(from, loaded->voice.hybrid_nn.index < loaded->network.last.count);
        break;
    case NEURAL:
        loaded->voice.neural.centre_q16 = any_word(from);
        loaded->voice.neural.scale_q10 = any_word(from);
        loaded->voice.neural.direction_q13 = take_words(from, recipe->extras.votes);
        break;
    default:
        require(from, 0);
    }
}

/* From the first so many of the setup's words and longs. Returns 0 unless they are exactly a model of its recipe. */
VOX54_API int vox54_load_model(vox54_loaded *loaded, const vox54_setup *setup, int words, int longs)
{
    reader from;

    from.words = setup->words, from.words_left = words;
    from.longs = setup->longs, from.longs_left = longs;
    from.sound = longs > 0 && setup->longs[0] == setup->recipe->fingerprint;

    take_longs(&from, 1);
    loaded->model.fingerprint = setup->recipe->fingerprint;
    loaded->model.threshold_q10 = any_word(&from);
    loaded->model.doubt_q10 = word_within(&from, 0, FX_WORD_MAX);
    loaded->model.voice = &loaded->voice;
    read_voice(&from, loaded, setup->recipe);
    return require(&from, from.words_left == 0 && from.longs_left == 0);
}
