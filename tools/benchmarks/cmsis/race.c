/* The MFCC of vox54 and of CMSIS-DSP on the frames of codec.raw, under qemu with `-icount shift=7`.
 *
 * For each frame it prints the instructions of each. Only vox54's include moving the frame into place.
 */
#include <stdio.h>
#include <string.h>

#include "dsp/transform_functions.h"

#include "cmsis_tables.h"
#include "vox54_stages.h"
#include "vox54_tables.h"

#define TIMER ((volatile struct { uint32_t control, value, reload; } *)0x40000000UL)
#define INSTRUCTIONS(call) (before = TIMER->value, (call), ((before - TIMER->value) * 5UL + 8) / 16)

static fx_word samples[100000], frame[VOX54_MAX_FFT], cepstra[VOX54_MAX_BANDS];
static q31_t scratch[2 * VOX54_MAX_FFT];
static vox54_analyser analyser;

int main(void)
{
    const vox54_analysis *analysis = &vox54_tables.analysis;
    int held = (int)fread(samples, sizeof *samples, sizeof samples / sizeof *samples, fopen("codec.raw", "rb"));
    arm_mfcc_instance_q15 theirs;
    uint32_t before;

    TIMER->reload = TIMER->value = UINT32_MAX;
    TIMER->control = 1;
    arm_mfcc_init_q15(&theirs, VOX54_MAX_FFT, VOX54_MAX_BANDS, (uint32_t)analysis->cepstra, dct, places, lengths,
                      filters, window);
    vox54_start_analyser(&analyser);
    vox54_analyse(&analyser, analysis, 0, samples, analysis->frame);
    for (fx_word *start = samples + analysis->hop; start + VOX54_MAX_FFT <= samples + held; start += analysis->hop) {
        const fx_word *newest = start + analysis->frame - analysis->hop;

        memcpy(frame, start, sizeof frame);
        printf("%lu ", INSTRUCTIONS(vox54_analyse(&analyser, analysis, 0, newest, analysis->hop)));
        printf("%lu\n", INSTRUCTIONS(arm_mfcc_q15(&theirs, frame, cepstra, scratch)));
    }
    return 0;
}
