"""From the trained branches to those that ship, whose weights have 4 to 8 bits.

Weights are rounded one input at a time, and those not yet rounded make up for each error, as in GPTQ (Frantar et al.,
2023). Each layer is first fitted again to what the rounded layers before it give.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from vox54.base.arrays import WORD_MAX, Array
from vox54.core.layers import Layer
from vox54.core.network import MOST_BIAS, Branch

HEADROOM = 4  # over the largest output seen
DAMPING = 0.01  # of each input's variance
CLIPPINGS = np.geomspace(0.3, 1, 12)  # the shares of a channel's largest weight that are tried as its full scale
OCTAVE = np.exp2(np.arange(16) / 16)


class Problem(NamedTuple):
    """A float layer that is to be rounded to `bits`, and what is known of its inputs and outputs."""

    layer: Layer
    bits: int
    mean: Array  # (inputs,)
    covariance: Array  # (inputs, inputs), damped
    peaks: Array  # (outputs,)

    @classmethod
    def of(cls, layer: Layer, bits: int, windows: Array, sums: Array) -> "Problem":
        """Corrects the layer to take `windows` (steps, inputs) as near as it can to `sums` (steps, outputs)."""
        mean = windows.mean(0)
        centred = windows - mean
        covariance = centred.T @ centred / len(centred)
        covariance += np.diag(DAMPING * covariance.diagonal() + 1)
        weights = layer.weights + np.linalg.solve(covariance, centred.T @ (sums - layer(windows)) / len(centred)).T
        return cls(Layer(weights, sums.mean(0) - weights @ mean), bits, mean, covariance, np.abs(sums).max(0))

    def whole_weights(self, gains: Array) -> Array:
        """The weights times each channel's gain, as whole numbers of so many bits."""
        order, most = self.covariance.diagonal().argsort()[::-1], 2 ** (self.bits - 1)
        spreading = np.linalg.cholesky(np.linalg.inv(self.covariance[np.ix_(order, order)])).T
        left = (self.layer.weights * gains[:, None]).T[order]
        for n, row in enumerate(spreading):
            whole = np.rint(left[n]).clip(-most, most - 1)
            left[n:] -= np.outer(row[n:] / row[n], left[n] - whole)
        return np.rint(left[order.argsort()].T)

    def best_gains(self, *, shared: bool) -> Array:
        """The gain of each channel that leaves the least error in its sums. If `shared`, all have the same."""
        largest = np.abs(self.layer.weights).max(1) + 1e-12
        full_scales = np.outer(CLIPPINGS, np.full_like(largest, largest.max()) if shared else largest)
        candidates = np.minimum(2 ** (self.bits - 1) / full_scales, MOST_BIAS / 8 / (np.abs(self.layer.biases) + 1e-12))
        errors = np.array([self.whole_weights(gains) / gains[:, None] - self.layer.weights for gains in candidates])
        losses = (errors @ self.covariance * errors).sum(2)
        if shared:
            return np.full_like(largest, candidates[losses.sum(1).argmin()].min())
        return candidates[losses.argmin(0), np.arange(len(largest))]

    def least_shift(self, gains: Array) -> int:
        """The shift that leaves the outputs HEADROOM."""
        return int(np.clip(np.ceil(np.log2(HEADROOM * (self.peaks * gains).max() / WORD_MAX)), 1, 16))

    def solved(self, gains: Array, shift: int) -> Layer:
        """The layer in fixed point. At the mean inputs, its biases make up for the rounding of its weights."""
        weights = self.whole_weights(gains)
        biases = self.layer(self.mean) * gains - weights @ self.mean + 2 ** (shift - 1)
        return Layer(weights.astype(np.int8), np.rint(biases).astype(np.int32), shift)


def _hidden_layers(branch: Branch, bits: Sequence[int], inputs: Sequence[Array]) -> tuple[list[Layer], Problem]:
    """The rounded layers but the last, and the last one's problem. Each undoes the gains of the one before it."""

    def flat(arrays: Sequence[Array]) -> Array:
        return np.concatenate([array.reshape(-1, array.shape[-1]) for array in arrays])

    exact = whole = [one[..., None].astype(float) for one in inputs]
    layers, scales = list[Layer](), np.ones(1)
    for n, layer in enumerate(branch.layers):
        sums, windows = [layer(branch.windows(n, one)) for one in exact], [branch.windows(n, one) for one in whole]
        rescaled = Layer(layer.weights / np.resize(scales, layer.weights.shape[1]), layer.biases)
        problem = Problem.of(rescaled, bits[n], flat(windows), flat(sums))
        if n < len(branch.layers) - 1:
            gains = problem.best_gains(shared=False)
            layers.append(rounded := problem.solved(gains, problem.least_shift(gains)))
            scales, exact = gains / 2**rounded.shift, [one.clip(branch.least(n)) for one in sums]
            whole = [np.floor(rounded(one)).clip(branch.least(n), WORD_MAX) for one in windows]
    return layers, problem


def rounded(
    branches: Sequence[Branch], bits: Sequence[Sequence[int]], inputs: Sequence[Sequence[Array]]
) -> list[Branch]:
    """The branches in fixed point, given the bits of each layer and some (frames, bands) inputs of each branch.

    All the embeddings must come out on one scale, so the gains of the last layers differ by powers of two.
    """
    hidden, lasts = zip(*map(_hidden_layers, branches, bits, inputs), strict=True)
    wanted = np.array([last.best_gains(shared=True)[0] for last in lasts])
    most = min(gain / 2 ** last.least_shift(gain) for gain, last in zip(wanted, lasts, strict=True))
    octaves = np.log2(wanted / (most / OCTAVE[:, None]))
    best = np.abs(octaves - np.rint(octaves)).max(1).argmin()
    shifts = np.rint(octaves[best]).astype(int).tolist()
    return [
        Branch(branch.shapes, [*layers, last.solved(np.full(len(last.peaks), most / OCTAVE[best] * 2**shift), shift)])
        for branch, layers, last, shift in zip(branches, hidden, lasts, shifts, strict=True)
    ]
