/* For Frama-C's Eva, with an export of vq: no samples make the core overflow, or stray outside an array.
 *
 * The proof is by induction. prove_start shows that the state begins within an invariant. prove_step takes any such
 * state through every stage. The others show what intervals alone cannot: that sums and running means stay within the
 * invariant. They cut a range into cases, and take any input that prove_step shows the stage can get.
 */
#include "__fc_builtin.h"

#include "vox54_core.c"
#include "vox54_speakers.h"
#include "vox54_tables.h"

/* A range is its least value and its most. */
#define WORD -32768L, 32767L
#define LOG -36000L, 80000L
#define LEVEL -9000L, 20000L
#define CEPSTRUM -10520L, 10520L
#define STATIC -29000L, 29000L

#define DC_AVERAGE -0x1000000L, 0x1000000L
#define DC_SUM(filled) -32768L * (filled), 32767L * (filled)
#define MASKER_PAST -100000L, 150000L
#define NOISE_FLOOR -16000L, 32767L
#define SHAPE_MEAN -10900L, 10900L
#define STATIC_MEAN -31000L, 31000L
#define TOTAL_SUM(frames) -0x40000L * (frames) + ((frames) > 0), 0x3FFFFL * (frames)
#define TOTAL_WEIGHT(frames) (frames), 0x3FFFFL * (frames)
#define CASES 64

#define any Frama_C_long_interval
#define HOLDS(x, ...) (checking ? require(x, __VA_ARGS__) : (void)((x) = any(__VA_ARGS__)))

static vox54_verifier verifier;
static vox54_claim claim;
static fx_word samples[VOX54_MAX_FRAME];
static int checking;

static void require(long x, long least, long most) { /*@ assert least <= x <= most; */ }

static long any_in_case(int n, long least, long most)
{
    long width = (most - least) / CASES + 1;
    return any(fx_lesser(least + n * width, most), fx_lesser(least + (n + 1) * width, most));
}

static void start_with_junk(void)
{
    Frama_C_make_unknown((char *)&verifier, sizeof verifier);
    Frama_C_make_unknown((char *)&claim, sizeof claim);
    Frama_C_make_unknown((char *)samples, sizeof samples);
    claim.model = vox54_speakers[0].model;
    require(vox54_start(&verifier, &vox54_tables, &claim, 1), 1, 1);
}

static void frame_invariant(vox54_frame *frame)
{
    HOLDS(frame->level_q8, LEVEL);
    HOLDS(frame->low_q8, LEVEL);
    HOLDS(frame->strongest_q8, LEVEL);
    HOLDS(frame->tone, 0, VOX54_NEW_TONE);
    for (int k = 0; k < VOX54_MAX_VALUES; k++)
        HOLDS(frame->values[k], CEPSTRUM);
}

/* With `checking` clear, each of these makes the state any that is within its part of the invariant. */
static void counts_invariant(void)
{
    vox54_vad *vad = &verifier.vad;
    fx_long *margins[] = {&vad->contrast, &vad->breadth, &vad->variety, &vad->movement,
                          &vad->grain};

    for (int n = 0; n < 5; n++)
        HOLDS(*margins[n], -VOX54_VAD_MARGIN_LIMIT, VOX54_VAD_MARGIN_LIMIT);
    HOLDS(vad->peak_q8, LEVEL);
    HOLDS(vad->settled_q8, -32768L, 20000L);
    HOLDS(vad->voice_q8, -32768L, 20000L);
    HOLDS(vad->spoilt, 0, WHOLE_HISTORY);
    HOLDS(vad->held, 0, VOX54_VAD_HOLD);
    HOLDS(vad->lull, 0, VOX54_VAD_LULL);
    HOLDS(vad->idle, 0, 2 * VOX54_VAD_IDLE);
    HOLDS(vad->hangover, 0, VOX54_VAD_HANGOVER_LIMIT);
    HOLDS(vad->shape_frames, 0, VOX54_VAD_SHAPE_MEMORY);
    HOLDS(verifier.history.filled, 0, VOX54_SPAN);
    HOLDS(verifier.cmn.frames, VOX54_CMN_HEAD_START, VOX54_CMN_MEMORY);
    HOLDS(verifier.speech_frames, 0, FX_LONG_MAX - 1);
}

static void means_invariant(void)
{
    HOLDS(verifier.vad.floor_q8, NOISE_FLOOR);
    HOLDS(verifier.vad.low_floor_q8, NOISE_FLOOR);
    for (int k = 0; k < VOX54_VAD_SHAPE; k++)
        HOLDS(verifier.vad.shape_q9[k], SHAPE_MEAN);
    for (int k = 0; k <= VOX54_MAX_VALUES; k++)
        HOLDS(verifier.cmn.mean[k], STATIC_MEAN);
}

