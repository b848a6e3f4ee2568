/* The known-answer test of prompted digits, which a door unit makes at boot. */
#include "vox54_prompt.h"

VOX54_API fx_long vox54_known_prompt(vox54_verifier *verifier, const vox54_recipe *recipe, vox54_claim *claim,
                                     fx_word *room)
{
    static const fx_word digits[VOX54_PROMPT_DIGITS] = {4, 0, 7, 2, 9};
    fx_word *workspace = room + VOX54_KNOWN_TEMPLATES, samples[16];
    vox54_test_signal signal;
    vox54_prompt prompt;
    fx_long hash = 0;
    int count, n;

    for (n = 0; n < VOX54_KNOWN_TEMPLATES; n++)
        room[n] = (fx_word)(n < VOX54_TEMPLATE_LENGTHS    ? 60 + n
                            : n < VOX54_TEMPLATE_CODEBOOK ? VOX54_PROMPT_SHORTEST
                                                          : n % 101 * 37 % 101 - 50);
    if (!vox54_start(verifier, recipe, claim, 1) ||
        !vox54_start_prompt(&prompt, recipe, digits, room, VOX54_KNOWN_TEMPLATES, workspace))
        return 0;
    vox54_start_test_signal(&signal);
    while ((count = vox54_read_test_signal(&signal, samples, 16)) > 0)
        vox54_listen_to_prompt(&prompt, verifier, samples, count);

    for (n = 0; n < (prompt.pauses[VOX54_PROMPT_DIGITS] + 1) * VOX54_PROMPT_TOKEN; n++)
        hash = (31 * hash + prompt.tokens[n] + prompt.costs[n / VOX54_PROMPT_TOKEN]) & 0xFFFFFFL;
    return hash + vox54_prompt_score_q10(&prompt, verifier, claim);
}
