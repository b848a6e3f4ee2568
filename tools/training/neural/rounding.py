"""From the trained network to the one that ships: normalisation folded in, embeddings whitened, weights in bytes."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from tools.training.neural import network
from vox54.base.arrays import WORD_MAX, Array, Words
from vox54.base.parallel import each
from vox54.core.convolutions import Network
from vox54.core.layers import Layer

RIDGE = 1  # of the mean variance: the larger, the less is whitened
HEADROOM = 4  # over the largest output seen
MEASURED = 200  # segments whose outputs are seen
MOST_BIAS = 2**24


def _array(tensor: Tensor) -> Array:
    return tensor.cpu().double().numpy()


def _normalised(weights: Tensor, norm: nn.BatchNorm1d | nn.BatchNorm2d) -> Layer:
    gain, offset = (norm.weight, norm.bias) if norm.affine else (1, 0)
    scale = gain / torch.sqrt(norm.running_var + norm.eps)
    return Layer(_array(scale[:, None] * weights), _array(offset - scale * norm.running_mean))


@torch.no_grad()
def folded(trained: network.Network) -> Network:
    """The floating-point network with the scaling of its input and its batch normalisation folded into the weights."""
    first, *rest = (_normalised(layer.linear.weight, layer.norm) for layer in trained.hidden)
    weights = first.weights / network.INPUT_STD
    first = Layer(weights, first.biases + network.INPUT_OFFSET * weights.sum(1))
    return Network(trained.shapes, [first, *rest, _normalised(trained.projection.weight, trained.norm)])


def whitened(floating: Network, cohort: Sequence[Words]) -> Network:
    """The network whose embeddings of the cohort have a mean of zero, and are partly whitened.

    `cohort` holds the (frames, bands) feature vectors of each segment.
    """
    embeddings = np.array(
        each(lambda vectors: floating.frame_embeddings(vectors, whole=False).mean(0), cohort, "Embedding")
    )
    mean = embeddings.mean(0)
    centred = embeddings - mean
    variances, directions = np.linalg.eigh(np.cov((centred / np.linalg.norm(centred, axis=1)[:, None]).T))
    whitening = directions / np.sqrt(variances / variances.mean() + RIDGE) @ directions.T
    *hidden, last = floating.layers
    return Network(floating.shapes, [*hidden, Layer(whitening @ last.weights, whitening @ (last.biases - mean))])


def rounded(floating: Network, cohort: Sequence[Words]) -> Network:
    """The network with int8 weights and int32 biases. Its shifts are set by its outputs on the cohort's segments.

    Each hidden channel is scaled so that its weights fill a byte, and the next layer's weights undo that.
    """
    sample = cohort[:: -(-len(cohort) // MEASURED)]
    outputs = [
        np.concatenate(one) for one in zip(*(floating.outputs(vectors, whole=False) for vectors in sample), strict=True)
    ]
    layers: list[Layer] = []
    scales: Array = np.ones(1)
    usual: Array = np.concatenate(sample).mean(keepdims=True)[0]
    for layer, seen in zip(floating.layers, outputs, strict=True):
        weights = layer.weights / np.resize(scales, layer.weights.shape[1])
        gains = np.minimum(127 / np.abs(weights).max(1), MOST_BIAS / np.abs(layer.biases))
        if layer is floating.layers[-1]:
            gains[:] = gains.min()
        shift = int(np.clip(np.ceil(np.log2(HEADROOM * np.abs(seen * gains).max() / WORD_MAX)), 1, 16))
        exact = weights * gains[:, None]
        lost = (exact - np.rint(exact)) @ np.resize(usual, exact.shape[1])  # at the usual inputs, the bias makes it up
        biases = np.rint(layer.biases * gains + lost + 2 ** (shift - 1))
        layers.append(Layer(np.rint(exact).astype(np.int8), biases.astype(np.int32), shift))
        scales = gains / 2**shift
        usual = seen.mean((0, 1)) * scales
    return Network(floating.shapes, layers)
