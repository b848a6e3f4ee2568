"""Layers of weighted sums, as dsp/kernels/layer.c applies them."""

from typing import NamedTuple

import numpy as np

from vox54.base.arrays import WORD_MAX, Array, Arrays
from vox54.base.errors import Vox54Error
from vox54.core.native import CONSTANTS as C
from vox54.core.structs import Struct

FEATURE_LIMIT: int = C.FEATURE_LIMIT  # of a feature vector's values
SUM_LIMIT = 2**30 - 2**24  # with room for what rounding the weights adds
MOST_SHIFT = 24
NEVER: int = C.NEVER  # the log of a path that cannot be taken


class Layer(NamedTuple):
    """An affine layer: outputs = (biases + weights . inputs) / 2^shift. Before rounding it has floats and no shift."""

    weights: Array  # (outputs, inputs)
    biases: Array
    shift: int = 0

    def __call__(self, inputs: Array) -> Array:
        """Takes inputs (..., inputs) to float outputs (..., outputs), with no rounding of its own."""
        return (inputs.astype(float) @ self.weights.T + self.biases) / 2**self.shift

    def rounded(self, limits: Array | float = FEATURE_LIMIT, usual: Array | float = 0) -> "Layer":
        """Gives this layer in fixed point, with as many fraction bits as let no sum overflow.

        `limits` bounds the magnitude of each input. At each output's `usual` inputs, its bias makes up for the rounding
        of its weights.
        """
        bound = ((np.abs(self.weights) * limits).sum(1) + np.abs(self.biases)).max()
        room = min(SUM_LIMIT / max(bound, 1), WORD_MAX / max(np.abs(self.weights).max(), 2**-MOST_SHIFT))
        if not room >= 4 or not np.isfinite(bound):
            raise Vox54Error("the model does not fit 16 bits, because its speech hardly varies; record other speech")
        shift = min(int(np.log2(room)), MOST_SHIFT)
        weights = np.rint(self.weights * 2**shift)
        biases = np.rint(self.biases * 2**shift + np.sum((self.weights * 2**shift - weights) * usual, 1))
        return Layer(weights.astype(np.int16), biases.astype(np.int32), shift)

    def struct(self) -> Struct:
        """The vox54_layer of a layer that has been rounded."""
        count, width = self.weights.shape
        return Struct("vox54_layer", count=count, width=width, **self._asdict())

    def arrays(self, name: str) -> dict[str, Array]:
        """Its weights, biases and shift as arrays to store, under keys that begin with `name`."""
        return {f"{name}_{field}": np.asarray(value) for field, value in self._asdict().items()}

    @classmethod
    def of(cls, arrays: Arrays, name: str) -> "Layer":
        """Reads back the layer that `arrays` stored under `name`."""
        return cls(arrays[f"{name}_weights"], arrays[f"{name}_biases"], int(arrays[f"{name}_shift"]))


def is_layer(layer: Struct, width: int, most: int) -> bool:
    """Whether a vox54_layer takes `width` inputs to at most `most` outputs, with the arrays and shift that C needs."""
    count = layer["count"]
    return (
        0 < count <= most and (layer["width"], layer["biases"].shape) == (width, (count,)) and 2 <= layer["shift"] <= 30
    )
