/* Notices a clip that repeats itself, or that holds too few different sounds.
 *
 * A sound is the first cepstra at both ends of the history, which depend on neither the level nor, much, the pitch. Now
 * and then a scored frame's sound is kept as a probe, and later sounds are compared with it. In a loop of any period,
 * a probe comes back almost exactly. In speech, its nearest match stays about half the mean distance away. So each
 * probe adds to a margin, or takes from it, by how near its nearest match came.
 */
#include "vox54_stages.h"

#define SOUND (2 * VOX54_LOOP_CEPSTRA)
#define DISTANCE_SHIFT 5 /* so that a distance fits a word */

VOX54_API void vox54_start_repetition(vox54_repetition *repetition)
{
    repetition->margin = repetition->total = 0;
    repetition->distances = repetition->wait = repetition->next = 0;
    repetition->count = -1;
}

static fx_long mean_distance(const vox54_repetition *repetition)
{
    return fx_lesser(repetition->total / fx_greater(repetition->distances, 1), FX_WORD_MAX);
}

static fx_long novelty(const vox54_probe *probe, fx_long mean)
{
    return fx_lesser(probe->nearest, mean * VOX54_LOOP_FAR_Q7 >> 7) - (mean * VOX54_LOOP_NEAR_Q7 >> 7);
}

/* The waiting sound takes the place of the oldest probe. It has waited so as not to match its own neighbours. */
static void add_probe(vox54_repetition *repetition)
{
    vox54_probe *probe = repetition->probes + repetition->next;
    int k;

    if (repetition->count == VOX54_LOOP_PROBES)
        vox54_add_margin(&repetition->margin, novelty(probe, mean_distance(repetition)));
    else
        repetition->count++;
    if (repetition->count == 0)
        return;
    for (k = 0; k < SOUND; k++)
        probe->sound[k] = repetition->waiting[k];
    probe->nearest = FX_WORD_MAX;
    repetition->next = repetition->next < VOX54_LOOP_PROBES - 1 ? repetition->next + 1 : 0;
}

/* Takes in the history of a scored frame. */
VOX54_API void vox54_compare_sounds(vox54_repetition *repetition, const vox54_history *history)
{
    fx_word sound[SOUND];
    fx_long total = repetition->total;
    int n, k;

    for (k = 0; k < VOX54_LOOP_CEPSTRA; k++) {
        sound[k] = history->frames[0].values[k];
        sound[VOX54_LOOP_CEPSTRA + k] = history->frames[VOX54_SPAN - 1].values[k];
    }
    if (repetition->wait == 0) {
        add_probe(repetition);
        for (k = 0; k < SOUND; k++)
            repetition->waiting[k] = sound[k];
        repetition->wait = VOX54_LOOP_STEP;
    }
    repetition->wait--;

    for (n = 0; n < repetition->count; n++) {
        vox54_probe *probe = repetition->probes + n;
        fx_long distance = 0;

        for (k = 0; k < SOUND; k++)
            distance += fx_magnitude((fx_long)sound[k] - probe->sound[k]);
        distance >>= DISTANCE_SHIFT;
        probe->nearest = (fx_word)fx_lesser(probe->nearest, distance);
        total += distance;
    }
    repetition->distances += n;
    if (repetition->distances >= VOX54_LOOP_MEMORY) {
        repetition->distances >>= 1;
        total >>= 1;
    }
    repetition->total = fx_lesser(total, (fx_long)VOX54_LOOP_MEMORY * FX_WORD_MAX); /* which it never reaches */
}

/* The margin has a head start, so that one long vowel in a short word is no loop. */
VOX54_API int vox54_repeats_itself(const vox54_repetition *repetition)
{
    fx_long mean = mean_distance(repetition), margin = repetition->margin + (mean >> 1);
    int n;

    for (n = 0; n < repetition->count; n++)
        margin += novelty(repetition->probes + n, mean);
    return repetition->count > 0 && margin <= 0;
}
