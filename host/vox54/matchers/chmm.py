"""chmm: a speaker model is a continuous-density HMM, ergodic for free speech and left-to-right for a phrase.

It is trained by MAP estimation, as in Gauvain and Lee, 1994.
"""

from dataclasses import dataclass, replace

import numpy as np

from vox54.base.arguments import require_range
from vox54.base.arrays import SCORE_ONE, Array, Arrays
from vox54.base.errors import NotEnoughSpeechError
from vox54.core import native
from vox54.core.layers import NEVER, Layer
from vox54.core.native import CONSTANTS as C
from vox54.core.structs import Struct
from vox54.frontend.front_end import FrontEnd, Segments, Workspace
from vox54.matchers.base import MAX_ITERATIONS, SpeakerModel
from vox54.matchers.gmm_ubm import RELEVANCE, GmmUbm, MixtureSettings, thinned
from vox54.reference import bit_true
from vox54.reference.operators import divide, log_sum_q10, rounded, saturated
from vox54.training.codebooks import THOROUGH, lbg
from vox54.training.corpus import Corpus
from vox54.training.densities import Gaussian
from vox54.training.hmm import Hmm, by_row, viterbi
from vox54.training.mixtures import BITS_Q10, Mixture, softmax

LOGS = "entries_q10", "moves_q10", "exits_q10"  # the second are the transitions
GAIN_LIMIT: int = C.CHMM_GAIN_LIMIT  # of one frame, in Q10 bits
MAX_STATES = 32
UBM_PASSES = 10
UBM_SPEAKERS = 500  # at most, with one segment of each
PRIOR_FRAMES = 200  # of the starting model, behind a state's weights and transitions


