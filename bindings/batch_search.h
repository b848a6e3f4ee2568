/* Runs the core's codebook search over whole arrays. */
#include "kernels/vox54_search.h"

#define AT_ONCE (VOX54_MOST_REGISTERS * FX_LANES) /* vectors */
#define LONGEST (1 << 29)
#define LARGEST (1 << 14)
#define BOTH_LENGTHS 46339 /* 2^15.5, less what a square root drops */

/* Whether the core can take these vectors, or codewords. Most pass on their largest value alone, which keeps their
 * squared length below `longest`. */
FX_INLINE int within_reach(const fx_word *vectors, int count, int width, int64_t longest)
{
    fx_word least = 0, most = 0;

    for (int j = 0; j < count * width; j++) {
        least = vectors[j] < least ? vectors[j] : least;
        most = vectors[j] > most ? vectors[j] : most;
    }
    int64_t largest = fx_greater(most, -least), sizes = 0;
    if (largest >= LARGEST || largest * largest * width < longest)
        return largest < LARGEST;
    for (int r = 0; r < count; r++, vectors += width) {
        fx_long sum = width; /* covers what the shifts drop */
        for (int j = 0; j + 1 < width; j += 2)
            sum += (vectors[j] * vectors[j] + vectors[j + 1] * vectors[j + 1]) >> 8;
        sizes |= sum;
    }
    return sizes < LONGEST >> 8;
}

/* With no squared lengths if the core cannot take it. `size` is a multiple of 4, and `width` is even. */
static vox54_codebook codebook_of(const fx_word *words, int size, int width, fx_long *room)
{
    int usable = width <= VOX54_MAX_WIDTH && within_reach(words, size, width, LONGEST);

    for (int i = 0; usable && i < size; i++) {
        fx_long sum = 0;
        for (int j = 0; j < width; j++)
            sum += words[i * width + j] * words[i * width + j];
        room[i] = sum;
    }
    return (vox54_codebook){(fx_word)size, (fx_word)width, words, usable ? room : NULL};
}

/* For arrays that no recipe produces: too wide for the core, or too large for its 32 bits. */
static void nearest_in_64_bits(const vox54_codebook *book, const fx_word *vector, fx_long *index, int64_t *distance)
{
    *distance = INT64_MAX;
    for (int i = 0; i < book->size; i++) {
        int64_t sum = 0;
        for (int j = 0; j < book->width; j++) {
            int64_t difference = vector[j] - book->words[i * book->width + j];
            sum += difference * difference;
        }
        if (sum < *distance) {
            *distance = sum;
            *index = i;
        }
    }
}

/* Returns the sum of the distances. With null `indices` it writes nothing. */
FX_INLINE double search_vectors(vox54_codebook book, const fx_word *vectors, size_t count, fx_long *indices,
                                int64_t *distances)
{
    int width = book.width;
    vox54_found found[VOX54_MOST_REGISTERS];
    double total = 0;
    fx_long longest = 0;

    for (int i = 0; book.squared_lengths && i < book.size; i++)
        longest = fx_greater(longest, book.squared_lengths[i]);
    int64_t left = BOTH_LENGTHS - fx_square_root(longest);

    for (size_t done = 0; done < count; done += AT_ONCE, vectors += AT_ONCE * width) {
        int some = at_most(count - done, AT_ONCE);
        int reached = book.squared_lengths && within_reach(vectors, some, width, left * left);
        int64_t sum = 0;

        if (reached && some > AT_ONCE - FX_LANES)
            vox54_search(&book, vectors, some, indices != NULL, VOX54_MOST_REGISTERS, found);
        else if (reached)
            vox54_find_nearest(&book, vectors, some, found);
        for (int r = 0; r < some; r++) {
            fx_long index = 0;
            int64_t distance;

            if (reached)
                distance = found[r / FX_LANES].distance[r % FX_LANES];
            else
                nearest_in_64_bits(&book, vectors + r * width, &index, &distance);
            sum += distance;
            if (indices) {
                *indices++ = reached ? found[r / FX_LANES].index[0][r % FX_LANES] : index;
                *distances++ = distance;
            }
        }
        total += (double)sum;
    }
    return total;
}

static double nearest(const fx_word *words, int size, int width, fx_long *room, const fx_word *vectors, size_t count,
                      fx_long *indices, int64_t *distances)
{
    const vox54_codebook book = codebook_of(words, size, width, room);

    /* The compiler makes a copy for each case. */
    return indices ? search_vectors(book, vectors, count, indices, distances)
                   : search_vectors(book, vectors, count, NULL, NULL);
}

/* For a recipe's vectors. Writes VOX54_SHORTLIST indices a vector. */
static void shortlist(const vox54_codebook *book, const fx_word *vectors, size_t count, fx_long *indices,
                      int64_t *distances)
{
    vox54_found found;

    for (size_t done = 0; done < count; done += FX_LANES, vectors += FX_LANES * book->width) {
        int some = at_most(count - done, FX_LANES);

        vox54_find_shortlist(book, vectors, some, &found);
        for (int r = 0; r < some; r++) {
            for (int place = 0; place < VOX54_SHORTLIST; place++)
                *indices++ = found.index[place][r];
            *distances++ = found.distance[r];
        }
    }
}

static void sum_cells(const fx_word *vectors, size_t count, int width, const fx_long *indices, int64_t *sums)
{
    for (size_t r = 0; r < count; r++, vectors += width)
        for (int j = 0; j < width; j++)
            sums[indices[r] * width + j] += vectors[j];
}
