"""Sounds cut from an enrolment, which hold its site and little of its voice. They show what a copy has missed."""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np
import soxr
from numpy.lib.stride_tricks import sliding_window_view

from vox54.base.arrays import Arrays, Words, to_words
from vox54.frontend.front_end import FrontEnd, Segments

EXCERPT_SECONDS, EXCERPTS = 5, 10
PAUSE_SECONDS, PAUSE_STEPS, FADE_SECONDS = 0.25, 8, 0.01
PAUSE_SHARE = 0.1  # of the excerpts
SPEEDS = 3 / 4, 4 / 3  # far enough to make another voice
PERTURBED_EXCERPTS = 3  # at each speed


class Probes(NamedTuple):
    """Either may be empty."""

    pauses: Words  # the samples between the words, end to end, with whatever else sounds at the site
    perturbed: Segments  # of the speech at other speeds, which keeps its distortion

    @classmethod
    def of(cls, arrays: Arrays, width: int) -> "Probes":
        """The reverse of `arrays`, for feature vectors of this width. What is missing or damaged is left out."""
        words = {name: array for name, array in arrays.items() if array.dtype == np.int16 and array.size}
        return cls(
            np.ravel(words.get("pauses", np.zeros(0, np.int16))),
            [array for name, array in words.items() if name.startswith("perturbed") and array.shape[1:] == (width,)],
        )

    def arrays(self) -> Arrays:
        """As a store keeps them, if it must train the person again."""
        return {"pauses": self.pauses} | {f"perturbed{n}": vectors for n, vectors in enumerate(self.perturbed)}


def probes_of(front_end: FrontEnd, recordings: Sequence[Words]) -> Probes:
    """Those of one person's recordings, which are int16 samples at the recipe's rate."""
    rate = front_end.recipe.analysis.rate
    parts = (part for x in recordings for part in np.array_split(x, max(len(x) // (EXCERPT_SECONDS * rate), 1)))
    if not (excerpts := list(islice(filter(front_end.segments, parts), EXCERPTS))):
        return Probes.of({}, front_end.recipe.width)
    perturbed = [
        segment
        for excerpt in excerpts[:: max(len(excerpts) // PERTURBED_EXCERPTS, 1)][:PERTURBED_EXCERPTS]
        for speed in SPEEDS
        for segment in front_end.segments(to_words(soxr.resample(excerpt.astype(np.float32), speed, 1, "LQ")))
    ]
    return Probes(_pauses(excerpts, rate), perturbed)


def _pauses(excerpts: Sequence[Words], rate: int) -> Words:
    """The quietest stretches that do not overlap, faded at their ends. Digital silence is no pause."""
    step = round(PAUSE_SECONDS * rate / PAUSE_STEPS)
    samples = np.concatenate([x - np.float32(x.mean()) for x in excerpts])
    steps = samples[: len(samples) // step * step].reshape(-1, step)
    steps = steps[np.ptp(steps, 1) > 0]
    if len(steps) < PAUSE_STEPS:
        return np.zeros(0, np.int16)
    powers, pauses = sliding_window_view(steps.var(1), PAUSE_STEPS).sum(1), []
    for _ in range(max(int(PAUSE_SHARE * len(steps) / PAUSE_STEPS), 1)):
        start = powers.argmin()
        pauses.append(steps[start : start + PAUSE_STEPS].ravel())
        powers[max(start - PAUSE_STEPS + 1, 0) : start + PAUSE_STEPS] = np.inf
    ramp = np.minimum(np.arange(step * PAUSE_STEPS) / (FADE_SECONDS * rate), 1)
    return to_words(np.array(pauses) * ramp * ramp[::-1]).ravel()
