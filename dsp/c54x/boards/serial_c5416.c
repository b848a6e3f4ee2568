/* The C5416 has no UART, so two pins of McBSP 0 serve as one, at 115,200 baud: BFSX0 sends, and BDR0 receives.
 *
 * The bits are timed by the timer that dsk.c leaves running. The link never sends and receives at once.
 */
#define SUBADDRESS DSK_REGISTER(0x38)
#define SUBREGISTER DSK_REGISTER(0x39)
#define TIMER DSK_REGISTER(0x24)

enum { PIN_CONTROL = 0x0E, PINS_AS_GPIO = 0x3800, SENT_BIT = 3, RECEIVED_BIT = 4 };

/* Until so many half bits after the timer stood at `start`. It counts down, once in 16 cycles. */
static void wait_until(unsigned start, int halves)
{
    unsigned ticks = (unsigned)(halves * (VOX54_MIPS * 1000000L / 16 / 900) >> 8);

    while (((start - TIMER) & 0xFFFFU) < ticks)
        continue;
}

void dsk_start_serial(void)
{
    SUBADDRESS = PIN_CONTROL;
    SUBREGISTER = PINS_AS_GPIO | 1 << SENT_BIT;
}

void dsk_put(int byte)
{
    unsigned bits = 0x200U | (unsigned)byte << 1, start = TIMER;
    int n;

    for (n = 0; n < 10; n++) {
        SUBREGISTER = PINS_AS_GPIO | (bits >> n & 1) << SENT_BIT;
        wait_until(start, 2 * n + 2);
    }
}

/* It returns in the middle of the stop bit. */
int dsk_get(void)
{
    unsigned bits = 0, start = TIMER;
    int n;

    if (SUBREGISTER >> RECEIVED_BIT & 1)
        return -1;
    for (n = 0; n < 9; n++) {
        wait_until(start, 2 * n + 3);
        bits |= (SUBREGISTER >> RECEIVED_BIT & 1) << n;
    }
    return (int)(bits & 0xFF);
}
