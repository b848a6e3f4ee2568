/* Checks that a person said the prompted digits, by warping what is heard onto their own templates of them.
 *
 * The places of the warp are the digits' states in order, with a pause before, between and after, which it may skip. In
 * a digit, a step costs the ratio of its distance from that state to its distance from a codebook of the person's
 * speech. In a pause it costs by its loudness. The best warp to each place carries a token (Young et al., 1989), which
 * holds what the verdict needs, so no past step is kept.
 *
 * The words are right if no digit's mean ratio is high, and the pauses held little speech. The mean distance along the
 * warp also tells the person from others who say those words, and is added to the matcher's score.
 */
#include "vox54_prompt.h"
#include "vox54_warp.h"

/* The words of a token. Each sum stops with its count of steps, at which it still fits. */
enum { RATIOS_Q7, DIGIT_STEPS, WORST_RATIO_Q7, EXTRA_Q7, DISTANCES_Q5, STEPS };
#define MOST_DIGIT_STEPS (FX_WORD_MAX / VOX54_PROMPT_WORST_Q7)
#define MOST_STEPS (FX_WORD_MAX / VOX54_PROMPT_FARTHEST_Q5)
#define LEAST_LOUD_STEPS (VOX54_PROMPT_LEAST_FRAMES / 4)

static int are_templates(const fx_word *templates, int count)
{
    const fx_word *lengths = templates + VOX54_TEMPLATE_LENGTHS;
    fx_long expected = VOX54_TEMPLATE_STATES;
    int n;

    if (count < VOX54_TEMPLATE_STATES || templates[VOX54_TEMPLATE_REFERENCE_Q10] < 0)
        return 0;
    for (n = 0; n < 10; n++) {
        if (lengths[n] < 0 || lengths[n] > VOX54_PROMPT_LONGEST)
            return 0;
        expected += lengths[n] * VOX54_PROMPT_WIDTH;
    }
    for (n = VOX54_TEMPLATE_CODEBOOK; n < count; n++)
        if (fx_magnitude(templates[n]) > VOX54_FEATURE_LIMIT)
            return 0;
    return count == expected;
}

/* Only the first place has been reached. */
static void start_tokens(vox54_prompt *prompt)
{
    int places = prompt->pauses[VOX54_PROMPT_DIGITS] + 1, j;

    for (j = 0; j < places * VOX54_PROMPT_TOKEN; j++)
        prompt->tokens[j] = 0;
    for (j = 1; j < places; j++) {
        prompt->costs[j] = VOX54_PROMPT_BARRED;
        prompt->tokens[j * VOX54_PROMPT_TOKEN + WORST_RATIO_Q7] = VOX54_PROMPT_WORST_Q7;
    }
    prompt->costs[0] = 0;
    prompt->distances_q5 = prompt->loud_steps = prompt->final_steps = 0;
}

VOX54_API int vox54_start_prompt(vox54_prompt *prompt, const vox54_recipe *recipe, const fx_word *digits,
                                 const fx_word *templates, int count, fx_word *workspace)
{
    const fx_word *lengths = templates + VOX54_TEMPLATE_LENGTHS;
    int d, earlier;

    prompt->templates = 0;
    if (recipe->analysis.cepstra < VOX54_PROMPT_CEPSTRA || !are_templates(templates, count))
        return 0;
    prompt->pauses[0] = 0;
    for (d = 0; d < VOX54_PROMPT_DIGITS; d++) {
        if (digits[d] < 0 || digits[d] > 9 || lengths[digits[d]] < VOX54_PROMPT_SHORTEST)
            return 0;
        prompt->states[d] = templates + VOX54_TEMPLATE_STATES;
        for (earlier = 0; earlier < digits[d]; earlier++)
            prompt->states[d] += lengths[earlier] * VOX54_PROMPT_WIDTH;
        prompt->pauses[d + 1] = prompt->pauses[d] + lengths[digits[d]] + 1;
    }
    prompt->costs = workspace;
    prompt->tokens = workspace + VOX54_PROMPT_PLACES;
    prompt->templates = templates;
    start_tokens(prompt);
    vox54_start_observer(&prompt->observer, recipe);
    return 1;
}

/* It is squared. Every value is within VOX54_FEATURE_LIMIT, so the sum is under 2^29. */
static fx_long distance_q9(const fx_word *vector, const fx_word *state)
{
    fx_long sum = 0;
    int k;

    FX_UNROLLED(24)
    for (k = 0; k < VOX54_PROMPT_WIDTH; k++) {
        fx_word difference = (fx_word)(vector[k] - state[k]);
        sum += (fx_long)difference * difference;
    }
    return sum >> (VOX54_PROMPT_USUAL_SHIFT - 9);
}

