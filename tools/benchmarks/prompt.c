/* One prompted attempt on codec.raw, under qemu with `-icount shift=7`. It prints the most instructions that a hop
 * took, and the score.
 */
#include <stdint.h>
#include <stdio.h>

#include "attempt.h"
#include "vox54_prompt.h"
#include "vox54_tables.h"

#define TIMER ((volatile struct { uint32_t control, value, reload; } *)0x40000000UL)

static fx_word samples[100000], workspace[VOX54_PROMPT_WORKSPACE];
static vox54_verifier verifier;
static vox54_prompt prompt;
static vox54_claim claim = {&model};

int main(void)
{
    int held = (int)fread(samples, sizeof *samples, sizeof samples / sizeof *samples, fopen("codec.raw", "rb"));
    uint32_t most = 0;

    TIMER->reload = TIMER->value = UINT32_MAX;
    TIMER->control = 1;
    vox54_start(&verifier, &vox54_tables, &claim, 1);
    vox54_start_prompt(&prompt, &vox54_tables, digits, templates, sizeof templates / sizeof *templates, workspace);
    for (int done = 0; done < held; done += VOX54_MAX_HOP) {
        uint32_t before = TIMER->value;

        vox54_listen_to_prompt(&prompt, &verifier, samples + done, (int)fx_lesser(held - done, VOX54_MAX_HOP));
        most = (uint32_t)fx_greater((fx_long)most, (fx_long)(before - TIMER->value));
    }
    printf("%lu %d\n", (most * 5UL + 8) / 16, vox54_prompt_score_q10(&prompt, &verifier, &claim));
    return 0;
}
