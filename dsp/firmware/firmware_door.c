/* The part of firmware.c that only a door unit has: the board's functions as the hooks of vox54_hooks.h. */
#ifdef _TMS320C5XX
#pragma DATA_SECTION(vox54_words, ".model")
#pragma DATA_SECTION(vox54_longs, ".model")
#endif

#include "vox54_door.h"
#include "vox54_unit.h"

static vox54_door door;

static void send_byte(void *context, int byte) { (void)context, board_send(byte); }
static int receive_byte(void *context) { return (void)context, board_receive(); }
static fx_ulong next_count(void *context) { return (void)context, board_count(); }
static void open_lock(void *context) { (void)context, board_unlock(); }

static void show_digits(void *context, const fx_word *digits, int count) { (void)context, board_prompt(digits, count); }

static void prompt(void *context)
{
    (void)context;
    start_resampler(VOX54_CODEC_RATE);
    board_show(BOARD_LISTENING, FX_WORD_MIN);
    board_drop_samples();
}

static const fx_word *read_chunk(void *context, int *count)
{
    (void)context;
    if ((*count = board_read(chunk, VOX54_CHUNK)) > 0)
        *count = vox54_resample(&resampler, chunk, *count);
    return chunk;
}

static const vox54_hooks board_hooks = {
    0, send_byte, receive_byte, next_count, prompt, read_chunk, open_lock, show_digits
};
static const vox54_setup board_setup = {
    &board_hooks, &vox54_tables, VOX54_UNIT_ID, vox54_unit_key, vox54_words, vox54_longs,
    vox54_recording + RECORDING_SAMPLES, VOX54_WORD_ROOM, VOX54_LONG_ROOM, ROOM
};

/* At boot, the room for a model holds one of the test signal. Where the room for a take is too small to test prompts,
 * it is too small to be sent one. */
static int start_known_answers(void)
{
    claims[0].model = &door.loaded.model;
    return vox54_load_model(&door.loaded, &board_setup, VOX54_KNOWN_WORDS, VOX54_KNOWN_LONGS) &&
           (ROOM < VOX54_KNOWN_PROMPT_ROOM ||
            vox54_known_prompt(&verifier, &vox54_tables, claims, board_setup.take) == VOX54_KNOWN_PROMPT) &&
           vox54_start(&verifier, &vox54_tables, claims, 1);
}

static board_status guard_door(void)
{
    static const board_status statuses[] = {BOARD_ACCEPTED, BOARD_REJECTED, BOARD_REJECTED,    BOARD_NO_SPEECH,
                                            BOARD_RECORDED, BOARD_NO_LINK,  BOARD_WRONG_MODEL, BOARD_UNIT_FAULT};

    return statuses[vox54_attempt(&door, &board_setup, &verifier, board_name())];
}

/* The server counts the failures, and vox54_attempt has opened the lock. */
static void conclude(board_job job, board_status status, fx_word score_q10)
{
    (void)job;
    board_show(status, score_q10);
}

static board_job next_job(int *speaker) { return board_wait(speaker); }
