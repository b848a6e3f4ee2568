/* Cepstral mean normalisation (CMN) with a running mean. It cancels the steady colouring of a microphone and room.
 *
 * The method is that of Atal, 1974.
 */
#include "vox54_stages.h"

VOX54_API void vox54_start_cmn(vox54_cmn *cmn, const vox54_recipe *recipe)
{
    int statics = vox54_stream_values(recipe) + recipe->layout.loudness, j;

    for (j = 0; j < statics; j++)
        cmn->mean[j] = recipe->layout.usual[j];
    cmn->frames = VOX54_CMN_HEAD_START;
}

/* Subtracts the mean of the earlier frames from `values`, and takes them into it. */
VOX54_API void vox54_apply_cmn(vox54_cmn *cmn, fx_word *values, int count)
{
    fx_long share_q15;
    int j;

    if (cmn->frames < VOX54_CMN_MEMORY)
        cmn->frames++;
    share_q15 = (fx_long)32768L / cmn->frames;
    for (j = 0; j < count; j++) {
        fx_word value = values[j];
        values[j] = fx_difference(value, cmn->mean[j]);
        cmn->mean[j] = fx_follow(cmn->mean[j], value, share_q15);
    }
}
