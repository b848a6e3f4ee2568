/* The C5416 DSK, through TI's chip and board libraries. DIP switch 0 starts a job. */
#define CHIP_5416 1
#include <csl.h>
#include <csl_mcbsp.h>
#include <dsk5416.h>
#include <dsk5416_led.h>
#include <dsk5416_pcm3002.h>

#include "dsk.h"

#if VOX54_TARGET != 5416
#error "this folder was last exported for another target"
#endif

#include "counter_c5416.c"
#if VOX54_DOOR
#include "serial_c5416.c"
#endif

#define CLKMD DSK_REGISTER(0x58)
#define PLL_RUNNING 1
#define PLL_TIMES_10 0x97FE /* with the longest wait for it to lock */

enum { LISTENING_LED, ACCEPTED_LED, REJECTED_LED, FAULT_LED };

void DSK5416_DIP_init(void);
Uint32 DSK5416_DIP_get(Uint32 number);

MCBSP_Handle C54XX_DMA_MCBSP_hMcbsp; /* the board library expects this name */

/* The codec is the master, with two 32-bit words a frame. Every field is given, as cl500 clears none. */
static MCBSP_Config serial_port = {
    0, 0, 0x01A0, 0, 0x01A0, 0, 0x1F00, 0x2000, 0, 0, 0x0003,
    0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0
};
static DSK5416_PCM3002_Config codec = {0x01FF, 0x01FF, 0, 0};

void dsk_start(long rate)
{
    CLKMD = 0; /* the multiplier can change only with the PLL off */
    while (CLKMD & PLL_RUNNING)
        continue;
    CLKMD = PLL_TIMES_10;
    while (!(CLKMD & PLL_RUNNING))
        continue;

    CSL_init();
    C54XX_DMA_MCBSP_hMcbsp = MCBSP_open(MCBSP_PORT2, MCBSP_OPEN_RESET);
    MCBSP_config(C54XX_DMA_MCBSP_hMcbsp, &serial_port);
    DSK5416_init();
    DSK5416_LED_init();
    DSK5416_DIP_init();
    DSK5416_PCM3002_setFreq(DSK5416_PCM3002_openCodec(0, &codec), (Uint32)rate);
}

int dsk_button(void) { return DSK5416_DIP_get(0) == 0; }

static void light(Uint32 led, int on)
{
    if (on)
        DSK5416_LED_on(led);
    else
        DSK5416_LED_off(led);
}

void dsk_lights(board_status status)
{
    light(LISTENING_LED, status == BOARD_LISTENING);
    light(ACCEPTED_LED, status == BOARD_ACCEPTED);
    light(REJECTED_LED, status == BOARD_REJECTED || status == BOARD_NO_SPEECH);
    light(FAULT_LED, status >= BOARD_WRONG_ANSWER);
}
