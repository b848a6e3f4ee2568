/* Voice activity detection (VAD), which answers three questions.
 *
 * Which frames to score? Those above the noise floor, in or just after a run of loud frames, with no tone or click near
 * enough to spoil their deltas. Each loud frame adds to a hangover, which runs down in a pause. After speech, a long
 * lull ends the scoring until something is about as loud as the speech was.
 *
 * Was that speech at all? No single frame can tell, so five margins are summed over the loud frames:
 *   contrast  speech stands well clear of the floor; the swell of steady noise or of a crowd does not
 *   breadth   its energy is spread over several bands; a tone's is not
 *   variety   its broad spectral shape keeps changing; that of noise does not, however it is switched on and off
 *   movement  its fine spectral ripple moves from frame to frame; that of a held note does not
 *   grain     yet the ripple lasts longer than a frame; that of noise does not, however it is coloured
 *
 * Was all that came before a false start? It was if a tone follows the first few frames, which were its onset, or if it
 * was sparse or not like speech and something louder follows. It is then forgotten.
 *
 * The time constants in vox54_constants.h count frames, and suit a hop of about 10 ms.
 */
#include "vox54_stages.h"

/* Bits of `spoilt`, whose lowest stands for the newest frame. */
#define WHOLE_HISTORY ((1 << VOX54_SPAN) - 1)
#define MIDDLE_FRAME (1 << VOX54_REACH)
#define LATEST_FRAMES (2 * MIDDLE_FRAME - 1)

static void start_afresh(vox54_vad *vad)
{
    int k;

    for (k = 0; k < VOX54_VAD_SHAPE; k++)
        vad->shape_q9[k] = 0;
    vad->shape_frames = vad->hangover = vad->lull = vad->idle = 0;
    vad->contrast = vad->breadth = vad->variety = vad->movement = vad->grain = 0;
    vad->voice_q8 = FX_WORD_MIN;
    vad->false_start = 1;
}

VOX54_API void vox54_start_vad(vox54_vad *vad, const vox54_recipe *recipe)
{
    vad->phrase = recipe->phrase;
    vad->floor_q8 = vad->low_floor_q8 = FX_WORD_MAX;
    vad->settled_q8 = FX_WORD_MIN;
    vad->spoilt = vad->held = vad->peak_q8 = 0;
    start_afresh(vad);
}

static fx_word next_floor(fx_long floor_q8, fx_long level_q8, int spoilt)
{
    fx_long rise_q8 = spoilt ? 0 : fx_round(level_q8 - floor_q8, VOX54_VAD_FLOOR_RISE_SHIFT);
    return (fx_word)fx_lesser(level_q8, floor_q8 + rise_q8);
}

/* Follows the middle frame, unless digital silence is near: that comes from an editor or a codec, not from the room. */
static void track_floors(vox54_vad *vad, const vox54_history *history, fx_word silence_q8)
{
    const vox54_frame *middle = history->frames + VOX54_REACH;
    int t;

    for (t = 0; t < VOX54_SPAN; t++)
        if (history->frames[t].level_q8 < silence_q8)
            return;
    vad->floor_q8 = next_floor(vad->floor_q8, middle->level_q8, vad->spoilt);
    vad->low_floor_q8 = next_floor(vad->low_floor_q8, middle->low_q8, vad->spoilt);
}

static fx_word next_peak(fx_long peak_q8, fx_long level_q8)
{
    return (fx_word)fx_greater(level_q8, peak_q8 - VOX54_VAD_PEAK_DECAY_Q8);
}

/* A frame settles into the peak only as the middle one, when it is known to be no tone or click. */
static void track_peak(vox54_vad *vad, const vox54_history *history)
{
    int t;

    vad->settled_q8 = next_peak(vad->settled_q8, vad->spoilt ? FX_WORD_MIN : history->frames[VOX54_REACH].level_q8);
    vad->peak_q8 = vad->settled_q8;
    for (t = VOX54_REACH + 1; t < VOX54_SPAN; t++)
        vad->peak_q8 = next_peak(vad->peak_q8, history->frames[t].level_q8);
}

