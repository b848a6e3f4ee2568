/* The constant data that the host prepares: recipes and models. A name's suffix gives its binary point.
 *
 * The Python host reads these declarations too, to fill them in and to export them: keep them free of macros.
 */
#ifndef VOX54_DATA_H
#define VOX54_DATA_H

#include "fx_types.h"

/* From samples to cepstra. */
typedef struct {
    fx_word dc_removal;         /* 1 or 0 */
    fx_word masking;            /* 1 or 0 */
    fx_word frame, hop;         /* samples */
    fx_word fft;                /* seed times a power of 4 */
    fx_word seed;               /* length of the first transforms: 4 or 8 */
    fx_word bands, cepstra;
    fx_word floor_q10;          /* bands are raised to this log2, relative to the frame's strongest */
    const fx_word *window_q15;  /* (-emphasis * w, w) for the first half of the frame */
    const fx_word *seed_q13;    /* each bin's cosines and negated sines, of which the C needs only one */
    const fx_word *twiddle_q13; /* (-sin, cos, sin) of 2 pi j / fft, for j = 0..3 fft / 8 */
    const fx_word *mel_spans;   /* (first bin, bin count) of each band, both even */
    const fx_word *mel_weights; /* the bands' weights end to end; a band's sum is below 2^16 */
    const fx_word *dct_q14;     /* a row for each cepstrum, padded to an even length; it includes ln 2 */
} vox54_analysis;

/* The limits of voice activity detection (VAD). vad.c explains them. */
typedef struct {
    fx_word silence_q8; /* a level below this is digital silence */
    fx_word contrast_q8, breadth_q8, variety_q9, movement_q8, grain_q8;
} vox54_vad_limits;

/* From the values of speech frames to the feature vectors that a matcher sees. */
typedef struct {
    fx_word loudness, deltas, running_mean; /* 1 or 0; the last switches on CMN */
    fx_word width;                          /* words in a vector, padded to an even count */
    const fx_word *usual;                   /* the prior mean of CMN, for each static value */
    const fx_word *scale_q12;               /* for each word of a vector, before any projection */
} vox54_layout;

/* The squared length of every codeword is below 2^29. vox54_search.h says what vectors can be searched for. */
typedef struct {
    fx_word size;  /* a multiple of 4 */
    fx_word width; /* even */
    const fx_word *words;
    const fx_long *squared_lengths;
} vox54_codebook;

/* `count` outputs, each (bias + weights . inputs) / 2^shift. For any inputs that its stage can give, the magnitudes of
 * an output's terms sum to less than 2^30. */
typedef struct {
    fx_word count;
    fx_word width; /* even */
    fx_word shift; /* at least 2 */
    const fx_word *weights;
    const fx_long *biases;
} vox54_layer;

/* convolution.c explains these. An output is (bias + weights . window) / 2^shift, rounded down and held within
 * least..32767. A window has at most 448 words and a bias is below 2^27, so no sum overflows. For the C54x's assembly,
 * `weights` instead tells where they lie in program memory, as convolution.inc describes. */
typedef struct vox54_convolution {
    fx_word period, first;   /* it runs on vector `first`, counted from 1, then every `period`: 1, 2, 4 or 8 */
    fx_word positions, step; /* how many windows, and the words from one to the next */
    fx_word window;          /* even */
    fx_word outputs;         /* channels: a multiple of 16 */
    fx_word pitch;           /* words from one position's outputs to the next's, as the next layer keeps them */
    fx_word shift, least;    /* shift <= 16 */
    const fx_word *weights;  /* [window / 2][outputs], each for two inputs: the first's in the low byte */
    const fx_long *biases;
    const struct vox54_convolution *next;
} vox54_convolution;

/* shifted_deltas.c explains these. d is at most 3. */
typedef struct {
    fx_word n, d, p, k;
} vox54_sdc;

