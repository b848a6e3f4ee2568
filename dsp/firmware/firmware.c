/* The firmware: a known-answer test at boot, and then one job after another. */
#ifdef _TMS320C5XX
#pragma DATA_SECTION(verifier, ".verifier")
#pragma DATA_SECTION(resampler, ".resampler")
#pragma DATA_SECTION(vox54_recording, ".recording")
#pragma DATA_SECTION(chunk, ".codec")
#endif

#define VOX54_ALLOWS_EXPANSION
#include "vox54_board.h"
#include "vox54_speakers.h"
#include "vox54_tables.h"

#define PATIENCE_SECONDS 10 /* an attempt ends then, or as soon as there is ample speech */
#define ROOM (VOX54_RECORDING_WORDS - RECORDING_SAMPLES)

static vox54_verifier verifier;
static vox54_resampler resampler;
fx_word vox54_recording[VOX54_RECORDING_WORDS];

/* These arrays have one to spare, as C has none of length zero. A door unit has no speakers, and tests one model. */
#define TESTED (VOX54_SPEAKERS + VOX54_DOOR)
static vox54_claim claims[VOX54_SPEAKERS + 1];
static const struct {
    fx_long sum, weight;
    fx_word score_q10;
} answers[TESTED + 1] = {VOX54_KNOWN_ANSWERS {0, 0, 0}};

static const fx_word mark[] = VOX54_RECORDING_MARK;
static fx_word chunk[VOX54_CHUNK * VOX54_EXPANSION];

/* `vox54 simulate --program` finds a speaker's index here. */
const void *const vox54_roster[] = {vox54_speakers, vox54_speakers + VOX54_SPEAKERS};

static int start(int first, int count)
{
    int n;

    for (n = 0; n < count; n++)
        claims[n].model = vox54_speakers[first + n].model;
    return vox54_start(&verifier, &vox54_tables, claims, count);
}

static int start_resampler(long codec_rate)
{
    return vox54_start_resampler(&resampler, VOX54_FILTER, &vox54_tables, (fx_long)codec_rate);
}

#if VOX54_DOOR
#include "firmware_door.c"
#else
static int start_known_answers(void) { return start(0, VOX54_SPEAKERS); }
static board_status guard_door(void) { return BOARD_BAD_REQUEST; }

/* Every verdict is first counted as a failure, so cutting the power as it comes buys no free tries. */
static void conclude(board_job job, board_status status, fx_word score_q10)
{
    if (job == BOARD_VERIFY && status <= BOARD_REJECTED)
        board_set_failures(board_failures() + 1);
    board_show(status, score_q10);
    if (job == BOARD_VERIFY && status == BOARD_ACCEPTED) {
        board_set_failures(0);
        board_unlock();
    }
}

static board_job next_job(int *speaker)
{
    if (board_failures() >= VOX54_MOST_FAILURES) {
        board_show(BOARD_LOCKED_OUT, FX_WORD_MIN);
        board_pause(VOX54_LOCK_SECONDS);
        board_set_failures(0);
        board_show(BOARD_READY, FX_WORD_MIN);
    }
    return board_wait(speaker);
}
#endif

/* The test signal takes the codec's place, and every speaker is tried at once. */
static int gives_known_answers(void)
{
    vox54_test_signal signal;
    int count, n;

    if (!start_resampler(VOX54_CODEC_RATE) || !start_known_answers())
        return 0;
    vox54_start_test_signal(&signal);
    while ((count = vox54_read_test_signal(&signal, chunk, VOX54_CHUNK)) > 0)
        vox54_listen(&verifier, chunk, vox54_resample(&resampler, chunk, count));

    for (n = 0; n < TESTED; n++)
        if (claims[n].tally.sum != answers[n].sum || claims[n].tally.weight != answers[n].weight ||
            vox54_score_q10(&verifier, claims + n) != answers[n].score_q10)
            return 0;
    return vox54_speech_frames(&verifier) == VOX54_KNOWN_SPEECH_FRAMES;
}

static board_status verdict(fx_word *score_q10)
{
    *score_q10 = vox54_score_q10(&verifier, claims);
    return (board_status)vox54_decide(&verifier, claims);
}

static board_status verify(fx_word *score_q10)
{
    long left = PATIENCE_SECONDS * VOX54_CODEC_RATE;
    int count;

    do {
        if ((count = board_read(chunk, VOX54_CHUNK)) < 0)
            return BOARD_LOST_SAMPLES;
        vox54_listen(&verifier, chunk, vox54_resample(&resampler, chunk, count));
    } while (count == VOX54_CHUNK && (left -= count) > 0 && !vox54_heard_enough(&verifier));
    return verdict(score_q10);
}

/* It keeps the samples as the verifier hears them, at the recipe's rate. The mark is set only on a whole take. */
static board_status record(void)
{
    int kept = 0, count, made, n;

    vox54_recording[RECORDING_MARK] = vox54_recording[RECORDING_COUNT] = 0;
    do {
        if ((count = board_read(chunk, VOX54_CHUNK)) < 0)
            return BOARD_LOST_SAMPLES;
        made = vox54_resample(&resampler, chunk, count);
        for (n = 0; n < made && kept < ROOM; n++)
            vox54_recording[RECORDING_SAMPLES + kept++] = chunk[n];
    } while (count == VOX54_CHUNK && kept < ROOM);

    vox54_recording[RECORDING_MARK] = mark[0];
    vox54_recording[RECORDING_MARK + 1] = mark[1];
    vox54_recording[RECORDING_RATE] = (fx_word)VOX54_RATE;
    vox54_recording[RECORDING_COUNT] = (fx_word)kept;
    return BOARD_RECORDED;
}

static board_status replay(fx_word *score_q10)
{
    const fx_word *header = vox54_recording;

    if (header[RECORDING_MARK] != mark[0] || header[RECORDING_MARK + 1] != mark[1] || header[RECORDING_COUNT] > ROOM)
        return BOARD_BAD_REQUEST;
    if (header[RECORDING_RATE] != (fx_word)VOX54_RATE)
        return BOARD_WRONG_RATE;
    vox54_listen(&verifier, header + RECORDING_SAMPLES, header[RECORDING_COUNT]);
    return verdict(score_q10);
}

static board_status work(board_job job, int speaker, fx_word *score_q10)
{
    start_resampler(VOX54_CODEC_RATE);
    if (job == BOARD_RECORD)
        return record();
    if (job == BOARD_DOOR)
        return guard_door();
    if (speaker < 0 || speaker >= VOX54_SPEAKERS || !start(speaker, 1))
        return BOARD_BAD_REQUEST;
    return job == BOARD_VERIFY ? verify(score_q10) : job == BOARD_REPLAY ? replay(score_q10) : BOARD_BAD_REQUEST;
}

board_status firmware_run(void)
{
    long codec_rate = board_open(VOX54_CODEC_RATE);
    board_status status = BOARD_READY;
    board_job job;
    int speaker;

    if (!gives_known_answers())
        status = BOARD_WRONG_ANSWER;
    else if (!start_resampler(codec_rate))
        status = BOARD_WRONG_RATE;
    board_show(status, FX_WORD_MIN);
    if (status != BOARD_READY)
        return status;

    while ((job = next_job(&speaker)) != BOARD_STOP) {
        fx_word score_q10 = FX_WORD_MIN;

        board_show(job == BOARD_DOOR ? BOARD_READY : BOARD_LISTENING, score_q10);
        status = work(job, speaker, &score_q10);
        conclude(job, status, score_q10);
    }
    return status;
}
