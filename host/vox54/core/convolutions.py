"""The layers of the `neural` network, as dsp/kernels/convolution.c applies them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from vox54.base.arrays import WORD_MAX, Array, Arrays
from vox54.core.layers import Layer
from vox54.core.structs import Struct


class Shape(NamedTuple):
    """The geometry of one layer, in positions along the spectrum and in steps of time."""

    outputs: int  # channels
    span: int  # positions that an output sees; those of the first layer are mel bands
    stride: int  # positions from one output to the next
    taps: int  # steps of the layer before that it sees
    period: int  # vectors from one step to the next
    first: int  # the vector of its first step, counted from 1: before the layer it reads has moved on again

    def windows(self, inputs: Array, every: int) -> Array:
        """Gathers what each output sees of inputs (steps, positions, channels), after a past of zeros.

        It takes one step in `every`, and gives (steps, positions, window).
        """
        padded = np.pad(inputs, ((self.taps, 0), (0, 0), (0, 0)))
        seen = sliding_window_view(padded, (self.span, self.taps), (1, 0))[every::every, :: self.stride]
        return np.moveaxis(seen, 2, 4).reshape(*seen.shape[:2], self.span * self.taps * inputs.shape[2])


class Network(NamedTuple):
    """Every layer is rectified but the last, which has one position, and whose outputs are the frame embeddings."""

    shapes: Sequence[Shape]
    layers: Sequence[Layer]

    @classmethod
    def of(cls, arrays: Arrays, name: str) -> "Network":
        """Reads a network from a background's arrays, where its layers are called `name`0, `name`1 and so on."""
        shapes = [Shape(*shape) for shape in arrays["shapes"].tolist()]
        return cls(shapes, [Layer.of(arrays, f"{name}{n}") for n in range(len(shapes))])

    def arrays(self, name: str) -> dict[str, Array]:
        """The arrays from which `of` reads this network back under the same name."""
        parts = (layer.arrays(f"{name}{n}") for n, layer in enumerate(self.layers))
        return {"shapes": np.array(self.shapes)} | {key: array for part in parts for key, array in part.items()}

    def outputs(self, vectors: Array, *, whole: bool) -> Iterator[Array]:
        """Yields each layer's outputs (steps, positions, channels) for feature vectors (frames, bands).

        If `whole`, they are cut to words as the C cuts them.
        """
        active, period = vectors[..., None].astype(float), 1
        for shape, layer in zip(self.shapes, self.layers, strict=True):
            active, period = layer(shape.windows(active, shape.period // period)), shape.period
            active = np.floor(active).clip(-WORD_MAX, WORD_MAX) if whole else active
            yield (active := active if layer is self.layers[-1] else active.clip(0))

    def frame_embeddings(self, vectors: Array, *, whole: bool) -> Array:
        """The frame embeddings (steps, embedding size) that are complete by the last of the feature vectors."""
        *_, last = self.outputs(vectors, whole=whole)
        return last[: len(range(self.shapes[-1].first, len(vectors) + 1, self.shapes[-1].period)), 0]

    def struct(self, width: int) -> Struct:
        """The vox54_neural_background of a rounded network, for vectors of `width` bands."""
        return Struct("vox54_neural_background", taps=self.shapes[0].taps, layers=self._linked(0, width))

    def _linked(self, number: int, inputs: int) -> Struct:
        shape, layer, last = self.shapes[number], self.layers[number], number == len(self.layers) - 1
        positions, window = (inputs - shape.span) // shape.stride + 1, layer.weights.shape[1]
        pairs = layer.weights.T.astype(np.int16)
        return Struct(
            "vox54_convolution",
            period=shape.period,
            first=shape.first,
            positions=positions,
            step=window // shape.span * shape.stride,
            window=window,
            outputs=shape.outputs,
            pitch=shape.outputs * (1 if last else self.shapes[number + 1].taps),
            shift=layer.shift,
            least=-WORD_MAX * last,
            weights=pairs[1::2] << 8 | pairs[::2] & 0xFF,
            biases=layer.biases,
            next=None if last else self._linked(number + 1, positions),
        )


def chain(background: Struct) -> Iterator[Struct]:
    """Yields each vox54_convolution of a vox54_neural_background, from the input onwards."""
    layer = background["layers"]
    while layer:
        yield layer
        layer = layer["next"]


def is_network(network: Struct, width: int) -> bool:
    """Whether each layer of a vox54_neural_background, on `width` bands, reads only what the one before it writes."""
    words, last = width * network["taps"], None
    for last in chain(network):
        fits = last["positions"] > 0 and 0 <= (last["positions"] - 1) * last["step"] <= words - last["window"]
        arrays = last["weights"].shape, last["biases"].shape
        whole = arrays == ((last["window"] / 2, last["outputs"]), (last["outputs"],)) and last["outputs"] % 16 == 0
        if not (fits and whole and last["pitch"] >= last["outputs"] > 0 and 0 <= last["shift"] <= 16):
            return False
        words = last["positions"] * last["pitch"]
    return network["taps"] > 0 and last is not None and last["positions"] == 1
