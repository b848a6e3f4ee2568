/* The C5402 DSK's UART, a 16550, at 115,200 baud. Check its address and its crystal against your kit's manual. */
#define UART_HERTZ 3686400L
#define DIVISOR (UART_HERTZ / 16 / 115200L)

volatile ioport unsigned port4000, port4001, port4002, port4003, port4005;
#define DATA port4000
#define INTERRUPTS port4001
#define FIFO_CONTROL port4002
#define LINE_CONTROL port4003
#define LINE_STATUS port4005

enum { DIVISOR_LATCH = 0x80, EIGHT_BITS = 3, EMPTY_FIFOS = 7, HAS_BYTE = 1, HAS_ROOM = 0x20 };

void dsk_start_serial(void)
{
    LINE_CONTROL = DIVISOR_LATCH;
    DATA = DIVISOR & 0xFF;
    INTERRUPTS = DIVISOR >> 8;
    LINE_CONTROL = EIGHT_BITS;
    INTERRUPTS = 0;
    FIFO_CONTROL = EMPTY_FIFOS;
}

void dsk_put(int byte)
{
    while (!(LINE_STATUS & HAS_ROOM))
        continue;
    DATA = (unsigned)byte;
}

int dsk_get(void) { return LINE_STATUS & HAS_BYTE ? (int)(DATA & 0xFF) : -1; }
