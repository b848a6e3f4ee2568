/* Codebook search, for up to FX_LANES rows at once. Of equally near codewords, the earlier wins.
 *
 * |x - c|^2 = |x|^2 + |c|^2 - 2 x.c, which leaves one multiply-accumulate a value.
 * Both squared lengths are below 2^29, so every term and the distance fit 32 bits.
 */
#include "vox54_stages.h"

#define TOGETHER 4 /* codewords that share each load of the row */

/* Puts a candidate in its place among the `keep` best. */
FX_INLINE void rank(fx_longs *costs, fx_longs *indices, int keep, fx_longs cost, fx_longs index)
{
    int place;

    for (place = keep - 1; place >= 0; place--) {
        indices[place] = fx_if_less(cost, costs[place], index, indices[place]);
        costs[place] = fx_min(cost, costs[place]);
        if (place > 0) {
            indices[place] = fx_if_less(cost, costs[place - 1], indices[place - 1], indices[place]);
            costs[place] = fx_max(costs[place], costs[place - 1]);
        }
    }
}

FX_INLINE void search(const vox54_codebook *book, const fx_word *rows, int count, int keep, vox54_found *found)
{
    fx_pairs row[VOX54_ROW_PAIRS];
    fx_longs costs[VOX54_SHORTLIST], indices[VOX54_SHORTLIST];
    const fx_word *words = book->words;
    int width = book->width, pairs = width / 2, first, i, j;

    vox54_gather_rows(row, rows, width, count);
    for (i = 0; i < keep; i++) {
        costs[i] = fx_all(FX_LONG_MAX);
        indices[i] = fx_all(0);
    }

    for (first = 0; first < book->size; first += TOGETHER, words += TOGETHER * width) {
        fx_longs dots[TOGETHER];

        for (i = 0; i < TOGETHER; i++)
            dots[i] = fx_all(0);
        for (j = 0; j < pairs; j++)
            for (i = 0; i < TOGETHER; i++)
                dots[i] = fx_add(dots[i], fx_dot(row[j], fx_all_pairs(words + i * width + 2 * j)));
        for (i = 0; i < TOGETHER; i++) {
            fx_longs cost = fx_sub(fx_all(book->squared_lengths[first + i]), fx_add(dots[i], dots[i]));
            rank(costs, indices, keep, cost, fx_all(first + i));
        }
    }

    fx_store(found->distance, fx_add(costs[0], vox54_squared_length(row, width)));
    for (i = 0; i < keep; i++)
        fx_store(found->index[i], indices[i]);
}

VOX54_API void vox54_find_nearest(const vox54_codebook *book, const fx_word *rows, int count, vox54_found *found)
{
    search(book, rows, count, 1, found);
}

VOX54_API void vox54_find_shortlist(const vox54_codebook *book, const fx_word *rows, int count, vox54_found *found)
{
    search(book, rows, count, VOX54_SHORTLIST, found);
}
