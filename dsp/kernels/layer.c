/* Weighted sums of up to FX_LANES feature vectors at once, for the projection, the mixtures, dtw and hybrid-nn. */
#include "vox54_stages.h"

#define SUMS_TOGETHER 4 /* share each load of the inputs */

FX_INLINE void sums(const vox54_layer *layer, int first, int count, const fx_pairs *in, vox54_unit *out)
{
    fx_longs totals[SUMS_TOGETHER];
    int width = layer->width, i, j;
    const fx_word *weights = layer->weights + (fx_long)first * width;

    for (i = 0; i < count; i++)
        totals[i] = fx_all(layer->biases[first + i]);
    for (j = 0; j < width / 2; j++)
        for (i = 0; i < count; i++)
            totals[i] = fx_add_dot(totals[i], in[j], fx_all_pairs(weights + i * width + 2 * j));
    for (i = 0; i < count; i++)
        fx_store(out[first + i].lanes, fx_round_right(totals[i], layer->shift));
}

VOX54_API void vox54_apply(const vox54_layer *layer, const fx_pairs *in, vox54_unit *out)
{
    int first;

    for (first = 0; first + SUMS_TOGETHER <= layer->count; first += SUMS_TOGETHER)
        sums(layer, first, SUMS_TOGETHER, in, out);
    for (; first < layer->count; first++)
        sums(layer, first, 1, in, out);
}

/* Replaces the vectors with the layer's outputs, which are no wider. */
VOX54_API void vox54_project(const vox54_layer *layer, fx_word *vectors, int count)
{
    fx_pairs vector[VOX54_VECTOR_PAIRS];
    vox54_unit out[VOX54_MAX_WIDTH];
    int j, r;

    vox54_gather_vectors(vector, vectors, layer->width, count);
    vox54_apply(layer, vector, out);
    for (r = 0; r < count; r++)
        for (j = 0; j < layer->count; j++)
            *vectors++ = (fx_word)fx_limit(out[j].lanes[r], VOX54_FEATURE_LIMIT);
}
