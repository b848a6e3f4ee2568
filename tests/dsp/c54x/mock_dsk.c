/* A starter kit for dsk.c, in which time passes at each read of the timer:  mock_dsk TRUE_RATE
 *
 * It prints the rate that board_open finds, and then what board_read gives in time and too late. Last, it
 * opens the lock while the codec is dead.
 */
#include <stdio.h>
#include <stdlib.h>

static volatile unsigned *mock_register(int address);
#define DSK_REGISTER(address) (*mock_register(address))
#define main dsk_main
#include "dsk.c"
#undef main

static long long cycles, samples, true_rate;
static unsigned st1 = XF, edges;

static void interrupt_for_a_sample(void)
{
    for (int channel = 0; channel < VOX54_CHANNELS; channel++)
        dsk_ring[++dsk_count % VOX54_RING] = (fx_word)(samples % 1000);
    samples++;
}

static volatile unsigned *mock_register(int address)
{
    static unsigned timer, other, level = XF;
    static long long reloaded_at;

    edges += level != (st1 & XF);
    level = st1 & XF;
    reloaded_at = address == 0x26 ? cycles : reloaded_at;
    for (cycles += 100; samples < cycles * true_rate / (VOX54_MIPS * 1000000LL);)
        interrupt_for_a_sample();
    timer = 0xFFFF - (unsigned)((cycles - reloaded_at) / 16 % 0x10000);
    return address == 0x24 ? &timer : address == 0x07 ? &st1 : &other;
}

void dsk_start(long rate) { (void)rate; }
void dsk_start_interrupts(void) { dsk_count = 0xFFF1; }
int dsk_button(void) { return 0; }
void dsk_lights(board_status status) { (void)status; }
fx_ulong dsk_recall(void) { return 0; }
int dsk_remember(fx_ulong number) { return number > 0; }
board_status firmware_run(void) { return BOARD_READY; }

static void read_after(int waiting)
{
    fx_word chunk[VOX54_CHUNK];
    int count;

    while (waiting-- > 0)
        interrupt_for_a_sample();
    count = board_read(chunk, VOX54_CHUNK);
    printf("%d %d\n", count, count > 0 ? chunk[count - 1] : 0);
}

int main(int argc, char **argv)
{
    int speaker;
    long long start;

    true_rate = atol(argv[argc - 1]);
    printf("%ld\n", board_open(VOX54_CODEC_RATE));
    board_wait(&speaker);
    samples = 0;
    read_after(VOX54_CHUNK + 30);
    read_after(VOX54_CHUNK);
    read_after(VOX54_RING / VOX54_CHANNELS);

    true_rate = 0, start = cycles;
    board_unlock();
    printf("%u edges in %lld ms, and XF ends %s\n", edges,
           (cycles - start) / VOX54_MIPS / 100000 * 100, st1 ? "high" : "low");
    return 0;
}
