/* Codebook search, for several feature vectors at once. Of equally near codewords, the earlier wins.
 *
 * |x - c|^2 = |x|^2 + |c|^2 - 2 x.c, which leaves one multiply-accumulate a value.
 * The two lengths sum to less than 2^15.5, so every term and the distance fit 32 bits. Each value is below 2^14.
 *
 * It is inline, so that search.c and the PC's bindings each get copies for their own constant arguments.
 */
#ifndef VOX54_SEARCH_H
#define VOX54_SEARCH_H

#include "vox54_stages.h"

#define VOX54_CODEWORDS_TOGETHER 4 /* share each load of the vector */
#define VOX54_MOST_REGISTERS (FX_LANES > 1 ? 2 : 1) /* SIMD registers, with a vector in each lane */

/* Puts a candidate in its place among the `keep` best. */
FX_INLINE void vox54_rank(fx_longs *costs, fx_longs *indices, int keep, fx_longs cost, fx_longs index)
{
    int place;

    if (FX_LANES == 1 && fx_lane(&cost, 0) >= fx_lane(costs + keep - 1, 0))
        return;
    for (place = keep - 1; place >= 0; place--) {
        indices[place] = fx_if_less(cost, costs[place], index, indices[place]);
        costs[place] = fx_min(cost, costs[place]);
        if (place > 0) {
            indices[place] = fx_if_less(cost, costs[place - 1], indices[place - 1], indices[place]);
            costs[place] = fx_max(costs[place], costs[place - 1]);
        }
    }
}

/* `registers` times FX_LANES vectors share each load of a codeword, and each FX_LANES have a `found` of their own.
 * With a `keep` of 0 it finds only the distances. */
FX_INLINE void vox54_search(const vox54_codebook *book, const fx_word *vectors, int count, int keep, int registers,
                            vox54_found *found)
{
    fx_pairs vector[VOX54_MOST_REGISTERS][VOX54_VECTOR_PAIRS];
    fx_longs costs[VOX54_MOST_REGISTERS][VOX54_SHORTLIST], indices[VOX54_MOST_REGISTERS][VOX54_SHORTLIST];
    fx_longs lengths[VOX54_MOST_REGISTERS];
    const fx_word *words = book->words;
    int width = VOX54_SIZE(book->width, VOX54_WIDTH), pairs = width / 2, first, r, i, j;

    for (r = 0; r < registers; r++) {
        vox54_gather_vectors(vector[r], vectors + r * FX_LANES * width, width, count - r * FX_LANES);
        lengths[r] = vox54_squared_length(vector[r], width);
        for (j = 0; j < pairs; j++)
            vector[r][j] = fx_times_minus_two(vector[r][j]);
        for (i = 0; i < VOX54_SHORTLIST; i++) {
            costs[r][i] = fx_all(FX_LONG_MAX);
            indices[r][i] = fx_all(0);
        }
    }

    for (first = 0; first < book->size; first += VOX54_CODEWORDS_TOGETHER, words += VOX54_CODEWORDS_TOGETHER * width) {
        fx_longs sums[VOX54_MOST_REGISTERS][VOX54_CODEWORDS_TOGETHER];

        for (r = 0; r < registers; r++)
            for (i = 0; i < VOX54_CODEWORDS_TOGETHER; i++)
                sums[r][i] = fx_all(book->squared_lengths[first + i]);
        FX_UNROLLED(32)
        for (j = 0; j < pairs; j++)
            for (i = 0; i < VOX54_CODEWORDS_TOGETHER; i++)
                for (r = 0; r < registers; r++)
                    sums[r][i] = fx_add_dot(sums[r][i], vector[r][j], fx_all_pairs(words + i * width + 2 * j));
        for (r = 0; r < registers; r++)
            for (i = 0; i < VOX54_CODEWORDS_TOGETHER; i++)
                vox54_rank(costs[r], indices[r], keep ? keep : 1, sums[r][i], fx_all(first + i));
    }

    for (r = 0; r < registers; r++) {
        fx_store(found[r].distance, fx_add(costs[r][0], lengths[r]));
        for (i = 0; i < keep; i++)
            fx_store(found[r].index[i], indices[r][i]);
    }
}

#endif