static fx_word limited_q5(fx_long distance) { return (fx_word)fx_lesser(distance >> 4, VOX54_PROMPT_FARTHEST_Q5); }

static fx_word worst_ratio_q7(const fx_word *token)
{
    return (fx_word)fx_greater(token[WORST_RATIO_Q7], token[RATIOS_Q7] / fx_greater(token[DIGIT_STEPS], 1));
}

/* Brings place j the token of the best warp to it, and adds to its cost. `pause` is the place of the latest pause. */
static fx_word *pass_token(vox54_prompt *prompt, int j, int pause, fx_long cost_q7)
{
    fx_long before = VOX54_WARP_FROM(prompt->costs, j);
    fx_word *token = prompt->tokens + j * VOX54_PROMPT_TOKEN;
    int from = j, n;

    while (prompt->costs[from] != before)
        from--;
    for (n = 0; n < VOX54_PROMPT_TOKEN; n++)
        token[n] = prompt->tokens[from * VOX54_PROMPT_TOKEN + n];
    if (from < pause) {
        token[WORST_RATIO_Q7] = worst_ratio_q7(token);
        token[RATIOS_Q7] = token[DIGIT_STEPS] = 0;
    }
    prompt->costs[j] = (fx_word)(before + cost_q7);
    return token;
}

static void add_step(fx_word *sum, fx_word *steps, int most, fx_long term)
{
    if (*steps < most) {
        *sum = (fx_word)(*sum + term);
        *steps = (fx_word)(*steps + 1);
    }
}

/* The ratios' divisor is limited, or a sound that is far from everything would pass for any digit. */
static void warp_onto_digit(vox54_prompt *prompt, int d, const fx_word *vector, fx_long unordered_q9)
{
    fx_long divisor_q9 = fx_greater(1, fx_lesser(unordered_q9, VOX54_PROMPT_FOREIGN_Q9));
    fx_long inverse = ((fx_long)1 << 29) / divisor_q9, most_q9 = divisor_q9 * VOX54_PROMPT_WORST_Q7 >> 7;
    int pause = prompt->pauses[d], j;

    for (j = prompt->pauses[d + 1] - 1; j > pause; j--) {
        fx_long apart_q9 = distance_q9(vector, prompt->states[d] + (j - pause - 1) * VOX54_PROMPT_WIDTH);
        fx_long ratio_q7 = fx_lesser(apart_q9, most_q9) * inverse >> 22;
        fx_word *token = pass_token(prompt, j, pause, ratio_q7);

        add_step(token + RATIOS_Q7, token + DIGIT_STEPS, MOST_DIGIT_STEPS, ratio_q7);
        add_step(token + DISTANCES_Q5, token + STEPS, MOST_STEPS, limited_q5(apart_q9));
    }
}

static void warp_onto_pause(vox54_prompt *prompt, int d, fx_long loudness_q7)
{
    int pause = prompt->pauses[d];
    fx_word *token = pass_token(prompt, pause, pause, VOX54_PROMPT_PAUSE_Q7 + (3 * loudness_q7 >> 1));

    token[EXTRA_Q7] = fx_saturate(token[EXTRA_Q7] + loudness_q7);
}

/* Takes the least cost off them all, so that a stream can be of any length. */
static void level_costs(vox54_prompt *prompt)
{
    fx_word *costs = prompt->costs;
    fx_long least = FX_WORD_MAX;
    int last = prompt->pauses[VOX54_PROMPT_DIGITS], j;

    for (j = 0; j <= last; j++)
        least = fx_lesser(least, costs[j]);
    for (j = 0; j <= last; j++)
        costs[j] = (fx_word)fx_lesser(costs[j] - least, VOX54_PROMPT_BARRED);
    prompt->final_steps = costs[last] == 0 ? (int)fx_lesser(prompt->final_steps + 1, VOX54_PROMPT_FINAL_STEPS) : 0;
}

