/* A door unit's serial line, on the first UART of an MPS2 board. SysTick times the wait for a reply. */
#define CLOCK_HERTZ 25000000L
#define TICKS_A_SECOND 100

extern volatile struct { fx_ulong data, state, control, interrupts, divisor; } uart; /* the makefile places it */
#define SYSTICK ((volatile struct { fx_ulong control, reload, value; } *)0xE000E010UL)

enum { SENDING = 1, RECEIVED = 2, SEND_AND_RECEIVE = 3 };  /* the UART's state, and its control */
#define RUN_ON_THE_CLOCK 5UL                               /* SysTick's control */
#define HAS_TICKED 0x10000UL

static int ticks;

void board_send(int byte)
{
    uart.divisor = CLOCK_HERTZ / 115200;
    uart.control = SEND_AND_RECEIVE;
    while (uart.state & SENDING)
        continue;
    uart.data = (fx_ulong)byte;

    SYSTICK->reload = CLOCK_HERTZ / TICKS_A_SECOND - 1;
    SYSTICK->value = 0;
    SYSTICK->control = RUN_ON_THE_CLOCK;
    ticks = 0;
}

int board_receive(void)
{
    for (; ticks < TICKS_A_SECOND; ticks += (SYSTICK->control & HAS_TICKED) != 0)
        if (uart.state & RECEIVED)
            return (int)(uart.data & 0xFF);
    return -1;
}
