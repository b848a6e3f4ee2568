/* The unit's side of an attempt. It asks, and the server answers; what gets no answer is asked again. */
#include "vox54_door.h"

enum { SILENCE, HELLO, CHALLENGE, CLAIM, MODEL, NEXT, RESULT, GRANT, DENY, RECORD, SAMPLES, TAKEN, ENROLLED, PROMPT };
enum { FROM_UNIT, FROM_SERVER };

#define TRIES 4
#define TRIES_WHILE_ENROLLING 60 /* the server may be training */
#define PATIENCE_SECONDS 10      /* listening ends then, or as soon as there is ample speech */
#define NO_VERDICT 2
#define CLAIM_HEAD 6 /* bytes before the name */

/* Numbers are big-endian. Returns the place after. */
static fx_word *put_number(fx_word *bytes, fx_ulong value, int count)
{
    while (count-- > 0)
        *bytes++ = (fx_word)(value >> 8 * count & 0xFF);
    return bytes;
}

static fx_ulong number_at(const fx_word *bytes, int count)
{
    fx_ulong value = 0;

    while (count-- > 0)
        value = value << 8 | (fx_ulong)(*bytes++ & 0xFF);
    return value;
}

static void wipe(fx_word *words, int count)
{
    while (count-- > 0)
        *words++ = 0;
}

static void make_nonce(const vox54_door *door, int sender, fx_word *nonce)
{
    put_number(put_number(put_number(nonce, (fx_ulong)sender, 4), 0, 4), door->number, 4);
}

/* The attempt's key comes from the unit's key, its counter and the server's challenge. */
static int greet(vox54_door *door, fx_ulong counter)
{
    const vox54_setup *setup = door->setup;
    const fx_word *nonce = door->reply + 1;
    int tries, count;

    put_number(put_number(put_number(door->request, HELLO, 1), setup->id, 4), counter, 4);
    for (tries = 0; tries < TRIES; tries++) {
        vox54_send_frame(setup->hooks, door->request, 9);
        while ((count = vox54_receive_frame(setup->hooks, door->reply)) > 0)
            if (door->reply[0] == CHALLENGE && count == 1 + VOX54_NONCE_BYTES && number_at(nonce, 4) == counter) {
                wipe(door->key, VOX54_KEY_BYTES);
                vox54_chacha20(setup->key, nonce, 1, door->key, VOX54_KEY_BYTES);
                door->number = 0;
                return 1;
            }
    }
    return 0;
}

/* Sends the body that lies after the request's first byte and before `end`. Returns the type of the true reply. */
static int ask(vox54_door *door, int type, const fx_word *end)
{
    fx_word nonce[VOX54_NONCE_BYTES];
    int sent = (int)(end - door->request), tries = type == TAKEN ? TRIES_WHILE_ENROLLING : TRIES, count;

    door->request[0] = (fx_word)type;
    make_nonce(door, FROM_UNIT, nonce);
    vox54_seal(door->key, nonce, door->request, 1, sent);
    make_nonce(door, FROM_SERVER, nonce);
    door->number++;
    while (tries-- > 0) {
        vox54_send_frame(door->setup->hooks, door->request, sent + VOX54_TAG_BYTES);
        while ((count = vox54_receive_frame(door->setup->hooks, door->reply)) > 0)
            if (count > VOX54_TAG_BYTES && vox54_unseal(door->key, nonce, door->reply, 1, count - VOX54_TAG_BYTES)) {
                door->reply_bytes = count - VOX54_TAG_BYTES - 1;
                door->read_bytes = 0;
                return door->reply[0];
            }
    }
    return SILENCE;
}

/* A name that is too long is sent as an empty one, which nobody has. */
static int claim_name(vox54_door *door, const char *name)
{
    const vox54_recipe *recipe = door->setup->recipe;
    fx_word *start = put_number(door->request + 1, (fx_ulong)recipe->fingerprint, 4), *end;

    end = start = put_number(start, (fx_ulong)recipe->rate, 2);
    while (*name && end - start < VOX54_BODY_BYTES - CLAIM_HEAD)
        *end++ = (fx_word)(*name++ & 0xFF);
    return ask(door, CLAIM, *name ? start : end);
}

