/* One layer of the `neural` network, a step in time. A lane holds one output channel here, not one frame.
 *
 * A layer's input is the latest few steps of the layer before, as [position][step][channel]. So what an output sees, a
 * few positions wide, is one run of words.
 */
#include "vox54_stages.h"

#define POSITIONS_TOGETHER 4                       /* share each load of the weights */
#define REGISTERS_TOGETHER (FX_LANES < 16 ? 2 : 1) /* share each load of the inputs */

FX_INLINE void convolve_at(const vox54_convolution *layer, int count, const fx_word *in, fx_word *out)
{
    fx_longs sums[REGISTERS_TOGETHER][POSITIONS_TOGETHER], shift = fx_all(layer->shift), least = fx_all(layer->least);
    int outputs = layer->outputs, step = layer->step, channel, r, p, j;

    for (channel = 0; channel < outputs; channel += REGISTERS_TOGETHER * FX_LANES) {
        const fx_word *weights = layer->weights + channel;

        for (r = 0; r < REGISTERS_TOGETHER; r++)
            for (p = 0; p < count; p++)
                sums[r][p] = fx_load(layer->biases + channel + r * FX_LANES);
        for (j = 0; j < layer->window; j += 2)
            for (r = 0; r < REGISTERS_TOGETHER; r++) {
                fx_pairs pair = fx_byte_pairs(weights + j / 2 * outputs + r * FX_LANES);
                for (p = 0; p < count; p++)
                    sums[r][p] = fx_add(sums[r][p], fx_dot(fx_all_pairs(in + p * step + j), pair));
            }
        for (r = 0; r < REGISTERS_TOGETHER; r++)
            for (p = 0; p < count; p++)
                fx_store_words(out + p * layer->pitch + channel + r * FX_LANES,
                               fx_max(least, fx_min(fx_right(sums[r][p], shift), fx_all(FX_WORD_MAX))));
    }
}

/* Drops the oldest step at every position. Each position's newest is then junk, until it is written. */
VOX54_API void vox54_make_room(fx_word *steps, int words, int channels)
{
    int j;

    for (j = channels; j < words; j++)
        steps[j - channels] = steps[j];
}

VOX54_API void vox54_convolve(const vox54_convolution *layer, const fx_word *in, fx_word *out)
{
    int p = 0;

    vox54_make_room(out, layer->positions * layer->pitch, layer->outputs);
    out += layer->pitch - layer->outputs;
    for (; p + POSITIONS_TOGETHER <= layer->positions; p += POSITIONS_TOGETHER)
        convolve_at(layer, POSITIONS_TOGETHER, in + p * layer->step, out + p * layer->pitch);
    for (; p < layer->positions; p++)
        convolve_at(layer, 1, in + p * layer->step, out + p * layer->pitch);
}
