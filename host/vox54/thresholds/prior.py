"""The prior of a new model: what impostors score on it, measured on the cohort at a copy of its site.

The copy is not exact, and impostors are not the cohort, so margins are added. docs/design/thresholds.md has the method.
"""

from vox54.base.arrays import Array, Arrays
from vox54.frontend.front_end import Segments
from vox54.systems.system import System
from vox54.thresholds.calibration import CAUTION, DEFAULT_FALSE_ACCEPTS, ImpostorDistribution, quantile
from vox54.thresholds.margins import margins_of
from vox54.thresholds.probes import Probes
from vox54.thresholds.site import Site, cohort_at
from vox54.thresholds.terms import Terms, measure

LEAST_HEIGHT, LEAST_STD = 2, 0.5  # in the cohort's standard deviations
UNHEARD_QUANTILE = quantile(DEFAULT_FALSE_ACCEPTS) * (1 + CAUTION)


def with_margins(terms: Terms, margins: Array) -> ImpostorDistribution:
    """The prior whose threshold, at the default rate and with no impostor heard, is the one that the margins give.

    Each row of `margins` weighs the terms. They give the impostors' standard deviation, the threshold's height over the
    cohort's mean, and then excesses, which are added to that height where they are positive.
    """
    std, height, *excesses = (margins @ terms).tolist()
    height = max(height + sum(max(excess, 0) for excess in excesses), LEAST_HEIGHT * terms.std)
    std = max(std, LEAST_STD * terms.std)
    return ImpostorDistribution(terms.mean + height - UNHEARD_QUANTILE * std, std)


def measured_prior(
    system: System, parameters: Arrays, segments: Segments, site: Site, probes: Probes, earlier: float = 0
) -> ImpostorDistribution:
    """That of a model which was trained on these segments at this site, and on so many seconds of `earlier` speech."""
    cohort = cohort_at(system.recipe.analysis, site)
    return with_margins(measure(system, parameters, segments, site, probes, cohort, earlier), margins_of(system))
