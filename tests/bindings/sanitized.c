/* Runs every usable back end on the .raw files named, against exported speaker 0, and prints each score.
 *
 * Every array is allocated at its exact size, and the session starts as junk, so that the sanitizers see any slip.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "backend.h"
#include "vox54_speakers.h"
#include "vox54_tables.h"

static void search(const vox54_backend *backend, const fx_word *samples, size_t count)
{
    static const fx_word books[2][4 * 2] = {{-32768, 32767, 1, 2, 3, 4, 5, 6}, {-16000, 16000, 1, 2, 3, 4, 5, 6}};
    fx_long room[4];
    fx_long *indices = malloc(count / 2 * sizeof *indices);
    int64_t *distances = malloc(count / 2 * sizeof *distances), sums[4 * 2] = {0};
    fx_word words[(5 + 3) * 2] = {0};
    fx_long lengths[5 + 3];
    int64_t cell_sums[5 * 3];
    vox54_cells cells = {2, words, lengths, cell_sums, indices, distances};

    for (int size = 1; size < 5; size++) {
        backend->refine(&cells, size, samples, count / 2, 2, 1.7);
        backend->split(&cells, size, samples, count / 2, 1);
    }
    for (int n = 0; n < 2; n++) {
        backend->nearest(books[n], 4, 2, room, samples, count / 2, indices, distances);
        backend->sum_cells(samples, count / 2, 2, indices, sums);
    }
    free(indices);
    free(distances);
}

static int score(const vox54_backend *backend, const fx_word *samples, size_t count)
{
    size_t size = (backend->session_size(1) + 63) / 64 * 64;
    vox54_session *session = memset(aligned_alloc(64, size), 0xA5, size);
    vox54_taps none = {0};
    vox54_outcome outcome;

    if (!backend->start(session, &vox54_tables, &vox54_speakers[0].model, 1))
        abort();
    backend->listen(session, samples, count / 3, &none);
    backend->listen(session, samples + count / 3, count - count / 3, &none);
    backend->outcomes(session, &outcome);
    free(session);
    return outcome.score_q10;
}

int main(int argc, char **argv)
{
    for (int n = 1; n < argc; n++) {
        FILE *file = fopen(argv[n], "rb");
        fseek(file, 0, SEEK_END);
        size_t count = (size_t)ftell(file) / sizeof(fx_word);
        fx_word *samples = malloc(count * sizeof *samples);
        rewind(file);
        if (fread(samples, sizeof *samples, count, file) != count || fclose(file))
            abort();

        for (int index = 0; vox54_usable_backend(index); index++) {
            search(vox54_usable_backend(index), samples, count);
            printf("%d ", score(vox54_usable_backend(index), samples, count));
        }
        printf("\n");
        free(samples);
    }
    return 0;
}