VOX54_API void vox54_match_prompt(vox54_prompt *prompt, const vox54_observation *observation)
{
    const fx_word *scales_q12 = prompt->templates + VOX54_TEMPLATE_SCALES_Q12;
    const fx_word *codebook = prompt->templates + VOX54_TEMPLATE_CODEBOOK;
    fx_word vector[VOX54_PROMPT_WIDTH];
    fx_long unordered_q9 = FX_LONG_MAX;
    int n;

    for (n = 0; n < VOX54_PROMPT_WIDTH; n++) {
        fx_long scaled = fx_round((fx_long)observation->values[n] * scales_q12[n], 12);
        vector[n] = (fx_word)fx_limit(scaled, VOX54_FEATURE_LIMIT);
    }
    for (n = 0; n < VOX54_PROMPT_CODEWORDS; n++)
        unordered_q9 = fx_lesser(unordered_q9, distance_q9(vector, codebook + n * VOX54_PROMPT_WIDTH));

    if (observation->onset) { /* what came before the speech was only noise */
        prompt->tokens[EXTRA_Q7] = 0;
        prompt->distances_q5 = prompt->loud_steps = 0;
    }
    if (observation->loudness_q7 == 128 && prompt->loud_steps < FX_WORD_MAX) {
        prompt->distances_q5 += limited_q5(unordered_q9);
        prompt->loud_steps++;
    }
    for (n = VOX54_PROMPT_DIGITS; n > 0; n--) {
        warp_onto_pause(prompt, n, observation->loudness_q7);
        warp_onto_digit(prompt, n - 1, vector, unordered_q9);
    }
    warp_onto_pause(prompt, 0, observation->loudness_q7);
    level_costs(prompt);
}

VOX54_API void vox54_listen_to_prompt(vox54_prompt *prompt, vox54_verifier *verifier, const fx_word *samples, int count)
{
    while (prompt->templates && count > 0) {
        int taken = vox54_observe(&prompt->observer, verifier, samples, count);

        if (prompt->observer.made)
            vox54_match_prompt(prompt, &prompt->observer.observation);
        samples += taken;
        count -= taken;
    }
}

VOX54_API int vox54_prompt_ended(const vox54_prompt *prompt)
{
    return prompt->templates && prompt->final_steps == VOX54_PROMPT_FINAL_STEPS;
}

/* That of the best warp which ends with the last digit, or null if its words are wrong. */
static const fx_word *right_words(const vox54_prompt *prompt)
{
    int from = prompt->pauses[VOX54_PROMPT_DIGITS];
    fx_long least = VOX54_WARP_FROM(prompt->costs, from);
    const fx_word *token;

    while (prompt->costs[from] != least)
        from--;
    token = prompt->tokens + from * VOX54_PROMPT_TOKEN;
    return worst_ratio_q7(token) <= VOX54_PROMPT_RATIO_Q7 && token[EXTRA_Q7] <= VOX54_PROMPT_EXTRA_Q7 ? token : 0;
}

/* A warp onto the wrong words says nothing of the voice, so the codebook then stands in for it. */
VOX54_API fx_word vox54_prompt_score_q10(const vox54_prompt *prompt, const vox54_verifier *verifier,
                                         const vox54_claim *claim)
{
    const fx_word *templates = prompt->templates, *token;
    fx_long mean_q10 = VOX54_PROMPT_FARTHEST_Q5 * 32, added_q20;

    if (!templates)
        return FX_WORD_MIN;
    if ((token = right_words(prompt)) != 0)
        mean_q10 = (fx_long)token[DISTANCES_Q5] * 32 / token[STEPS];
    else if (prompt->loud_steps > 0)
        mean_q10 = prompt->distances_q5 * 32 / prompt->loud_steps - VOX54_PROMPT_UNORDERED_Q10;
    added_q20 = (templates[VOX54_TEMPLATE_REFERENCE_Q10] - mean_q10) * templates[VOX54_TEMPLATE_WEIGHT_Q10];
    return fx_saturate(vox54_score_q10(verifier, claim) + fx_round(added_q20, 10));
}

/* The VAD can take five drawn-out words for music. If they are the right ones, and loud, they were speech. */
VOX54_API vox54_verdict vox54_decide_prompt(const vox54_prompt *prompt, const vox54_verifier *verifier,
                                            const vox54_claim *claim)
{
    const fx_word *token;

    if (!prompt->templates)
        return VOX54_REJECT;
    token = right_words(prompt);
    if (vox54_speech_frames(verifier) < VOX54_PROMPT_LEAST_FRAMES && !(token && prompt->loud_steps >= LEAST_LOUD_STEPS))
        return VOX54_NO_SPEECH;
    if (token && vox54_prompt_score_q10(prompt, verifier, claim) > claim->model->threshold_q10)
        return VOX54_ACCEPT;
    return VOX54_REJECT;
}

#undef MOST_DIGIT_STEPS
#undef MOST_STEPS
#undef LEAST_LOUD_STEPS
