/* Hands the work to the recipe's matcher. */
#include "vox54_stages.h"

#define IS(id, name, model) recipe->matcher == id ||
#define MATCH(id, name, model) case id: vox54_##name##_match(verifier, vectors, count); break;
#define SCORE(id, name, model) case id: return vox54_##name##_score(recipe, claim);

VOX54_API int vox54_has_matcher(const vox54_recipe *recipe) { return VOX54_MATCHERS(IS) 0; }

/* Adds 1..FX_LANES feature vectors to every claim's accumulator. */
VOX54_API void vox54_match(vox54_verifier *verifier, const fx_word *vectors, int count)
{
    switch (verifier->recipe->matcher) { VOX54_MATCHERS(MATCH) }
}

/* The Q10 score of a claim that has matched at least one vector. */
VOX54_API fx_word vox54_raw_score(const vox54_recipe *recipe, const vox54_claim *claim)
{
    switch (recipe->matcher) { VOX54_MATCHERS(SCORE) }
    return FX_WORD_MIN;
}

#undef IS
#undef MATCH
#undef SCORE
