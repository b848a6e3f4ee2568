/* The steps of the Linde-Buzo-Gray algorithm. host/vox54/training/codebooks.py plans them. */

/* The search takes four codewords at a time, and a later copy never wins a tie. */
static void assign(const vox54_cells *cells, int size, const fx_word *vectors, size_t count)
{
    int width = cells->width, padded = (size + 3) / 4 * 4;

    for (int i = size; i < padded; i++)
        memcpy(cells->words + i * width, cells->words + (size - 1) * width, (size_t)width * sizeof *vectors);
    nearest(cells->words, padded, width, cells->room, vectors, count, cells->indices, cells->distances);
}

#define NO_FRACTION 6755399441055744.0 /* 3 * 2^51: adding it rounds to a whole number, and halves to an even one */

static fx_word to_word(double value) { return fx_saturate((fx_long)(value + NO_FRACTION - NO_FRACTION)); }

static size_t farthest_vector(const int64_t *distances, size_t count)
{
    size_t farthest = 0;

    for (size_t r = 1; r < count; r++)
        farthest = distances[r] > distances[farthest] ? r : farthest;
    return farthest;
}

/* Moves each codeword `reach` times the way to the mean of its vectors, and those with none to the farthest vectors.
 * Returns whether any moved. */
static int move_codewords(const vox54_cells *cells, int size, const fx_word *vectors, size_t count, double reach)
{
    int width = cells->width, moved = 0;
    int64_t *counts = cells->sums + size * width;

    memset(cells->sums, 0, (size_t)size * (size_t)(width + 1) * sizeof *cells->sums);
    sum_cells(vectors, count, width, cells->indices, cells->sums);
    for (size_t r = 0; r < count; r++)
        counts[cells->indices[r]]++;

    for (int i = 0; i < size; i++) {
        fx_word *word = cells->words + i * width;
        size_t spare = counts[i] ? 0 : farthest_vector(cells->distances, count);
        const fx_word *spare_vector = vectors + spare * (size_t)width;

        for (int j = 0; j < width; j++) {
            double mean = (double)cells->sums[i * width + j] / (double)(counts[i] + !counts[i]);
            fx_word now = counts[i] ? to_word(mean + (reach - 1) * (mean - word[j])) : spare_vector[j];

            moved |= now != word[j];
            word[j] = now;
        }
        if (!counts[i]) /* marks the vector as taken */
            cells->distances[spare] = -cells->distances[spare] - 1;
    }
    for (size_t r = 0; r < count; r++)
        cells->distances[r] = cells->distances[r] < 0 ? -cells->distances[r] - 1 : cells->distances[r];
    return moved;
}

/* Lloyd's iteration. It stops early once nothing moves. */
static void refine(const vox54_cells *cells, int size, const fx_word *vectors, size_t count, int passes, double reach)
{
    for (int moved = 1; moved && passes > 0; passes--) {
        assign(cells, size, vectors, count);
        moved = move_codewords(cells, size, vectors, count, reach);
    }
}

/* After `refine`: gives each of the `more` worst cells a new codeword, a short step towards its farthest vector. */
static void split(const vox54_cells *cells, int size, const fx_word *vectors, size_t count, int more)
{
    int width = cells->width;
    int64_t *totals = cells->sums, *farthest = cells->sums + size;

    memset(totals, 0, (size_t)size * sizeof *totals);
    memset(farthest, 0xFF, (size_t)size * sizeof *farthest);
    for (size_t r = 0; r < count; r++) {
        fx_long i = cells->indices[r];

        totals[i] += cells->distances[r] < INT64_MAX - totals[i] ? cells->distances[r] : 0;
        if (farthest[i] < 0 || cells->distances[r] >= cells->distances[farthest[i]])
            farthest[i] = (int64_t)r;
    }
    for (int n = 0; n < more; n++) {
        size_t worst = farthest_vector(totals, (size_t)size);
        const fx_word *word = cells->words + worst * (size_t)width;
        const fx_word *vector = vectors + (farthest[worst] < 0 ? 0 : farthest[worst]) * width;
        fx_word *offshoot = cells->words + (size + n) * width;

        totals[worst] = -1;
        for (int j = 0; j < width; j++)
            offshoot[j] = (fx_word)(word[j] + (vector[j] - word[j] + (vector[j] > word[j] ? 15 : -15)) / 16);
    }
}
