/* A unit's attempt on the AVR, if it gives the known answer for a prompt.
 *
 * One port gives the server's bytes and the samples, in the order that they are asked for.
 * The other takes the unit's bytes, and then its status.
 */
#include <avr/interrupt.h>
#include <avr/io.h>
#include <avr/sleep.h>

#include "vox54_door.h"
#include "vox54_tables.h"
#include "vox54_target.h"
#include "vox54_unit.h"

static vox54_door door;
static vox54_verifier verifier;
static fx_word sample, room[VOX54_KNOWN_PROMPT_ROOM];

static void send(void *context, int byte) { (void)context, GPIOR2 = (unsigned char)byte; }
static int receive(void *context) { return (void)context, GPIOR1; }
static fx_ulong count(void *context) { return (void)context, 0xFEDCBA98UL; }
static void nothing(void *context) { (void)context; }

static const fx_word *read(void *context, int *made)
{
    unsigned low = GPIOR1;

    (void)context;
    sample = (fx_word)(low | (unsigned)GPIOR1 << 8);
    *made = sample != FX_WORD_MIN;
    return &sample;
}

int main(void)
{
    static const vox54_hooks hooks = {0, send, receive, count, nothing, read, nothing, 0};
    static const vox54_setup setup = {&hooks, &vox54_tables,   VOX54_UNIT_ID,   vox54_unit_key, vox54_words, vox54_longs,
                                      0,      VOX54_WORD_ROOM, VOX54_LONG_ROOM, 0};

    door.claim.model = &door.loaded.model;
    if (vox54_load_model(&door.loaded, &setup, VOX54_KNOWN_WORDS, VOX54_KNOWN_LONGS) &&
        vox54_known_prompt(&verifier, &vox54_tables, &door.claim, room) == VOX54_KNOWN_PROMPT)
        send(0, vox54_attempt(&door, &setup, &verifier, "Zo\303\253"));
    cli();
    sleep_mode();
    return 0;
}
