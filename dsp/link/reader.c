/* The steps from which each matcher reads its models. vox54_reader.h describes them. */
#include "vox54_reader.h"

VOX54_API int vox54_require(vox54_reader *from, int condition) { return from->valid = from->valid && condition; }

VOX54_API const fx_word *vox54_read_words(vox54_reader *from, fx_long count)
{
    const fx_word *first = from->words;

    if (vox54_require(from, count <= from->words_left))
        from->words += count, from->words_left -= count;
    return first;
}

VOX54_API const fx_long *vox54_read_longs(vox54_reader *from, fx_long count)
{
    const fx_long *first = from->longs;

    if (vox54_require(from, count <= from->longs_left))
        from->longs += count, from->longs_left -= count;
    return first;
}

VOX54_API fx_word vox54_read_within(vox54_reader *from, int least, int most)
{
    const fx_word *word = vox54_read_words(from, 1);
    return (fx_word)(vox54_require(from, from->valid && *word >= least && *word <= most) ? *word : least);
}

VOX54_API fx_word vox54_read_word(vox54_reader *from) { return vox54_read_within(from, FX_WORD_MIN, FX_WORD_MAX); }

VOX54_API void vox54_read_layer(vox54_reader *from, vox54_layer *layer, int least, int most, int width)
{
    layer->count = vox54_read_within(from, least, most);
    layer->width = vox54_read_within(from, width, width);
    layer->shift = vox54_read_within(from, 2, 30);
    layer->weights = vox54_read_words(from, (fx_long)layer->count * width);
    layer->biases = vox54_read_longs(from, layer->count);
}

VOX54_API void vox54_read_codebook(vox54_reader *from, vox54_codebook *book, int width)
{
    book->size = vox54_read_within(from, 4, VOX54_ANY_COUNT);
    book->width = vox54_read_within(from, width, width);
    book->words = vox54_read_words(from, (fx_long)book->size * width);
    book->squared_lengths = vox54_read_longs(from, book->size);
    vox54_require(from, book->size % 4 == 0);
}
