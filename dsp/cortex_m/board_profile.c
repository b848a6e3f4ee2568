/* The board of `vox54 profile`: one attempt on codec.raw, under qemu with `-icount shift=7`.
 *
 * Each instruction then takes 128 ns, so the board's timer counts them. It prints a line for each chunk, with the
 * instructions in all and then in each of the STAGES that the linker has wrapped. The last line has the status, the
 * score and the bytes of stack.
 */
#include <stdio.h>

#include "vox54_board.h"

#define TIMER ((volatile struct { fx_ulong control, value, reload; } *)0x40000000UL)
#define MOST_CHUNKS 2048
#define STACK_WORDS 8192
#define PAINT 0x54545454UL

#define NUMBER(function) function##_number,
enum { WHOLE, STAGES(NUMBER) COLUMNS };

static fx_word samples[MOST_CHUNKS * 256];
static fx_ulong ticks[MOST_CHUNKS][COLUMNS], started;
static int held, taken, chunks, jobs;
static board_status last_status;
static fx_word last_score_q10;

/* No stage takes more than six arguments, or any that is wider than a register. */
#define WRAP(function)                                           \
    long __real_##function(long, long, long, long, long, long);  \
    long __wrap_##function(long a, long b, long c, long d, long e, long f) \
    {                                                            \
        fx_ulong before = TIMER->value;                          \
        long result = __real_##function(a, b, c, d, e, f);       \
        fx_ulong after = TIMER->value;                           \
        ticks[chunks][function##_number] += before - after;      \
        return result;                                           \
    }
STAGES(WRAP)

long board_open(long rate) { return rate; }
board_job board_wait(int *speaker) { return *speaker = 0, jobs++ ? BOARD_STOP : BOARD_VERIFY; }
void board_show(board_status status, fx_word score_q10) { last_status = status, last_score_q10 = score_q10; }
void board_unlock(void) {}
int board_failures(void) { return 0; }
void board_set_failures(int count) { (void)count; }
void board_pause(int seconds) { (void)seconds; }

int board_read(fx_word *chunk, int count)
{
    int n;

    ticks[chunks++][WHOLE] = started - TIMER->value;
    for (n = 0; n < count && taken < held; n++)
        chunk[n] = samples[taken++];
    started = TIMER->value;
    return n;
}

/* The first row is the self-test's, and the last has the verdict too. */
static void print_rows(void)
{
    int chunk, column;

    for (chunk = 1; chunk < chunks; chunk++)
        for (column = 0; column < COLUMNS; column++)
            printf("%lu%c", (ticks[chunk][column] * 5UL + 8) / 16, column < COLUMNS - 1 ? ' ' : '\n');
}

int main(void)
{
    FILE *file = fopen("codec.raw", "rb");
    volatile fx_ulong *top, *word;

    held = (int)fread(samples, sizeof *samples, sizeof samples / sizeof *samples, file);
    TIMER->reload = TIMER->value = 0xFFFFFFFFUL;
    TIMER->control = 1;
    __asm__ volatile("mov %0, sp" : "=r"(top));
    for (word = top - STACK_WORDS; word < top; word++)
        *word = PAINT;
    firmware_run();
    for (word = top - STACK_WORDS; *word == PAINT; word++)
        continue;
    print_rows();
    printf("%d %d %d %d\n", (int)last_status, last_score_q10, taken, (int)(top - word) * 4);
    return 0;
}
