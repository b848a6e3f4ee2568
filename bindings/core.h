/* A private copy of the whole core, for the back end that FX_BACKEND names. */
#ifdef __GNUC__
#define VOX54_API static __attribute__((unused))
#else
#define VOX54_API static
#endif

#include "analyser.c"
#include "cepstrum.c"
#include "dc.c"
#include "decision.c"
#include "deltas.c"
#include "fft.c"
#include "framing.c"
#include "masking.c"
#include "matchers.c"
#include "mean.c"
#include "mel.c"
#include "resampler.c"
#include "rows.c"
#include "search.c"
#include "speech.c"
#include "tally.c"
#include "test_signal.c"
#include "verifier.c"
#include "vq.c"
#include "vq_plain.c"
#include "window.c"