/* Reads on through a message that comes in parts of this type. After a fault it gives 0, and leaves the status. */
static fx_ulong next_half(vox54_door *door, int type, vox54_door_status *status)
{
    if (*status == VOX54_OPENED && door->read_bytes == door->reply_bytes && ask(door, NEXT, door->request + 1) != type)
        *status = VOX54_NO_LINK;
    if (*status == VOX54_OPENED && door->read_bytes + 2 > door->reply_bytes)
        *status = VOX54_WRONG_MODEL;
    if (*status != VOX54_OPENED)
        return 0;
    door->read_bytes += 2;
    return number_at(door->reply + door->read_bytes - 1, 2);
}

static int next_count(vox54_door *door, int type, vox54_door_status *status, int most)
{
    fx_long count = (fx_long)next_half(door, type, status);

    if (count <= most)
        return (int)count;
    *status = *status == VOX54_OPENED ? VOX54_WRONG_MODEL : *status;
    return 0;
}

static void fetch_words(vox54_door *door, int type, vox54_door_status *status, fx_word *words, int count)
{
    while (count-- > 0)
        *words++ = (fx_word)((fx_long)(next_half(door, type, status) ^ 0x8000U) - 0x8000L);
}

/* It is a count of words and of longs, and then those. */
static void fetch_model(vox54_door *door, vox54_door_status *status)
{
    const vox54_setup *setup = door->setup;
    int words = next_count(door, MODEL, status, setup->word_room);
    int longs = next_count(door, MODEL, status, setup->long_room), n;

    fetch_words(door, MODEL, status, setup->words, words);
    for (n = 0; n < longs; n++) {
        fx_ulong high = next_half(door, MODEL, status);
        setup->longs[n] = (fx_long)(high << 16 | next_half(door, MODEL, status));
    }
    if (*status == VOX54_OPENED && !vox54_load_model(&door->loaded, setup, words, longs))
        *status = VOX54_WRONG_MODEL;
}

/* It is a count of words, which are the digits and then their templates. They borrow the room of a take. */
static void fetch_prompt(vox54_door *door, vox54_door_status *status, vox54_prompt *prompt)
{
    const vox54_setup *setup = door->setup;
    int count = next_count(door, PROMPT, status, setup->take_room - VOX54_PROMPT_WORKSPACE);

    fetch_words(door, PROMPT, status, setup->take, count);
    if (*status != VOX54_OPENED)
        return;
    if (!setup->hooks->show)
        *status = VOX54_UNIT_FAULT;
    else if (count < VOX54_PROMPT_DIGITS ||
             !vox54_start_prompt(prompt, setup->recipe, setup->take, setup->take + VOX54_PROMPT_DIGITS,
                                 count - VOX54_PROMPT_DIGITS, setup->take + count))
        *status = VOX54_WRONG_MODEL;
}

/* VOX54_OPENED, here and above, means only that nothing stands in the way yet. `prompt` may be null. */
static vox54_door_status hear_person(vox54_door *door, vox54_verifier *verifier, vox54_prompt *prompt)
{
    const vox54_hooks *hooks = door->setup->hooks;
    fx_long left = PATIENCE_SECONDS * door->setup->recipe->rate;
    int count;

    door->claim.model = &door->loaded.model;
    if (!vox54_start(verifier, door->setup->recipe, &door->claim, 1))
        return VOX54_WRONG_MODEL;
    if (prompt)
        hooks->show(hooks->context, door->setup->take, VOX54_PROMPT_DIGITS);
    hooks->prompt(hooks->context);
    do {
        const fx_word *samples = hooks->read(hooks->context, &count);

        if (count < 0)
            return VOX54_UNIT_FAULT;
        if (prompt)
            vox54_listen_to_prompt(prompt, verifier, samples, count);
        else
            vox54_listen(verifier, samples, count);
    } while (count > 0 && (left -= count) > 0 && !(prompt ? vox54_prompt_ended(prompt) : vox54_heard_enough(verifier)));
    if (prompt)
        return (vox54_door_status)vox54_decide_prompt(prompt, verifier, &door->claim);
    return (vox54_door_status)vox54_decide(verifier, &door->claim);
}

