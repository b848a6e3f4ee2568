"""The network of `neural`, as a table of layers that dsp/kernels/convolution.c applies.

It has one or more branches. Each is a chain of layers from the feature vectors to a part of the embedding.
"""

from collections.abc import Iterator, Sequence
from enum import IntEnum
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from vox54.base.arrays import WORD_MAX, Array, Arrays
from vox54.core.layers import Layer
from vox54.core.structs import Struct

MOST_WINDOW, MOST_BIAS = 448, 2**27  # within these, no sum of bytes times words leaves 32 bits
PERIODS = 1, 2, 4, 8


class Source(IntEnum):
    """What a layer reads. One that does not read the layer before it starts a branch."""

    LAYER_BEFORE = 0
    VECTORS = 1
    CENTRED_VECTORS = 2  # in Q8, less their running mean


class Shape(NamedTuple):
    """One row of the table: the geometry of a layer, in positions along the spectrum and in steps of time.

    A layer that spans all positions is a time-delay layer. A linear layer and the next one make a low-rank pair.
    """

    outputs: int  # channels
    span: int  # positions that an output sees; those of a branch's first layer are mel bands
    stride: int  # positions from one output to the next
    taps: int  # steps of its source that it sees
    period: int  # vectors from one step to the next
    first: int  # the vector of its first step, counted from 1: before the layer it reads has moved on again
    source: int = Source.LAYER_BEFORE
    linear: int = False  # whether its outputs are not rectified, as those of a branch's last layer never are

    def windows(self, inputs: Array, every: int) -> Array:
        """Gathers what each output sees of inputs (steps, positions, channels), after a past of zeros.

        It takes one step in `every`, and gives (steps, positions, window).
        """
        padded = np.pad(inputs, ((self.taps, 0), (0, 0), (0, 0)))
        seen = sliding_window_view(padded, (self.span, self.taps), (1, 0))[every::every, :: self.stride]
        return np.moveaxis(seen, 2, 4).reshape(*seen.shape[:2], self.span * self.taps * inputs.shape[2])


class Branch(NamedTuple):
    """A chain of layers. The last has one position, and its outputs are the frame embeddings."""

    shapes: Sequence[Shape]
    layers: Sequence[Layer]

    @property
    def centred(self) -> bool:
        """Whether it reads the feature vectors less their running mean."""
        return self.shapes[0].source == Source.CENTRED_VECTORS

    def windows(self, number: int, inputs: Array) -> Array:
        """The (steps, positions, window) that a layer sees of its source's (steps, positions, channels)."""
        shape = self.shapes[number]
        return shape.windows(inputs, shape.period // (self.shapes[number - 1].period if number else 1))

    def least(self, number: int) -> int:
        """The lowest output of a layer."""
        return -WORD_MAX * bool(self.shapes[number].linear or number == len(self.shapes) - 1)

    def frame_embeddings(self, inputs: Array, *, whole: bool) -> Array:
        """The frame embeddings (steps, size) that are complete by the last of the inputs (frames, bands).

        If `whole`, each layer's outputs are cut to words as the C cuts them.
        """
        active = inputs[..., None].astype(float)
        for number, layer in enumerate(self.layers):
            sums = layer(self.windows(number, active))
            active = (np.floor(sums).clip(max=WORD_MAX) if whole else sums).clip(self.least(number))
        return active[: len(self.made_at(len(inputs))), 0]

    def made_at(self, frames: int) -> Array:
        """The vector, counted from 1, at which each frame embedding of so many vectors is complete."""
        return np.arange(self.shapes[-1].first, frames + 1, self.shapes[-1].period)

    def struct(self, number: int, inputs: int) -> Struct:
        """The vox54_convolution of a rounded layer whose source has `inputs` positions, linked to those after it."""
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
            least=self.least(number),
            weights=pairs[1::2] << 8 | pairs[::2] & 0xFF,
            biases=layer.biases,
            next=None if last else self.struct(number + 1, positions),
        )


def read_network(arrays: Arrays, name: str) -> list[Branch]:
    """The branches in a background's arrays, where the layers are called `name`0, `name`1 and so on."""
    shapes = [Shape(*shape) for shape in arrays["shapes"].tolist()]
    layers = [Layer.of(arrays, f"{name}{n}") for n in range(len(shapes))]
    starts = [n for n, shape in enumerate(shapes) if shape.source or not n]
    return [Branch(shapes[start:end], layers[start:end]) for start, end in pairwise([*starts, len(shapes)])]


def network_arrays(branches: Sequence[Branch], name: str) -> dict[str, Array]:
    """The arrays from which `read_network` reads these branches back under the same name."""
    layers = [layer for branch in branches for layer in branch.layers]
    named = {key: array for n, layer in enumerate(layers) for key, array in layer.arrays(f"{name}{n}").items()}
    return {"shapes": np.array([shape for branch in branches for shape in branch.shapes]), **named}


def network_struct(branches: Sequence[Branch], width: int) -> Struct:
    """The vox54_neural_background of rounded branches, for vectors of `width` bands."""
    first, *others = branches
    return Struct(
        "vox54_neural_background",
        taps=first.shapes[0].taps,
        layers=first.struct(0, width),
        centred=int(first.centred) or None,
        next=network_struct(others, width) if others else None,
    )


def linked(first: Struct | None) -> Iterator[Struct]:
    """Yields a branch's or a layer's struct, and each of those after it."""
    while first:
        yield first
        first = first["next"]


def convolutions(network: Struct) -> list[Struct]:
    """Each vox54_convolution of a vox54_neural_background, branch by branch."""
    return [layer for branch in linked(network) for layer in linked(branch["layers"])]


def is_network(network: Struct, width: int) -> bool:
    """Whether a vox54_neural_background on `width` bands keeps to the rules of vox54_data.h."""
    branches = list(linked(network))
    return sum(branch["centred"] or 0 for branch in branches) <= 1 and all(_is_branch(b, width) for b in branches)


def _is_branch(branch: Struct, width: int) -> bool:
    words, layers = width * branch["taps"], list(linked(branch["layers"]))
    for layer in layers:
        window, outputs = layer["window"], layer["outputs"]
        fits = layer["positions"] > 0 and 0 <= (layer["positions"] - 1) * layer["step"] <= words - window
        whole = (layer["weights"].shape, layer["biases"].shape) == ((window / 2, outputs), (outputs,))
        bounded = 0 < window <= MOST_WINDOW and np.abs(layer["biases"], dtype=float).max(initial=0) < MOST_BIAS
        settings = 0 <= layer["shift"] <= 16 and layer["period"] in PERIODS and outputs % 16 == 0
        if not (fits and whole and bounded and settings and layer["pitch"] >= outputs > 0):
            return False
        words = layer["positions"] * layer["pitch"]
    return branch["taps"] > 0 and layers[-1]["positions"] == 1 and layers[-1]["period"] > 1
