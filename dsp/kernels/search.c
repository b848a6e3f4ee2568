/* Codebook search, for up to FX_LANES rows at once. Of equally near codewords, the earlier wins.
 *
 * |x - c|^2 = |x|^2 + |c|^2 - 2 x.c, which leaves one multiply-accumulate a value.
 * The two lengths sum to less than 2^15.5, so every term and the distance fit 32 bits. A row's values are below 2^14.
 */
#include "vox54_stages.h"

#define TOGETHER 4 /* codewords that share each load of the row */
#define MOST_VECTORS (FX_LANES > 1 ? 2 : 1)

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

/* `vectors` times FX_LANES rows share each load of a codeword, and each FX_LANES have a `found` of their own.
 * With a `keep` of 0 it finds only the distances. */
FX_INLINE void search(const vox54_codebook *book, const fx_word *rows, int count, int keep, int vectors,
                      vox54_found *found)
{
    fx_pairs row[MOST_VECTORS][VOX54_ROW_PAIRS];
    fx_longs costs[MOST_VECTORS][VOX54_SHORTLIST], indices[MOST_VECTORS][VOX54_SHORTLIST], lengths[MOST_VECTORS];
    const fx_word *words = book->words;
    int width = book->width, pairs = width / 2, first, v, i, j;

    for (v = 0; v < vectors; v++) {
        vox54_gather_rows(row[v], rows + v * FX_LANES * width, width, count - v * FX_LANES);
        lengths[v] = vox54_squared_length(row[v], width);
        for (j = 0; j < pairs; j++)
            row[v][j] = fx_times_minus_two(row[v][j]);
        for (i = 0; i < VOX54_SHORTLIST; i++) {
            costs[v][i] = fx_all(FX_LONG_MAX);
            indices[v][i] = fx_all(0);
        }
    }

    for (first = 0; first < book->size; first += TOGETHER, words += TOGETHER * width) {
        fx_longs sums[MOST_VECTORS][TOGETHER];

        for (v = 0; v < vectors; v++)
            for (i = 0; i < TOGETHER; i++)
                sums[v][i] = fx_all(book->squared_lengths[first + i]);
        for (j = 0; j < pairs; j++)
            for (i = 0; i < TOGETHER; i++)
                for (v = 0; v < vectors; v++)
                    sums[v][i] = fx_add(sums[v][i], fx_dot(row[v][j], fx_all_pairs(words + i * width + 2 * j)));
        for (v = 0; v < vectors; v++)
            for (i = 0; i < TOGETHER; i++)
                rank(costs[v], indices[v], keep ? keep : 1, sums[v][i], fx_all(first + i));
    }

    for (v = 0; v < vectors; v++) {
        fx_store(found[v].distance, fx_add(costs[v][0], lengths[v]));
        for (i = 0; i < keep; i++)
            fx_store(found[v].index[i], indices[v][i]);
    }
}

VOX54_API void vox54_find_nearest(const vox54_codebook *book, const fx_word *rows, int count, vox54_found *found)
{
    search(book, rows, count, 1, 1, found);
}

VOX54_API void vox54_find_shortlist(const vox54_codebook *book, const fx_word *rows, int count, vox54_found *found)
{
    search(book, rows, count, VOX54_SHORTLIST, 1, found);
}
