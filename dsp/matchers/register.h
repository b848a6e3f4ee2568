/* The register of matchers. To add one, give it a line in each of the two lists.
 *
 * A matcher called `name` is name.c here, with the three functions that vox54_stages.h declares for it, and name.py in
 * host/vox54/matchers/. An export does not have this file: its vox54_limits.h lists its own matcher alone.
 */

/* Each one's number, on which its stored models depend; its name; and the struct that its models are loaded into. */
#ifndef VOX54_MATCHERS
#define VOX54_MATCHERS(X) \
    X(0, vq_plain, vox54_codebook) \
    X(1, vq, vox54_vq_voice) \
    X(2, gmm, vox54_layer) \
    X(3, gamma, vox54_layer) \
    X(4, chmm, vox54_chmm_voice) \
    X(5, dtw, vox54_dtw_voice) \
    X(6, hybrid_nn, vox54_hybrid_nn_loaded) \
    X(7, neural, vox54_neural_voice)
#endif

/* For bindings/core.h, which builds the core as one unit. */
#ifdef VOX54_INCLUDE_MATCHERS
#include "vq_plain.c"
#include "vq.c"
#include "gmm.c"
#include "gamma.c"
#include "chmm.c"
#include "dtw.c"
#include "hybrid_nn.c"
#include "neural.c"
#endif
