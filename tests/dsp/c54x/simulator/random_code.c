/* Runs random words as code, for the sanitizers to watch. Prints how many runs stopped for each reason. */
#include <stdio.h>
#include <stdlib.h>

#include "c54x.h"

int main(void)
{
    c54x *cpu = calloc(1, sizeof *cpu);
    long stops[C54X_MISUSE + 1] = {0};

    srand(54);
    for (int n = 0; n < C54X_PROGRAM_WORDS; n++) {
        cpu->program[n] = cpu->data[n % C54X_DATA_WORDS] = (uint16_t)(rand() >> 4);
        cpu->program_written[n] = cpu->data_written[n % C54X_DATA_WORDS] = C54X_AS_CODE;
    }
    for (int run = 0; run < 200000; run++) {
        cpu->upper_ram = run % 2;
        cpu->strict = run % 3;
        cpu->daram_end = cpu->upper_ram ? 0x8000 : 0x4000;
        cpu->pipeline = (c54x_pipeline){0};
        cpu->pc = (uint32_t)rand();
        stops[c54x_run(cpu, cpu->cycles + 50)]++;
    }
    for (int stop = C54X_HALTED; stop <= C54X_MISUSE; stop++)
        printf("%ld\n", stops[stop]);
    free(cpu);
    return 0;
}
