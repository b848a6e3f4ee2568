"""Templates of a row of words, averaged over several takes by warping each take onto them (Petitjean et al., 2011)."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from vox54.base.arrays import Array, Words, to_words
from vox54.core.digits import CODEWORDS, DigitTemplates, Observations
from vox54.core.native import CONSTANTS as C
from vox54.core.native import PROMPT_WIDTH
from vox54.reference.prompt import PAUSE, best_warp, chain, squared_distances
from vox54.training.codebooks import lbg

USUAL_STD = (2**C.PROMPT_USUAL_SHIFT / PROMPT_WIDTH) ** 0.5  # of each scaled value about its state
LEAST_STD = 16  # before scaling
FIRST_SHARE = 0.6  # of a value's deviation over all the speech, which is taken for that about a state until it is known
QUIET_EVERY = 4  # of the quiet steps, one in so many goes into the codebook
PASSES, KEPT_WEIGHT = 3, 0.3  # of averaging, and of a state's earlier value in it

# A template of one take is rough, so these costs are more lenient than the C's.
WORST_RATIO, QUIET_PAUSE, LOUD_PAUSE = 4, 1.2, 3.2


class Recognition(NamedTuple):
    """The words that fit a take best, and how much better they fit than the row does."""

    words: list[int]
    gain: float


class Aligner:
    """Warps one person's takes onto templates, which are lists of (length, PROMPT_WIDTH) arrays of their values."""

    def __init__(self, takes: Sequence[Observations]) -> None:
        self.takes = takes
        self._values = np.concatenate([take.values for take in takes]).astype(float)
        self._loudness = np.concatenate([take.loudness_q7 for take in takes]) / 128
        louder = self._values[self._loudness >= np.median(self._loudness)]
        self._stds = np.maximum(FIRST_SHARE * louder.std(0), LEAST_STD)
        self._codebook = self._codebook_at(self._stds) / USUAL_STD

    def _codebook_at(self, stds: Array) -> Words:
        values = np.r_[self._values[self._loudness > 0], self._values[self._loudness == 0][::QUIET_EVERY]]
        return lbg(_scaled(values, stds), CODEWORDS)

    def _costs(self, take: Observations, templates: Sequence[Array]) -> Array:
        """(steps, 1 + states), of a pause and then of each state."""
        vectors = take.values / self._stds
        unordered = squared_distances(vectors, self._codebook).min(1, keepdims=True)
        apart = squared_distances(vectors, np.concatenate(templates) / self._stds)
        pause = np.interp(take.loudness_q7, (0, 128), (QUIET_PAUSE, LOUD_PAUSE))
        return np.c_[pause, np.minimum((apart + PROMPT_WIDTH) / (unordered + PROMPT_WIDTH), WORST_RATIO)]

    @staticmethod
    def _in_order(costs: Array, templates: Sequence[Array]) -> Array:
        words, sources = chain(list(map(len, templates)))
        columns = np.cumsum(words != PAUSE) * (words != PAUSE)
        return columns[best_warp(costs[:, columns], sources, len(words) - 1)]

    def recognise(self, take: Observations, templates: Sequence[Array]) -> Recognition:
        """Lets the words come in any order and number, with a pause between each two."""
        costs, ends = self._costs(take, templates), np.cumsum(list(map(len, templates)))
        words = np.repeat(np.arange(PAUSE, len(templates)), [1, *map(len, templates)])
        earlier = (np.arange(len(words))[:, None] - [0, 1, 2]).clip(0)
        sources = np.where(words[earlier] == words[:, None], earlier, 0)
        sources = np.pad(sources, ((0, 0), (0, 2 * len(ends) - 2)), "edge")
        sources[0] = 0, *ends, *(ends - 1)

        free = best_warp(costs, sources, 0)
        starts = np.flatnonzero((free > 0) & (np.r_[0, free[:-1]] == 0))
        gain = self.cost(take, templates) - costs[np.arange(len(costs)), free].sum()
        return Recognition(words[free[starts]].tolist(), float(gain))

    def cost(self, take: Observations, templates: Sequence[Array]) -> float:
        """That of the best warp onto these words in order."""
        costs = self._costs(take, templates)
        return float(costs[np.arange(len(costs)), self._in_order(costs, templates)].sum())

    def spans(self, take: Observations, templates: Sequence[Array]) -> list[range]:
        """The steps of each word."""
        warp = self._in_order(self._costs(take, templates), templates)
        words = [np.flatnonzero((warp > a) & (warp <= b)) for a, b in pairwise(np.cumsum([0, *map(len, templates)]))]
        return [range(steps[0], steps[-1] + 1) for steps in words if len(steps)]

    def _warps(self, templates: Sequence[Array]) -> Array:
        """The state at each step of all the takes, counted from 1, or 0 in a pause."""
        return np.concatenate([self._in_order(self._costs(take, templates), templates) for take in self.takes])

    def _means(self, templates: Sequence[Array], warps: Array) -> list[Array]:
        sums = KEPT_WEIGHT * np.concatenate(templates)
        np.add.at(sums, states := warps[warps > 0] - 1, self._values[warps > 0])
        means = sums / (np.bincount(states, minlength=len(sums))[:, None] + KEPT_WEIGHT)
        return np.split(means, np.cumsum(list(map(len, templates)))[:-1])

    def held_out(self, templates: Sequence[Array]) -> list[Recognition]:
        """Each take, as it is recognised by the average of the others."""
        warps, owners = self._warps(templates), np.repeat(range(len(self.takes)), [len(t.values) for t in self.takes])
        return [
            self.recognise(take, self._means(templates, warps * (owners != n))) for n, take in enumerate(self.takes)
        ]

    def averaged(self, templates: Sequence[Array], count: int) -> DigitTemplates:
        """These templates after averaging, and scaled so that a new take lies at a distance of about 1.

        The takes were cut from `count` recordings. The reference and the weight are still 0.
        """
        for _ in range(PASSES):
            templates = self._means(templates, warps := self._warps(templates))
        residuals = self._values[warps > 0] - np.concatenate(templates)[warps[warps > 0] - 1]
        further = np.sqrt((count + 1) / (count - 1))  # a new take lies further from their mean than they do
        stds = np.maximum(residuals.std(0) * further, LEAST_STD)
        scaled = [_scaled(template, stds) for template in templates]
        return DigitTemplates(0, 0, to_words(USUAL_STD / stds * 2**12), self._codebook_at(stds), scaled)


def _scaled(values: Array, stds: Array) -> Words:
    return to_words((values / stds * USUAL_STD).clip(-C.FEATURE_LIMIT, C.FEATURE_LIMIT))
