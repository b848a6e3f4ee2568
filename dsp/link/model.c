/* Makes a model of the words and the longs that the server sent. The recipe's matcher reads its own part, and checks
 * every size against the recipe, so that it never strays outside an array.
 */
#include "vox54_door.h"
#include "vox54_stages.h"

#define LOAD(id, name, model) case id: vox54_##name##_load(from, &loaded->speaker.name, recipe); return;

static void read_speaker_model(vox54_reader *from, vox54_loaded *loaded, const vox54_recipe *recipe)
{
    switch (recipe->matcher) { VOX54_MATCHERS(LOAD) }
    vox54_require(from, 0);
}

#undef LOAD

/* From the first so many of the setup's words and longs. Returns 0 unless they are exactly a model of its recipe. */
VOX54_API int vox54_load_model(vox54_loaded *loaded, const vox54_setup *setup, int words, int longs)
{
    vox54_reader from;

    from.words = setup->words, from.words_left = words;
    from.longs = setup->longs, from.longs_left = longs;
    from.valid = longs > 0 && setup->longs[0] == setup->recipe->fingerprint;

    vox54_read_longs(&from, 1);
    loaded->model.fingerprint = setup->recipe->fingerprint;
    loaded->model.threshold_q10 = vox54_read_word(&from);
    loaded->model.doubt_q10 = vox54_read_within(&from, 0, FX_WORD_MAX);
    loaded->model.voice = &loaded->speaker;
    read_speaker_model(&from, loaded, setup->recipe);
    return vox54_require(&from, from.words_left == 0 && from.longs_left == 0);
}
