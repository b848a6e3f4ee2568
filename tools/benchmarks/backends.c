/* One job on one back end, for an emulator to count:  backends BACKEND JOB
 *
 * Job 0 only sets up. 1 is `mfcc`, 2 is `distortion`, and 3 is `neural` from samples. arrays.h has their inputs.
 */
#include <stdlib.h>

#include "backend.h"

#include "arrays.h"

#define COUNT(array) (sizeof array / sizeof *array)

int main(int argc, char **argv)
{
    static _Alignas(64) char memory[1 << 20];
    static fx_word cepstra[COUNT(samples)];
    static fx_long room[SIZE];
    const vox54_backend *backend = vox54_usable_backend(atoi(argv[argc - 2]));
    const vox54_model *models[] = {&model};
    vox54_session *session = (vox54_session *)memory;

    switch (atoi(argv[argc - 1])) {
    case 1:
        backend->start_cepstra(session);
        return !backend->cepstra(session, &analysis, samples, COUNT(samples), cepstra);
    case 2:
        return !backend->nearest(codebook, SIZE, WIDTH, room, vectors, COUNT(vectors) / WIDTH, NULL, NULL);
    case 3:
        backend->start(session, &recipe, models, 1);
        backend->listen(session, samples, COUNT(samples), &(vox54_taps){0});
        return !backend->speech_frames(session);
    }
    return 0;
}
