/* The signal of the known-answer test: bursts of buzz and hiss through two resonators that are retuned at random.
 *
 * One resonator would make too few different sounds to pass for speech, and a steady pitch would be taken for a tone.
 * The signal is computed as it is heard, because a recording would not fit the chip.
 */
#include "vox54.h"

#define BURSTS 48
#define BURST_SAMPLES 1024
#define PAUSE_EVERY 6       /* bursts */
#define DAMPING_Q13 7400    /* the poles' radius, squared */

/* 15 random bits, from a linear congruential generator that wraps on purpose. */
static fx_long draw(vox54_test_signal *signal)
{
    signal->seed = (fx_ulong)(signal->seed * 69069UL + 1);
    return (fx_long)(signal->seed >> 17);
}

static void start_burst(vox54_test_signal *signal)
{
    signal->low.tuning_q13 = 15000 - (draw(signal) >> 2);
    signal->high.tuning_q13 = 6000 - (draw(signal) >> 1);
    signal->pulse = signal->burst % PAUSE_EVERY == 0 ? 0 : 2000 + (draw(signal) >> 3);
    signal->period = 48 + (int)(draw(signal) >> 9);
    signal->age = signal->next_pulse = 0;
}

static fx_word resonate(vox54_resonator *resonator, fx_long input)
{
    fx_long ringing_q13 = resonator->tuning_q13 * resonator->last - (fx_long)DAMPING_Q13 * resonator->before;

    resonator->before = resonator->last;
    return resonator->last = fx_saturate(input + fx_round(ringing_q13, 13));
}

VOX54_API void vox54_start_test_signal(vox54_test_signal *signal)
{
    signal->seed = 54;
    signal->burst = signal->low.last = signal->low.before = signal->high.last = signal->high.before = 0;
    start_burst(signal);
}

VOX54_API int vox54_read_test_signal(vox54_test_signal *signal, fx_word *samples, int most)
{
    int n;

    for (n = 0; n < most && signal->burst < BURSTS; n++) {
        fx_long source = (signal->age == signal->next_pulse ? signal->pulse : 0) + (draw(signal) >> 10) - 16;

        if (signal->age == signal->next_pulse)
            signal->next_pulse += signal->period++;
        samples[n] = resonate(&signal->high, resonate(&signal->low, source));
        if (++signal->age == BURST_SAMPLES) {
            signal->burst++;
            start_burst(signal);
        }
    }
    return n;
}

VOX54_API void vox54_listen_to_test_signal(vox54_verifier *verifier)
{
    vox54_test_signal signal;
    fx_word sample;

    vox54_start_test_signal(&signal);
    while (vox54_read_test_signal(&signal, &sample, 1))
        vox54_listen(verifier, &sample, 1);
}
