/* A private copy of the whole core, for the back end that FX_BACKEND names. */
#ifdef __GNUC__
#define VOX54_API static __attribute__((unused))
#else
#define VOX54_API static
#endif

#include "frontend/analyser.c"
#include "frontend/bands.c"
#include "frontend/cepstrum.c"
#include "frontend/cmn.c"
#include "frontend/dc.c"
#include "frontend/deltas.c"
#include "frontend/features.c"
#include "frontend/fft.c"
#include "frontend/framing.c"
#include "frontend/lpc.c"
#include "frontend/masking.c"
#include "frontend/mel.c"
#include "frontend/repetition.c"
#include "frontend/resampler.c"
#include "frontend/shifted_deltas.c"
#include "frontend/test_signal.c"
#include "frontend/tones.c"
#include "frontend/vad.c"
#include "frontend/window.c"

#include "kernels/accumulator.c"
#include "kernels/convolution.c"
#include "kernels/layer.c"
#include "kernels/mixture.c"
#include "kernels/search.c"

#define VOX54_INCLUDE_MATCHERS
#include "matchers/register.h"
#undef VOX54_INCLUDE_MATCHERS
#include "matchers/matchers.c"

#include "decision.c"
#include "verifier.c"

#include "prompt/known_prompt.c"
#include "prompt/observer.c"
#include "prompt/prompt.c"

#include "link/cipher.c"
#include "link/door.c"
#include "link/frames.c"
#include "link/model.c"
#include "link/reader.c"
