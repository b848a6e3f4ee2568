"""Tells whether speech plays at its true speed, as it does not if the sample rate or layout was stated wrongly.

A small perceptron decides, from the embedding of `neural`, which holds the pitch and the scale of the formants, and
from the tempo, which sets a high or low voice apart from a fast or slow one. tools/training/speed.py trains it.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np

from vox54.base.arrays import Array, Words, unpack
from vox54.core.layers import Layer
from vox54.recipes.files import DATA
from vox54.training.mixtures import softmax
from vox54.training.mlp import activations
from vox54.verification.embeddings import embedding_of

WEIGHTS = DATA / "speed.npz"
LAYERS = "hidden", "output"
SPEEDS = 1 / 4, 1 / 2, 1 / 1.45, 1, 1.45, 2, 4  # one for each class, as multiples of the true speed
TEMPO_LAGS = 1, 2, 4, 8, 16  # frames
LEAST_FRAMES = 20
AMPLE_FRAMES = 1000


def likeliest_speed(segments: Sequence[Words], phrase: bool) -> tuple[float, float]:
    """One of SPEEDS, and its log odds against the true speed, from feature vectors of `neural`.

    The takes of a phrase are judged one by one, since together they hold no more sounds than one does.
    """
    if not phrase:
        vectors = np.concatenate(segments)
        segments = np.array_split(vectors, len(vectors) // AMPLE_FRAMES + 1)
    if not (features := [speed_features(vectors) for vectors in segments if len(vectors) >= LEAST_FRAMES]):
        return 1, 0
    logs = np.log(speed_posteriors(np.array(features)) + 1e-20).mean(0)
    return SPEEDS[logs.argmax()], float(logs.max() - logs[SPEEDS.index(1)])


def speed_features(vectors: Words) -> Array:
    """The perceptron's float32 inputs, scaled to about 1, from at least LEAST_FRAMES feature vectors of `neural`."""
    bands, embedding = vectors.astype(np.float32), embedding_of(vectors)
    changes = np.log([np.mean((bands[lag:] - bands[:-lag]) ** 2) + 1 for lag in TEMPO_LAGS])
    direction = embedding / (np.sqrt(np.mean(embedding**2)) + 1e-9)
    duration = np.log(min(len(vectors) / AMPLE_FRAMES, 1))
    return np.r_[direction, 10 * np.diff(changes) - 4, duration + 1].astype(np.float32)


@cache
def _layers() -> list[Layer]:
    arrays = unpack(WEIGHTS.read_bytes(), str(WEIGHTS))
    return [Layer.of(arrays, name) for name in LAYERS]


def speed_posteriors(features: Array) -> Array:
    """The probability (..., classes) of each of SPEEDS, from (..., width) features."""
    return softmax(activations(_layers(), features)[-1])[0]
