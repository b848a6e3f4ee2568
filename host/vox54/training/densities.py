"""Exponential families of densities, whose logs are weighted sums of a feature vector's sufficient statistics.

That lets C score a whole mixture with one layer. A density is given by its moments, which are the means of those
statistics, as a row of (densities, 2 x width). Its dimensions are independent.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from itertools import product

import numpy as np

from vox54.base.arrays import Array
from vox54.core.layers import FEATURE_LIMIT
from vox54.core.native import CONSTANTS
from vox54.reference.operators import exp2_q21, log2_q10, rounded

LEAST_STD = 64  # a quarter of the usual; no density collapses below it


class Family(ABC):
    """A kind of density. `vectors` are (frames, width) feature vectors."""

    limits: tuple[int, int]  # of the magnitudes in each half of the sufficient statistics

    @abstractmethod
    def statistics(self, vectors: Array) -> Array:
        """The sufficient statistics, as (frames, 2 x width) floats."""

    @abstractmethod
    def bit_true_statistics(self, vectors: Array) -> Array:
        """The same, rounded as the C rounds them."""

    @abstractmethod
    def log_density(self, moments: Array) -> tuple[Array, Array]:
        """The (densities, 2 x width) weights and the (densities,) constants that give each density's natural log."""

    @abstractmethod
    def moved(self, moments: Array, first_half: Array) -> Array:
        """The moments after their first half is moved to `first_half`. Only that half of the weights changes."""

    @abstractmethod
    def stds(self, moments: Array) -> Array:
        """(densities, width): the standard deviations of the first half of the sufficient statistics."""

    def refitted(self, vectors: Array, posteriors: Array) -> "Family":
        """With whatever all its densities have in common fitted again, given the (frames, densities) posteriors."""
        return self


class Gaussian(Family):
    """Diagonal Gaussians, whose sufficient statistics are x and x^2 / 256."""

    limits = FEATURE_LIMIT, 2**14

    def statistics(self, vectors: Array) -> Array:
        """(frames, 2 x width): x, and then x^2 / 256."""
        return np.c_[vectors, np.square(vectors, dtype=float) / 256]

    def bit_true_statistics(self, vectors: Array) -> Array:
        """The same, with the squares rounded to whole numbers."""
        return rounded(self.statistics(vectors))

    def means_and_variances(self, moments: Array) -> tuple[Array, Array]:
        """Both as (densities, width), in the units of the feature vectors. The variances have a floor."""
        means, squares = np.hsplit(moments, 2)
        return means, np.maximum(256 * squares - means**2, LEAST_STD**2)

    def log_density(self, moments: Array) -> tuple[Array, Array]:
        """The weights on x and on x^2 / 256, and the constants."""
        means, variances = self.means_and_variances(moments)
        constants = -np.sum(means**2 / variances + np.log(2 * np.pi * variances), 1) / 2
        return np.c_[means / variances, -128 / variances], constants

    def stds(self, moments: Array) -> Array:
        """(densities, width): the standard deviations of x."""
        return np.sqrt(self.means_and_variances(moments)[1])

    def moved(self, moments: Array, first_half: Array) -> Array:
        """With the means at `first_half`, and the variances as they were."""
        return np.c_[first_half, (self.means_and_variances(moments)[1] + first_half**2) / 256]


