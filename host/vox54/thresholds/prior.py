"""The prior of a new model: what impostors score on it, measured on the cohort at a copy of its site.

The copy is not exact, and impostors are not the cohort, so margins are added. docs/design/thresholds.md has the method.
"""

from typing import NamedTuple

import numpy as np

from vox54.base.arrays import Array, Arrays, Words
from vox54.base.errors import Vox54Error
from vox54.core import native
from vox54.frontend.front_end import Segments
from vox54.systems.system import System
from vox54.thresholds.calibration import CAUTION, DEFAULT_FALSE_ACCEPTS, ImpostorDistribution, quantile
from vox54.thresholds.margins import margins_of
from vox54.thresholds.site import Site, cohort_at

USUAL_SECONDS, USUAL_TAKES = 30, 3  # of an enrolment
MOST_SECONDS, MOST_SEGMENTS = 60, 12  # beyond which the margins were not fitted
FULL_ECHO = 0.4  # with more, the copy is no further from the truth
LEAST = 2, 0.5  # times the cohort's standard deviation: a threshold's height over its mean, and impostors' deviation
UNHEARD_QUANTILE = quantile(DEFAULT_FALSE_ACCEPTS) * (1 + CAUTION)


class Terms(NamedTuple):
    """The quantities that the margins multiply, in the units of a score."""

    std: float  # the cohort's standard deviation
    lead: float  # of the enrolment itself over the cohort, which grows with whatever the copy fails to imitate
    duration: float  # this and the rest are `std` times a fact about the enrolment
    echo: float
    gate: float


class Measurement(NamedTuple):
    """The cohort's mean score on one model, and what else was measured with it."""

    mean: float
    terms: Terms


def measure(system: System, parameters: Arrays, segments: Segments, site: Site, cohort: Words) -> Measurement:
    """Scores the `cohort`, as int16 (people, samples) at the `site`, on a model that was trained on the segments."""
    recipe, model = system.recipe, [system.model(parameters)]
    attempt = int(np.median([len(segment) for segment in segments])) if recipe.phrase else None
    least = min(attempt or np.inf, recipe.frames(recipe.vad.durations.least))
    heard = (native.Session(system.front_end.bare).listen(samples, ["vectors"])["vectors"] for samples in cohort)
    scores = np.array([system.scores(model, vectors[:attempt])[0] for vectors in heard if len(vectors) >= least])
    if len(scores) < len(cohort) / 2:
        raise Vox54Error("other people could not be heard over this noise, so no threshold is safe; record in quiet")

    own = [system.scores(model, segment)[0] for segment in segments[:: 1 + len(segments) // (MOST_SEGMENTS + 1)]]
    if recipe.phrase:  # its best take counts, since a model may not have room for them all
        lead, length = max(own) - scores.mean(), min(len(segments), MOST_SEGMENTS) / USUAL_TAKES
    else:
        seconds = min(recipe.seconds(sum(map(len, segments))), MOST_SECONDS)
        lead, length = np.mean(own) - scores.mean(), seconds / USUAL_SECONDS
    std = scores.std()
    return Measurement(
        scores.mean(), Terms(std, lead, std * np.log(length), std * min(site.echo, FULL_ECHO), std * site.gate)
    )


def with_margins(measurement: Measurement, margins: Array) -> ImpostorDistribution:
    """The prior whose threshold, at the default rate and with no impostor heard, is the one that the margins give.

    `margins` is (2, terms): the weights of that threshold's height over the cohort's mean, and of the impostors'
    standard deviation.
    """
    height, std = np.maximum(margins @ measurement.terms, np.multiply(LEAST, measurement.terms.std)).tolist()
    return ImpostorDistribution(float(measurement.mean) + height - UNHEARD_QUANTILE * std, std)


def measured_prior(system: System, parameters: Arrays, segments: Segments, site: Site) -> ImpostorDistribution:
    """That of a model which was trained on these segments, at this site."""
    cohort = cohort_at(system.recipe.analysis, site)
    return with_margins(measure(system, parameters, segments, site, cohort), margins_of(system))
