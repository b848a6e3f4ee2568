/* The largest recipe that the state in vox54_state.h can serve. `vox54 export` writes this file again with
 * its recipe's own sizes, so that the chip spends no spare word.
 */
#ifndef VOX54_LIMITS_H
#define VOX54_LIMITS_H

#define VOX54_MAX_FRAME 1024
#define VOX54_MAX_HOP 1024
#define VOX54_MAX_FFT 1024
#define VOX54_MIN_SEED 4
#define VOX54_MAX_BANDS 64
#define VOX54_MAX_CEPSTRA 31
#define VOX54_MAX_WIDTH 64
#define VOX54_MAX_TAPS 112

#endif
