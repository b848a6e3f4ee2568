"""The time-delay branch in floating point, as torch trains it."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from vox54.base.arrays import Array
from vox54.core.layers import Layer
from vox54.core.native import CONSTANTS as C
from vox54.core.network import Branch, Shape
from vox54.frontend.front_end import LEVEL_STEPS

INPUT_STD = 80  # of a feature vector's values after CMN, roughly


def centred(vectors: Tensor, usual: Tensor) -> Tensor:
    """(clips, frames, bands) feature vectors less their running mean. No clip is so long that old frames would fade."""
    departures = vectors - usual
    earlier = torch.arange(vectors.shape[1]) + C.CMN_HEAD_START
    return departures - (departures.cumsum(1) - departures) / earlier[:, None]


def _windows(inputs: Tensor, taps: int, every: int) -> Tensor:
    """What each step sees of (clips, steps, channels), oldest first, after a past of zeros as on the chip."""
    if taps == 1:
        return inputs[:, every - 1 :: every]
    padded, span = functional.pad(inputs, (0, 0, taps - every, 0)), inputs.shape[1] // every * every - every + 1
    return torch.cat([padded[:, tap : tap + span : every] for tap in range(taps)], 2)


def array_of(tensor: Tensor) -> Array:
    """Its values as float64."""
    return tensor.detach().double().numpy()


class Student(nn.Module):
    """Every shape spans all its positions. The last layer is linear, so here it is applied after the mean."""

    def __init__(self, shapes: Sequence[Shape]) -> None:
        super().__init__()
        self.shapes = shapes
        channels, periods = [shapes[0].span, *(s.outputs for s in shapes)], [1, *(s.period for s in shapes)]
        self.every = [shape.period // periods[n] for n, shape in enumerate(shapes)]
        self.layers = nn.ModuleList(nn.Linear(s.taps * channels[n], s.outputs) for n, s in enumerate(shapes))
        self.norm = nn.BatchNorm1d(channels[-2], affine=False)

    @property
    def delay(self) -> int:
        """By how many vectors the middle of what a step sees lies before the newest."""
        return sum((s.taps - 1) * s.period // every for s, every in zip(self.shapes, self.every, strict=True)) // 2

    def forward(self, inputs: Tensor) -> tuple[Tensor, Tensor]:
        """From `centred` vectors: the (clips, outputs) mean embeddings, and what the last hidden layer read."""
        active = inputs / INPUT_STD
        for layer, shape, every in zip(self.layers[:-1], self.shapes, self.every, strict=False):
            read, active = active, layer(_windows(active, shape.taps, every))
            active = active if shape.linear else active.relu_()
        return self.layers[-1](self.norm(active.mean(1))), read

    def folded(self) -> Branch:
        """The same branch with the scaling of its input and its batch normalisation folded into the weights."""
        first, *hidden, last = (Layer(array_of(layer.weight), array_of(layer.bias)) for layer in self.layers)
        by_band = first.weights.reshape(len(first.weights), self.shapes[0].taps, -1).swapaxes(1, 2)
        first = first._replace(weights=by_band.reshape(first.weights.shape) / INPUT_STD / LEVEL_STEPS)
        weights = last.weights / array_of(torch.sqrt(self.norm.running_var + self.norm.eps))
        last = Layer(weights, last.biases - weights @ array_of(self.norm.running_mean))
        return Branch(self.shapes, [first, *hidden, last])
