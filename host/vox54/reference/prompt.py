"""The bit-true model of dsp/prompt/prompt.c. It traces the best warp back, where the C passes tokens."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from vox54.base.arrays import WORD_MAX, Array
from vox54.core.digits import DigitTemplates, Observations
from vox54.core.native import CONSTANTS as C
from vox54.reference.operators import floored, rounded, saturated

PAUSE = -1  # in place of the number of a word


def squared_distances(vectors: Array, others: Array) -> Array:
    """(vectors, others), between the rows of both."""
    vectors, others = vectors.astype(float), others.astype(float)
    return np.square(vectors).sum(1)[:, None] + np.square(others).sum(1) - 2 * vectors @ others.T


def chain(lengths: Sequence[int]) -> tuple[Array, Array]:
    """The word at each place of a warp onto words of these lengths, with pauses around them, and its sources.

    The sources (places, 3) are the places from which each can be reached.
    """
    words = np.concatenate([*([PAUSE, *[word] * length] for word, length in enumerate(lengths)), [PAUSE]])
    places = np.arange(len(words))[:, None]
    return words, np.where(places >= [0, 1, 2], places - [0, 1, 2], places)


def best_warp(costs: Array, sources: Array, end: int, barred: float = np.inf) -> Array:
    """The place at each step of the cheapest warp, given the `costs` (steps, places).

    It starts from place 0, and ends at one of the sources of `end`. No warp falls more than `barred` behind the best.
    """
    totals, back, places = np.r_[0, np.full(len(sources) - 1, barred)], [], np.arange(len(sources))
    for row in costs:
        back.append(sources[places, totals[sources].argmin(1)])
        totals = totals[back[-1]] + row
        totals = np.minimum(totals - totals.min(), barred)
    warp = [sources[end, totals[sources[end]].argmin()]]
    for before in back[:0:-1]:
        warp.append(before[warp[-1]])
    return np.array(warp[::-1])


class Evidence(NamedTuple):
    """What the verdict on a prompt rests on."""

    worst_ratio_q7: int  # of a digit's mean
    extra_q7: int  # the loudness in the pauses
    distance_q10: int  # the mean along the warp
    unordered_q10: int  # and from the codebook

    @property
    def right_words(self) -> bool:
        """Whether the prompt was said."""
        return self.worst_ratio_q7 <= C.PROMPT_RATIO_Q7 and self.extra_q7 <= C.PROMPT_EXTRA_Q7


def evidence(templates: DigitTemplates, digits: Sequence[int], heard: Observations) -> Evidence:
    """If the observations are too few to hold the digits, it is right only in that the words are wrong."""
    vectors = rounded(heard.values * templates.scales_q12.astype(float), 12).clip(-C.FEATURE_LIMIT, C.FEATURE_LIMIT)
    states, shift = [templates.states[digit] for digit in digits], C.PROMPT_USUAL_SHIFT - 9
    words, sources = chain(list(map(len, states)))
    unordered_q9 = floored(squared_distances(vectors, templates.codebook).min(1), shift)
    apart_q9 = np.zeros((len(vectors), len(words)))
    apart_q9[:, words != PAUSE] = floored(squared_distances(vectors, np.concatenate(states)), shift)

    divisors = unordered_q9.clip(1, C.PROMPT_FOREIGN_Q9)[:, None]
    ratios_q7 = floored(np.minimum(apart_q9, floored(divisors * C.PROMPT_WORST_Q7, 7)) * (2**29 // divisors), 22)
    costs = np.where(words == PAUSE, C.PROMPT_PAUSE_Q7 + floored(3 * heard.loudness_q7[:, None], 1), ratios_q7)
    warp, steps = best_warp(costs, sources, len(words) - 1, C.PROMPT_BARRED), np.arange(len(vectors))

    def mean_q10(distances_q9: Array) -> int:
        return int(np.minimum(floored(distances_q9, 4), C.PROMPT_FARTHEST_Q5).sum() * 32 // max(len(distances_q9), 1))

    in_digits = [costs[steps, warp][words[warp] == n][: WORD_MAX // C.PROMPT_WORST_Q7] for n in range(len(digits))]
    onsets = steps[heard.onset > 0]
    lead_in = (warp == 0) & (steps < onsets[np.r_[0, warp][onsets] == 0].max(initial=0))
    loud = unordered_q9[(heard.loudness_q7 == 128) & (steps >= onsets.max(initial=0))]
    return Evidence(
        max(int(ratios.sum() // len(ratios)) if len(ratios) else C.PROMPT_WORST_Q7 for ratios in in_digits),
        int(saturated(heard.loudness_q7[(words[warp] == PAUSE) & ~lead_in].sum(dtype=int))),
        mean_q10(apart_q9[steps, warp][words[warp] != PAUSE][: WORD_MAX // C.PROMPT_FARTHEST_Q5]),
        mean_q10(loud) - C.PROMPT_UNORDERED_Q10 if len(loud) else C.PROMPT_FARTHEST_Q5 * 32,
    )


def score_q10(templates: DigitTemplates, found: Evidence, matcher_score_q10: int) -> int:
    """The matcher's score, with what the templates add to it."""
    distance_q10 = found.distance_q10 if found.right_words else found.unordered_q10
    added_q10 = rounded((templates.reference_q10 - distance_q10) * templates.weight_q10, 10)
    return int(saturated(matcher_score_q10 + added_q10))