/* Nothing of the verdict shows until the server has counted it, so cutting the line buys no free tries. */
static vox54_door_status verify_person(vox54_door *door, vox54_verifier *verifier, vox54_prompt *prompt)
{
    vox54_door_status status = VOX54_OPENED;
    fx_word score_q10 = 0, *end;
    int answer;

    if (prompt)
        fetch_prompt(door, &status, prompt);
    fetch_model(door, &status);
    if (status == VOX54_NO_LINK)
        return status;
    if (status == VOX54_OPENED)
        status = hear_person(door, verifier, prompt);
    if (status <= VOX54_TOO_LITTLE_SPEECH)
        score_q10 = prompt ? vox54_prompt_score_q10(prompt, verifier, &door->claim)
                           : vox54_score_q10(verifier, &door->claim);
    end = put_number(door->request + 1, status <= VOX54_TOO_LITTLE_SPEECH ? (fx_ulong)status : NO_VERDICT, 1);
    answer = ask(door, RESULT, put_number(end, (fx_ulong)score_q10, 2));

    if (answer == SILENCE)
        return VOX54_NO_LINK;
    return status == VOX54_OPENED && answer != GRANT ? VOX54_DENIED : status;
}

/* Until its room is full, or a phrase has ended. The reply may name a digit, which gets a fixed time. Returns how many
 * samples it kept, or -1. */
static int record_take(const vox54_door *door, vox54_verifier *verifier)
{
    const vox54_setup *setup = door->setup;
    int room = setup->take_room, kept = 0, count, n;

    if (door->reply_bytes > 0) {
        if (!setup->hooks->show || door->reply[1] > 9)
            return -1;
        setup->hooks->show(setup->hooks->context, door->reply + 1, 1);
        room = (int)fx_lesser(room, VOX54_DIGIT_SECONDS * setup->recipe->rate);
    }
    vox54_start(verifier, setup->recipe, 0, 0);
    setup->hooks->prompt(setup->hooks->context);
    do {
        const fx_word *samples = setup->hooks->read(setup->hooks->context, &count);

        for (n = 0; n < count && kept < room; n++)
            setup->take[kept++] = samples[n];
        vox54_listen(verifier, samples, count);
    } while (count > 0 && kept < room && !(setup->recipe->phrase && vox54_heard_enough(verifier)));
    return count < 0 ? -1 : kept;
}

/* The line is slower than speech, so each take is recorded first, and then sent. */
static vox54_door_status enrol_person(vox54_door *door, vox54_verifier *verifier)
{
    int answer = RECORD, kept, n;

    while (answer == RECORD) {
        if ((kept = record_take(door, verifier)) < 0)
            return VOX54_UNIT_FAULT;
        for (answer = NEXT, n = 0; answer == NEXT && n < kept;) {
            fx_word *end = door->request + 1;

            while (n < kept && end - door->request < VOX54_BODY_BYTES)
                end = put_number(end, (fx_ulong)door->setup->take[n++], 2);
            answer = ask(door, SAMPLES, end);
        }
        if (answer == NEXT)
            answer = ask(door, TAKEN, door->request + 1);
    }
    return answer == ENROLLED ? VOX54_ENROLLED : answer == SILENCE ? VOX54_NO_LINK : VOX54_DENIED;
}

static vox54_door_status converse(vox54_door *door, vox54_verifier *verifier, const char *name)
{
    fx_ulong counter = door->setup->hooks->count(door->setup->hooks->context);
    vox54_prompt prompt;

    if (counter == 0)
        return VOX54_UNIT_FAULT;
    switch (greet(door, counter) ? claim_name(door, name) : SILENCE) {
    case SILENCE:
        return VOX54_NO_LINK;
    case MODEL:
        return verify_person(door, verifier, 0);
    case PROMPT:
        return verify_person(door, verifier, &prompt);
    case RECORD:
        return enrol_person(door, verifier);
    default:
        return door->reply_bytes > 0 && door->reply[1] ? VOX54_WRONG_MODEL : VOX54_DENIED;
    }
}

VOX54_API vox54_door_status vox54_attempt(vox54_door *door, const vox54_setup *setup, vox54_verifier *verifier,
                                          const char *name)
{
    vox54_door_status status;
    int n;

    door->setup = setup;
    status = converse(door, verifier, name);

    wipe(door->key, VOX54_KEY_BYTES); /* a stolen unit should hold no speaker model or recording */
    wipe(door->reply, VOX54_FRAME_BYTES);
    wipe(setup->words, setup->word_room);
    wipe(setup->take, setup->take_room);
    for (n = 0; n < setup->long_room; n++)
        setup->longs[n] = 0;
    if (status == VOX54_OPENED)
        setup->hooks->unlock(setup->hooks->context);
    return status;
}