@dataclass(frozen=True)
class ChmmSettings(MixtureSettings):
    """`mixtures` counts the Gaussians of one state, and `iterations` the passes of Baum-Welch at enrolment."""

    states: int = 8
    iterations: int = 25

    def __post_init__(self) -> None:
        require_range("states", self.states, 1, MAX_STATES)
        require_range("mixtures", self.mixtures, 1, native.LIMITS["units"] // self.states)
        require_range("iterations", self.iterations, 1, MAX_ITERATIONS)


class Chmm(GmmUbm):
    """The parameters are the layer `gaussians`, state by state, and the HMM's probabilities as Q10 logs in bits."""

    Settings = ChmmSettings

    @classmethod
    def fit_ubm(cls, front_end: FrontEnd, corpus: Corpus) -> tuple[Mixture, Arrays]:
        """Trains the UBM by Baum-Welch, from an LBG codebook that is grouped into states along its main axis."""
        settings = front_end.recipe.matcher_settings
        states, size = settings.states, settings.states * settings.mixtures
        segments = [speaker[0] for speaker in corpus.segments(front_end)[:UBM_SPEAKERS]]
        vectors = np.concatenate(segments)
        codebook, statistics = lbg(vectors, size, iterations=THOROUGH), Gaussian().statistics(vectors)
        codebook = codebook[np.argsort(np.linalg.svd(codebook - codebook.mean(0))[0][:, 0])]
        posteriors, transitions = np.eye(size)[native.nearest(codebook, vectors)[0]], np.ones((states, states))
        for _ in range(UBM_PASSES):
            hmm = _ergodic(Mixture.of(Gaussian(), statistics, posteriors), by_row(transitions + 1))
            posteriors, transitions, _ = hmm.counts(statistics, [len(segment) for segment in segments])
        return Mixture.of(Gaussian(), statistics, posteriors), {"moves": by_row(transitions + 1)}

    @property
    def workspace(self) -> Workspace:
        """It needs a unit for each Gaussian, and a path for each state."""
        return Workspace(super().workspace.units, self.settings.states)

    def _left_to_right(self, takes: Segments, statistics: Array) -> Hmm:
        """Each state starts with the UBM's densities that best explain its equal part of the takes."""
        states = self.settings.states
        if min(map(len, takes)) < states:
            raise NotEnoughSpeechError(f"a take has fewer frames than the {states} states: say more, or lower states")
        part = np.concatenate([np.arange(len(take)) * states // len(take) for take in takes])
        counts = np.eye(states)[part].T @ softmax(self.ubm.logs(statistics))[0]
        chosen = np.argsort(-counts, 1, kind="stable")[:, : self.settings.mixtures]
        weights = by_row(np.take_along_axis(counts, chosen, 1) + 1).ravel() / states
        leave = min(states * len(takes) / len(statistics), 0.5)
        transitions = by_row((1 - leave) * np.eye(states) + leave * np.eye(states, k=1))
        mixture = Mixture(self.family, weights, self.ubm.moments[chosen.ravel()])
        return Hmm(mixture, entries=np.eye(states)[0], transitions=transitions, exits=np.eye(states)[-1])

    def baum_welch(self, segments: Segments) -> Hmm:
        """The HMM with the MAP means, weights and transitions for these segments."""
        statistics, lengths = self.family.statistics(np.concatenate(segments)), [len(segment) for segment in segments]
        if self.recipe.phrase:
            hmm = start = self._left_to_right(segments, statistics)
        else:
            hmm = start = _ergodic(self.ubm, self.background["moves"])
        for _ in range(self.settings.iterations):
            posteriors, taken, _ = hmm.counts(statistics, lengths)
            offsets = start.mixture.offsets(start.mixture.map_update(statistics, posteriors, RELEVANCE))
            weights = posteriors.sum(0) + PRIOR_FRAMES * start.by_state.weights
            mixture = replace(start.mixture.moved(offsets), weights=weights)
            hmm = replace(start, mixture=mixture, transitions=by_row(taken + PRIOR_FRAMES * start.transitions))
        return hmm

    def train(self, segments: Segments) -> SpeakerModel:
        """Adapts the HMM by Baum-Welch. For free speech, NAP is then applied to the means."""
        hmm = self.baum_welch(thinned(segments))
        mixture = hmm.by_state
        if not self.recipe.phrase:
            mixture = replace(self.ubm.moved(self.compensated_offsets(mixture)), weights=mixture.weights)
        logs = {name: values * BITS_Q10 for name, values in zip(LOGS, hmm.logs(), strict=True)}
        words = {name: np.rint(np.maximum(values, NEVER)).astype(np.int32) for name, values in logs.items()}
        return SpeakerModel(words | mixture.rounded().arrays("gaussians"), logs | mixture.layer().arrays("gaussians"))

    def parameters_struct(self, parameters: Arrays) -> Struct:
        """Packs the Gaussians and the Q10 log probabilities into a vox54_chmm_voice."""
        gaussians, logs = Layer.of(parameters, "gaussians").struct(), {name: parameters[name].T for name in LOGS}
        return Struct("vox54_chmm_voice", gaussians=gaussians, states=self.settings.states, **logs)

    def operations(self) -> int:
        """It counts two layers, their sums of logs, and a step of Viterbi's algorithm."""
        states = self.settings.states
        return self.workspace.units * (4 * self.recipe.width + 40) + states * (3 * states + 40)

    def bit_true_score_q10(self, parameters: Arrays, vectors: Array) -> float:
        """The Q10 score of feature vectors (frames, width), rounded as dsp/matchers/chmm.c rounds it."""
        statistics, shape = self.family.bit_true_statistics(vectors), (len(vectors), self.settings.states, -1)
        ubm = log_sum_q10(rounded(Layer.of(self.background, "densities")(statistics)))
        own = log_sum_q10(rounded(Layer.of(parameters, "gaussians")(statistics)).reshape(shape))
        arrivals, terms = parameters["entries_q10"], []
        for gains in (own - ubm[:, None]).clip(-GAIN_LIMIT, GAIN_LIMIT):
            terms.append(max((arrivals + gains).max(), NEVER))
            paths = np.maximum(arrivals + gains - terms[-1], NEVER)
            arrivals = np.maximum((paths[:, None] + parameters["moves_q10"]).max(0), NEVER)
        total, frames = bit_true.accumulate(np.array(terms), np.ones(len(vectors)))
        ending = max((paths + parameters["exits_q10"]).max(), NEVER)
        return saturated(divide(total, frames, 0) + divide(ending, frames, 0))

    def ideal_score(self, parameters: Arrays, vectors: Array) -> float:
        """The log-likelihood ratio of the Viterbi path to the UBM, in bits a frame."""
        statistics, shape = self.family.statistics(vectors), (len(vectors), self.settings.states, -1)
        own = softmax(Layer.of(parameters, "gaussians")(statistics).reshape(shape) / BITS_Q10)[1]
        gains_q10 = (own - softmax(self.ubm.logs(statistics))[1][:, None]) * BITS_Q10
        return max(viterbi(gains_q10, *(parameters[name] for name in LOGS)) / len(vectors) / SCORE_ONE, -32)


def _ergodic(mixture: Mixture, transitions: Array) -> Hmm:
    return Hmm(mixture, mixture.weights.reshape(len(transitions), -1).sum(1), transitions, np.ones(len(transitions)))
