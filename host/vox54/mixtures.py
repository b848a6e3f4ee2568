"""Mixtures of densities: fitting them by expectation and maximisation, and adapting them to a speaker."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from vox54 import native
from vox54.arrays import Array, Words
from vox54.codebooks import THOROUGH, lbg
from vox54.densities import Family
from vox54.layers import Layer

BITS_Q10 = 1024 / np.log(2)  # in a nat
SMOOTHING = 1  # frames' worth of all the speech that every density has heard, so that none is ever empty
PASSES, REFIT_EVERY = 20, 8


@dataclass(frozen=True, eq=False)
class Mixture:
    family: Family
    weights: Array  # (densities,)
    moments: Array  # (densities, lifted width)

    @classmethod
    def of(cls, family: Family, lifted: Array, shares: Array) -> "Mixture":
        """The maximisation: the most likely mixture for rows that its densities share as given."""
        counts = shares.sum(0) + SMOOTHING
        return cls(family, counts / counts.sum(), (shares.T @ lifted + SMOOTHING * lifted.mean(0)) / counts[:, None])

    @classmethod
    def fit(cls, family: Family, rows: Words, size: int, passes: int = PASSES) -> "Mixture":
        """From the cells of an LBG codebook."""
        shares, lifted = np.eye(size)[native.nearest(lbg(rows, size, iterations=THOROUGH), rows)[0]], family.lift(rows)
        for done in range(passes):
            shares = expect(cls.of(family, lifted, shares).logs(lifted))[0]
            if done % REFIT_EVERY == 0 and (refitted := family.refitted(rows, shares + 1e-12)) is not family:
                family, lifted = refitted, refitted.lift(rows)
        return cls.of(family, lifted, shares)

    @property
    def limits(self) -> Array:
        """Of the magnitude of each lifted value."""
        return np.repeat(self.family.limits, self.moments.shape[1] // 2)

    @cached_property
    def in_nats(self) -> Layer:
        weights, constants = self.family.log_density(self.moments)
        return Layer(weights, constants + np.log(self.weights))

    def logs(self, lifted: Array) -> Array:
        """(rows, densities): the natural log of each density, times its weight."""
        return self.in_nats(lifted)

    def layer(self) -> Layer:
        """Gives those logs in Q10 bits."""
        weights, biases, _ = self.in_nats
        return Layer(weights * BITS_Q10, biases * BITS_Q10)

    def rounded(self) -> Layer:
        return self.layer().rounded(self.limits, self.moments)

    def towards(self, lifted: Array, shares: Array, relevance: float) -> "Mixture":
        """The maximum a posteriori moments: each density moves half way once it has heard `relevance` rows."""
        counts = shares.sum(0)[:, None]
        return replace(self, moments=(shares.T @ lifted + relevance * self.moments) / (counts + relevance))

    def adapted(self, rows: Array, relevance: float) -> "Mixture":
        lifted = self.family.lift(rows)
        return self.towards(lifted, expect(self.logs(lifted))[0], relevance)

    @cached_property
    def _spreads(self) -> Array:
        return self.family.spreads(self.moments)

    def offsets(self, other: "Mixture") -> Array:
        """Where the other's densities lie, in standard deviations from its own."""
        return np.hsplit(other.moments - self.moments, 2)[0] / self._spreads

    def moved(self, offsets: Array) -> "Mixture":
        """Its densities keep their shapes."""
        positions = np.hsplit(self.moments, 2)[0] + offsets * self._spreads
        return replace(self, moments=self.family.moved(self.moments, positions))


def expect(logs: Array) -> tuple[Array, Array]:
    """The expectation, along the last axis: each density's share of each row, and the log of their sum."""
    most = logs.max(-1, keepdims=True)
    shares = np.exp(logs - most)
    total = shares.sum(-1, keepdims=True)
    shares /= total
    return shares, (most + np.log(total))[..., 0]
