"""chmm: a speaker is a hidden Markov model: ergodic for free speech, and left-to-right for a phrase."""

from dataclasses import replace

import numpy as np

from vox54 import native
from vox54.arrays import SCORE_ONE, Array, Arrays
from vox54.codebooks import THOROUGH, lbg
from vox54.corpus import Corpus
from vox54.densities import Gaussian
from vox54.errors import NotEnoughSpeechError
from vox54.frontend import FrontEnd, Pieces, Room
from vox54.layers import NEVER, Layer
from vox54.markov import Chain, by_row, viterbi
from vox54.matchers.adapted import RELEVANCE, Adapted, thinned
from vox54.matchers.base import Trained
from vox54.mixtures import BITS_Q10, Mixture, expect
from vox54.reference import bit_true
from vox54.reference.operators import divide, log_sum_q10, rounded, saturated
from vox54.structs import Struct

LOGS = "entries_q10", "moves_q10", "exits_q10"
GAIN_LIMIT = 0x1FFFF  # as in dsp/chmm.c
BACKGROUND_PASSES = 10
BACKGROUND_VOICES = 500  # at most; one piece of each
HABIT = 200  # frames' worth of the background that a state's weights and moves start from


class Chmm(Adapted):
    phrase_spreads = 5

    @classmethod
    def fit(cls, front_end: FrontEnd, corpus: Corpus) -> tuple[Mixture, Arrays]:
        """From an LBG codebook whose words are grouped into states along their main axis."""
        states, size = front_end.recipe.states, front_end.recipe.states * front_end.recipe.mixtures
        pieces = [voice[0] for voice in corpus.voices(front_end)[:BACKGROUND_VOICES]]
        rows = np.concatenate(pieces)
        codebook, lifted = lbg(rows, size, iterations=THOROUGH), Gaussian().lift(rows)
        codebook = codebook[np.argsort(np.linalg.svd(codebook - codebook.mean(0))[0][:, 0])]
        shares, moves = np.eye(size)[native.nearest(codebook, rows)[0]], np.ones((states, states))
        for _ in range(BACKGROUND_PASSES):
            chain = _ergodic(Mixture.of(Gaussian(), lifted, shares), by_row(moves + 1))
            shares, moves, _ = chain.counts(lifted, [len(piece) for piece in pieces])
        return Mixture.of(Gaussian(), lifted, shares), {"moves": by_row(moves + 1)}

    @property
    def room(self) -> Room:
        return Room(super().room.units, self.recipe.states)

    def _left_to_right(self, takes: Pieces, lifted: Array) -> Chain:
        """Each state starts with the background's densities that best explain its equal part of the takes."""
        states = self.recipe.states
        if min(map(len, takes)) < states:
            raise NotEnoughSpeechError(f"a take has fewer frames than the {states} states: say more, or lower states")
        part = np.concatenate([np.arange(len(take)) * states // len(take) for take in takes])
        heard = np.eye(states)[part].T @ expect(self.mixture.logs(lifted))[0]
        chosen = np.argsort(-heard, 1, kind="stable")[:, : self.recipe.mixtures]
        weights = by_row(np.take_along_axis(heard, chosen, 1) + 1).ravel() / states
        leave = min(states * len(takes) / len(lifted), 0.5)
        moves = by_row((1 - leave) * np.eye(states) + leave * np.eye(states, k=1))
        mixture = Mixture(self.family, weights, self.mixture.moments[chosen.ravel()])
        return Chain(mixture, entries=np.eye(states)[0], moves=moves, exits=np.eye(states)[-1])

    def baum_welch(self, pieces: Pieces) -> Chain:
        """Maximum a posteriori means, weights and moves."""
        lifted, lengths = self.family.lift(np.concatenate(pieces)), [len(piece) for piece in pieces]
        if self.recipe.phrase:
            chain = start = self._left_to_right(pieces, lifted)
        else:
            chain = start = _ergodic(self.mixture, self.background["moves"])
        for _ in range(self.recipe.iterations):
            shares, moves, _ = chain.counts(lifted, lengths)
            mixture = start.mixture.moved(start.mixture.offsets(start.mixture.towards(lifted, shares, RELEVANCE)))
            weights = shares.sum(0) + HABIT * start.by_state.weights
            chain = replace(start, mixture=replace(mixture, weights=weights), moves=by_row(moves + HABIT * start.moves))
        return chain

    def train(self, pieces: Pieces) -> Trained:
        chain = self.baum_welch(thinned(pieces))
        mixture = chain.by_state
        if not self.recipe.phrase:
            mixture = replace(self.mixture.moved(self.without_channel(mixture)), weights=mixture.weights)
        logs = {name: values * BITS_Q10 for name, values in zip(LOGS, chain.logs(), strict=True)}
        words = {name: np.rint(np.maximum(values, NEVER)).astype(np.int32) for name, values in logs.items()}
        return Trained(words | mixture.rounded().arrays("gaussians"), logs | mixture.layer().arrays("gaussians"))

    def voice_struct(self, voice: Arrays) -> Struct:
        gaussians, logs = Layer.of(voice, "gaussians").struct(), {name: voice[name].T for name in LOGS}
        return Struct("vox54_chmm_voice", gaussians=gaussians, states=self.recipe.states, **logs)

    def operations(self) -> int:
        return self.room[0] * (4 * self.recipe.width + 40) + self.recipe.states * (3 * self.recipe.states + 40)

    def bit_true_score_q10(self, voice: Arrays, rows: Array) -> float:
        lifted = self.family.bit_true_lift(rows)
        anyone = log_sum_q10(rounded(Layer.of(self.background, "densities")(lifted)))
        own = log_sum_q10(rounded(Layer.of(voice, "gaussians")(lifted)).reshape(len(rows), self.recipe.states, -1))
        arrivals, terms = voice["entries_q10"], []
        for gains in (own - anyone[:, None]).clip(-GAIN_LIMIT, GAIN_LIMIT):
            terms.append(max((arrivals + gains).max(), NEVER))
            paths = np.maximum(arrivals + gains - terms[-1], NEVER)
            arrivals = np.maximum((paths[:, None] + voice["moves_q10"]).max(0), NEVER)
        total, frames = bit_true.tally(np.array(terms), np.ones(len(rows)))
        return saturated(divide(total, frames, 0) + divide(max((paths + voice["exits_q10"]).max(), NEVER), frames, 0))

    def ideal_score(self, voice: Arrays, rows: Array) -> float:
        lifted = self.family.lift(rows)
        own = expect(Layer.of(voice, "gaussians")(lifted).reshape(len(rows), self.recipe.states, -1) / BITS_Q10)[1]
        gains_q10 = (own - expect(self.mixture.logs(lifted))[1][:, None]) * BITS_Q10
        return max(viterbi(gains_q10, *(voice[name] for name in LOGS)) / len(rows) / SCORE_ONE, -32)


def _ergodic(mixture: Mixture, moves: Array) -> Chain:
    return Chain(mixture, mixture.weights.reshape(len(moves), -1).sum(1), moves, np.ones(len(moves)))
