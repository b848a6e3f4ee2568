/* The memory that the core works in. Callers provide it and need not look inside.
 *
 * The Python host reads these declarations too, to count their words: define no macro here, and use no condition.
 */
#ifndef VOX54_STATE_H
#define VOX54_STATE_H

#include "vox54_limits.h" /* first, since it may choose a form of the operators */

#include "fx_lanes.h"
#include "vox54_constants.h"
#include "vox54_data.h"

/* One analysed frame. Levels are log2 of energy, plus a constant of the recipe. */
typedef struct {
    fx_word level_q8;                 /* of all the bands together */
    fx_word low_q8;                   /* of the low bands */
    fx_word tone;                     /* VOX54_LOUD_TONE, VOX54_NEW_TONE or 0 */
    fx_word strongest_q8;             /* of the strongest band, after masking */
    fx_word values[VOX54_MAX_VALUES]; /* Q9 mel cepstra, then any Q11 LPC and LPCC, then any Q8 levels of bands */
} vox54_frame;

typedef struct {
    fx_long average_q8, sum;
    int started, filled, shift;
} vox54_dc;

/* The samples of the next FX_LANES frames, after the one sample before them that pre-emphasis needs. */
typedef struct {
    fx_word samples[1 + VOX54_MAX_FRAME + (FX_LANES - 1) * VOX54_MAX_HOP];
    int filled;
    int ready; /* whole frames in `samples` */
} vox54_framer;

typedef struct {
    fx_pairs spectra[2][VOX54_MAX_FFT / VOX54_MIN_SEED * (VOX54_MIN_SEED / 2 + 1)];
    fx_longs bounds[VOX54_MAX_FFT / VOX54_MIN_SEED]; /* one for each group */
} vox54_fft_scratch;

/* A peak of the spectrum that is, or may be, a tone. */
typedef struct {
    int bin;                    /* 0 in a free place */
    fx_word below_q8, above_q8; /* the levels of the bins on either side, in the last frame */
    fx_word level_q8;           /* of its own bin, when it was last steady */
    int evidence;
    int life; /* frames until it is forgotten, or 0 if it is not known to be a tone */
    int age;  /* frames for which it has sounded */
} vox54_track;

typedef struct {
    fx_long rate;
    int phrase;
    vox54_track tracks[VOX54_TONES];
} vox54_tones;

typedef struct {
    fx_long past_q10[VOX54_MAX_BANDS];
    int started;
} vox54_masker;

typedef struct {
    fx_longs windowed[VOX54_MAX_FRAME];
    union {
        vox54_fft_scratch fft;
        fx_pairs pairs[VOX54_MAX_FRAME]; /* for the autocorrelation */
    } scratch;
    fx_longs power[VOX54_MAX_FFT / 2 + 1];
    fx_longs logs_q10[VOX54_MAX_BANDS + 2]; /* of each band, of their sum, and of the low bands' sum */
    vox54_dc dc;
    vox54_framer framer;
    vox54_masker masker;
    vox54_frame frames[FX_LANES];
} vox54_analyser;

/* The latest frames, oldest first. The middle one is the one being decided. */
typedef struct {
    vox54_frame frames[VOX54_SPAN];
    int filled;
} vox54_history;

/* Voice activity detection. */
typedef struct {
    fx_word floor_q8, low_floor_q8;
    fx_word peak_q8, settled_q8; /* up to the newest frame, and up to the middle one */
    fx_word voice_q8;
    fx_word shape_q9[VOX54_VAD_SHAPE];
    int shape_frames;
    int hangover, lull;
    int idle;   /* by how many frames the pauses have outlasted the sounds */
    int spoilt; /* a bit for each frame of the history that holds a tone or a click */
    int held;   /* frames for which they have held the hangover */
    int false_start;
    int phrase;
    fx_long contrast, breadth, variety, movement, grain; /* summed margins over the limits */
} vox54_vad;

/* The probes lie side by side, one to a lane. */
typedef struct {
    fx_longs probes[(VOX54_LOOP_PROBES + FX_LANES - 1) / FX_LANES][2 * VOX54_LOOP_CEPSTRA];
    fx_word nearest[VOX54_LOOP_PROBES];      /* each one's least distance to a later sound */
    fx_word waiting[2 * VOX54_LOOP_CEPSTRA]; /* the next probe */
    int count;                               /* of probes, or -1 while none is waiting either */
    int next, wait;                          /* its place, and the scored frames until it takes it */
    int distances;
    fx_long total;  /* of those */
    fx_long margin; /* of the probes that have been replaced */
} vox54_repetition;

/* Cepstral mean normalisation. */
typedef struct {
    fx_word mean[VOX54_MAX_VALUES + 1];
    int frames;
} vox54_cmn;

/* What `neural` keeps for all its claims. */
typedef struct {
    fx_word memory[VOX54_MAX_MEMORY]; /* of each branch: its layers' inputs, and then its latest frame embedding */
    fx_long sum[VOX54_MAX_EMBEDDING]; /* of the frame embeddings */
    int vectors;
} vox54_embedder;

/* A matcher's running totals for one model. A claim calls its own `tally`. */
typedef struct {
    fx_long sum, weight;
    int frames;
} vox54_accumulator;

typedef struct {
    fx_long tuning_q13;
    fx_word last, before;
} vox54_resonator;

typedef struct {
    fx_ulong seed;
    fx_long pulse;
    vox54_resonator low, high;
    int burst, age, period, next_pulse;
} vox54_test_signal;

#endif
