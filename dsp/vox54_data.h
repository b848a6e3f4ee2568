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
    const fx_word *seed_q13;    /* for each bin of a first transform: its cosines, then its negated sines */
    const fx_word *twiddle_q13; /* (-sin, cos, sin) of 2 pi j / fft, for j = 0..3 fft / 8 */
    const fx_word *mel_spans;   /* (first bin, bin count) of each band, both even */
    const fx_word *mel_weights; /* the bands' weights end to end; a band's sum is below 2^16 */
    const fx_word *dct_q14;     /* a row for each cepstrum, padded to an even length; it includes ln 2 */
} vox54_analysis;

/* speech.c explains these. */
typedef struct {
    fx_word silence_q8; /* a level below this is digital silence */
    fx_word contrast_q8, breadth_q8, variety_q9, movement_q8, grain_q8;
} vox54_speech_limits;

/* From the cepstra of speech frames to the rows that a matcher sees. */
typedef struct {
    fx_word loudness, deltas, running_mean; /* 1 or 0 */
    fx_word width;                          /* words in a row, padded to an even count */
    const fx_word *usual;                   /* where the running mean starts, for each static value */
    const fx_word *scale_q12;               /* for each word of a row */
} vox54_layout;

/* The squared length of every codeword, and of every row searched for, is below 2^29. */
typedef struct {
    fx_word size;  /* a multiple of 4 */
    fx_word width; /* even */
    const fx_word *words;
    const fx_long *squared_lengths;
} vox54_codebook;

typedef enum { VOX54_VQ_PLAIN, VOX54_VQ } vox54_matcher_id;

typedef struct {
    fx_long fingerprint;
    fx_long rate; /* Hz */
    vox54_analysis analysis;
    vox54_speech_limits speech;
    vox54_layout layout;
    fx_word least_frames; /* of speech, for any verdict */
    fx_word ample_frames; /* of speech, for a score with nothing taken off */
    fx_word matcher;      /* a vox54_matcher_id */
    const void *shared;   /* what all the matcher's models share: for vq, the background vox54_codebook */
} vox54_recipe;

/* A speaker under vq. Under vq-plain a speaker is a vox54_codebook. */
typedef struct {
    fx_word centre_q16;     /* what background speakers gain on average */
    fx_word scale_q10;      /* from gain to standard deviations of theirs */
    const fx_word *offsets; /* width / 2 words a codeword: value j in the high byte, j + width / 2 in the low */
} vox54_vq_voice;

typedef struct {
    fx_long fingerprint; /* of the recipe that made it */
    fx_word threshold_q10;
    fx_word doubt_q10; /* taken off the score of a clip with half the ample speech */
    const void *voice;
} vox54_model;

/* From a codec's rate down to a recipe's. */
typedef struct {
    fx_long from_rate, to_rate; /* Hz */
    fx_long step_q16;           /* from one output to the next, in rows */
    fx_word phases, taps;
    const fx_word *weights_q14; /* rows of `taps` */
} vox54_filter;

#endif
