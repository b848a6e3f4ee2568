/* The feature vector of one speech frame: its streams and loudness, which are the statics; their deltas and double
 * deltas; shifted deltas; and a zero if the count is odd. Bands and loudness are levels, taken from the recent peak.
 */
#include "vox54_stages.h"

VOX54_API void vox54_make_vector(vox54_verifier *verifier, fx_word *vector)
{
    const vox54_recipe *recipe = verifier->recipe;
    const vox54_layout *layout = &recipe->layout;
    const vox54_extras *extras = &recipe->extras;
    const vox54_frame *frame = verifier->history.frames + VOX54_REACH;
    int values = vox54_stream_values(recipe), statics = values + layout->loudness;
    int width = vox54_unprojected_width(recipe), j;
    fx_word *next = vector + statics;

    vector[width - 1] = 0;
    for (j = 0; j < values; j++)
        vector[j] = frame->values[extras->unused_cepstra + j];
    if (layout->loudness)
        vector[values] = frame->level_q8;
    for (j = values - extras->mel; j < statics; j++)
        vector[j] = fx_difference(vector[j], verifier->vad.peak_q8);
    if (layout->running_mean)
        vox54_apply_cmn(&verifier->cmn, vector, statics);
    if (layout->deltas) {
        vox54_deltas(&verifier->history, recipe, next);
        next += statics;
    }
    if (extras->double_deltas) {
        vox54_double_deltas(&verifier->history, recipe, next);
        next += statics;
    }
    vox54_shifted_deltas(verifier->past_deltas, &extras->sdc, next);

    for (j = 0; j < width; j++)
        vector[j] = (fx_word)fx_limit(fx_round((fx_long)vector[j] * layout->scale_q12[j], 12), VOX54_FEATURE_LIMIT);
}
