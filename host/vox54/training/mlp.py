"""Multi-layer perceptrons with rectified hidden layers, trained by Adam (Kingma and Ba, 2015)."""

from __future__ import annotations  # or numpy.random would load with this

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np

from vox54.base.arrays import Array
from vox54.core.layers import Layer
from vox54.training.mixtures import softmax

LEARNING_RATE = 0.003  # at first; it falls to nothing
WEIGHT_DECAY = 0.1
WARM_UP = 50  # steps


def activations(layers: Sequence[Layer], inputs: Array) -> list[Array]:
    """The (batch, width) inputs, each hidden layer's values, and the natural log of each class's odds."""
    values = [inputs]
    for layer in layers:
        sums = values[-1] @ layer.weights.T + layer.biases
        values.append(sums if layer is layers[-1] else np.maximum(sums, 0))
    return values


def gradients(layers: Sequence[Layer], inputs: Array, classes: Array) -> list[Array]:
    """The gradients of the mean cross-entropy, for each layer's weights and then its biases. `classes` is (batch,)."""
    *values, odds = activations(layers, inputs)
    errors, found = softmax(odds)[0], list[Array]()
    errors[np.arange(len(classes)), classes] -= 1
    errors /= len(classes)
    for layer, below in zip(layers[::-1], values[::-1], strict=True):
        found = [errors.T @ below, errors.sum(0), *found]
        errors = errors if below is inputs else errors @ layer.weights * (below > 0)
    return found


def train_network(
    sizes: Sequence[int], draw: Callable[[], tuple[Array, Array]], steps: int, rng: np.random.Generator
) -> list[Layer]:
    """Float layers of these widths, inputs first. `draw` gives (batch, width) float32 inputs, and their classes."""
    layers = [
        Layer(rng.standard_normal((outputs, inputs), np.float32) * (2 / inputs) ** 0.5, np.zeros(outputs, np.float32))
        for inputs, outputs in pairwise(sizes)
    ]
    parameters = [part for layer in layers for part in (layer.weights, layer.biases)]
    means, squares = ([np.zeros_like(part) for part in parameters] for _ in range(2))
    for step in range(steps):
        rate = LEARNING_RATE * (1 - step / steps) * min((step + 1) / WARM_UP, 1)
        for part, mean, square, slope in zip(parameters, means, squares, gradients(layers, *draw()), strict=True):
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope**2 + 1e-16 - square)
            part -= rate * (mean / np.sqrt(square) + WEIGHT_DECAY * part)
    return layers