static void tones_invariant(void)
{
    for (vox54_track *track = verifier.tones.tracks; track < verifier.tones.tracks + VOX54_TONES; track++) {
        HOLDS(track->bin, 0, VOX54_MAX_FFT / 2 - SPARE_BINS + 1);
        HOLDS(track->evidence, 0, VOX54_TONE_KNOWN);
        HOLDS(track->life, 0, VOX54_TONE_LIFE);
        HOLDS(track->age, 0, 2 * VOX54_TONE_OLD);
    }
}

static void repetition_invariant(void)
{
    vox54_repetition *repetition = &verifier.repetition;

    HOLDS(repetition->count, -1, VOX54_LOOP_PROBES);
    HOLDS(repetition->next, 0, VOX54_LOOP_PROBES - 1);
    HOLDS(repetition->wait, 0, VOX54_LOOP_STEP);
    HOLDS(repetition->distances, 0, VOX54_LOOP_MEMORY - 1);
    HOLDS(repetition->total, 0, VOX54_LOOP_MEMORY * 32767L);
    HOLDS(repetition->margin, -VOX54_VAD_MARGIN_LIMIT, VOX54_VAD_MARGIN_LIMIT);
}

static void probes_invariant(void)
{
    for (int n = 0; n < VOX54_LOOP_PROBES; n++)
        for (int k = 0; k < SOUND; k++)
            HOLDS(verifier.repetition.probes[n][k], WORD);
}

static void accumulator_invariant(int frames)
{
    HOLDS(claim.tally.frames, frames, frames);
    HOLDS(claim.tally.sum, TOTAL_SUM(frames));
    HOLDS(claim.tally.weight, TOTAL_WEIGHT(frames));
}

static void dc_invariant(int filled)
{
    vox54_dc *dc = &verifier.analyser.dc;

    HOLDS(dc->started, 1, 1);
    HOLDS(dc->filled, filled, filled);
    HOLDS(dc->shift, 0, 4);
    HOLDS(dc->sum, DC_SUM(filled));
}

/* The masker, the history and the probes read nothing that they have not written, so their values are left out at the
 * start. */
static void any_state(void)
{
    start_with_junk();
    checking = 0;
    counts_invariant();
    tones_invariant();
    repetition_invariant();
    means_invariant();
    probes_invariant();
    for (int t = 0; t < VOX54_SPAN; t++)
        frame_invariant(verifier.history.frames + t);
    for (int band = 0; band < VOX54_MAX_BANDS; band++)
        verifier.analyser.masker.past_q10[band] = any(MASKER_PAST);
    verifier.analyser.masker.started = any(0, 1);
    verifier.analyser.dc.average_q8 = any(DC_AVERAGE);
}

void prove_start(void)
{
    start_with_junk();
    checking = 1;
    counts_invariant();
    tones_invariant();
    repetition_invariant();
    means_invariant();
    accumulator_invariant(0);
    vox54_remove_dc(&verifier.analyser.dc, samples, 1);
    dc_invariant(1);
    require(verifier.analyser.dc.average_q8, DC_AVERAGE);
}

/* The last sample of a frame. The totals' ranges are widest at the last count before halving. */
void prove_step(void)
{
    any_state();
    dc_invariant(VOX54_DC_BLOCK - 1);
    accumulator_invariant(VOX54_ACCUMULATOR_FRAMES - 1);
    verifier.analyser.framer.filled = VOX54_MAX_FRAME;
    vox54_step(&verifier, samples, 1);

    checking = 1;
    counts_invariant();
    tones_invariant();
    repetition_invariant();
    probes_invariant();
    for (int t = 0; t < VOX54_SPAN; t++)
        frame_invariant(verifier.history.frames + t);
    for (int band = 0; band < VOX54_MAX_BANDS; band++) {
        require(verifier.analyser.logs_q10[band], LOG);
        require(verifier.analyser.logs_q10[band] + VOX54_MASK_MOST_Q10, LOG); /* before masking */
    }
    require((long)verifier.history.frames[VOX54_REACH].level_q8 - verifier.vad.peak_q8, STATIC);
}

/* Eva checks a pointer against the whole variable that it points into, so here each buffer is a variable. */
void prove_buffers(void)
{
    static vox54_framer framer;
    static vox54_fft_scratch scratch;
    static vox54_masker masker;
    static vox54_frame frame;
    static fx_longs windowed[VOX54_MAX_FRAME], power[VOX54_MAX_FFT / 2 + 1], logs_q10[VOX54_MAX_BANDS + 2];
    static fx_word vector[VOX54_MAX_WIDTH];
    const vox54_analysis *analysis = &vox54_tables.analysis;

    any_state();
    accumulator_invariant(0);
    Frama_C_make_unknown((char *)framer.samples, sizeof framer.samples);
    vox54_window(analysis, &framer, windowed);
    vox54_power_spectrum(analysis, windowed, &scratch, power);
    vox54_remove_tones(&verifier.tones, analysis->fft, power, 0, &frame, 1);
    vox54_log_mel(analysis, power, 0, logs_q10);
    vox54_mask(&masker, analysis->bands, &frame, 1, logs_q10);
    vox54_cepstrum(analysis, logs_q10, &frame);
    verifier.vad.peak_q8 = any(LEVEL);
    vox54_make_vector(&verifier, vector);
    vox54_match(&verifier, vector, 1);
}

