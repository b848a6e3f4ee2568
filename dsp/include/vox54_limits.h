/* What this build can serve. `vox54 export` writes this file again with its recipe's own matcher and sizes, so that the
 * chip spends no spare word.
 */
#ifndef VOX54_LIMITS_H
#define VOX54_LIMITS_H

#include "matchers/register.h"

#define VOX54_LOADS_MODELS 1 /* from words and longs, as the PC and door units do */

/* A size that the recipe gives. An export serves only its own, so there it is the constant, for quicker code. */
#define VOX54_SIZE(given, constant) (given)

#define VOX54_MAX_FRAME 1024
#define VOX54_MAX_HOP 1024
#define VOX54_MAX_FFT 1024
#define VOX54_MIN_SEED 4
#define VOX54_MAX_BANDS 64
#define VOX54_MAX_ORDER 31    /* of linear prediction */
#define VOX54_MAX_VALUES 93   /* of a frame: mel cepstra, LPC, LPCC and bands */
#define VOX54_MAX_SHIFTED 640 /* words of past deltas */
#define VOX54_MAX_WIDTH 128   /* of a feature vector, before any projection */
#define VOX54_MAX_UNITS 512   /* outputs of a matcher's layer */
#define VOX54_MAX_CELLS 512   /* of a claim's paths */
#define VOX54_MAX_MEMORY 8832 /* words of a convolutional network's inputs */
#define VOX54_MAX_EMBEDDING 192 /* values of its embedding */
#define VOX54_MAX_TAPS 432      /* of a resampling filter */

#endif
