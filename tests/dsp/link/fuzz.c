/* A libFuzzer target: an exported unit against a server that says whatever the input says.
 *
 * After the challenge, the input is the very bytes of the line; or, if its first byte is odd, replies (type, length,
 * body) that are sealed with the right key, so that they reach all that lies behind the cipher.
 */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "vox54_stages.h"
#include "vox54_tables.h"
#include "vox54_unit.h"

#include "cipher.c"
#include "door.c"
#include "frames.c"
#include "model.c"
#include "reader.c"

static vox54_door door;
static vox54_verifier verifier;
static const uint8_t *input, *input_end;
static int sealing, greeted, asked, queue[2 * VOX54_FRAME_BYTES + 2], queued, given, last_type, prompted;

static void enqueue(void *context, int byte) { queue[queued++] = byte; }
static void note_request(void *context, int byte) { asked = 1; }

static void queue_reply(void)
{
    fx_word frame[VOX54_FRAME_BYTES] = {CHALLENGE, 0, 0, 0, 1}, nonce[VOX54_NONCE_BYTES];
    int count = 1 + VOX54_NONCE_BYTES;

    queued = given = 0;
    if (greeted++) {
        if (!sealing || input_end - input < 2)
            return;
        frame[0] = last_type = *input++;
        int length = *input++;
        for (count = 1; count <= length && count <= VOX54_BODY_BYTES && input < input_end; count++)
            frame[count] = *input++;
        put_number(put_number(put_number(nonce, FROM_SERVER, 4), 0, 4), door.number - 1, 4);
        vox54_seal(door.key, nonce, frame, 1, count);
        count += VOX54_TAG_BYTES;
    }
    vox54_send_frame(&(vox54_hooks){.send = enqueue}, frame, count);
}

static int receive(void *context)
{
    if (asked)
        asked = 0, queue_reply();
    return given < queued ? queue[given++] : !sealing && input < input_end ? *input++ : -1;
}

/* Puts whatever model was loaded to work, and gives no samples. A prompt gets a few steps of them, once. */
static const fx_word *no_samples(void *context, int *count)
{
    static const fx_word vector[VOX54_MAX_WIDTH] = {300, -200, 100}, samples[1500] = {9000, [700] = -9000};

    for (int n = 0; n < 2 && last_type == MODEL; n++)
        vox54_match(&verifier, vector, 1);
    *count = prompted ? 1500 : 0;
    prompted = 0;
    return samples;
}

static fx_ulong one(void *context) { return 1; }
static void nothing(void *context) {}
static void show(void *context, const fx_word *digits, int count) { prompted = count > 1; }
static void never(void *context) { abort(); }

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static fx_word take[VOX54_KNOWN_PROMPT_ROOM];
    const vox54_hooks hooks = {0, note_request, receive, one, nothing, no_samples, never, show};
    const vox54_setup setup = {&hooks, &vox54_tables, 1, vox54_unit_key, vox54_words, vox54_longs, take,
                               VOX54_WORD_ROOM, VOX54_LONG_ROOM, VOX54_KNOWN_PROMPT_ROOM};

    sealing = size > 0 && data[0] & 1;
    input = data + (size > 0), input_end = data + size;
    greeted = last_type = prompted = 0;
    if (vox54_attempt(&door, &setup, &verifier, "john") == VOX54_TOO_LITTLE_SPEECH && getenv("STOP_AT_A_MODEL"))
        exit(54);
    return 0;
}
