/* Prints what observer.c reads from the assembly's verifier, whose words after each frame are in the file STATES. */
#include <stdio.h>
#include <string.h>

#include "vox54_prompt.h"

static vox54_verifier verifier;

void vox54_listen(vox54_verifier *state, const fx_word *samples, int count) { (void)state, (void)samples, (void)count; }

int main(int argc, char **argv)
{
    FILE *states = fopen(argv[argc - 1], "rb");
    fx_word words[sizeof(vox54_observation) / sizeof(fx_word)];
    vox54_observer observer;

    vox54_start_observer(&observer, &(vox54_recipe){.analysis = {.frame = 1, .hop = 1}});
    while (fread(&verifier, sizeof verifier, 1, states)) {
        vox54_observe(&observer, &verifier, NULL, 1);
        memcpy(words, &observer.observation, sizeof words);
        for (size_t n = 0; observer.made && n < sizeof words / sizeof *words; n++)
            printf(n + 1 < sizeof words / sizeof *words ? "%d " : "%d\n", words[n]);
    }
    return fclose(states);
}
