/* A UART of the given baud rate, wired to the pins of serial_c5416.c. Time passes at each access to a register.
 *
 * It prints what the C5416 receives of 256 bytes that come with no gaps, and then what the UART receives of them.
 */
#include <stdio.h>
#include <stdlib.h>

static volatile unsigned *mock_register(int address);
#define DSK_REGISTER(address) (*mock_register(address))
#include "dsk.h"
#include "serial_c5416.c"

static double cycles, cycles_a_bit, start_bit_at = -1;
static unsigned pins, heard, heard_bits;
static int sending;

static void listen_as_a_uart(void)
{
    unsigned level = pins >> SENT_BIT & 1;

    if (start_bit_at < 0 && !level)
        start_bit_at = cycles, heard = heard_bits = 0;
    if (start_bit_at >= 0 && cycles > start_bit_at + (heard_bits + 0.5) * cycles_a_bit)
        heard |= level << heard_bits++;
    if (start_bit_at >= 0 && heard_bits == 10)
        printf("%d ", heard >> 9 ? (int)(heard >> 1 & 0xFF) : -1), start_bit_at = -1;
}

static volatile unsigned *mock_register(int address)
{
    static unsigned other;
    long bit = (long)((cycles += 40) / cycles_a_bit) - 5;

    if (sending)
        listen_as_a_uart();
    else
        pins = (pins & ~16U) | (bit < 0 ? 1U : (0x200U | (unsigned)(bit / 10) << 1) >> bit % 10 & 1) << RECEIVED_BIT;
    other = 0xFFFF - (unsigned)(cycles / 16) % 0x10000;
    return address == 0x39 ? &pins : &other;
}

int main(int argc, char **argv)
{
    cycles_a_bit = VOX54_MIPS * 1e6 / atof(argv[argc - 1]);
    dsk_start_serial();
    for (int count = 0, byte; count < 256;)
        if ((byte = dsk_get()) >= 0)
            printf("%d ", byte), count++, cycles += 150; /* what the link does with a byte */
    puts("");
    for (int byte = 0; sending = 1, byte < 256; byte++)
        dsk_put(byte);
}
