"""Vector quantisation of any int16 features: distortion, and training by LBG (Linde, Buzo and Gray, 1980)."""

from typing import Literal, NamedTuple, overload

from vox54.base.arguments import require_range
from vox54.base.arrays import Array, Words, checked_words, pad_to_even
from vox54.base.errors import Vox54Error
from vox54.core import native

MAX_SIZE = MAX_WIDTH = 16384
GROWING_PASSES, QUICK_PASSES = 3, 1
GROWING_SAMPLE = 32  # frames for each codeword
SAMPLED = (32, 4), (128, 4)  # frames for each codeword, and passes; where there are half so many
WHOLE_PASSES, REACH = 2, 1.7  # steps this much longer than Lloyd's converge about twice as fast
THOROUGH = 25  # iterations, for models and backgrounds


class Clustering(NamedTuple):
    """A codebook, with how LBG came to it."""

    codebook: Words
    cells: Array  # (frames,): the index of each frame's nearest codeword
    distortions: dict[int, float]  # by the number of codewords: before each split, and at the end


def checked_matrix(array: Words, name: str) -> Words:
    """Int16 features or codewords, one in each row."""
    array = checked_words(array, name, 2)
    if not array.size:
        raise Vox54Error(f"{name} is empty: its shape is {array.shape}")
    if array.shape[1] > MAX_WIDTH:
        raise Vox54Error(f"{name} can have up to {MAX_WIDTH} dimensions, not {array.shape[1]}")
    return array


def distortion(features: Words, codebook: Words) -> float:
    """The mean squared distance from each frame to its nearest codeword, in the features' own units.

    `features` is int16 (frames, dimensions) and `codebook` is int16 (size, dimensions). The distances are exact.

    >>> import numpy as np
    >>> distortion(np.array([[0, 0], [9, 4]], np.int16), np.array([[1, 0], [9, 1]], np.int16))
    5.0
    """
    features, codebook = checked_matrix(features, "features"), checked_matrix(codebook, "codebook")
    if len(codebook) > MAX_SIZE:
        raise Vox54Error(f"a codebook can have up to {MAX_SIZE} codewords, not {len(codebook)}")
    if features.shape[1] != codebook.shape[1]:
        raise Vox54Error(f"features have {features.shape[1]} dimensions, but the codebook has {codebook.shape[1]}")
    return native.total_distance(codebook, features) / len(features)


@overload
def lbg(features: Words, size: int, *, iterations: int | None = None, details: Literal[False] = False) -> Words: ...
@overload
def lbg(features: Words, size: int, *, iterations: int | None = None, details: Literal[True]) -> Clustering: ...
def lbg(features: Words, size: int, *, iterations: int | None = None, details: bool = False) -> Words | Clustering:
    """An int16 codebook (size, dimensions) for int16 `features` (frames, dimensions). The same input gives the same.

    From the centroid, it splits the half of the cells with the most distortion and refines, until there are `size`.
    Then it refines again: by default in a few long steps, on samples of the frames that grow to all of them. With
    `iterations`, every pass is Lloyd's own, on all the frames, and there are up to so many at the end.
    With `details`, it returns a `Clustering`.

    >>> import numpy as np
    >>> lbg(np.array([[0], [2], [100], [104]], np.int16), 2).ravel().tolist()
    [1, 102]
    >>> lbg(np.array([[0], [2], [100], [104]], np.int16), 2, details=True).distortions
    {1: 2553.0, 2: 2.5}
    """
    features = checked_matrix(features, "features")
    require_range("size", size, 1, MAX_SIZE)
    require_range("iterations", 1 if iterations is None else iterations, 1, 1000)
    if size > len(features):
        raise Vox54Error(f"{size} codewords need at least as many frames, not {len(features)}")

    vectors = pad_to_even(features)
    cells = native.Cells(vectors[0], size, len(vectors))
    distortions = {}
    while cells.size < size:
        if iterations:
            cells.refine(vectors, GROWING_PASSES)
        else:
            cells.refine(_sample(vectors, GROWING_SAMPLE * cells.size), QUICK_PASSES)
        if details:
            distortions[cells.size] = distortion(vectors, cells.words[: cells.size])
        cells.split(min(size - cells.size, (cells.size + 1) // 2))
    if not iterations:
        for each, passes in SAMPLED:
            cells.refine(_sample(vectors, each * size), passes * (2 * len(vectors) >= each * size), REACH)
        cells.refine(vectors, WHOLE_PASSES, REACH)
    cells.refine(vectors, iterations or 1)
    codebook = cells.words[:size, : features.shape[1]].copy()
    if not details:
        return codebook
    indices, distances = native.nearest(codebook, features)
    return Clustering(codebook, indices, distortions | {int(size): float(distances.mean())})


def _sample(vectors: Words, least: int) -> Words:
    return vectors[:: max(len(vectors) // least, 1)]
