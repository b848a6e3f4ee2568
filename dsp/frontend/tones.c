/* Finds beeps, chimes, whines and hum in the power spectrum, and notches them out.
 *
 * In any one frame, a harmonic of a voice looks like a tone. But its frequency never holds still. So the strongest peak
 * starts a track, which gathers evidence while the bins on either side keep their ratio and do not grow. A suspected
 * track is notched, which leaves the next partial as the strongest peak. With more evidence it is a known tone. That is
 * remembered, and notched whenever its bin is at about its level, so also under speech and at the next beep.
 *
 * A frame is marked, for the VAD to pass over, if a track is suspected, if a tone is too loud for a notch to mend, or
 * if one peak holds most of the power, as in a chirp or the start of a beep.
 */
#include "vox54_stages.h"

#define FIRST_BIN 4       /* of the even bins that are searched */
#define SPARE_BINS 6      /* above the last of them, so that a notch stays inside the spectrum */
#define SUM_SHIFT 8       /* room for adding up the even bins */
#define UNTOUCHED (-1)    /* what a track that cut nothing needs of the other bins */
#define BEYOND_MENDING FX_LONG_MAX

/* One frame's lane of the spectrum. The true power is power * 2^exponent. */
typedef struct {
    fx_longs *power;
    fx_long exponent;
    int lane;
} spectrum;

FX_INLINE fx_long power_at(const spectrum *frame, int bin) { return fx_lane(frame->power + bin, frame->lane); }

/* A log2 that is straight between powers of two, plus a constant. */
FX_INLINE fx_word level_q8_at(const spectrum *frame, int bin)
{
    fx_long power = power_at(frame, bin) | 1, shift = fx_long_norm(power);

    return (fx_word)((frame->exponent - shift) * 256 + (fx_long)(((fx_ulong)power << shift) >> 22));
}

VOX54_API void vox54_start_tones(vox54_tones *tones, const vox54_recipe *recipe)
{
    vox54_track *track;

    tones->rate = recipe->rate;
    tones->phrase = recipe->phrase;
    for (track = tones->tracks; track < tones->tracks + VOX54_TONES; track++)
        track->bin = track->evidence = track->life = track->age = 0;
}

/* Of the even bins: their power over 2^SUM_SHIFT, and the first of those whose upper half is the greatest. */
static void search_bins(const fx_longs *power, int fft, fx_longs *total, fx_longs *strongest)
{
    fx_longs high = fx_right(power[FIRST_BIN - 2], 15), low = fx_and(power[FIRST_BIN - 2], fx_all(0x7FFF));
    fx_longs most = fx_all(-1), bin = fx_all(FIRST_BIN);
    int last = VOX54_SIZE(fft, VOX54_MAX_FFT) / 2 - SPARE_BINS, k;

    FX_UNROLLED(4)
    for (k = FIRST_BIN; k <= last; k += 2) {
        fx_longs upper = fx_right(power[k], 15);

        high = fx_add(high, upper);
        low = fx_add(low, fx_and(power[k], fx_all(0x7FFF)));
        bin = fx_if_less(most, upper, fx_all(k), bin);
        most = fx_max(most, upper);
    }
    *total = fx_add(fx_left(high, 15 - SUM_SHIFT), fx_right(low, SUM_SHIFT));
    *strongest = bin;
}

FX_INLINE void hold_down(const spectrum *frame, int bin, fx_long most)
{
    fx_set_lane(frame->power + bin, frame->lane, fx_lesser(power_at(frame, bin), most));
}

/* Walks down one side of a peak until the power rises again. That side is held to the power there, which it returns. */
static fx_long cut_side(const spectrum *frame, int bin, int step)
{
    fx_long beyond;
    int far = 2;

    while (far < VOX54_TONE_REACH && power_at(frame, bin + step * far) < power_at(frame, bin + step * (far - 1)))
        far++;
    beyond = power_at(frame, bin + step * far);
    while (--far > 0)
        hold_down(frame, bin + step * far, beyond);
    return beyond;
}

static void notch(const spectrum *frame, int bin)
{
    fx_long above = cut_side(frame, bin, 1);

    if (bin > VOX54_TONE_REACH)
        hold_down(frame, bin, fx_lesser(above, cut_side(frame, bin, -1)));
    else /* hum has no lower side to go by */
        for (; bin >= 0; bin--)
            hold_down(frame, bin, 0);
}

/* The tolerance grows with the frequency, as the wander of a voice's harmonics does. */
static void weigh_track(vox54_track *track, const spectrum *frame)
{
    fx_word below_q8 = level_q8_at(frame, track->bin - 1), above_q8 = level_q8_at(frame, track->bin + 1);
    fx_long lower_q8 = (fx_long)below_q8 - track->below_q8, upper_q8 = (fx_long)above_q8 - track->above_q8;
    fx_long rise_q8 = lower_q8 + upper_q8;
    fx_long swell_q8 = fx_greater(0, fx_greater(rise_q8, -rise_q8 - VOX54_TONE_DECAY_Q8));
    fx_long error_q8 = fx_magnitude(upper_q8 - lower_q8) + swell_q8;
    fx_long wander_q8 = 2 * (track->bin - VOX54_TONE_VOICED_BINS);
    fx_long tolerance_q8 = fx_greater(VOX54_TONE_TIGHTEST_Q8, fx_lesser(wander_q8, VOX54_TONE_LOOSEST_Q8));
    int earned = error_q8 < tolerance_q8 ? VOX54_TONE_STEADY : 1;

    track->evidence = error_q8 < 2 * tolerance_q8 ? (int)fx_lesser(track->evidence + earned, VOX54_TONE_KNOWN) : 0;
    track->below_q8 = below_q8;
    track->above_q8 = above_q8;
}