void prove_decision(void)
{
    any_state();
    accumulator_invariant(0);
    vox54_decide(&verifier, &claim);
    accumulator_invariant(VOX54_ACCUMULATOR_FRAMES);
    claim.tally.frames = any(1, VOX54_ACCUMULATOR_FRAMES);
    claim.tally.weight = any(1, claim.tally.weight);
    vox54_decide(&verifier, &claim);
    vox54_heard_enough(&verifier);
}

void prove_framing(void)
{
    static vox54_framer alone, *framer = &alone;

    start_with_junk();
    for (int filled = 1; filled <= 1 + VOX54_MAX_FRAME; filled++) {
        framer->filled = filled;
        framer->ready = filled > VOX54_MAX_FRAME;
        require(vox54_fill_frames(framer, &vox54_tables.analysis, samples, any(1, INT_MAX)), 1, VOX54_MAX_FRAME);
        require(framer->filled, 1, 1 + VOX54_MAX_FRAME);
        require(framer->ready, 0, 1);
    }
}

/* Any piece of a block does what so many single samples do. A whole frame crosses blocks. */
void prove_dc(void)
{
    vox54_dc *dc = &verifier.analyser.dc;

    start_with_junk();
    for (int filled = 0; filled < VOX54_DC_BLOCK; filled++) {
        for (int count = 1; count <= VOX54_MAX_FRAME; count += VOX54_MAX_FRAME - 1) {
            checking = 0;
            dc_invariant(filled);
            dc->average_q8 = any(DC_AVERAGE);
            Frama_C_make_unknown((char *)samples, sizeof samples);
            vox54_remove_dc(dc, samples, count);
            checking = 1;
            dc_invariant((filled + count) % VOX54_DC_BLOCK);
        }
    }
    for (int n = 0; n < CASES; n++) {
        checking = 0;
        dc_invariant(VOX54_DC_BLOCK);
        dc->average_q8 = any_in_case(n, DC_AVERAGE);
        end_block(dc);
        require(dc->average_q8, DC_AVERAGE);
    }
}

void prove_means(void)
{
    any_state();
    for (int n = 0; n < CASES; n++) {
        vox54_masker *masker = &verifier.analyser.masker;
        fx_word value = any(STATIC);

        for (int started = 0; started <= 1; started++) {
            fx_longs log_q10 = any(LOG);

            masker->started = started;
            masker->past_q10[0] = any_in_case(n, MASKER_PAST);
            vox54_mask(masker, 1, verifier.history.frames, 1, &log_q10);
            require(masker->past_q10[0], MASKER_PAST);
        }

        require(next_floor(any_in_case(n, NOISE_FLOOR), any(LEVEL), any(0, 1)), NOISE_FLOOR);

        require(fx_follow(any_in_case(n, SHAPE_MEAN), any(CEPSTRUM), any(0, 32768L)), SHAPE_MEAN);

        verifier.cmn.mean[0] = any_in_case(n, STATIC_MEAN);
        vox54_apply_cmn(&verifier.cmn, &value, 1);
        require(verifier.cmn.mean[0], STATIC_MEAN);
    }
}

static void accumulate_from(int least, int most)
{
    for (int frames = least; frames <= most; frames++) {
        checking = 0;
        accumulator_invariant(frames);
        vox54_accumulate(&claim.tally, any(-FX_LONG_MAX, FX_LONG_MAX), any(-FX_LONG_MAX, FX_LONG_MAX));
        checking = 1;
        accumulator_invariant(1 + (frames < VOX54_ACCUMULATOR_FRAMES ? frames : VOX54_ACCUMULATOR_FRAMES / 2));
    }
}

/* In runs, as Eva slows with the length of a loop. */
void prove_accumulator(void)
{
    for (int least = 0; least <= VOX54_ACCUMULATOR_FRAMES; least += 64)
        accumulate_from(least, fx_lesser(least + 63, VOX54_ACCUMULATOR_FRAMES));
}

void prove_resampler(void)
{
    static vox54_resampler resampler;
    fx_long most_q16;

    Frama_C_make_unknown((char *)samples, sizeof samples);
    require(vox54_start_resampler(&resampler, VOX54_FILTER, &vox54_tables, vox54_bridge.from_rate), 1, 1);
    most_q16 = resampler.place_q16;
    require(most_q16 & 0xFFFF, 0, 0);
    for (fx_long place_q16 = 0; place_q16 <= most_q16; place_q16 += 0x10000L) {
        Frama_C_make_unknown((char *)resampler.past, sizeof resampler.past);
        resampler.newest = any(0, VOX54_MAX_TAPS - 1);
        resampler.place_q16 = place_q16;
        vox54_resample(&resampler, samples, 1);
        require(resampler.newest, 0, VOX54_MAX_TAPS - 1);
        require(resampler.place_q16, 0, most_q16);
        require(resampler.place_q16 & 0xFFFF, 0, 0);
    }
}
