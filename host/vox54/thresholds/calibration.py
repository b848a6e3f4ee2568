"""From what impostors score to a threshold. docs/design/thresholds.md gives the reasoning."""

import math
from collections.abc import Sequence
from numbers import Real
from typing import NamedTuple

import numpy as np

from vox54.base.arrays import Array
from vox54.base.errors import Vox54Error
from vox54.matchers.base import Matcher

DEFAULT_FALSE_ACCEPTS = 0.01
PRIOR_SPEAKERS_FOR_MEAN = 4  # the prior counts as this many impostors heard
PRIOR_SPEAKERS_FOR_STD = 8
CAUTION = 0.2  # the share added to the standard deviation while no impostor has been heard; it fades as they are

# Standard deviations by which impostors' scores can bring a threshold below the expected one. People who are known to
# share the site can bring it further: as far as nine in ten of the models at the margins' sites need.
MOST_LOWERING, MOST_LOWERING_AT_ONE_SITE = 0.55, 1.2

# Standard deviations by which a lower prior mean marks someone as enrolled in a cleaner place. The bar is wider for a
# measured prior, which varies more between people, and whose site can be compared with the others'.
CLEANER, CLEANER_IF_MEASURED = 0.35, 1


class ImpostorDistribution(NamedTuple):
    """The mean and the standard deviation of impostors' scores on one speaker model."""

    mean: float
    std: float


def quantile(false_accepts: float) -> float:
    """How many standard deviations above their mean this fraction of impostors score.

    It is the logistic quantile, because their scores have a longer upper tail than a normal curve has.
    """
    return math.log(1 / false_accepts - 1) * math.sqrt(3) / math.pi


def threshold(impostors: ImpostorDistribution, false_accepts: float) -> float:
    """The score that this fraction of the impostors exceed."""
    return impostors.mean + impostors.std * quantile(false_accepts)


def is_informative(other: ImpostorDistribution, own: ImpostorDistribution, measured: bool) -> bool:
    """Whether a person with the `other` prior can stand in for the impostors of one with the `own` prior.

    Someone enrolled with much less echo and noise scores low for that alone, and says nothing of this site.
    """
    return other.mean > own.mean - (CLEANER_IF_MEASURED if measured else CLEANER) * own.std


def calibrated(
    matcher: Matcher,
    prior: ImpostorDistribution,
    cohort: Sequence[Array],
    site: Sequence[Array],
    false_accepts: float,
    site_excess: ImpostorDistribution | None = None,
    same_site: bool | None = None,
) -> ImpostorDistribution:
    """The prior, updated by the scores of other enrolled people and of the site voices: an array for each person.

    Either group can mislead: people may have enrolled elsewhere, or the site voices be unlike those who come to the
    door. So the group that calls for the higher threshold prevails, and neither can lower it far. They cannot lower it
    at all for a phrase, which impostors may know, or if the model was trained against them.

    A `site_excess`, which site voices had under another system, can only raise the threshold. So can the other people,
    unless they enrolled at the `same_site` as the speaker. That is None if the speaker's site is unknown.
    """
    lowering = MOST_LOWERING_AT_ONE_SITE if same_site and cohort else MOST_LOWERING
    lowering *= not (matcher.recipe.phrase or matcher.joint_limit)
    estimates = [_posterior(prior, group) for group in (cohort, site) if group]
    if not site and ((same_site is False and lowering) or not cohort):
        estimates.append(_posterior(prior, []))
    estimates.append(ImpostorDistribution(prior.mean - lowering * prior.std, prior.std))
    if site_excess:
        estimates.append(ImpostorDistribution(prior.mean + site_excess.mean * prior.std, site_excess.std * prior.std))
    return max(estimates, key=lambda estimate: threshold(estimate, false_accepts))


def excess(prior: ImpostorDistribution, site: Sequence[Array]) -> ImpostorDistribution:
    """The prior as the site voices' scores update it, in units of the prior, which other systems can take over."""
    posterior = _posterior(prior, site)
    return ImpostorDistribution((posterior.mean - prior.mean) / prior.std, posterior.std / prior.std)


def typical_excess(by_system: Sequence[Sequence[ImpostorDistribution]]) -> ImpostorDistribution | None:
    """The median of each system's people's excess, and of those the one that calls for the highest thresholds."""
    medians = [ImpostorDistribution(*np.median(np.array(people), 0).tolist()) for people in by_system if people]
    return max(medians, key=lambda median: threshold(median, DEFAULT_FALSE_ACCEPTS), default=None)


def _posterior(prior: ImpostorDistribution, impostors: Sequence[Array]) -> ImpostorDistribution:
    """Each impostor has a score for each of their segments, but counts once however long they speak."""
    count, lengths = len(impostors), np.array([len(scores) for scores in impostors], int)
    scores, weights = np.concatenate([[], *impostors]), np.repeat(1 / lengths, lengths)
    total = np.sum(weights * scores)
    squares = np.sum(weights * (scores - total / max(count, 1)) ** 2)
    mean = (PRIOR_SPEAKERS_FOR_MEAN * prior.mean + total) / (PRIOR_SPEAKERS_FOR_MEAN + count)
    variance = (PRIOR_SPEAKERS_FOR_STD * prior.std**2 + squares) / (PRIOR_SPEAKERS_FOR_STD + max(count - 1, 0))
    return ImpostorDistribution(float(mean), math.sqrt(variance) * (1 + CAUTION / (1 + count)))


def require_rate(false_accepts: float) -> None:
    """Refuses a false-accept rate, as a fraction, that thresholds cannot aim at."""
    if not (isinstance(false_accepts, Real) and 1e-6 <= float(false_accepts) <= 0.2):
        raise Vox54Error(f"the false-accept rate must be from 0.000001 to 0.2 (0.01 is 1 %), not {false_accepts}")
