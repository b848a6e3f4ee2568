"""Mixtures of densities: fitting them by EM, and MAP adaptation to a speaker.

The method is that of Reynolds, Quatieri and Dunn, 2000. `statistics` are the sufficient statistics of feature vectors,
as (frames, 2 x width). `posteriors` are each density's share of each frame, as (frames, densities).
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from vox54.base.arrays import Array, Words
from vox54.core import native
from vox54.core.layers import Layer
from vox54.training.codebooks import THOROUGH, lbg
from vox54.training.densities import Family

BITS_Q10 = 1024 / np.log(2)  # in a nat
SMOOTHING = 1  # frames' worth of all the speech that every density is given, so that none is ever empty
PASSES, REFIT_EVERY = 20, 8


@dataclass(frozen=True, eq=False)
class Mixture:
    """`weights` is (densities,), and `moments` is (densities, 2 x width): the means of the sufficient statistics."""

    family: Family
    weights: Array
    moments: Array

    @classmethod
    def of(cls, family: Family, statistics: Array, posteriors: Array) -> "Mixture":
        """The M step of EM: the most likely mixture, given the posteriors."""
        counts = posteriors.sum(0) + SMOOTHING
        moments = (posteriors.T @ statistics + SMOOTHING * statistics.mean(0)) / counts[:, None]
        return cls(family, counts / counts.sum(), moments)

    @classmethod
    def fit(cls, family: Family, vectors: Words, size: int, passes: int = PASSES) -> "Mixture":
        """Fits `size` densities to (frames, width) vectors by EM, from the cells of an LBG codebook."""
        posteriors = np.eye(size)[native.nearest(lbg(vectors, size, iterations=THOROUGH), vectors)[0]]
        statistics = family.statistics(vectors)
        for done in range(passes):
            posteriors = softmax(cls.of(family, statistics, posteriors).logs(statistics))[0]
            if done % REFIT_EVERY == 0 and (refitted := family.refitted(vectors, posteriors + 1e-12)) is not family:
                family, statistics = refitted, refitted.statistics(vectors)
        return cls.of(family, statistics, posteriors)

    @property
    def limits(self) -> Array:
        """(2 x width,): the largest magnitude of each sufficient statistic."""
        return np.repeat(self.family.limits, self.moments.shape[1] // 2)

    @cached_property
    def _in_nats(self) -> Layer:
        weights, constants = self.family.log_density(self.moments)
        return Layer(weights, constants + np.log(self.weights))

    def logs(self, statistics: Array) -> Array:
        """(frames, densities): the natural log of each density times its weight."""
        return self._in_nats(statistics)

    def layer(self) -> Layer:
        """The float layer that takes sufficient statistics to those logs, in Q10 bits."""
        weights, biases, _ = self._in_nats
        return Layer(weights * BITS_Q10, biases * BITS_Q10)

    def rounded(self) -> Layer:
        """That layer in fixed point."""
        return self.layer().rounded(self.limits, self.moments)

    def map_update(self, statistics: Array, posteriors: Array, relevance: float) -> "Mixture":
        """With the maximum a posteriori moments: a density moves half way once it has `relevance` frames."""
        counts = posteriors.sum(0)[:, None]
        return replace(self, moments=(posteriors.T @ statistics + relevance * self.moments) / (counts + relevance))

    def map_adapted(self, vectors: Array, relevance: float) -> "Mixture":
        """After one pass of MAP adaptation to (frames, width) vectors."""
        statistics = self.family.statistics(vectors)
        return self.map_update(statistics, softmax(self.logs(statistics))[0], relevance)

    @cached_property
    def _stds(self) -> Array:
        return self.family.stds(self.moments)

    def offsets(self, other: "Mixture") -> Array:
        """(densities, width): where the other's densities lie, in standard deviations from its own."""
        return np.hsplit(other.moments - self.moments, 2)[0] / self._stds

    def moved(self, offsets: Array) -> "Mixture":
        """With its densities moved by such offsets. They keep their shapes."""
        positions = np.hsplit(self.moments, 2)[0] + offsets * self._stds
        return replace(self, moments=self.family.moved(self.moments, positions))


def softmax(logs: Array) -> tuple[Array, Array]:
    """Along the last axis of natural logs: the posteriors, in the same shape, and the log of the sum."""
    most = logs.max(-1, keepdims=True)
    posteriors = np.exp(logs - most)
    total = posteriors.sum(-1, keepdims=True)
    posteriors /= total
    return posteriors, (most + np.log(total))[..., 0]
