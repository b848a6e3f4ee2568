"""Hidden Markov models with a mixture in each state: Baum and Welch's training, and Viterbi's best path."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from vox54.arrays import Array
from vox54.mixtures import Mixture, expect


class Counts(NamedTuple):
    """What a model expects to have happened in some speech."""

    shares: Array  # (rows, densities)
    moves: Array  # (from, to)
    log_likelihood: float


@dataclass(frozen=True, eq=False)
class Chain:
    """Each state has an equal run of the mixture's densities. The rest are probabilities."""

    mixture: Mixture
    entries: Array
    moves: Array  # (from, to)
    exits: Array  # 1 where a path may end

    @property
    def states(self) -> int:
        return len(self.moves)

    @property
    def by_state(self) -> Mixture:
        """With the weights of each state's densities summing to 1."""
        weights = self.mixture.weights.reshape(self.states, -1)
        return replace(self.mixture, weights=(weights / weights.sum(1, keepdims=True)).ravel())

    def logs(self) -> tuple[Array, Array, Array]:
        with np.errstate(divide="ignore"):
            return np.log(self.entries), np.log(self.moves), np.log(self.exits)

    def counts(self, lifted: Array, lengths: Sequence[int]) -> Counts:
        """The forward-backward algorithm, on pieces that lie end to end. It steps through all of them at once."""
        within, emitted = expect(self.by_state.logs(lifted).reshape(len(lifted), self.states, -1))
        entries, moves, exits = self.logs()
        ends = np.cumsum(lengths)
        starts, sizes = ends - lengths, np.array(lengths)

        forward, backward = np.empty_like(emitted), np.empty_like(emitted)
        forward[starts], backward[ends - 1] = entries + emitted[starts], exits
        for step in range(1, sizes.max()):
            now, then = starts[sizes > step] + step, ends[sizes > step] - step
            forward[now] = np.logaddexp.reduce(forward[now - 1, :, None] + moves, 1) + emitted[now]
            backward[then - 1] = np.logaddexp.reduce(moves + (emitted[then] + backward[then])[:, None], 2)

        occupancy, totals = expect(forward + backward)
        later = np.delete(np.arange(len(lifted)), starts)
        ahead = (emitted + backward - totals[:, None])[later]
        moved = [np.exp(forward[later - 1, state, None] + moves[state] + ahead).sum(0) for state in range(self.states)]
        return Counts((within * occupancy[:, :, None]).reshape(len(lifted), -1), np.array(moved), totals[starts].sum())


def by_row(counts: Array) -> Array:
    return counts / counts.sum(1, keepdims=True)


def viterbi(emitted: Array, entries: Array, moves: Array, exits: Array) -> float:
    """The log of the best path, from the logs of (rows, states) emissions and of a chain's probabilities."""
    paths = entries + emitted[0]
    for logs in emitted[1:]:
        paths = (paths[:, None] + moves).max(0) + logs
    return float((paths + exits).max())
