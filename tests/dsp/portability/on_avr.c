/* The exported core on an 8-bit AVR, whose int has 16 bits. It reads a count and the codec's samples from one port,
 * and writes every stage's values to another, as 32 bits each.
 */
#include <avr/interrupt.h>
#include <avr/io.h>
#include <avr/sleep.h>

#include "vox54_speakers.h"
#include "vox54_stages.h"
#include "vox54_tables.h"
#include "vox54_target.h"

typedef char int_has_16_bits[sizeof(int) == 2 ? 1 : -1];

/* This takes the place of the start-up code that clears statics, so they keep the junk that the runner put there. */
__asm__(".global __do_clear_bss\n.set __do_clear_bss, 0");

static vox54_verifier verifier;
static vox54_resampler resampler;
static vox54_test_signal signal;
static vox54_claim claim;
static volatile fx_word never_written;

static fx_word get(void)
{
    unsigned low = GPIOR1;
    return (fx_word)(low | (unsigned)GPIOR1 << 8);
}

static void put(fx_long value)
{
    int shift;
    for (shift = 0; shift < 32; shift += 8)
        GPIOR2 = (unsigned char)(value >> shift);
}

static void put_longs(const fx_long *values, int count)
{
    while (count-- > 0)
        put(*values++);
}

static void put_words(const fx_word *values, int count)
{
    while (count-- > 0)
        put(*values++);
}

static void put_frame(void)
{
    put_longs(verifier.analyser.windowed, VOX54_MAX_FRAME);
    put_longs(verifier.analyser.power, VOX54_MAX_FFT / 2 + 1);
    put_longs(verifier.analyser.logs_q10, VOX54_MAX_BANDS + 1);
    put_words(verifier.analyser.frames[0].values, VOX54_MAX_VALUES - vox54_tables.extras.mel);
    put_words(verifier.vectors, verifier.vector_count * vox54_tables.layout.width);
}

int main(void)
{
    unsigned count = (unsigned)get();
    fx_word sample;
    int n;

    put(never_written != 0);
    vox54_start_test_signal(&signal);
    for (n = 0; n < 3000 && vox54_read_test_signal(&signal, &sample, 1); n++)
        put(sample);

    claim.model = vox54_speakers[0].model;
    put(vox54_start_resampler(&resampler, VOX54_FILTER, &vox54_tables, VOX54_CODEC_RATE));
    put(vox54_start(&verifier, &vox54_tables, &claim, 1));
    while (count-- > 0) {
        sample = get();
        if (vox54_resample(&resampler, &sample, 1) && vox54_step(&verifier, &sample, 1) &&
            verifier.analyser.framer.ready)
            put_frame();
    }
    put(vox54_score_q10(&verifier, &claim));
    put(vox54_decide(&verifier, &claim));
    put(claim.tally.sum);
    put(claim.tally.weight);

    cli();
    sleep_mode();
    return 0;
}
