/* What Python calls: whole arrays at a time, through one table of functions for each CPU back end.
 *
 * cffi reads these declarations too: keep them free of macros.
 */
#ifndef VOX54_BACKEND_H
#define VOX54_BACKEND_H

#include <stddef.h>
#include <stdint.h>

#include "link/vox54_hooks.h"

/* A verifier and its claims, in memory that the caller aligns to 64 bytes. */
typedef struct vox54_session vox54_session;

typedef struct {
    fx_long score_q10, verdict, sum, weight;
} vox54_outcome;

/* Where `listen` copies what each stage produced. A null pointer asks for nothing; the others advance. */
typedef struct {
    fx_word *samples;
    fx_long *windowed, *power, *logs_q10;
    fx_word *cepstra_q9, *predicted_q11, *voiced, *vectors;
} vox54_taps;

/* A codebook in training. `words` and `room` have 3 codewords to spare. */
typedef struct {
    int width;
    fx_word *words;
    fx_long *room;
    int64_t *sums;      /* width + 1 for each codeword */
    fx_long *indices;   /* for each vector, from the latest pass */
    int64_t *distances; /* likewise */
} vox54_cells;

typedef struct {
    const char *name;
    size_t (*session_size)(int claim_count);

    /* The second returns how many frames it wrote, and can be called again with the samples that follow. */
    void (*start_cepstra)(vox54_session *);
    size_t (*cepstra)(vox54_session *, const vox54_analysis *, const fx_word *samples, size_t count, fx_word *out);

    int (*start)(vox54_session *, const vox54_recipe *, const vox54_model *const *models, int count);
    void (*listen)(vox54_session *, const fx_word *samples, size_t count, vox54_taps *);
    void (*match)(vox54_session *, const fx_word *vectors, size_t count);
    const fx_long *(*embedding_sum)(const vox54_session *);
    fx_long (*speech_frames)(const vox54_session *);
    fx_long (*scored_frames)(const vox54_session *session);
    int (*repeats)(const vox54_session *session);
    int (*heard_enough)(const vox54_session *);
    void (*outcomes)(const vox54_session *, vox54_outcome *out);

    /* A prompted attempt. `observe` takes the place of `listen`, and returns how many observations it wrote. */
    size_t (*observe)(vox54_session *, const fx_word *samples, size_t count, fx_word *observations);
    int (*start_prompt)(vox54_session *, const fx_word *digits, const fx_word *templates, int count);
    int (*match_prompt)(vox54_session *, const fx_word *observations, size_t count); /* returns whether it has ended */
    void (*prompt_outcome)(const vox54_session *, int claim, vox54_outcome *out);
    fx_long (*known_prompt)(vox54_session *); /* against its first claim */

    /* As a door unit. The session lends its memory. */
    vox54_door_status (*attempt)(vox54_session *, const vox54_setup *, const char *name);
    int (*is_model)(const vox54_setup *); /* whether its words and longs, which fill their room, are one */

    /* Each returns how many samples it made. `out` has room for twice `count`. */
    size_t (*resample)(const vox54_filter *, const fx_word *samples, size_t count, fx_word *out);
    size_t (*test_signal)(fx_word *samples, size_t room);

    /* Exact for any words. It works out the codebook's squared lengths, in `room` for them. Returns the sum of the
     * distances; with null `indices`, that alone. */
    double (*nearest)(const fx_word *words, int size, int width, fx_long *room, const fx_word *vectors, size_t count,
                      fx_long *indices, int64_t *distances);
    void (*shortlist)(const vox54_codebook *, const fx_word *vectors, size_t count, fx_long *indices,
                      int64_t *distances);
    void (*sum_cells)(const fx_word *vectors, size_t count, int width, const fx_long *indices, int64_t *sums);
    void (*refine)(const vox54_cells *, int size, const fx_word *vectors, size_t count, int passes, double reach);
    void (*split)(const vox54_cells *, int size, const fx_word *vectors, size_t count, int more);
} vox54_backend;

typedef struct {
    int number;
    const char *name, *model; /* the second is the name of a struct */
} vox54_registration;

/* The entries of dsp/matchers/register.h. Null past the last. */
const vox54_registration *vox54_registered_matcher(int index);

/* The back ends that this CPU can run, slowest first. Null past the last. */
const vox54_backend *vox54_usable_backend(int index);

#endif
