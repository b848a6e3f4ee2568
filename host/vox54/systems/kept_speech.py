"""What is kept of a voice, so that it can be scored on models that are made later.

Under a `LinearMatcher` that is int8 `statistics` (segments, values) with their `statistics_step`, and each segment's
count of `frames`. Other matchers need the feature vectors themselves, which are kept under each segment's number.
"""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from vox54.base.arrays import SCORE_ONE, Array, Arrays, in_bytes, to_words
from vox54.base.errors import MALFORMED, Vox54Error
from vox54.base.parallel import each
from vox54.core.structs import Struct
from vox54.frontend.front_end import Segments
from vox54.matchers.base import LinearMatcher
from vox54.systems.system import System

_STATISTICS = "statistics", "statistics_step", "frames"


def keep(system: System, segments: Segments) -> Arrays:
    """What is kept of one segment or more."""
    if not isinstance(system.matcher, LinearMatcher):
        return {str(n): vectors for n, vectors in enumerate(segments)}
    statistics = np.array([system.matcher.statistics(vectors) for vectors in segments])
    return {**in_bytes("statistics", statistics), "frames": np.array([len(vectors) for vectors in segments])}


def segments_in(kept: Arrays) -> Segments:
    """The feature vectors, if it is those that were kept."""
    return [kept[name] for name in kept if name.isdecimal()]


def merged(earlier: Arrays, later: Arrays, most: int) -> Arrays:
    """What is kept of both, for up to `most` segments that are evenly spread."""
    count = segment_count(earlier) + segment_count(later)
    chosen = np.arange(min(count, most)) * count // min(count, most)
    if segments := [*segments_in(earlier), *segments_in(later)]:
        return {str(n): segments[number] for n, number in enumerate(chosen)}
    return {name: np.concatenate([earlier[name], later[name]])[chosen] for name in _STATISTICS}


def segment_count(kept: Arrays) -> int:
    """How many segments it was made from."""
    return len(kept.get("frames", kept))


def holds_segments(system: System, kept: Arrays) -> bool:
    """Whether it is the feature vectors of one segment or more, and nothing else."""
    with suppress(Vox54Error, *MALFORMED):
        usable = [v for v in segments_in(kept) if v.dtype == np.int16 and v.shape[1:] == (system.recipe.width,)]
        return 0 < len(kept) == sum(len(vectors) > 0 for vectors in usable)
    return False


def is_intact(system: System, kept: Arrays) -> bool:
    """Whether it has the arrays that `keep` makes under this system."""
    if not isinstance(system.matcher, LinearMatcher):
        return holds_segments(system, kept)
    with suppress(Vox54Error, *MALFORMED):
        statistics, steps, frames = (kept[name] for name in _STATISTICS)
        count, size = len(frames), system.matcher.statistics_size
        suits = (statistics.shape, steps.shape, frames.shape) == ((count, size), (count, 1), (count,))
        in_range = np.isfinite(steps).all() and steps.min() > 0 and frames.min() > 0
        return bool(suits and statistics.dtype == np.int8 and in_range)
    return False


def scores_of(system: System, voices: Sequence[Arrays], models: Sequence[tuple[Arrays, Struct]]) -> list[Array]:
    """Each voice's (segments, models) scores, with any duration penalty. A model is its parameters and vox54_model."""
    if not voices:
        return []
    if not isinstance(system.matcher, LinearMatcher):
        structs = [struct for _, struct in models]
        return each(lambda kept: np.array([system.scores(structs, v) for v in segments_in(kept)]), voices, "Scoring")

    statistics, steps, frames = (np.concatenate([kept[name] for kept in voices]) for name in _STATISTICS)
    scores = system.matcher.scores_of_statistics(statistics, steps, [parameters for parameters, _ in models])
    shortfall = np.maximum(system.struct["ample_frames"] / frames - 1, 0)
    penalties_q10 = np.outer(shortfall, [struct["doubt_q10"] for _, struct in models])
    scores = to_words(to_words(scores * SCORE_ONE) - penalties_q10) / SCORE_ONE
    return np.split(scores, np.cumsum([segment_count(kept) for kept in voices])[:-1])
