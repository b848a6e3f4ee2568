"""Measures a new model: on the cohort at a copy of its site, and for signs that the copy has missed something."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from vox54.base.arrays import Array, Arrays, Words, to_words
from vox54.base.errors import Vox54Error
from vox54.frontend.front_end import Segments
from vox54.systems.system import System
from vox54.thresholds.probes import Probes
from vox54.thresholds.site import Site

USUAL_SECONDS, USUAL_TAKES = 30, 3  # of an enrolment
MOST_SECONDS, MOST_SEGMENTS = 60, 12  # beyond which the margins were not fitted
STRONG_ECHO = 0.4
FEW = slice(None, None, 6)  # the people of the cohort who are scored more than once
CONTEXT = 0, 5, 10, 20  # the frames, from a moment on, by which it is compared with other moments
MOMENTS = 16  # of each segment
COPY_DISTANCE = 0.07  # of the mean squared distance: a copy lies at about 0.02, and the voice's other speech above 0.1


class Terms(NamedTuple):
    """What is measured on one model. The margins multiply these, which are in the units of a score."""

    std: float  # the cohort's standard deviation
    lead: float  # of the enrolment itself over the cohort, which grows with whatever the copy fails to imitate
    mean: float  # the cohort's, since a copy that raises it may not raise it enough
    held_out: float  # the lead of each half of the enrolment, on a model of the other half
    pauses: float  # how far the enrolment's pauses raise the cohort's scores, when they are added to its speech
    perturbed: float  # the lead of the enrolment when it is played at other speeds
    duration: float  # this and the rest are `std` times a fact about the enrolment
    mild_echo: float
    strong_echo: float
    gate: float


def measure(
    system: System,
    parameters: Arrays,
    segments: Segments,
    site: Site,
    probes: Probes,
    cohort: Words,
    earlier: float = 0,
) -> Terms:
    """Scores the `cohort`, as int16 (people, samples) at the `site`, on a model that was trained on the segments.

    It may have had so many seconds of `earlier` speech too.
    """
    recipe = system.recipe
    impostors = attempts_of(system, cohort, segments)
    scores = scores_on(system, parameters, impostors)
    if np.isnan(scores).mean() > 1 / 2:
        raise Vox54Error("other people could not be heard over this noise, so no threshold is safe; record in quiet")
    mean, std = float(np.nanmean(scores)), float(np.nanstd(scores))

    some = segments[:: 1 + len(segments) // (MOST_SEGMENTS + 1)]
    if recipe.phrase:  # its best take counts, since a model may not have room for them all
        own, length = scores_on(system, parameters, some).max(), min(len(segments), MOST_SEGMENTS) / USUAL_TAKES
    else:
        seconds = min(earlier + recipe.seconds(sum(map(len, segments))), MOST_SECONDS)
        own, length = scores_on(system, parameters, some).mean(), seconds / USUAL_SECONDS
    over_pauses = attempts_of(system, to_words(cohort[FEW] + np.resize(probes.pauses / 1, cohort[FEW].shape)), segments)
    return Terms(
        std=std,
        lead=own - mean,
        mean=mean,
        held_out=_held_out_lead(system, some if recipe.phrase else _without_copies(some), impostors[FEW]),
        pauses=_rise(scores_on(system, parameters, over_pauses) - scores[FEW]),
        perturbed=_rise(scores_on(system, parameters, probes.perturbed) - mean),
        duration=std * np.log(length),
        mild_echo=std * min(site.echo, STRONG_ECHO),
        strong_echo=std * max(site.echo - STRONG_ECHO, 0),
        gate=std * site.gate,
    )


def attempts_of(system: System, clips: Words, segments: Segments) -> Segments:
    """Each clip's feature vectors, cut to the segments' length if those are takes of a phrase.

    A clip that is too short for a verdict has none.
    """
    frames = int(np.median([len(segment) for segment in segments])) if system.recipe.phrase else None
    least = min(frames or np.inf, system.recipe.frames(system.recipe.vad.durations.least))
    heard = map(system.front_end.voiced_vectors, clips)
    return [vectors[: frames if len(vectors) >= least else 0] for vectors in heard]


def scores_on(system: System, parameters: Arrays, segments: Iterable[Words]) -> Array:
    """An empty segment scores NaN."""
    models = [system.model(parameters)]
    return np.array([system.scores(models, vectors)[0] if len(vectors) else np.nan for vectors in segments])


def _without_copies(segments: Segments) -> Segments:
    """Speech that is given twice would not be held out. It stays if too little else is left."""
    stacked = [np.hstack([np.roll(vectors, -lag, 0) for lag in CONTEXT]).astype(np.float32) for vectors in segments]
    kept = list(segments[:1])
    for n in range(1, len(segments)):
        moments, earlier = stacked[n][:: len(stacked[n]) // MOMENTS + 1], np.concatenate(stacked[:n])
        distances = np.vecdot(moments, moments)[:, None] + np.vecdot(earlier, earlier) - 2 * moments @ earlier.T
        if np.mean(distances.min(1) < COPY_DISTANCE * distances.mean(1)) < 1 / 3:
            kept.append(segments[n])
    return kept if len(kept) > 1 else segments


def _held_out_lead(system: System, segments: Segments, impostors: Segments) -> float:
    """It is 0 if people are trained together, since each enrolment would have to do this for them all."""
    if len(segments) < 2 or system.matcher.joint_limit:
        return 0
    first, second = segments[: len(segments) // 2], segments[len(segments) // 2 :]
    leads: list[float] = []
    for training, testing in ((first, second), (second, first)):
        parameters = system.matcher.train(training).parameters
        leads.extend(scores_on(system, parameters, testing).mean() - scores_on(system, parameters, impostors))
    return _rise(np.array(leads))


def _rise(differences: Array) -> float:
    """The mean of those that could be measured, or 0 if that is more."""
    measured = differences[~np.isnan(differences)]
    return max(float(measured.sum()) / max(len(measured), 1), 0)
