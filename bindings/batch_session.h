/* Runs the streaming core over whole arrays. */
#define CHUNK 32767 /* the most that the core's `int` is sure to count */

struct vox54_session {
    vox54_verifier verifier;
    fx_long matched_frames; /* given to `match`, which bypasses the front end */
    vox54_observer observer;
    vox54_prompt prompt;
    fx_word prompt_workspace[VOX54_PROMPT_WORKSPACE];
    vox54_claim claims[];
};

static int at_most(size_t count, int most) { return count < (size_t)most ? (int)count : most; }

static size_t session_size(int claim_count)
{
    return sizeof(vox54_session) + (size_t)claim_count * sizeof(vox54_claim);
}

static fx_word *append(fx_word *out, const fx_word *words, int count)
{
    memcpy(out, words, (size_t)count * sizeof *words);
    return out + count;
}

static fx_word *append_values(fx_word *out, const vox54_analyser *analyser, int first, int count)
{
    for (int f = 0; f < analyser->framer.ready; f++)
        out = append(out, analyser->frames[f].values + first, count);
    return out;
}

static fx_long *append_lanes(fx_long *out, const fx_longs *values, int count, int frames)
{
    fx_long lanes[FX_LANES];

    for (int j = 0; j < count && frames > 0; j++) {
        fx_store(lanes, values[j]);
        for (int f = 0; f < frames; f++)
            out[f * count + j] = lanes[f];
    }
    return out + frames * count;
}

static void start_cepstra(vox54_session *session) { vox54_start_analyser(&session->verifier.analyser); }

static size_t cepstra(vox54_session *session, const vox54_analysis *analysis, const fx_word *samples, size_t count,
                      fx_word *out)
{
    vox54_analyser *analyser = &session->verifier.analyser;
    size_t frames = 0;

    for (size_t done = 0; done < count;) {
        done += (size_t)vox54_analyse(analyser, analysis, NULL, samples + done, at_most(count - done, CHUNK));
        out = append_values(out, analyser, 0, analysis->cepstra);
        frames += (size_t)analyser->framer.ready;
    }
    return frames;
}

static int start(vox54_session *session, const vox54_recipe *recipe, const vox54_model *const *models, int count)
{
    session->matched_frames = 0;
    vox54_start_observer(&session->observer, recipe);
    for (int c = 0; c < count; c++)
        session->claims[c].model = models[c];
    return vox54_start(&session->verifier, recipe, session->claims, count);
}

static void tap(const vox54_verifier *verifier, int taken, vox54_taps *taps)
{
    const vox54_analyser *analyser = &verifier->analyser;
    const vox54_analysis *analysis = &verifier->recipe->analysis;
    int frames = analyser->framer.ready, predicted = verifier->recipe->extras.lpc + verifier->recipe->extras.lpcc;
    int width = verifier->recipe->layout.width;

    if (taps->samples)
        taps->samples = append(taps->samples, analyser->framer.samples + analyser->framer.filled - taken, taken);
    if (taps->windowed)
        taps->windowed = append_lanes(taps->windowed, analyser->windowed, analysis->frame, frames);
    if (taps->power)
        taps->power = append_lanes(taps->power, analyser->power, analysis->fft / 2 + 1, frames);
    if (taps->logs_q10)
        taps->logs_q10 = append_lanes(taps->logs_q10, analyser->logs_q10, analysis->bands + 1, frames);
    if (taps->cepstra_q9)
        taps->cepstra_q9 = append_values(taps->cepstra_q9, analyser, 0, analysis->cepstra);
    if (taps->predicted_q11)
        taps->predicted_q11 = append_values(taps->predicted_q11, analyser, analysis->cepstra, predicted);
    for (int f = 0; taps->voiced && f < frames; f++)
        *taps->voiced++ = (fx_word)verifier->voiced[f];
    if (taps->vectors)
        taps->vectors = append(taps->vectors, verifier->vectors, verifier->vector_count * width);
}

/* After a false start, takes back the vectors since `from` and clears their frames' flags. */
static void untap(vox54_taps *from, vox54_taps *taps)
{
    taps->vectors = from->vectors;
    for (; from->voiced != taps->voiced; from->voiced++)
        *from->voiced = 0;
}

static void listen(vox54_session *session, const fx_word *samples, size_t count, vox54_taps *taps)
{
    vox54_taps from = *taps;

    for (size_t done = 0; done < count;) {
        int taken = vox54_step(&session->verifier, samples + done, at_most(count - done, CHUNK));
        if (session->verifier.false_start)
            untap(&from, taps);
        tap(&session->verifier, taken, taps);
        done += (size_t)taken;
    }
}

static void match(vox54_session *session, const fx_word *vectors, size_t count)
{
    size_t width = (size_t)session->verifier.recipe->layout.width;

    for (size_t done = 0; done < count; done += FX_LANES)
        vox54_match(&session->verifier, vectors + done * width, at_most(count - done, FX_LANES));
    session->matched_frames += at_most(count, FX_LONG_MAX - session->matched_frames);
}

static const fx_long *embedding_sum(const vox54_session *session) { return session->verifier.embedder.sum; }

static fx_long speech_frames(const vox54_session *session)
{
    return fx_greater(session->matched_frames, vox54_speech_frames(&session->verifier));
}

static fx_long scored_frames(const vox54_session *session) { return session->verifier.speech_frames; }

static int repeats(const vox54_session *session)
{
    return vox54_sounds_like_speech(&session->verifier.vad) && vox54_repeats_itself(&session->verifier.repetition);
}

static int heard_enough(const vox54_session *session) { return vox54_heard_enough(&session->verifier); }

static void outcomes(const vox54_session *session, vox54_outcome *out)
{
    for (int c = 0; c < session->verifier.claim_count; c++) {
        const vox54_claim *claim = &session->claims[c];
        out[c].score_q10 = vox54_score_q10(&session->verifier, claim);
        out[c].verdict = (fx_long)vox54_verdict_after(session->verifier.recipe, claim, speech_frames(session));
        out[c].sum = claim->tally.sum;
        out[c].weight = claim->tally.weight;
    }
}

static vox54_door_status attempt(vox54_session *session, const vox54_setup *setup, const char *name)
{
    vox54_door door;

    return vox54_attempt(&door, setup, &session->verifier, name);
}

static int is_model(const vox54_setup *setup)
{
    vox54_loaded loaded;

    return vox54_load_model(&loaded, setup, setup->word_room, setup->long_room);
}

static size_t resample(const vox54_filter *filter, const fx_word *samples, size_t count, fx_word *out)
{
    vox54_resampler resampler;
    size_t made = 0;

    vox54_start_resampler(&resampler, filter, &(vox54_recipe){.rate = filter->to_rate}, filter->from_rate);
    for (size_t done = 0; done < count; done += CHUNK) {
        int some = at_most(count - done, CHUNK);

        memcpy(out + made, samples + done, (size_t)some * sizeof *samples);
        made += (size_t)vox54_resample(&resampler, out + made, some);
    }
    return made;
}

static size_t test_signal(fx_word *samples, size_t room)
{
    vox54_test_signal signal;
    size_t made = 0, some;

    vox54_start_test_signal(&signal);
    while ((some = (size_t)vox54_read_test_signal(&signal, samples + made, at_most(room - made, CHUNK))) > 0)
        made += some;
    return made;
}