/* Notches a known tone if it is sounding. Returns the total that the other bins need for the frame to be of use. */
static fx_long follow_tone(vox54_track *track, const spectrum *frame, int phrase)
{
    fx_long peak = power_at(frame, track->bin), excess_q8 = (fx_long)level_q8_at(frame, track->bin) - track->level_q8;
    int young;

    track->life--;
    if (excess_q8 < -VOX54_TONE_RANGE_Q8) {
        track->age = (int)fx_greater(track->age - VOX54_TONE_ABSENCE, 0);
        if (phrase) /* a prompt does not come back, so its notch would only cut the speech */
            track->life = (int)fx_greater(track->life - VOX54_TONE_FADING, 0);
        return UNTOUCHED;
    }
    track->age = (int)fx_lesser(track->age + 1, 2 * VOX54_TONE_OLD);
    young = track->age < VOX54_TONE_OLD;
    if (excess_q8 > VOX54_TONE_RANGE_Q8 ||
        (young && peak < fx_greater(power_at(frame, track->bin - 2), power_at(frame, track->bin + 2))))
        return UNTOUCHED;
    notch(frame, track->bin);
    return young ? peak >> (SUM_SHIFT + VOX54_TONE_YOUNG_SHIFT) : peak >> (SUM_SHIFT + VOX54_TONE_OLD_SHIFT);
}

/* Likewise for any track. */
static fx_long follow_track(vox54_track *track, const spectrum *frame, int phrase)
{
    weigh_track(track, frame);
    if (track->evidence >= (track->life > 0 ? VOX54_TONE_SUSPECTED : VOX54_TONE_KNOWN)) {
        fx_word level_q8 = level_q8_at(frame, track->bin);

        if (track->age > 1 && level_q8 < (fx_long)track->level_q8 - VOX54_TONE_DYING_Q8)
            track->age--;
        track->level_q8 = level_q8;
        track->life = VOX54_TONE_LIFE;
    }
    if (track->life > 0)
        return follow_tone(track, frame, phrase);
    if (track->evidence == 0)
        track->bin = track->age = 0;
    if (track->evidence < VOX54_TONE_SUSPECTED)
        return UNTOUCHED;
    notch(frame, track->bin);
    return BEYOND_MENDING;
}

/* Whether the peak at an even bin holds most of the total. A voice's low harmonics come closer to that. */
static int is_pure(const spectrum *frame, int bin, fx_long total, int high)
{
    fx_long lobe = 0;
    int k;

    for (k = bin - 2; k <= bin + 2; k += 2)
        lobe += power_at(frame, k) >> SUM_SHIFT;
    return total - lobe < (high ? lobe >> VOX54_TONE_PURE_HIGH_SHIFT : lobe >> VOX54_TONE_PURE_LOW_SHIFT);
}

/* Starts a track at the peak beside an even bin, unless it has one. It takes a free place, or else a silent tone's. */
static void start_track(vox54_tones *tones, const spectrum *frame, int even)
{
    vox54_track *track;
    int bin = even, chosen = -1, least_life = VOX54_TONE_LIFE, n;

    for (n = even - 1; n <= even + 1; n += 2)
        if (power_at(frame, n) > power_at(frame, bin))
            bin = n;
    for (n = 0; n < VOX54_TONES; n++) {
        track = tones->tracks + n;
        if (fx_magnitude(track->bin - bin) <= 1)
            return;
        if (track->age == 0 && track->life < least_life) {
            least_life = track->life;
            chosen = n;
        }
    }
    if (chosen >= 0) {
        track = tones->tracks + chosen;
        track->bin = bin;
        track->below_q8 = level_q8_at(frame, bin - 1);
        track->above_q8 = level_q8_at(frame, bin + 1);
        track->evidence = track->life = track->level_q8 = 0;
        track->age = 1;
    }
}

/* Changes the first `count` lanes of the power, in order, and sets the `tone` of as many frames. */
VOX54_API void vox54_remove_tones(vox54_tones *tones, int fft, fx_longs *power, fx_longs exponent, vox54_frame *frames,
                                  int count)
{
    fx_longs totals = fx_all(0), bins = fx_all(FIRST_BIN);
    spectrum frame;
    int n;

    frame.power = power;
    for (frame.lane = 0; frame.lane < count; frame.lane++) {
        fx_long needed = UNTOUCHED, total;
        int bin, high;

        frame.exponent = fx_lane(&exponent, frame.lane);
        for (n = 0; n < VOX54_TONES; n++)
            if (tones->tracks[n].bin >= FIRST_BIN - 1)
                needed = fx_greater(needed, follow_track(tones->tracks + n, &frame, tones->phrase));
        if (frame.lane == 0 || needed != UNTOUCHED) /* one search serves every lane that no notch has changed */
            search_bins(power, fft, &totals, &bins);

        total = fx_lane(&totals, frame.lane);
        bin = (int)fx_lane(&bins, frame.lane);
        high = bin * tones->rate >= (fx_long)fft * VOX54_TONE_HIGH_HZ;
        if (needed == BEYOND_MENDING)
            frames[frame.lane].tone = VOX54_NEW_TONE;
        else
            frames[frame.lane].tone = total < needed || is_pure(&frame, bin, total, high) ? VOX54_LOUD_TONE : 0;
        start_track(tones, &frame, bin);
    }
}
