"""The network of dsp/matchers/neural.c in floating point, with the batch normalisation that only training needs."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from vox54.core.convolutions import Shape

INPUT_OFFSET, INPUT_STD = 320, 112  # roughly centre the feature vectors, and give them a standard deviation of 1


class Convolution(nn.Module):
    """A rectified layer that runs on every `every`th step. Its weights are a matrix, which the optimiser needs."""

    def __init__(self, shape: Shape, channels: int, every: int) -> None:
        super().__init__()
        self.shape, self.every = shape, every
        self.linear = nn.Linear(shape.span * shape.taps * channels, shape.outputs, bias=False)
        self.norm = nn.BatchNorm2d(shape.outputs)

    def padded(self, inputs: Tensor) -> Tensor:
        """The (clips, channels, steps, positions) inputs, after the past of zeros with which the chip starts."""
        return functional.pad(inputs, (0, 0, self.shape.taps - self.every, 0))

    def forward(self, padded: Tensor) -> Tensor:
        """(clips, outputs, steps, positions), from inputs that are already `padded`."""
        kernel = self.linear.weight.view(self.shape.outputs, self.shape.span, self.shape.taps, -1).permute(0, 3, 2, 1)
        return self.norm(functional.conv2d(padded, kernel, stride=(self.every, self.shape.stride))).relu()


class Network(nn.Module):
    """The last shape gives the frame embeddings. That layer is linear, so here it is applied after the mean."""

    def __init__(self, shapes: Sequence[Shape]) -> None:
        super().__init__()
        self.shapes = shapes
        channels, periods = [1, *(shape.outputs for shape in shapes)], [1, *(shape.period for shape in shapes)]
        self.hidden = [Convolution(s, channels[n], s.period // periods[n]) for n, s in enumerate(shapes[:-1])]
        self.layers = nn.ModuleList(self.hidden)
        self.projection = nn.Linear(channels[-2], channels[-1], bias=False)
        self.norm = nn.BatchNorm1d(channels[-1], affine=False)

    def forward(self, vectors: Tensor, *lengths: Tensor) -> Tensor:
        """(len(lengths) * clips, outputs) embeddings of the (clips, frames, bands) feature vectors.

        Each of `lengths` is (clips,), and gives an embedding of so many of each clip's first frames.
        """
        first, *rest = self.hidden
        inputs = (first.padded(vectors[:, None].float()) + INPUT_OFFSET) / INPUT_STD
        with torch.autocast(vectors.device.type, torch.bfloat16, enabled=self.training):
            active = first(inputs.contiguous(memory_format=torch.channels_last))
            for layer in rest:
                active = layer(layer.padded(active))
        steps = torch.arange(active.shape[2], device=vectors.device)
        counted = (steps < torch.stack(lengths)[..., None] // self.shapes[-1].period).float()
        means = torch.einsum("bct,lbt->lbc", active[..., 0].float(), counted / counted.sum(2, keepdim=True))
        return self.norm(self.projection(means.flatten(0, 1)))
