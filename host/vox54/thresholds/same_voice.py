"""Tells a person's own voice from an impostor's, when it comes under another name or as a site voice.

The constants were chosen on the background's speakers, as recorded and at one echoing microphone.
"""

import math
import statistics
from collections.abc import Callable, Sequence

import numpy as np

from vox54.base.arrays import Array
from vox54.matchers.base import ImpostorDistribution, Matcher

# Standard deviations above the impostors' mean, for one pair of voices. A threshold lies at about 2.5.
SAME_VOICE_STDS = 4.5  # to refuse or report a voice
LEAST_STDS = 3.5  # not to count it as an impostor: a threshold that kept it out would keep out the speaker too
OWN_SHARE = 0.95  # of the way to what the speaker's own enrolment scores, which suffices if it is past LEAST_STDS
PRIOR_VOICES = 2  # the prior counts as so many, in the median of what other voices score


def same_voices(
    matcher: Matcher,
    prior: ImpostorDistribution,
    means: Array,
    references: Sequence[Array],
    own_mean: Callable[[], float],
    pairs: int,
    *,
    surely: bool,
) -> Array:
    """Which of some voices are the speaker's own, from their (voices,) `means` of scores on the speaker's model.

    Each of `references` has the means of a group of other voices. Where a group scores high as a whole, it is the site
    that they share with the speaker. `own_mean` gives that of the speaker's own enrolment. The more `pairs` of voices
    are compared, the more alike the nearest is by chance. Unless `surely`, doubtful voices are included.
    """
    medians = (statistics.median_low([prior.mean] * PRIOR_VOICES + group.tolist()) for group in references)
    usual = max([prior.mean, *medians])
    if not (far := means > usual + LEAST_STDS * prior.std).any():
        return far
    stds = (SAME_VOICE_STDS if surely else LEAST_STDS) + matcher.same_voice_rise * math.log(pairs)
    return np.logical_and(far, means - usual > min(stds * prior.std, OWN_SHARE * (own_mean() - usual)))
