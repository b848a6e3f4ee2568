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

static fx_long novelty(fx_word nearest, fx_long mean)
{
    return fx_lesser(nearest, mean * VOX54_LOOP_FAR_Q7 >> 7) - (mean * VOX54_LOOP_NEAR_Q7 >> 7);
}

/* The waiting sound takes the place of the oldest probe. It has waited so as not to match its own neighbours. */
static void add_probe(vox54_repetition *repetition)
{
    int next = repetition->next, k;

    if (repetition->count == VOX54_LOOP_PROBES)
        vox54_add_margin(&repetition->margin, novelty(repetition->nearest[next], mean_distance(repetition)));
    else
        repetition->count++;
    if (repetition->count == 0)
        return;
    for (k = 0; k < SOUND; k++)
        fx_set_lane(repetition->probes[next / FX_LANES] + k, next % FX_LANES, repetition->waiting[k]);
    repetition->nearest[next] = FX_WORD_MAX;
    repetition->next = next < VOX54_LOOP_PROBES - 1 ? next + 1 : 0;
}

static fx_longs distances_to(const fx_longs *probes, const fx_word *sound)
{
    fx_longs sum = fx_all(0);
    int k;

    for (k = 0; k < SOUND; k++)
        sum = fx_add(sum, fx_abs(fx_sub(probes[k], fx_all(sound[k]))));
    return fx_right(sum, DISTANCE_SHIFT);
}

/* Takes in the history of a scored frame. */
VOX54_API void vox54_compare_sounds(vox54_repetition *repetition, const vox54_history *history)
{
    fx_word sound[SOUND];
    fx_long distances[FX_LANES], total = repetition->total;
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

    for (n = 0; n < repetition->count; n += FX_LANES) {
        fx_store(distances, distances_to(repetition->probes[n / FX_LANES], sound));
        for (k = 0; k < FX_LANES && n + k < repetition->count; k++) {
            repetition->nearest[n + k] = (fx_word)fx_lesser(repetition->nearest[n + k], distances[k]);
            total += distances[k];
            repetition->distances++;
        }
    }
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
        margin += novelty(repetition->nearest[n], mean);
    return repetition->count > 0 && margin <= 0;
}
