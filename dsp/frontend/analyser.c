/* From samples to cepstra. */
#include "vox54_stages.h"

VOX54_API void vox54_start_analyser(vox54_analyser *analyser)
{
    analyser->dc.started = analyser->masker.started = 0;
    vox54_start_framer(&analyser->framer);
}

/* Takes some of count > 0 samples, and returns how many. The first framer.ready of `frames` are then new.
 * With null for `tones`, none is removed, and the cepstra are the textbook's. */
VOX54_API int vox54_analyse(vox54_analyser *analyser, const vox54_analysis *analysis, vox54_tones *tones,
                            const fx_word *samples, int count)
{
    vox54_framer *framer = &analyser->framer;
    int taken = vox54_fill_frames(framer, analysis, samples, count), f;

    if (analysis->dc_removal)
        vox54_remove_dc(&analyser->dc, framer->samples + framer->filled - taken, taken);
    if (framer->ready > 0) {
        fx_longs exponent = vox54_window(analysis, framer, analyser->windowed);
        fx_longs shift = vox54_power_spectrum(analysis, analyser->windowed, &analyser->scratch.fft, analyser->power);

        exponent = fx_add(exponent, shift);
        exponent = fx_add(exponent, exponent);
        for (f = 0; f < framer->ready; f++)
            analyser->frames[f].tone = 0;
        if (tones)
            vox54_remove_tones(tones, analysis->fft, analyser->power, exponent, analyser->frames, framer->ready);
        vox54_log_mel(analysis, analyser->power, exponent, analyser->logs_q10);
        if (analysis->masking)
            vox54_mask(&analyser->masker, analysis->bands, analyser->frames, framer->ready, analyser->logs_q10);
        vox54_cepstrum(analysis, analyser->logs_q10, analyser->frames);
    }
    return taken;
}
