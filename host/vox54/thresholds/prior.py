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

USUAL_SECONDS = 30  # of speech, in an enrolment
FULL_ECHO, FULL_COLOUR_DB = 0.4, 3  # beyond these, the copy is no further from the truth
MOST_LEAD = 40  # standard deviations; a model that holds its very takes scores them without limit
LEAST = 2, 0.5  # times the cohort's standard deviation: a threshold's height over its mean, and impostors' deviation
UNHEARD_QUANTILE = quantile(DEFAULT_FALSE_ACCEPTS) * (1 + CAUTION)
TERMS = "spread", "lead", "duration", "echo", "gate", "colour"


class Measurement(NamedTuple):
    """The cohort's mean score on one model, and the (len(TERMS),) quantities that the margins multiply.

    `spread` is the cohort's standard deviation. `lead` is how far the enrolment itself scores above the cohort, which
    grows with whatever the copy has failed to imitate. The others are `spread` times a fact about the enrolment.
    """

    mean: float
    terms: Array


def measure(system: System, parameters: Arrays, segments: Segments, site: Site, cohort: Words) -> Measurement:
    """Scores the `cohort`, as int16 (people, samples) at the `site`, on a model that was trained on the segments."""
    recipe, model = system.recipe, [system.model(parameters)]
    attempt = int(np.median([len(segment) for segment in segments])) if recipe.phrase else None
    heard = (native.Session(system.front_end.bare).listen(samples, ["vectors"])["vectors"] for samples in cohort)
    least = attempt or recipe.frames(recipe.vad.durations.least)
    scores = np.array([system.scores(model, vectors[:attempt])[0] for vectors in heard if len(vectors) >= least])
    if len(scores) < len(cohort) / 2:
        raise Vox54Error("other people could not be heard over this noise, so no threshold is safe; record in quiet")

    own = np.mean([system.scores(model, segment)[0] for segment in segments[:: 1 + len(segments) // 16]])
    lead = min(own - scores.mean(), MOST_LEAD * scores.std())
    seconds = recipe.seconds(sum(map(len, segments)))
    duration = np.log(min(seconds / USUAL_SECONDS, 2) if not recipe.phrase else min(len(segments), 12) / 3)
    facts = duration, min(site.echo, FULL_ECHO), site.gate, min(site.gains_db.std(), FULL_COLOUR_DB)
    return Measurement(scores.mean(), np.r_[scores.std(), lead, scores.std() * np.array(facts)])


def with_margins(measurement: Measurement, margins: Array) -> ImpostorDistribution:
    """The prior whose threshold, at the default rate and with no impostor heard, is the one that the margins give.

    `margins` is (2, len(TERMS)): the weights of that threshold's height over the cohort's mean, and of the impostors'
    standard deviation.
    """
    height, std = np.maximum(margins @ measurement.terms, np.multiply(LEAST, measurement.terms[0])).tolist()
    return ImpostorDistribution(float(measurement.mean) + height - UNHEARD_QUANTILE * std, std)


def measured_prior(system: System, parameters: Arrays, segments: Segments, site: Site) -> ImpostorDistribution:
    """That of a model which was trained on these segments, at this site."""
    cohort = cohort_at(system.recipe.analysis, site)
    return with_margins(measure(system, parameters, segments, site, cohort), margins_of(system))
