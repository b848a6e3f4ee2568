/* One layer of the `neural` network, a step in time. A lane holds one output channel here, not one frame.
 *
 * A layer's input is the latest few steps of the layer before, as [position][step][channel]. So what an output sees, a
 * few positions wide, is one run of words.
 */
#include "vox54_stages.h"

/* Positions share each load of the weights, and channels each load of the inputs. Their sums must fit the registers. */
#define POSITIONS_TOGETHER (FX_LANES == 1 ? 3 : FX_LANES == 4 ? 2 : 4)
#define CHANNELS_TOGETHER(positions) (FX_LANES > 1 ? 16 : (positions) > 1 ? 2 : 8)
#define INPUTS_TOGETHER (FX_LANES > 1 ? 2 : 48) /* share the counting of a loop */
#define MOST_REGISTERS (CHANNELS_TOGETHER(1) / FX_LANES)

/* Interleaved weights also lie in blocks of eight channels, as [block][window / 2][8], to be read straight through. */
#ifdef FX_INTERLEAVED_BYTES
#define FIRST_WEIGHTS(layer, channel) ((fx_long)((channel) >> 3) * 4 * (layer)->window + ((channel) & 7))
#define WEIGHTS_APART(layer) 8
#else
#define FIRST_WEIGHTS(layer, channel) (channel)
#define WEIGHTS_APART(layer) ((layer)->outputs)
#endif

typedef fx_longs running_sums[MOST_REGISTERS][POSITIONS_TOGETHER];

/* Adds in so many inputs at each of `count` positions, and moves on past them. */
FX_INLINE void add_inputs(running_sums sums, int count, int inputs, const fx_word **weights, int apart,
                          const fx_word **next)
{
    int j, r, p;

    FX_UNROLLED(24)
    for (j = 0; j < inputs; j += 2, *weights += apart)
        for (p = 0; p < count; p++)
            for (r = 0; r < CHANNELS_TOGETHER(count) / FX_LANES; r++)
                sums[r][p] = fx_add_dot(sums[r][p], fx_byte_pairs(*weights, r), fx_all_pairs(next[p] + j));
    for (p = 0; p < count; p++)
        next[p] += inputs;
}

FX_INLINE void convolve_at(const vox54_convolution *layer, int count, const fx_word *in, fx_word *out)
{
    const fx_word *end = in + layer->window, *end_together = end - layer->window % INPUTS_TOGETHER;
    fx_longs least = fx_all(layer->least);
    int registers = CHANNELS_TOGETHER(count) / FX_LANES, shift = layer->shift, pitch = layer->pitch, channel, r, p;

    for (channel = 0; channel < layer->outputs; channel += CHANNELS_TOGETHER(count)) {
        const fx_word *weights = layer->weights + FIRST_WEIGHTS(layer, channel), *next[POSITIONS_TOGETHER];
        running_sums sums;

        for (p = 0; p < count; p++) {
            next[p] = in + p * layer->step;
            for (r = 0; r < registers; r++)
                sums[r][p] = fx_load(layer->biases + channel + r * FX_LANES);
        }
        while (next[0] != end_together)
            add_inputs(sums, count, INPUTS_TOGETHER, &weights, WEIGHTS_APART(layer), next);
        while (INPUTS_TOGETHER > 2 && next[0] != end)
            add_inputs(sums, count, 2, &weights, WEIGHTS_APART(layer), next);
        for (p = 0; p < count; p++)
            for (r = 0; r < registers; r++)
                fx_store_words(out + p * pitch + channel + r * FX_LANES, fx_max(least, fx_right(sums[r][p], shift)));
    }
}

/* Drops the oldest step at every position. Each position's newest is then junk, until it is written. */
VOX54_API void vox54_make_room(fx_word *steps, int words, int channels)
{
    fx_copy_forwards(steps, steps + channels, words - channels);
}

VOX54_API FX_IN_ORDER void vox54_convolve(const vox54_convolution *layer, const fx_word *in, fx_word *out)
{
    int p = 0;

    vox54_make_room(out, layer->positions * layer->pitch, layer->outputs);
    out += layer->pitch - layer->outputs;
    for (; p + POSITIONS_TOGETHER <= layer->positions; p += POSITIONS_TOGETHER)
        convolve_at(layer, POSITIONS_TOGETHER, in + p * layer->step, out + p * layer->pitch);
    for (; POSITIONS_TOGETHER == 3 && p + 2 <= layer->positions; p += 2)
        convolve_at(layer, 2, in + p * layer->step, out + p * layer->pitch);
    for (; p < layer->positions; p++)
        convolve_at(layer, 1, in + p * layer->step, out + p * layer->pitch);
}