/* It is all zero for mel cepstra and a codebook. */
typedef struct {
    fx_word unused_cepstra; /* none, or all: they then serve only the VAD and shifted deltas */
    fx_word lpc, lpcc;      /* how many of each: none, or the order of prediction */
    fx_word mel;            /* how many log bands: none, or all */
    fx_word double_deltas;  /* 1 or 0 */
    vox54_sdc sdc;
    const vox54_layer *projection;
    fx_word units, cells, memory; /* the matcher's workspace: what it needs of VOX54_MAX_UNITS, and so on */
    fx_word votes;                /* the size of a frame embedding, up to VOX54_MAX_EMBEDDING */
} vox54_extras;

typedef struct {
    fx_long fingerprint;
    fx_long rate; /* Hz */
    vox54_analysis analysis;
    vox54_vad_limits speech;
    vox54_layout layout;
    fx_word least_frames; /* of speech, for any verdict */
    fx_word ample_frames; /* of speech, for a score with no duration penalty */
    fx_word matcher;      /* its number in VOX54_MATCHERS */
    const void *shared;   /* what all the matcher's models share: its UBM or its network */
    fx_word phrase;       /* 1 if an attempt is one short phrase, which a pause ends */
    vox54_extras extras;
} vox54_recipe;

/* The matchers' own structs. In these names, a voice is a speaker model. A matcher whose model or background is only a
 * layer or a codebook needs none.
 */
typedef struct {
    fx_word centre_q16;     /* Z-norm: the mean gain of impostors */
    fx_word scale_q10;      /* from gain to standard deviations of theirs */
    const fx_word *offsets; /* width / 2 words a codeword: value j in the high byte, j + width / 2 in the low */
} vox54_vq_voice;

typedef struct {
    vox54_layer densities;
    const fx_word *a, *c_q12; /* for each value of a vector; 0 < c <= 4 */
    const fx_word *top_q10;   /* log2 of the largest x - a */
} vox54_gamma_background;

typedef struct {
    vox54_layer gaussians; /* as many for each state in turn */
    fx_word states;
    const fx_long *entries_q10, *exits_q10; /* log2 of probabilities, in VOX54_NEVER..0 */
    const fx_long *moves_q10;               /* likewise: a row for the moves into each state */
} vox54_chmm_voice;

typedef struct {
    vox54_layer frames; /* for each frame c of the takes, end to end: (|c|^2 - 2 x.c) / 256 */
    fx_word takes;
    const fx_word *lengths; /* each over 4 */
} vox54_dtw_voice;

typedef struct {
    vox54_layer first, second; /* their outputs are Q8 */
    vox54_layer last;          /* Q10 log2 of the odds of each speaker, then of an impostor */
} vox54_network;

typedef struct {
    fx_word index; /* of the speaker's class */
    const vox54_network *network;
} vox54_hybrid_nn_voice;

/* A loaded model has a network of its own. */
typedef struct {
    vox54_hybrid_nn_voice model;
    vox54_network network;
} vox54_hybrid_nn_loaded;

/* One branch of the network. The embedding is those of the branches, end to end. */
typedef struct vox54_neural_background {
    fx_word taps;                    /* vectors that the first layer sees */
    const vox54_convolution *layers; /* the last has one position, and a period of 2 or more */
    fx_word centred;                 /* 1 in at most one branch, which reads the bands in Q8 after CMN */
    const struct vox54_neural_background *next;
} vox54_neural_background;

typedef struct {
    fx_word centre_q16;           /* Z-norm: a quarter of the mean cosine of impostors */
    fx_word scale_q10;            /* from there to standard deviations of theirs */
    const fx_word *direction_q13; /* of length 1 */
} vox54_neural_voice;

typedef struct {
    fx_long fingerprint; /* of the recipe that made it */
    fx_word threshold_q10;
    fx_word doubt_q10; /* the duration penalty of a clip with half the ample speech */
    const void *voice; /* the speaker model, in its matcher's own struct */
} vox54_model;

/* A resampling filter, from a codec's rate to a recipe's, which is at most twice that.
 * An export names its own vox54_bridge. */
typedef struct {
    fx_long from_rate, to_rate; /* Hz */
    fx_long step_q16;           /* from one output to the next, in rows */
    fx_word phases, taps;       /* the second is even */
    const fx_word *weights_q14; /* rows of `taps` */
} vox54_filter;

#endif
