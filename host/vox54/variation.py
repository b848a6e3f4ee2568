"""How a model's offsets vary between speakers and between channels, learnt from background speech."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from vox54.arrays import Array, Arrays

DIRECTIONS = 32  # kept of the channels, and of the cohort


@dataclass(frozen=True)
class Hearings:
    """One speaker through several channels. The first axis is the hearing."""

    offsets: Array  # as at enrolment
    pulls: Array  # as at an attempt
    as_recorded: Array  # whether it went through no channel of ours


def whiten(whitening: Array, vectors: Array) -> Array:
    """Applies each codeword's own symmetric matrix to (..., codewords, width), and flattens those two axes."""
    by_codeword = vectors.reshape(-1, *whitening.shape[:2]).swapaxes(0, 1)
    return (by_codeword @ whitening).swapaxes(0, 1).reshape(*vectors.shape[:-2], -1)


def learn_variation(speakers: Sequence[Hearings]) -> Arrays:
    """What enrolment needs. docs/scoring.md says how it uses each array."""
    wander = np.concatenate([speaker.offsets - speaker.offsets.mean(0) for speaker in speakers])
    by_codeword = wander.swapaxes(0, 1)
    covariances = by_codeword.mT @ by_codeword / len(wander)
    values, vectors = np.linalg.eigh(
        covariances + 0.1 * covariances.mean(0) + np.eye(wander.shape[2], dtype=np.float32)
    )
    whitening = in_bytes("whitening", vectors / np.sqrt(values[:, None]) @ vectors.mT)
    as_stored = from_bytes(whitening, "whitening")

    # Subtracting u u' x from x removes a share of each direction u: the more it stands out, the larger.
    variances, channels = principal(whiten(as_stored, wander))
    channels *= np.sqrt(variances / (variances + variances.min()))[:, None]

    pulls = whiten(as_stored, np.concatenate([speaker.pulls for speaker in speakers]))
    as_recorded = np.concatenate([speaker.as_recorded for speaker in speakers])
    mild, harsh = pulls[as_recorded].mean(0), pulls[~as_recorded].mean(0)
    harshness = (harsh - mild) / np.sum((harsh - mild) ** 2)

    variances, directions = principal(pulls - pulls.mean(0))
    return {
        **whitening,
        **in_bytes("channels", channels),
        **in_bytes("cohort", directions * np.sqrt(variances)[:, None]),
        "cohort_mean": pulls.mean(0),
        "cohort_rest": np.maximum(pulls.var(0) - variances @ directions**2, 0),
        "harshness": harshness,
        "mildness": mild @ harshness,
    }


def principal(vectors: Array) -> tuple[Array, Array]:
    """The largest variances, and their unit directions."""
    from scipy.sparse.linalg import svds

    _, singular, directions = svds(vectors, max(min(DIRECTIONS, vectors.shape[1] // 8), 1), rng=0)
    return singular**2 / len(vectors), directions


def in_bytes(name: str, matrices: Array) -> Arrays:
    """Eight bits a value, with a step for each item of the first axis."""
    step = np.abs(matrices).max(tuple(range(1, matrices.ndim)), keepdims=True) / 127
    return {name: np.rint(matrices / step).astype(np.int8), f"{name}_step": step.astype(np.float32)}


def from_bytes(arrays: Arrays, name: str) -> Array:
    return arrays[name] * arrays[f"{name}_step"]