@dataclass(frozen=True, eq=False)
class GeneralizedGamma(Family):
    """Stacy's (1962) generalized gamma densities: c (x - a)^(ck - 1) exp(-((x - a) / b)^c) / (b^ck Gamma(k)).

    Each density has its own k and b in each dimension, and all share the dimension's a and c. With u as x - a over its
    largest value, the sufficient statistics are u^c in Q14 and log2(u) in Q10. A u under 1/64 is raised to that.
    """

    a: Array
    c_q12: Array

    LEAST_LOG_Q10 = CONSTANTS.GAMMA_LEAST_LOG_Q10
    LOCATIONS = 64, 256, 640, 1536  # below the least value seen
    SHAPES = 0.5, 1, 1.5, 2, 3, 4
    limits = 2**14, -LEAST_LOG_Q10

    @classmethod
    def around(cls, vectors: Array, location: int = 640, shape: float = 2) -> "GeneralizedGamma":
        """With `a` at `location` below the least of each value of the (frames, width) vectors, and `c` at `shape`."""
        return cls(vectors.min(0) - np.int16(location), np.full(vectors.shape[1], shape * 2**12, np.int16))

    @property
    def span(self) -> Array:
        """(width,): the largest value of x - a."""
        return FEATURE_LIMIT - self.a.astype(float)

    def statistics(self, vectors: Array) -> Array:
        """(frames, 2 x width): u^c in Q14, and then log2(u) in Q10."""
        logs = np.log2(np.maximum((vectors - self.a.astype(float)) / self.span, 2 ** (self.LEAST_LOG_Q10 / 1024)))
        return np.c_[np.exp2(logs * (self.c_q12 / 2**12) + 14), logs * 1024]

    def bit_true_statistics(self, vectors: Array) -> Array:
        """The same, through the C's approximations of log2 and 2^x."""
        logs_q10 = (log2_q10(vectors - self.a.astype(float)) - log2_q10(self.span)).clip(self.LEAST_LOG_Q10, 0)
        return np.c_[rounded(exp2_q21(rounded(logs_q10 * self.c_q12, 12)), 7), logs_q10]

    def shapes_and_scales(self, moments: Array) -> tuple[Array, Array]:
        """The most likely k and b, each (densities, width).

        As u^c has a gamma density, k solves ln k - digamma(k) = ln mean - mean ln.
        """
        from scipy.special import digamma, polygamma

        powers_q14, logs_q10 = np.hsplit(moments, 2)
        c, means = self.c_q12 / 2**12, powers_q14 / 2**14
        narrowest = (c * LEAST_STD / (self.span / 2)) ** 2 / 2  # for a density in the middle of the span
        gap = np.maximum(np.log(means) - c * logs_q10 / 1024 * np.log(2), narrowest)
        k = (3 - gap + np.sqrt((gap - 3) ** 2 + 24 * gap)) / (12 * gap)
        for _ in range(2):
            k -= (np.log(k) - digamma(k) - gap) / (1 / k - polygamma(1, k))
        return k, self.span * (means / k) ** (1 / c)

    def _terms(self, moments: Array) -> tuple[Array, Array]:
        from scipy.special import gammaln

        (k, b), c = self.shapes_and_scales(moments), self.c_q12 / 2**12
        weights = np.c_[-((self.span / b) ** c) / 2**14, (c * k - 1) * np.log(2) / 1024]
        return weights, np.log(c / self.span) + c * k * np.log(self.span / b) - gammaln(k)

    def log_density(self, moments: Array) -> tuple[Array, Array]:
        """The weights on u^c and on log2(u), and the constants."""
        weights, constants = self._terms(moments)
        return weights, constants.sum(1)

    def moved(self, moments: Array, first_half: Array) -> Array:
        """With the means of u^c at `first_half`, which changes each scale b and no shape k."""
        powers_q14, logs_q10 = np.hsplit(moments, 2)
        growth = np.maximum(first_half / powers_q14, 0.1)
        return np.c_[growth * powers_q14, logs_q10 + 1024 * np.log2(growth) * 2**12 / self.c_q12]

    def stds(self, moments: Array) -> Array:
        """(densities, width): the standard deviations of u^c, in Q14."""
        return np.hsplit(moments, 2)[0] / np.sqrt(self.shapes_and_scales(moments)[0])

    def refitted(self, vectors: Array, posteriors: Array) -> "GeneralizedGamma":
        """The most likely a and c on a grid."""
        counts = posteriors.sum(0)

        def likelihoods(family: GeneralizedGamma) -> Array:
            moments = posteriors.T @ family.statistics(vectors) / counts[:, None]
            weights, constants = family._terms(moments)
            return counts @ (sum(np.hsplit(weights * moments, 2)) + constants)

        grid = [self.around(vectors, *point) for point in product(self.LOCATIONS, self.SHAPES)]
        best = np.argmax([likelihoods(family) for family in grid], 0)
        return GeneralizedGamma(
            np.choose(best, [family.a for family in grid]), np.choose(best, [family.c_q12 for family in grid])
        )
