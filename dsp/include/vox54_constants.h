/* The constants that the C shares with the assembly and with the Python host. The file that uses each explains it.
 *
 * They are written only here. The host takes the compiler's values, and writes them out for the assembly, so after a
 * change, rebuild and run `make images`. The assembly stops with a message at a value that its code cannot take.
 */
#ifndef VOX54_CONSTANTS_H
#define VOX54_CONSTANTS_H

/* dc.c */
#define VOX54_DC_BLOCK 128      /* samples; it must stay 128, so that twice their sum is their mean in Q8 */
#define VOX54_DC_MEMORY_SHIFT 4 /* the average settles on about 16 blocks, after following the first few faster */

/* fft.c */
#define VOX54_FFT_SLACK 5 /* what a pass can add to a magnitude: 2.9 by twiddles, 0.8 by rounding, 1 in the bound */

/* tones.c */
#define VOX54_LOUD_TONE 1           /* a frame's mark, where a tone drowns the rest */
#define VOX54_NEW_TONE 2            /* and where one is suspected */
#define VOX54_TONES 5               /* tracks, so as many partials at once */
#define VOX54_TONE_REACH 4          /* bins on either side, at which a notch ends at the latest */
#define VOX54_TONE_DECAY_Q8 170     /* what the two sides may lose between them in a frame: 1 dB each */
#define VOX54_TONE_VOICED_BINS 8    /* the tolerance is 2 in Q8 for each bin above these, */
#define VOX54_TONE_TIGHTEST_Q8 12   /* within these two */
#define VOX54_TONE_LOOSEST_Q8 128
#define VOX54_TONE_STEADY 4         /* evidence from a frame within the tolerance; one within twice that gives 1 */
#define VOX54_TONE_SUSPECTED 8      /* evidence to notch a track, or to renew a known tone */
#define VOX54_TONE_KNOWN 20         /* evidence to remember it */
#define VOX54_TONE_LIFE 500         /* frames for which it is remembered */
#define VOX54_TONE_FADING 100       /* what a frame without it takes off that, in a phrase */
#define VOX54_TONE_RANGE_Q8 640     /* within 7.5 dB of its level, it is taken to be sounding */
#define VOX54_TONE_OLD 32           /* frames of sounding, after which it is a whine and no beep */
#define VOX54_TONE_DYING_Q8 8       /* a frame in which it falls by more does not count, so a chime stays young */
#define VOX54_TONE_ABSENCE 8        /* what a frame without it takes off those */
#define VOX54_TONE_YOUNG_SHIFT 2    /* a beep drowns the rest from 6 dB above it */
#define VOX54_TONE_OLD_SHIFT 9      /* and a whine from 27 dB, where the window's leakage takes over */
#define VOX54_TONE_HIGH_HZ 1024
#define VOX54_TONE_PURE_HIGH_SHIFT 2 /* above that frequency, any peak drowns the rest from 6 dB above it */
#define VOX54_TONE_PURE_LOW_SHIFT 6  /* and below, from 18 dB */

/* mel.c */
#define VOX54_MEL_LOW_Q3 3    /* the low bands are the first 3/8 */
#define VOX54_MEL_SUM_SHIFT 6 /* room for adding up 64 bands */

/* masking.c */
#define VOX54_MASK_MEMORY_SHIFT 4 /* the past is about 16 frames */
#define VOX54_MASK_CLEAR_Q10 3072 /* 9 dB above the past, a band is left alone */
#define VOX54_MASK_SLOPE_Q3 5     /* below that, it loses 5/8 of its shortfall */
#define VOX54_MASK_MOST_Q10 3072  /* and at most 9 dB */

/* lpc.c */
#define VOX54_LPC_WIDE_LIMIT 0x3FFF0000L /* nearly 32, in Q25 */
#define VOX54_LPC_LAG_SHIFT 9            /* room for adding up 512 pairs of products */
#define VOX54_LPC_NOISE_SHIFT 13         /* white noise 39 dB down, which keeps the equations well conditioned */
#define VOX54_LPC_QUOTIENT_BITS 24

/* deltas.c */
#define VOX54_REACH 3 /* frames on either side of a delta */
#define VOX54_SPAN (2 * VOX54_REACH + 1)

/* vad.c */
#define VOX54_DB_Q8 85                         /* one decibel, as a log2 of energy */
#define VOX54_VAD_LOUD_Q8 (7 * VOX54_DB_Q8)    /* above the floor, to add to the hangover */
#define VOX54_VAD_AUDIBLE_Q8 (2 * VOX54_DB_Q8) /* above the floor, to be scored */
#define VOX54_VAD_RANGE_Q8 (35 * VOX54_DB_Q8)  /* below the peak, for either */
#define VOX54_VAD_PEAK_DECAY_Q8 4              /* 5 dB a second */
#define VOX54_VAD_FLOOR_RISE_SHIFT 7           /* the floor falls at once, and rises over about 128 frames */
#define VOX54_VAD_HANGOVER_EARNED 6            /* by a loud frame; every frame spends 1 */
#define VOX54_VAD_HANGOVER_NEEDED 18           /* four loud frames, which a click does not last */
#define VOX54_VAD_HANGOVER_LIMIT 50            /* so speech is followed for a third of a second as it fades */
#define VOX54_VAD_SHAPE 4                      /* cepstra that give a spectrum's broad shape */
#define VOX54_VAD_SHAPE_MEMORY 32              /* loud frames */
#define VOX54_VAD_HISS_Q8 (10 * VOX54_DB_Q8)   /* noise is hiss if its low bands are so far below the whole */
#define VOX54_VAD_HIDDEN_Q9 768                /* the most variety that a frame is then credited with */
#define VOX54_VAD_CLICK_Q8 (20 * VOX54_DB_Q8)  /* above both ends of the history, the middle frame is a click */
#define VOX54_VAD_HOLD 50                      /* frames for which a tone holds the hangover */
#define VOX54_VAD_NOTE_Q9 10000                /* off the movement for each frame of a new tone: a few of speech */
#define VOX54_VAD_ONSET 8                      /* fewer scored frames before a tone are a false start */
#define VOX54_VAD_JUDGED 50                    /* fewer are too few to be judged one by their margins */
#define VOX54_VAD_LOUDER_Q8 (6 * VOX54_DB_Q8)  /* above the scored frames, to show them up as one */
#define VOX54_VAD_IDLE 200                     /* frames more of pause than of sound, for sounds to be sparse */
#define VOX54_VAD_CLIMB_Q8 (VOX54_DB_Q8 / 2)   /* what their level can gain in a frame */
#define VOX54_VAD_FAINT_Q8 (12 * VOX54_DB_Q8)  /* below it, a frame adds to a lull */
#define VOX54_VAD_LULL 120                     /* frames, after which faint sounds are no longer scored */
#define VOX54_VAD_MARGIN_LIMIT 0x40000000L

