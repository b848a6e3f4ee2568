/* A private copy of the whole core, for the back end that FX_BACKEND names. */
#ifdef __GNUC__
#define VOX54_API static __attribute__((unused))
#else
#define VOX54_API static
#endif

#include "analyser.c"
#include "cepstrum.c"
#include "chmm.c"
#include "dc.c"
#include "decision.c"
#include "deltas.c"
#include "dtw.c"
#include "fft.c"
#include "framing.c"
#include "gamma.c"
#include "gmm.c"
#include "hybrid_nn.c"
#include "layer.c"
#include "lpc.c"
#include "masking.c"
#include "matchers.c"
#include "mean.c"
#include "mel.c"
#include "mixture.c"
#include "resampler.c"
#include "rows.c"
#include "search.c"
#include "shifted_deltas.c"
#include "speech.c"
#include "tally.c"
#include "test_signal.c"
#include "verifier.c"
#include "vq.c"
#include "vq_plain.c"
#include "window.c"
