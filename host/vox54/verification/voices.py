"""Tells whether some speech is all one person's, by splitting the embeddings of its parts into two clusters."""

from collections.abc import Sequence

import numpy as np

from vox54.base.arrays import Array, Words
from vox54.training.site_compensation import site_of
from vox54.verification.embeddings import embedding_of, neural_system

PART_FRAMES = 130  # of free speech; a longer part is more likely to span two turns
FEWEST_PARTS, SMALLEST_SHARE = 3, 0.15  # that a second voice must have; of a phrase, one take is enough

# The least cosine between two clusters of one person's speech. Separate recordings may be from other microphones, so
# their limit falls as their spectra and their dynamic ranges differ. Each pair is a slope and the most that it counts.
ONE_RECORDING, SEPARATE_RECORDINGS, SEPARATE_TAKES = 0.5, 0.53, 0.3
SPECTRUM_ALLOWANCE, RANGE_ALLOWANCE = (0.4, 0.6), (0.3, 0.4)
LEAST_COHESION = 0.15  # below it there are so many voices that no two clusters show


def is_one_person(segments: Sequence[tuple[int, Words]], phrase: bool) -> bool:
    """Each segment, or take, is the number of its recording and its feature vectors. Too few to judge give True."""
    parts, fewest = (_takes(segments), 1) if phrase else (_parts(segments), FEWEST_PARTS)
    if len(parts) < max(2 * fewest, 3):
        return True
    recordings = np.array([recording for recording, _ in parts])
    embeddings = np.array([embedding_of(vectors) for _, vectors in parts])
    embeddings -= site_of(neural_system().background, embeddings)
    embeddings /= np.linalg.norm(embeddings, axis=1, keepdims=True) + 1e-9

    cosine, second = _split(embeddings, max(fewest, round(SMALLEST_SHARE * len(parts))))
    if phrase:
        least = SEPARATE_TAKES
    elif any(0.2 <= second[recordings == recording].mean() <= 0.8 for recording in set(recordings)):
        least = ONE_RECORDING
    else:
        clusters = (np.concatenate([parts[n][1] for n in np.flatnonzero(side)]) for side in (~second, second))
        least = SEPARATE_RECORDINGS - _channel_allowance(*clusters)
    return cosine >= least and _cohesion(embeddings) >= LEAST_COHESION


def _takes(segments: Sequence[tuple[int, Words]]) -> list[tuple[int, Words]]:
    """Those of about the usual length, since a cough is no second voice."""
    usual = np.median([len(vectors) for _, vectors in segments])
    return [(recording, vectors) for recording, vectors in segments if usual / 2 < len(vectors) <= usual * 2]


def _parts(segments: Sequence[tuple[int, Words]]) -> list[tuple[int, Words]]:
    return [
        (recording, part)
        for recording, vectors in segments
        if (count := round(len(vectors) / PART_FRAMES))
        for part in np.array_split(vectors, count)
    ]


def _split(embeddings: Array, fewest: int) -> tuple[float, Array]:
    """The least cosine of two clusters along the first principal axis, and which embeddings are in the second."""
    axis = np.linalg.svd(embeddings - embeddings.mean(0), full_matrices=False)[0][:, 0]
    ranks = axis.argsort().argsort()
    splits = [ranks >= first for first in range(fewest, len(embeddings) - fewest + 1)]
    cosines = [_cosine(embeddings[~second], embeddings[second]) for second in splits]
    return min(cosines), splits[np.argmin(cosines)]


def _channel_allowance(first: Words, second: Words) -> float:
    """How much of the cosine two channels may have cost, from the log mel spectra (frames, bands) of each."""
    ranges = first.std(0).mean(), second.std(0).mean()
    difference = np.convolve(np.pad(first.mean(0) - second.mean(0), 4, "edge"), np.ones(9) / 9, "valid")
    found = np.array([difference.std(), abs(ranges[0] - ranges[1])]) / np.mean(ranges)
    slopes, limits = np.transpose([SPECTRUM_ALLOWANCE, RANGE_ALLOWANCE])
    return float(slopes @ np.minimum(found, limits))


def _cohesion(embeddings: Array) -> float:
    """The mean cosine of all pairs, which estimates the squared length of their true mean."""
    count = len(embeddings)
    return float((np.square(embeddings.sum(0)).sum() - count) / (count * (count - 1)))


def _cosine(first: Array, second: Array) -> float:
    """That of the clusters' true means, whatever their sizes. A cluster of one is given the other's cohesion."""
    cohesions = [max(_cohesion(members), 0.01) for members in (first, second) if len(members) > 1]
    return float(first.mean(0) @ second.mean(0) / np.sqrt(cohesions[0] * cohesions[-1]))