/* repetition.c */
#define VOX54_LOOP_CEPSTRA 6     /* at each end of a sound */
#define VOX54_LOOP_STEP 20       /* scored frames from one probe to the next */
#define VOX54_LOOP_PROBES 11     /* so a loop may hold 2.4 s of speech */
#define VOX54_LOOP_NEAR_Q7 39    /* of the mean distance: a probe that is matched more nearly counts against the clip */
#define VOX54_LOOP_FAR_Q7 48     /* and one counts for it no more than at this */
#define VOX54_LOOP_MEMORY 0x4000 /* distances in their mean */

/* cmn.c */
#define VOX54_CMN_HEAD_START 40 /* the prior mean counts as this many frames already heard */
#define VOX54_CMN_MEMORY 512    /* frames, after which old ones fade */

/* features.c */
#define VOX54_FEATURE_LIMIT 2047 /* of a feature vector's values and a recipe's codewords */

/* accumulator.c */
#define VOX54_ACCUMULATOR_TERM_LIMIT 0x3FFFFL /* 2^18 - 1: some fifty times a usual frame's */
#define VOX54_ACCUMULATOR_FRAMES 8192         /* 2^13, so a total stays below 2^31 */

/* The matchers. */
#define VOX54_SHORTLIST 3                /* nearest codewords that a search keeps */
#define VOX54_NEVER (-0x10000000L)       /* the log of a path that cannot be taken */
#define VOX54_VQ_ORDINARY 65536L         /* squared distance for each value: one standard deviation */
#define VOX54_GAMMA_LEAST_LOG_Q10 (-6 * 1024)
#define VOX54_CHMM_GAIN_LIMIT 0x1FFFFL   /* of one frame: 128 bits */
#define VOX54_DTW_SLACK 4                /* frames at either end of a take that a warp may skip */
#define VOX54_HYBRID_NN_MOST_ACTIVE_Q8 4095
#define VOX54_NEURAL_EMBEDDING_BITS 11   /* of a magnitude: with under 256 values, the length is below 2^15 */

/* observer.c */
#define VOX54_PROMPT_CEPSTRA 16
#define VOX54_PROMPT_DELTAS 7                     /* of cepstra */
#define VOX54_PROMPT_CLEAR_Q8 (6 * VOX54_DB_Q8)   /* above the floor, where loudness begins; it is full 8 dB higher */
#define VOX54_PROMPT_RANGE_Q8 (20 * VOX54_DB_Q8)  /* below the peak, likewise */
#define VOX54_PROMPT_ONSET_Q8 (10 * VOX54_DB_Q8)

/* prompt.c */
#define VOX54_PROMPT_DIGITS 5
#define VOX54_PROMPT_CODEWORDS 48
#define VOX54_PROMPT_SHORTEST 4        /* states of a digit */
#define VOX54_PROMPT_LONGEST 50
#define VOX54_PROMPT_TOKEN 6           /* words */
#define VOX54_PROMPT_USUAL_SHIFT 15    /* a distance of 1, which is usual for the person's own speech, is 2^15 */
#define VOX54_PROMPT_FOREIGN_Q9 1152   /* the most that the distance from the codebook counts for in a ratio */
#define VOX54_PROMPT_FARTHEST_Q5 96    /* and the most that any distance counts for in a mean */
#define VOX54_PROMPT_WORST_Q7 256      /* of a ratio */
#define VOX54_PROMPT_PAUSE_Q7 115      /* what a quiet step costs in a pause; a loud one costs 1.5 more */
#define VOX54_PROMPT_BARRED 30000
#define VOX54_PROMPT_RATIO_Q7 188      /* the most that a digit's mean ratio may be */
#define VOX54_PROMPT_EXTRA_Q7 768      /* the most loudness that the pauses may hold: that of 6 steps */
#define VOX54_PROMPT_UNORDERED_Q10 150 /* taken off the mean distance from the codebook, where that stands in */
#define VOX54_PROMPT_FINAL_STEPS 25    /* of the last pause, which end an attempt */
#define VOX54_PROMPT_LEAST_FRAMES 80   /* of speech, for any verdict */

/* The link. */
#define VOX54_WAIT_SECONDS 1  /* for a reply */
#define VOX54_DIGIT_SECONDS 2 /* of a take that holds one digit */

#endif
