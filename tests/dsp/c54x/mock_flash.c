/* An Am29LV400BT behind counter_c5416.c, whose power is cut at random, in the middle of a write or an erasure too.
 *
 * It counts up to 5,000. It prints how many cuts and erasures there were, or fails if the number ever goes back.
 */
#include <assert.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

#define ioport
#define DSK_REGISTER(address) registers[address]
static unsigned registers[0x60];
#include "dsk.h"
#include "counter_c5416.c"

static unsigned flash[0x8000], commands, busy, cuts, erasures;
static jmp_buf reset;

static void change(unsigned first, unsigned count, unsigned word, int erasing)
{
    int cut = rand() % (erasing ? 2 : 200) == 0;

    assert(first >= 0x4000 && first + count <= 0x6000 && port5 == 7 && registers[0x2B] == 1);
    for (unsigned at = first; at < first + count; at++) {
        unsigned undone = cut ? (unsigned)rand() & 0xFFFF : 0;
        flash[at] = erasing ? flash[at] | (0xFFFF & ~undone) : flash[at] & (word | undone);
    }
    commands = 0, busy = cut ? 0 : 5, cuts += (unsigned)cut, erasures += (unsigned)erasing;
    if (cut)
        longjmp(reset, 1);
}

unsigned dsk_read_flash(unsigned address) { return busy ? busy-- % 2 << 6 : flash[address - 0x8000]; }

void dsk_write_flash(unsigned address, unsigned word)
{
    static const unsigned erasing[][2] = {{0x555, 0xAA}, {0x2AA, 0x55}, {0x555, 0x80}, {0x555, 0xAA}, {0x2AA, 0x55}};
    enum { PROGRAMMING = 9 };

    assert(!busy);
    if (commands == PROGRAMMING)
        change(address - 0x8000, 1, word, 0);
    else if (commands == 5 && word == 0x30)
        change((address - 0x8000) & ~0xFFFU, 0x1000, 0, 1);
    else if (commands == 2 && (address & 0x7FF) == 0x555 && word == 0xA0)
        commands = PROGRAMMING;
    else if (commands < 5 && (address & 0x7FF) == erasing[commands][0] && word == erasing[commands][1])
        commands++;
    else
        commands = 0;
}

int main(void)
{
    static volatile fx_ulong kept;

    for (int at = 0; at < 0x8000; at++)
        flash[at] = (unsigned)rand() & 0xFFFF; /* what another program left there */
    setjmp(reset);
    while (kept < 5000) {
        fx_ulong last = dsk_recall();

        assert(last >= kept && dsk_remember(last + 1));
        kept = last + 1;
    }
    printf("%u %u\n", cuts, erasures);
}
