/* The board interface on TI's starter kits. */
#ifdef _TMS320C5XX
#pragma DATA_SECTION(dsk_ring, ".codec")
#endif

#include "dsk.h"

#define ST1 DSK_REGISTER(0x07)
#define XF 0x2000U /* the lock's pin */
#define OPEN_SECONDS 3
#define TIM DSK_REGISTER(0x24)
#define PRD DSK_REGISTER(0x25)
#define TCR DSK_REGISTER(0x26)
#define RELOAD_AND_DIVIDE_BY_16 0x2F
#define TIMER_PERIODS 32 /* of 2^20 cycles */
#define NAME_ROOM (VOX54_DOOR ? 32 : 1)
#define SAY_ROOM (VOX54_DOOR ? 6 : 1)

/* Put this in Code Composer's watch window. Set `job` and `speaker`, then `go`. But for a door unit's, the first job
 * starts by itself. */
volatile struct {
    board_job job;
    int speaker, go;
    board_status status;
    fx_word score_q10;
    char name[NAME_ROOM]; /* that a door unit claims */
    char say[SAY_ROOM];   /* the digits that it asks for */
} vox54_panel = {VOX54_DOOR ? BOARD_DOOR : VOX54_SPEAKERS_EXPORTED ? BOARD_VERIFY : BOARD_RECORD,
                 0, !VOX54_DOOR, BOARD_STARTING, FX_WORD_MIN, "", ""};

volatile unsigned short dsk_count;
volatile fx_word dsk_ring[VOX54_RING];
static unsigned short taken; /* the value of dsk_count at the last word read */

static unsigned short words_since(unsigned short count) { return (unsigned short)(dsk_count - count); }

/* By the chip's timer, to about a part in a thousand. */
static long measured_rate(void)
{
    unsigned short first = dsk_count;
    unsigned now, before = 0xFFFF;
    int periods = 0;

    PRD = 0xFFFF;
    TCR = RELOAD_AND_DIVIDE_BY_16;
    for (; periods < TIMER_PERIODS; before = now)
        periods += (now = TIM) > before;
    return words_since(first) / VOX54_CHANNELS * (VOX54_MIPS * 1000000L >> 10) / (TIMER_PERIODS * 1024L);
}

long board_open(long rate)
{
    long measured;

    dsk_start(rate);
#if VOX54_DOOR
    dsk_start_serial();
#endif
    dsk_start_interrupts();
    measured_rate(); /* while the clocks settle */
    measured = measured_rate();
    return measured > rate - rate / 64 && measured < rate + rate / 64 ? rate : measured;
}

board_job board_wait(int *speaker)
{
    while (!vox54_panel.go && !dsk_button())
        continue;
    while (dsk_button())
        continue;
    vox54_panel.go = 0;
    taken = dsk_count;
    *speaker = vox54_panel.speaker;
    return vox54_panel.job;
}

/* The microphone feeds every channel, so any one will do. */
int board_read(fx_word *samples, int count)
{
    unsigned short first = taken;
    int n;

    while (words_since(first) < (unsigned)(count * VOX54_CHANNELS))
        continue;
    for (n = 0; n < count; n++) {
        taken = (unsigned short)(taken + VOX54_CHANNELS);
        samples[n] = dsk_ring[taken % VOX54_RING];
    }
    return words_since(first) <= VOX54_RING ? count : -1;
}

void board_show(board_status status, fx_word score_q10)
{
    vox54_panel.score_q10 = score_q10;
    vox54_panel.status = status;
    dsk_lights(status);
}

static void wait_half_a_millisecond(void)
{
    unsigned start = TIM;

    while (((start - TIM) & 0xFFFFU) < VOX54_MIPS * 1000000L / 16 / 2000)
        continue;
}

/* A reset leaves XF high, the boot ROM may leave it low, and a hang leaves it as it was. So no level can mean "open".
 * The lock's driver must open only while XF carries this square wave of 1 kHz. */
void board_unlock(void)
{
    int halves;

    for (halves = OPEN_SECONDS * 2000; halves > 0; halves--) {
        ST1 ^= XF;
        wait_half_a_millisecond();
    }
}

#if VOX54_DOOR
#define WORDS_A_SECOND (VOX54_CODEC_RATE * VOX54_CHANNELS)

static long waited; /* the codec's words serve as a clock */

static long time_waited(void)
{
    unsigned short passed = words_since(taken);

    taken = (unsigned short)(taken + passed);
    return waited += passed;
}

void board_drop_samples(void) { taken = dsk_count, waited = 0; }

const char *board_name(void)
{
    static char name[NAME_ROOM];
    int n;

    for (n = 0; n < NAME_ROOM; n++)
        name[n] = vox54_panel.name[n];
    return name[NAME_ROOM - 1] ? "" : name;
}

void board_prompt(const fx_word *digits, int count)
{
    int n;

    for (n = 0; n < SAY_ROOM; n++)
        vox54_panel.say[n] = (char)(n < count ? '0' + digits[n] : 0);
}

void board_send(int byte)
{
    dsk_put(byte);
    board_drop_samples();
}

int board_receive(void)
{
    int byte = -1;

    while (byte < 0 && time_waited() < WORDS_A_SECOND)
        byte = dsk_get();
    return byte;
}

/* Writing new firmware may have erased the flash, so it goes on from the server's count if that is more. */
fx_ulong board_count(void)
{
    fx_ulong last = dsk_recall(), count = (last > VOX54_LAST_COUNT ? last : VOX54_LAST_COUNT) + 1;

    return dsk_remember(count) ? count : 0;
}
#else
#define FAILURE_BITS 7U /* of the number that is remembered */

static int failures = -1;

int board_failures(void) { return failures < 0 ? failures = (int)(dsk_recall() & FAILURE_BITS) : failures; }

void board_set_failures(int count)
{
    failures = count;
    dsk_remember((dsk_recall() | FAILURE_BITS) + 1 + (unsigned)count);
}

/* A request that came meanwhile is dropped. */
void board_pause(int seconds)
{
    long halves;

    for (halves = seconds * 2000L; halves > 0; halves--)
        wait_half_a_millisecond();
    vox54_panel.go = 0;
}
#endif

int main(void) { return (int)firmware_run(); }
