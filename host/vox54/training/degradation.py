"""Rates the echo and noise in an enrolment. Impostors at the same microphone share them, and so score higher.

The degradation is 0 for speech as the background was recorded, and 1 for the average of its augmented copies.
"""

import numpy as np

from vox54.base.arrays import Array, Arrays
from vox54.frontend.front_end import FrontEnd, Segments
from vox54.training.corpus import Corpus

RIDGE = 100  # speakers' worth of variance that is added to every statistic


def _statistics(segments: Segments) -> Array:
    vectors = np.concatenate(segments).astype(float)
    centred, stds = vectors - vectors.mean(0), vectors.std(0) + 1
    steps = np.diff(vectors, axis=0).std(0) + 1
    return np.r_[vectors.mean(0), np.log(stds), np.log(steps), np.mean((centred / stds) ** 3, 0)]


def learn_degradation(front_end: FrontEnd, corpus: Corpus) -> Arrays:
    """Fisher's linear discriminant between the corpus as recorded and as augmented.

    `traits` has its (4 x width,) weights, and `mild_traits` its mean on the recorded speech.
    """
    clean, degraded = (
        np.array([_statistics(segments) for segments in corpus.segments(front_end, augmented=augmented)])
        for augmented in (False, True)
    )
    within, apart = np.r_[clean - clean.mean(0), degraded - degraded.mean(0)], degraded.mean(0) - clean.mean(0)
    weights = np.linalg.solve(within.T @ within + np.diag(RIDGE * within.var(0) + 1e-6), apart)
    weights /= weights @ apart
    return {"traits": weights, "mild_traits": weights @ clean.mean(0)}


def degradation(background: Arrays, segments: Segments) -> float:
    """That of one person's segments, from 0 to 1.5."""
    return float(np.clip(_statistics(segments) @ background["traits"] - background["mild_traits"], 0, 1.5))
