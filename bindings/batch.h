/* One whole back end. The including file defines BACKEND_TABLE and BACKEND_NAME. */
#include "core.h"

#include "batch_session.h"

#include "batch_prompt.h"

#include "batch_search.h"

#include "batch_lbg.h"

const vox54_backend BACKEND_TABLE = {
    .name = BACKEND_NAME,
    .session_size = session_size,
    .start_cepstra = start_cepstra,
    .cepstra = cepstra,
    .start = start,
    .listen = listen,
    .match = match,
    .embedding_sum = embedding_sum,
    .speech_frames = speech_frames,
    .scored_frames = scored_frames,
    .repeats = repeats,
    .heard_enough = heard_enough,
    .outcomes = outcomes,
    .observe = observe,
    .start_prompt = start_prompt,
    .match_prompt = match_prompt,
    .prompt_outcome = prompt_outcome,
    .known_prompt = known_prompt,
    .attempt = attempt,
    .resample = resample,
    .test_signal = test_signal,
    .nearest = nearest,
    .shortlist = shortlist,
    .sum_cells = sum_cells,
    .refine = refine,
    .split = split,
    .is_model = is_model,
};
