"""Tells a speaker's own voice from an impostor's, when it comes under another name or as a site voice.

A voice is judged on its mean score on the speaker's model, in standard deviations above the prior's mean. A threshold
lies at about 2.5. The constants were chosen on the background's speakers, as recorded and at one echoing microphone.
"""

import math
import statistics
from collections.abc import Callable, Sequence
from typing import NamedTuple

from vox54.base.arrays import Array

LEAST_STDS = 3.5  # past this a voice may be the speaker's, and a threshold that kept it out would keep them out too
SAME_STDS = 4.2  # past this it is taken for theirs, if it also leads every other match by LEAD_STDS
LEAD_STDS = 3
RISE = 0.35  # of both bars for e times as many pairs of voices, since the nearest pair is then more alike by chance
RISE_WITHOUT_LEAD = 0.8
OWN_SHARE = 0.95  # of the way to what the speaker's own enrolment scores, which suffices if it is past LEAST_STDS
PRIOR_VOICES = 2  # the prior counts as so many, in the median of what other voices score


class Baseline(NamedTuple):
    """What voices are held against on one speaker's model."""

    usual: float  # what other people score
    own: Callable[[], float]  # gives what the speaker's own enrolment scores, which is seldom needed

    @classmethod
    def of(cls, groups: Sequence[Array], own: Callable[[], float]) -> "Baseline":
        """Where a group of other voices scores high as a whole, it is the site that they share with the speaker."""
        medians = (statistics.median_low([0.0] * PRIOR_VOICES + group.tolist()) for group in groups)
        return cls(max([0.0, *medians]), own)

    def may_be_own(self, voices: Array, pairs: int) -> Array:
        """Which of the voices must not count as impostors. `pairs` is how many pairs of voices are compared."""
        return self._past(voices, LEAST_STDS + RISE * math.log(max(pairs, 1)))

    def is_own(self, voices: Array, runners_up: Array, pairs: int) -> Array:
        """Which are taken for the speaker. Each has a runner-up: the best match of either of them with anyone else."""
        leading = self._past(voices, SAME_STDS + RISE * math.log(pairs)) & (voices > runners_up + LEAD_STDS)
        return leading | self._past(voices, SAME_STDS + RISE_WITHOUT_LEAD * math.log(pairs))

    def _past(self, voices: Array, bar: float) -> Array:
        if not (far := voices - self.usual > LEAST_STDS).any():
            return far
        return far & (voices - self.usual > min(bar, OWN_SHARE * (self.own() - self.usual)))
