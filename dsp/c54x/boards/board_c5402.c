/* The C5402 DSK, through TI's board library. It is worked from the watch window alone. */
#include <type.h>

#include <board.h>
#include <codec.h>

#include "dsk.h"

#if VOX54_TARGET != 5402
#error "this folder was last exported for another target"
#endif

#if VOX54_DOOR
#include "serial_c5402.c"
#endif

/* If the board does not start, no samples come, and dsk.c reports the rate as wrong. */
void dsk_start(long rate)
{
    HANDLE microphone;

    if (rate != 16000 || brd_init(VOX54_MIPS))
        return;
    microphone = codec_open(HANDSET_CODEC);
    codec_adc_mode(microphone, CODEC_ADC_15BIT);
    codec_ain_gain(microphone, CODEC_AIN_12dB);
    codec_sample_rate(microphone, SR_16000);
}

int dsk_button(void) { return 0; }

void dsk_lights(board_status status) { (void)status; }

/* The manual of this kit was not to hand, so nothing is kept in its flash. Until you write these, a door unit reports a
 * fault, and a reset ends a lockout. counter_c5416.c shows how. */
fx_ulong dsk_recall(void) { return 0; }
int dsk_remember(fx_ulong number) { return (void)number, 0; }
