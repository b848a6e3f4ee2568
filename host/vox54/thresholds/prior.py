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
STRONG_ECHO = 0.4
LEAST = 2, 0.5  # times the cohort's standard deviation: a threshold's height over its mean, and impostors' deviation
UNHEARD_QUANTILE = quantile(DEFAULT_FALSE_ACCEPTS) * (1 + CAUTION)


class Terms(NamedTuple):
    """What is measured on one model. The margins multiply these, which are in the units of a score."""

    std: float  # the cohort's standard deviation
    lead: float  # of the enrolment itself over the cohort, which grows with whatever the copy fails to imitate
    mean: float  # the cohort's, since a copy that raises it may not raise it enough
    duration: float  # this and the rest are `std` times a fact about the enrolment
    mild_echo: float
    strong_echo: float
    gate: float


def measure(system: System, parameters: Arrays, segments: Segments, site: Site, cohort: Words) -> Terms:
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
    facts = np.log(length), min(site.echo, STRONG_ECHO), max(site.echo - STRONG_ECHO, 0), site.gate
    return Terms(scores.std(), lead, scores.mean(), *scores.std() * np.array(facts))


def with_margins(terms: Terms, margins: Array) -> ImpostorDistribution:
    """The prior whose threshold, at the default rate and with no impostor heard, is the one that the margins give.

    `margins` is (2, terms): the weights of that threshold's height over the cohort's mean, and of the impostors'
    standard deviation.
    """
    height, std = np.maximum(margins @ terms, np.multiply(LEAST, terms.std)).tolist()
    return ImpostorDistribution(float(terms.mean) + height - UNHEARD_QUANTILE * std, std)


def measured_prior(system: System, parameters: Arrays, segments: Segments, site: Site) -> ImpostorDistribution:
    """That of a model which was trained on these segments, at this site."""
    cohort = cohort_at(system.recipe.analysis, site)
    return with_margins(measure(system, parameters, segments, site, cohort), margins_of(system))