/* How far a frame is above the floor. In hiss, such as rain, a voice stands out better in the low bands. But so does a
 * faint rumble, so the whole must rise too. A phrase needs few frames and is spoilt by stray ones, so does without. */
static fx_long contrast_q8(const vox54_vad *vad, const vox54_frame *frame)
{
    fx_long whole_q8 = (fx_long)frame->level_q8 - vad->floor_q8;
    fx_long low_q8 = (fx_long)frame->low_q8 - vad->low_floor_q8 - VOX54_DB_Q8;

    if (vad->phrase || (fx_long)vad->floor_q8 - vad->low_floor_q8 < VOX54_VAD_HISS_Q8)
        return whole_q8;
    return fx_greater(whole_q8, fx_lesser(low_q8, 3 * whole_q8));
}

static int stands_out(const vox54_vad *vad, const vox54_frame *frame, fx_long by_q8)
{
    return contrast_q8(vad, frame) > by_q8 && frame->level_q8 > (fx_long)vad->peak_q8 - VOX54_VAD_RANGE_Q8;
}

/* Hiss hides most of a voice's variety, but what the low bands gain over the whole is a change of shape too. */
static void weigh_evidence(vox54_vad *vad, const vox54_recipe *recipe, const vox54_frame *frame,
                           const vox54_frame *previous)
{
    const vox54_vad_limits *limits = &recipe->speech;
    fx_long clear_q8 = contrast_q8(vad, frame), hidden_q8 = clear_q8 - frame->level_q8 + vad->floor_q8;
    fx_long variety_q9 = fx_lesser(4 * hidden_q8, VOX54_VAD_HIDDEN_Q9), ripple_q9 = 0, flux_q9 = 0, share_q15;
    int k;

    if (vad->shape_frames < VOX54_VAD_SHAPE_MEMORY)
        vad->shape_frames++;
    share_q15 = (fx_long)32768L / vad->shape_frames;
    for (k = 0; k < VOX54_VAD_SHAPE; k++) {
        vad->shape_q9[k] = fx_follow(vad->shape_q9[k], frame->values[k], share_q15);
        variety_q9 += fx_magnitude((fx_long)frame->values[k] - vad->shape_q9[k]);
    }
    for (k = VOX54_VAD_SHAPE; k < recipe->analysis.cepstra; k++) { /* both stay under 2^21, their limits under 2^9 */
        ripple_q9 += fx_magnitude(frame->values[k]);
        flux_q9 += fx_magnitude((fx_long)frame->values[k] - previous->values[k]);
    }

    vox54_add_margin(&vad->contrast, clear_q8 - limits->contrast_q8);
    vox54_add_margin(&vad->breadth, (fx_long)frame->level_q8 - frame->strongest_q8 - limits->breadth_q8);
    vox54_add_margin(&vad->variety, variety_q9 - limits->variety_q9);
    vox54_add_margin(&vad->movement, flux_q9 - (ripple_q9 * limits->movement_q8 >> 8));
    vox54_add_margin(&vad->grain, ripple_q9 - (flux_q9 * limits->grain_q8 >> 8));
}

/* A tone or click holds the hangover for a while, less what its onset earned. Music is one new tone after another. */
static void pass_over(vox54_vad *vad, const vox54_frame *newest)
{
    if (newest->tone == VOX54_NEW_TONE && vad->hangover > 0)
        vox54_add_margin(&vad->movement, -VOX54_VAD_NOTE_Q9);
    if (vad->held == 0)
        vad->hangover = (int)fx_greater(vad->hangover - 2 * VOX54_VAD_HANGOVER_EARNED, 0);
    if (vad->held < VOX54_VAD_HOLD)
        vad->held++;
    else if (vad->hangover > 0)
        vad->hangover--;
}

