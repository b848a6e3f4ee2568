/* Runs prompted attempts over whole arrays. A clip is observed once, and can then be matched against many prompts. */
#define OBSERVATION_WORDS (sizeof(vox54_observation) / sizeof(fx_word))

static size_t observe(vox54_session *session, const fx_word *samples, size_t count, fx_word *observations)
{
    vox54_observer *observer = &session->observer;
    size_t made = 0;

    for (size_t done = 0; done < count;) {
        done += (size_t)vox54_observe(observer, &session->verifier, samples + done, at_most(count - done, CHUNK));
        if (observer->made)
            memcpy(observations + OBSERVATION_WORDS * made++, &observer->observation, sizeof observer->observation);
    }
    return made;
}

static int start_prompt(vox54_session *session, const fx_word *digits, const fx_word *templates, int count)
{
    const vox54_recipe *recipe = session->verifier.recipe;

    return vox54_start_prompt(&session->prompt, recipe, digits, templates, count, session->prompt_workspace);
}

static int match_prompt(vox54_session *session, const fx_word *observations, size_t count)
{
    vox54_observation observation;

    for (size_t n = 0; n < count; n++) {
        memcpy(&observation, observations + OBSERVATION_WORDS * n, sizeof observation);
        vox54_match_prompt(&session->prompt, &observation);
    }
    return vox54_prompt_ended(&session->prompt);
}

static void prompt_outcome(const vox54_session *session, int claim, vox54_outcome *out)
{
    out->score_q10 = vox54_prompt_score_q10(&session->prompt, &session->verifier, session->claims + claim);
    out->verdict = (fx_long)vox54_decide_prompt(&session->prompt, &session->verifier, session->claims + claim);
}

static fx_long known_prompt(vox54_session *session)
{
    fx_word room[VOX54_KNOWN_PROMPT_ROOM];

    return vox54_known_prompt(&session->verifier, session->verifier.recipe, session->claims, room);
}
