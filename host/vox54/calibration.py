"""From what strangers score to a threshold. docs/thresholds.md gives the reasoning and the measured rates."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from vox54.arrays import Array
from vox54.errors import Vox54Error

DEFAULT_FALSE_ACCEPTS = 0.01
PRIOR_VOICES_FOR_MEAN = 4  # the matcher's expectation counts as this many voices heard
PRIOR_VOICES_FOR_SPREAD = 8
CAUTION = 0.2  # the share added to the spread while no voice has been heard; it fades as they are
LEEWAY = 0.55  # spreads by which voices can bring a threshold below the expected one
MILDER = 0.35  # spreads by which a lower expectation marks someone as enrolled in a milder place
DOUBT = 0.7  # spreads taken off the score of a clip with half the ample speech


@dataclass(frozen=True)
class Strangers:
    """How strangers' scores on one model are distributed."""

    mean: float
    spread: float

    def given(
        self, enrolled: Sequence[Array], site: Sequence[Array], false_accepts: float, leeway: float
    ) -> "Strangers":
        """This expectation, updated by the scores of other enrolled people and of voices recorded at the site.

        Either group can mislead: people may have enrolled elsewhere, or the site's voices be unlike those who come to
        the door. So the group that calls for the higher threshold prevails, and neither can lower it far.
        """
        estimates = [self._after(voices) for voices in (enrolled, site) if voices] or [self._after([])]
        estimates.append(Strangers(self.mean - leeway * self.spread, self.spread))
        return max(estimates, key=lambda estimate: estimate.threshold(false_accepts))

    def can_learn_from(self, other: "Strangers") -> bool:
        """Someone enrolled with much less echo and noise scores low for that alone, and says nothing of this door."""
        return other.mean > self.mean - MILDER * self.spread

    def _after(self, voices: Sequence[Array]) -> "Strangers":
        """Each voice has a score for each of its pieces, but counts once however long it speaks."""
        count, means = len(voices), np.array([scores.mean() for scores in voices])
        squares = sum(np.mean((scores - means.mean()) ** 2) for scores in voices)
        mean = (PRIOR_VOICES_FOR_MEAN * self.mean + means.sum()) / (PRIOR_VOICES_FOR_MEAN + count)
        variance = (PRIOR_VOICES_FOR_SPREAD * self.spread**2 + squares) / (PRIOR_VOICES_FOR_SPREAD + max(count - 1, 0))
        return Strangers(float(mean), math.sqrt(variance) * (1 + CAUTION / (1 + count)))

    def threshold(self, false_accepts: float) -> float:
        return self.mean + self.spread * spreads_for(false_accepts)


def spreads_for(rate: float) -> float:
    """The logistic quantile. Strangers' scores have a longer upper tail than a normal curve, and this matches it."""
    return math.log(1 / rate - 1) * math.sqrt(3) / math.pi


def checked_rate(rate: float) -> float:
    if not 1e-6 <= rate <= 0.2:
        raise Vox54Error(f"the false-accept rate must be from 0.000001 to 0.2 (0.01 is 1 %), not {rate:g}")
    return rate
