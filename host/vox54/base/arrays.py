"""Array types, the check that every array passes on its way to C, and the form in which arrays are stored."""

import io
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from vox54.base.errors import Vox54Error

Array: TypeAlias = NDArray[Any]
Words: TypeAlias = NDArray[np.int16]
Arrays: TypeAlias = Mapping[str, Array]

_WORD = np.dtype(np.int16)
WORD_MAX = 32767
SCORE_ONE = 1024  # scores and thresholds are Q10
MAX_PEAK = 16  # times full scale; float audio overshoots, but not this far
MAX_UNPACKED = 64 << 20  # bytes of a background or a speaker model


def checked_words(array: object, name: str, dimensions: int, others: str = "") -> Words:
    """`array`, laid out as C expects. Nothing is converted, because a guess at a float's scale could be wrong."""
    if not isinstance(array, np.ndarray) or array.dtype != _WORD or array.ndim != dimensions:
        found = f"{array.ndim}-D {array.dtype}" if isinstance(array, np.ndarray) else type(array).__name__
        raise Vox54Error(f"{name} must be a {dimensions}-D int16{others} array, not {found}")
    return array if (flags := array.flags).c_contiguous and flags.aligned else array.copy()


def require_full_scale(samples: Array) -> None:
    """Refuses floats that cannot have their full scale at 1."""
    if not np.abs(samples).max(initial=0) <= MAX_PEAK:
        raise Vox54Error("the float samples are far past full scale, or not numbers; scale them to -1..1")


def checked_samples(samples: object) -> Words:
    """One channel of samples as int16, from int16 or from floats with full scale at 1."""
    if isinstance(samples, np.ndarray) and samples.dtype.kind == "f" and samples.ndim == 1:
        require_full_scale(samples)
        return to_words(samples * np.float32(32768))
    return checked_words(samples, "samples", 1, " or float")


def to_words(values: Array | float) -> Words:
    """The values as int16 of the same shape, rounded and saturated."""
    return np.clip(np.rint(values), -WORD_MAX - 1, WORD_MAX).astype(np.int16)


def pad_to_even(matrix: Array) -> Array:
    """The matrix, with a column of zeros added if it has an odd number."""
    return np.pad(matrix, ((0, 0), (0, 1))) if matrix.shape[1] % 2 else matrix


def pack(arrays: Arrays) -> bytes:
    """The arrays as an uncompressed .npz file."""
    file = io.BytesIO()
    np.savez(file, allow_pickle=False, **arrays)
    return file.getvalue()


def unpack(blob: bytes, source: str) -> Arrays:
    """The arrays of a .npz file. `source` names it in the error, if it is damaged or too large."""
    try:
        with np.load(io.BytesIO(blob), allow_pickle=False) as arrays:
            if sum(member.file_size for member in arrays.zip.infolist()) > MAX_UNPACKED:
                raise ValueError("too large")
            return dict(arrays)
    except Exception as error:  # NumPy and zipfile report damage in half a dozen ways
        raise Vox54Error(f"{source} is damaged, or was not made by vox54") from error


class Packed(Arrays):
    """The arrays of the blob that `read` gives, unpacked when they are first used. A damaged one is refused then."""

    def __init__(self, read: Callable[[], bytes], source: str) -> None:
        self._read, self._source = read, source

    @cached_property
    def _arrays(self) -> Arrays:
        return unpack(self._read(), self._source)

    def __getitem__(self, name: str) -> Array:
        return self._arrays[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._arrays)

    def __len__(self) -> int:
        return len(self._arrays)


def in_bytes(name: str, matrices: Array) -> Arrays:
    """Floats as `name`, with eight bits a value, and `name`_step, with a step for each item of the first axis."""
    step = np.abs(matrices).max(tuple(range(1, matrices.ndim)), keepdims=True) / 127
    step = np.where(step, step, 1)
    return {name: np.rint(matrices / step).astype(np.int8), f"{name}_step": step.astype(np.float32)}


def from_bytes(arrays: Arrays, name: str) -> Array:
    """The float32 values that `in_bytes` kept under `name`."""
    return arrays[name] * arrays[f"{name}_step"]
