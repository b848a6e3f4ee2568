"""Channel compensation of supervectors, learnt from within-speaker variability in the background speech.

A supervector is a model's offsets from the background, end to end. Nuisance attribute projection (NAP) removes the
directions in which channels move it: Solomonoff, Campbell and Boardman, 2005. Within-class covariance normalisation
(WCCN) whitens the rest: Hatch, Kajarekar and Stolcke, 2006.
"""

from collections.abc import Sequence

import numpy as np

from vox54.base.arrays import Array

DIRECTIONS = 32  # at most


def within_speaker(speakers: Sequence[Array]) -> Array:
    """From each speaker's (copies, ...) supervectors: all of them, less their own speaker's mean."""
    return np.concatenate([copies - copies.mean(0) for copies in speakers])


def principal(supervectors: Array) -> tuple[Array, Array]:
    """The largest variances (directions,) of (count, size) centred supervectors, and their unit (directions, size)."""
    from scipy.sparse.linalg import svds

    _, singular, directions = svds(supervectors, max(min(DIRECTIONS, supervectors.shape[1] // 8), 1), rng=0)
    return singular**2 / len(supervectors), directions


def soft_nap(variability: Array) -> Array:
    """(directions, size) for `project_out`. The more a direction of `variability` stands out, the more of it goes."""
    variances, directions = principal(variability)
    directions *= np.sqrt(variances / (variances + variances.min()))[:, None]
    return directions


def project_out(directions: Array, supervector: Array) -> Array:
    """NAP: the (size,) supervector x, less u u' x for each u of the (directions, size)."""
    return supervector - directions @ supervector @ directions


def learn_wccn(variability: Array) -> Array:
    """From (count, codewords, width) variability: a symmetric (width, width) whitening matrix for each codeword."""
    by_codeword = variability.swapaxes(0, 1)
    covariances = by_codeword.mT @ by_codeword / len(variability)
    values, axes = np.linalg.eigh(
        covariances + 0.1 * covariances.mean(0) + np.eye(variability.shape[2], dtype=np.float32)
    )
    return axes / np.sqrt(values[:, None]) @ axes.mT


def whiten(wccn: Array, offsets: Array) -> Array:
    """Applies each codeword's matrix to (..., codewords, width) offsets. Returns (..., codewords x width)."""
    by_codeword = offsets.reshape(-1, *wccn.shape[:2]).swapaxes(0, 1)
    return (by_codeword @ wccn).swapaxes(0, 1).reshape(*offsets.shape[:-2], -1)