static int counted(int count, int step, int most) { return (int)fx_greater(0, fx_lesser(count + step, most)); }

static void hear_newest(vox54_vad *vad, const vox54_recipe *recipe, const vox54_frame *newest, fx_long scored)
{
    fx_long above_voice_q8 = (fx_long)newest->level_q8 - vad->voice_q8;
    int like_speech = vox54_sounds_like_speech(vad);

    vad->held = 0;
    if (vad->hangover > 0)
        vad->hangover--;
    vad->lull = like_speech && above_voice_q8 <= -VOX54_VAD_FAINT_Q8 ? counted(vad->lull, 1, VOX54_VAD_LULL) : 0;
    if (vad->shape_frames == VOX54_VAD_SHAPE_MEMORY && !vad->phrase) /* the takes of a phrase are sparse by right */
        vad->idle = counted(vad->idle, vad->hangover < VOX54_VAD_HANGOVER_NEEDED ? 1 : -1, 2 * VOX54_VAD_IDLE);
    if (vad->lull == VOX54_VAD_LULL || !stands_out(vad, newest, VOX54_VAD_LOUD_Q8))
        return;
    if (scored >= VOX54_VAD_JUDGED && (!like_speech || vad->idle >= VOX54_VAD_IDLE) &&
        above_voice_q8 > VOX54_VAD_LOUDER_Q8)
        start_afresh(vad);
    vad->hangover = (int)fx_lesser(vad->hangover + VOX54_VAD_HANGOVER_EARNED, VOX54_VAD_HANGOVER_LIMIT);
    weigh_evidence(vad, recipe, newest, newest - 1);
}

/* The loudest of the scored frames. After the first of them it climbs slowly, so that a louder sound shows as such. */
static void track_voice(vox54_vad *vad, fx_long level_q8)
{
    if (vad->shape_frames == VOX54_VAD_SHAPE_MEMORY)
        level_q8 = fx_lesser(level_q8, (fx_long)vad->voice_q8 + VOX54_VAD_CLIMB_Q8);
    vad->voice_q8 = (fx_word)fx_greater(level_q8, (fx_long)vad->voice_q8 - 1);
}

/* Takes in the history's newest frame, and says whether its middle frame should be scored. `scored` counts those that
 * have been. If it sets `false_start`, they must be forgotten. */
VOX54_API int vox54_run_vad(vox54_vad *vad, const vox54_recipe *recipe, const vox54_history *history, fx_long scored)
{
    const vox54_frame *middle = history->frames + VOX54_REACH, *newest = history->frames + VOX54_SPAN - 1;

    vad->false_start = 0;
    vad->spoilt = (2 * vad->spoilt + (history->frames[history->filled - 1].tone != 0)) & WHOLE_HISTORY;
    if (history->filled < VOX54_SPAN)
        return 0;
    if (middle->level_q8 > fx_greater(history->frames[0].level_q8, newest->level_q8) + VOX54_VAD_CLICK_Q8)
        vad->spoilt |= MIDDLE_FRAME;
    if (newest->tone && scored < VOX54_VAD_ONSET) {
        start_afresh(vad);
        vad->settled_q8 = FX_WORD_MIN;
    }
    track_floors(vad, history, recipe->speech.silence_q8);
    track_peak(vad, history);
    if (vad->spoilt & LATEST_FRAMES)
        pass_over(vad, newest);
    else
        hear_newest(vad, recipe, newest, scored);

    if (vad->spoilt || vad->hangover < VOX54_VAD_HANGOVER_NEEDED || !stands_out(vad, middle, VOX54_VAD_AUDIBLE_Q8))
        return 0;
    track_voice(vad, middle->level_q8);
    return 1;
}

VOX54_API int vox54_sounds_like_speech(const vox54_vad *vad)
{
    return vad->contrast > 0 && vad->breadth > 0 && vad->variety > 0 && vad->movement > 0 &&
           vad->grain > 0;
}
