/* Voice activity detection (VAD), which answers two questions.
 *
 * Which frames to score? Those above the noise floor, in or just after a run of loud frames. Each loud frame
 * adds to a hangover, which runs down in a pause.
 *
 * Was that speech at all? No single frame can tell, so five margins are summed over the loud frames:
 *   contrast  speech stands well clear of the floor; the swell of steady noise or of a crowd does not
 *   breadth   its energy is spread over several bands; a tone's is not
 *   variety   its broad spectral shape keeps changing; that of noise does not, however it is switched on and off
 *   movement  its fine spectral ripple moves from frame to frame; that of a held note does not
 *   grain     yet the ripple lasts longer than a frame; that of noise does not, however it is coloured
 *
 * The time constants in vox54_constants.h count frames, and suit a hop of about 10 ms.
 */
#include "vox54_stages.h"

VOX54_API void vox54_start_vad(vox54_vad *vad)
{
    int k;

    vad->floor_q8 = FX_WORD_MAX;
    vad->peak_q8 = FX_WORD_MIN;
    for (k = 0; k < VOX54_VAD_SHAPE; k++)
        vad->shape_q9[k] = 0;
    vad->shape_frames = vad->hangover = 0;
    vad->contrast = vad->breadth = vad->variety = vad->movement = vad->grain = 0;
}

/* Follows the middle frame, unless digital silence is near: that comes from an editor or a codec, not from the room. */
static void track_floor(vox54_vad *vad, const vox54_history *history, fx_word silence_q8)
{
    fx_long level_q8 = history->frames[VOX54_REACH].level_q8, floor_q8 = vad->floor_q8;
    int t;

    for (t = 0; t < VOX54_SPAN; t++)
        if (history->frames[t].level_q8 < silence_q8)
            return;
    vad->floor_q8 = (fx_word)fx_lesser(level_q8, floor_q8 + fx_round(level_q8 - floor_q8, VOX54_VAD_FLOOR_RISE_SHIFT));
}

static int stands_out(const vox54_vad *vad, const vox54_frame *frame, fx_long by_q8)
{
    return frame->level_q8 > vad->floor_q8 + by_q8 && frame->level_q8 > (fx_long)vad->peak_q8 - VOX54_VAD_RANGE_Q8;
}

static void add_margin(fx_long *sum, fx_long margin) { *sum = fx_limit(*sum + margin, VOX54_VAD_MARGIN_LIMIT); }

static void weigh_evidence(vox54_vad *vad, const vox54_recipe *recipe, const vox54_frame *frame,
                           const vox54_frame *previous)
{
    const vox54_vad_limits *limits = &recipe->speech;
    fx_long variety_q9 = 0, ripple_q9 = 0, flux_q9 = 0, share_q15;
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

    add_margin(&vad->contrast, (fx_long)frame->level_q8 - vad->floor_q8 - limits->contrast_q8);
    add_margin(&vad->breadth, (fx_long)frame->level_q8 - frame->strongest_q8 - limits->breadth_q8);
    add_margin(&vad->variety, variety_q9 - limits->variety_q9);
    add_margin(&vad->movement, flux_q9 - (ripple_q9 * limits->movement_q8 >> 8));
    add_margin(&vad->grain, ripple_q9 - (flux_q9 * limits->grain_q8 >> 8));
}

/* Takes in the history's newest frame, and says whether its middle frame should be scored. */
VOX54_API int vox54_run_vad(vox54_vad *vad, const vox54_recipe *recipe, const vox54_history *history)
{
    const vox54_frame *newest = history->frames + history->filled - 1;

    vad->peak_q8 = (fx_word)fx_greater(newest->level_q8, (fx_long)vad->peak_q8 - VOX54_VAD_PEAK_DECAY_Q8);
    if (history->filled < VOX54_SPAN)
        return 0;
    track_floor(vad, history, recipe->speech.silence_q8);
    if (vad->hangover > 0)
        vad->hangover--;
    if (stands_out(vad, newest, VOX54_VAD_LOUD_Q8)) {
        vad->hangover = (int)fx_lesser(vad->hangover + VOX54_VAD_HANGOVER_EARNED, VOX54_VAD_HANGOVER_LIMIT);
        weigh_evidence(vad, recipe, newest, history->frames + VOX54_SPAN - 2);
    }
    return vad->hangover >= VOX54_VAD_HANGOVER_NEEDED &&
           stands_out(vad, history->frames + VOX54_REACH, VOX54_VAD_AUDIBLE_Q8);
}

VOX54_API int vox54_sounds_like_speech(const vox54_vad *vad)
{
    return vad->contrast > 0 && vad->breadth > 0 && vad->variety > 0 && vad->movement > 0 &&
           vad->grain > 0;
}
