/* A row of features for one speech frame: its streams and loudness, which are the statics; their deltas and double
 * deltas; shifted deltas; and a zero if the count is odd. Bands and loudness are levels, taken from the recent peak.
 */
#include "vox54_stages.h"

VOX54_API int vox54_stream_values(const vox54_recipe *recipe)
{
    const vox54_extras *extras = &recipe->extras;

    return recipe->analysis.cepstra - extras->unused_cepstra + extras->lpc + extras->lpcc + extras->mel;
}

VOX54_API int vox54_unprojected_width(const vox54_recipe *recipe)
{
    return recipe->extras.projection ? recipe->extras.projection->width : recipe->layout.width;
}

VOX54_API void vox54_make_row(vox54_verifier *verifier, fx_word *row)
{
    const vox54_recipe *recipe = verifier->recipe;
    const vox54_layout *layout = &recipe->layout;
    const vox54_extras *extras = &recipe->extras;
    const vox54_frame *frame = verifier->history.frames + VOX54_REACH;
    int values = vox54_stream_values(recipe), statics = values + layout->loudness;
    int width = vox54_unprojected_width(recipe), j;
    fx_word *next = row + statics;

    row[width - 1] = 0;
    for (j = 0; j < values; j++)
        row[j] = frame->values[extras->unused_cepstra + j];
    if (layout->loudness)
        row[values] = frame->level_q8;
    for (j = values - extras->mel; j < statics; j++)
        row[j] = fx_difference(row[j], verifier->detector.peak_q8);
    if (layout->running_mean)
        vox54_remove_mean(&verifier->mean, row, statics);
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
        row[j] = (fx_word)fx_limit(fx_round((fx_long)row[j] * layout->scale_q12[j], 12), VOX54_ROW_LIMIT);
}
