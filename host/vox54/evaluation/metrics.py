"""Error rates of a set of trials. A score of minus infinity is no-speech, which every threshold rejects."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import TypeAlias

import numpy as np

from vox54.base.arrays import Array
from vox54.base.parallel import each

Interval: TypeAlias = tuple[float, float]

TARGET_PRIOR = 0.01  # of the detection cost, whose two errors cost the same
RESAMPLINGS = 400


@dataclass(frozen=True)
class Curve:
    """A DET curve (Martin et al., 1997): both error rates, as fractions, as the threshold rises past each score."""

    false_accepts: Array
    misses: Array

    @classmethod
    def of(cls, ranks: Array, genuine: Array, impostor: Array) -> "Curve":
        """From each trial's rank among the distinct scores, and its weight as a genuine and as an impostor trial."""
        rejected = [np.cumsum(np.bincount(ranks, weights)) / weights.sum() for weights in (impostor, genuine)]
        return cls(1 - rejected[0], rejected[1])

    def equal_error(self) -> float:
        """Where the rates cross, interpolated. If no-speech alone makes misses the larger, it is their rate."""
        gap = self.misses - self.false_accepts
        return float(np.interp(0, gap, self.misses))

    def min_cost(self) -> float:
        """Normalised, so that rejecting everyone costs 1."""
        return float(np.min(self.misses + self.false_accepts * (1 - TARGET_PRIOR) / TARGET_PRIOR))


def _ranks(scores: Array) -> Array:
    """Rank 0 is no-speech, whether or not there is any."""
    return np.unique(np.r_[-np.inf, scores.ravel()], return_inverse=True)[1][1:]


def curve(scores: Array, genuine: Array) -> Curve:
    """The DET curve of trials with these scores. `genuine` has the same shape, and is false for impostor trials."""
    return Curve.of(_ranks(scores), genuine.ravel() * 1.0, ~genuine.ravel() * 1.0)


def cllr(scores: Array, genuine: Array) -> tuple[float, float]:
    """The cost of the log-likelihood ratio in bits (Brummer and du Preez, 2006), and its minimum.

    A score is no such ratio, so a map to one is fitted on these same trials: a straight line for the first figure, and
    any rising function for the second. The no-speech trials share one ratio of their own.
    """
    from scipy import optimize, special  # slow to load

    values, ranks = np.unique(np.r_[-np.inf, scores.ravel()], return_inverse=True)
    own, others = (np.bincount(ranks[1:], kind.ravel(), len(values)) / (2 * kind.sum()) for kind in (genuine, ~genuine))
    totals = own + others

    def cost(part: slice, posteriors: Array) -> float:
        return float(
            -(special.xlogy(own[part], posteriors) + special.xlogy(others[part], 1 - posteriors)).sum() / np.log(2)
        )

    silent, spoken = cost(slice(1), own[:1] / (totals[:1] + 1e-300)), slice(1, None)
    if len(values) == 1:
        return silent, silent
    standard = (values[spoken] - values[spoken].mean()) / (values[spoken].std() or 1)

    def linear_cost(line: Array) -> float:
        odds = line[0] * standard + line[1]
        return float(own[spoken] @ np.logaddexp(0, -odds) + others[spoken] @ np.logaddexp(0, odds)) / np.log(2)

    linear = optimize.minimize(linear_cost, [1, 0], bounds=[(0, None), (None, None)]).fun
    rising = optimize.isotonic_regression(own[spoken] / totals[spoken], weights=totals[spoken]).x
    return silent + float(linear), silent + cost(spoken, rising.clip(0, 1))


def _resamplings(people: int) -> Iterator[Array]:
    """How many copies of each person a resampling has. One person's trials are far from independent, so it is people
    that are drawn. They are drawn alike for every system, which lets differences be paired.
    """
    rng = np.random.default_rng(54)
    while True:
        yield np.bincount(rng.integers(people, size=people), minlength=people)


def resampled_equal_errors(scores: Array, actual: Array) -> Array:
    """(RESAMPLINGS,) equal error rates, by the bootstrap, from scores (claimed, clips).

    `actual` numbers each clip's speaker, with the claimed people first.
    """
    ranks, genuine = _ranks(scores), np.arange(len(scores))[:, None] == actual
    claimed, tested = len(scores), np.unique(actual)

    def has_both_kinds(copies: Array) -> bool:
        own = copies[tested[tested < claimed]]
        return own.any() and copies[:claimed].sum() * copies[tested].sum() > own @ own

    def rate(copies: Array) -> float:
        others = ~genuine * np.outer(copies[:claimed], copies[actual])
        return Curve.of(ranks, (genuine * copies[actual]).ravel(), others.ravel()).equal_error()

    drawn = filter(has_both_kinds, _resamplings(max(claimed, actual.max() + 1)))
    return np.array(each(rate, list(islice(drawn, RESAMPLINGS)), "Resampling"))


def resampled_means(values: Array, actual: Array) -> Array:
    """(RESAMPLINGS,) means of a value for each clip, by the same bootstrap."""
    people = np.unique(actual, return_inverse=True)[1]
    return np.fromiter(
        (np.average(values, weights=n[people]) for n in _resamplings(people.max() + 1)), float, RESAMPLINGS
    )


def middle(resampled: Array) -> Interval:
    """The range in which 95 % of the values lie."""
    low, high = np.quantile(resampled, [0.025, 0.975])
    return float(low), float(high)


def interval(rate: float, resampled: Array, trials: int) -> Interval:
    """The 95 % interval of a rate that was measured on so many trials.

    Resampling cannot see errors that a small set happens to lack, so it is never narrower than Wilson's.
    """
    (low, high), (least_low, least_high) = middle(resampled), _wilson(rate, trials)
    return float(min(low, least_low)), float(max(high, least_high))


def _wilson(rate: float, trials: int) -> Interval:
    extra = 1.96**2 / trials
    centre, reach = rate + extra / 2, np.sqrt(extra * rate * (1 - rate) + extra**2 / 4)
    return max(centre - reach, 0) / (1 + extra), min((centre + reach) / (1 + extra), 1)
