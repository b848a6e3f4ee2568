"""Hidden Markov models with a mixture in each state: forward-backward and Viterbi, as in Rabiner, 1989."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from vox54.base.arrays import Array
from vox54.training.mixtures import Mixture, softmax


class Counts(NamedTuple):
    """What a model expects to have happened in some speech."""

    posteriors: Array  # (frames, densities)
    transitions: Array  # (from, to)
    log_likelihood: float  # in nats


@dataclass(frozen=True, eq=False)
class Hmm:
    """Each state has an equal run of the mixture's densities. The other fields are probabilities."""

    mixture: Mixture
    entries: Array  # (states,)
    transitions: Array  # (from, to)
    exits: Array  # (states,): 1 where a path may end

    @property
    def states(self) -> int:
        """How many it has."""
        return len(self.transitions)

    @property
    def by_state(self) -> Mixture:
        """The mixture, with the weights of each state's densities summing to 1."""
        return replace(self.mixture, weights=by_row(self.mixture.weights.reshape(self.states, -1)).ravel())

    def logs(self) -> tuple[Array, Array, Array]:
        """The natural logs of the entries, the transitions and the exits."""
        with np.errstate(divide="ignore"):
            return np.log(self.entries), np.log(self.transitions), np.log(self.exits)

    def counts(self, statistics: Array, lengths: Sequence[int]) -> Counts:
        """The forward-backward algorithm, on segments of these lengths in frames, which it steps through together.

        `statistics` is (frames, 2 x width), with the segments end to end.
        """
        within, emitted = softmax(self.by_state.logs(statistics).reshape(len(statistics), self.states, -1))
        entries, transitions, exits = self.logs()
        ends = np.cumsum(lengths)
        starts, sizes = ends - lengths, np.array(lengths)

        forward, backward = np.empty_like(emitted), np.empty_like(emitted)
        forward[starts], backward[ends - 1] = entries + emitted[starts], exits
        for step in range(1, sizes.max()):
            now, then = starts[sizes > step] + step, ends[sizes > step] - step
            forward[now] = np.logaddexp.reduce(forward[now - 1, :, None] + transitions, 1) + emitted[now]
            backward[then - 1] = np.logaddexp.reduce(transitions + (emitted[then] + backward[then])[:, None], 2)

        occupancy, totals = softmax(forward + backward)
        later = np.delete(np.arange(len(statistics)), starts)
        ahead = (emitted + backward - totals[:, None])[later]
        taken = [np.exp(forward[later - 1, n, None] + transitions[n] + ahead).sum(0) for n in range(self.states)]
        posteriors = (within * occupancy[:, :, None]).reshape(len(statistics), -1)
        return Counts(posteriors, np.array(taken), totals[starts].sum())


def by_row(counts: Array) -> Array:
    """The matrix of counts, with each row scaled to sum to 1."""
    return counts / counts.sum(1, keepdims=True)


def viterbi(emitted: Array, entries: Array, transitions: Array, exits: Array) -> float:
    """The log of the best path, from the logs of (frames, states) emissions and of an HMM's probabilities."""
    paths = entries + emitted[0]
    for logs in emitted[1:]:
        paths = (paths[:, None] + transitions).max(0) + logs
    return float((paths + exits).max())
