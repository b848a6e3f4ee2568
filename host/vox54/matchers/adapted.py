"""What gmm, gamma and chmm share: a background mixture that moves towards each speaker, but not towards their room."""

import math
from abc import abstractmethod
from functools import cached_property

import numpy as np

from vox54.arrays import SCORE_ONE, Array, Arrays
from vox54.calibration import Strangers
from vox54.corpus import Corpus
from vox54.densities import Family, Gaussian
from vox54.frontend import FrontEnd, Pieces, Room
from vox54.harshness import harshness
from vox54.layers import Layer
from vox54.matchers.base import Matcher, Trained
from vox54.mixtures import Mixture, expect
from vox54.recipe import Recipe
from vox54.reference import bit_true
from vox54.reference.operators import divide, log_sum_q10, rounded
from vox54.structs import Struct
from vox54.variation import from_bytes, in_bytes, principal

RELEVANCE = 10  # a density moves half way once it has heard this many frames
HEARINGS = 4  # of a background speaker's stretch
TRAINING_ROWS = 120_000  # at most, for the background mixture
SPEAKER_ROWS = 60_000

REHEARSED_SECONDS = 12  # of speech, in a usual stretch
GROWTH = 0.25  # the power of the speech enrolled with which strangers' spread grows
FALL = 2  # times that growth, by which their mean falls
PHRASE_MEAN = 0.8  # spreads


def thinned(pieces: Pieces) -> Pieces:
    """Evenly, to about SPEAKER_ROWS at most. More would add little but time and memory."""
    return pieces[:: math.ceil(sum(map(len, pieces)) / SPEAKER_ROWS)]


class Adapted(Matcher):
    needs_background = True
    helpers = ("mixture.c",)
    size_setting = "mixtures"
    phrase_spreads = 4.2  # how much more strangers' scores spread on three takes of a phrase

    @classmethod
    @abstractmethod
    def fit(cls, front_end: FrontEnd, corpus: Corpus) -> tuple[Mixture, Arrays]:
        """The background mixture, and whatever else the matcher keeps."""

    @classmethod
    def learn(cls, front_end: FrontEnd, corpus: Corpus) -> Arrays:
        mixture, own = cls.fit(front_end, corpus)

        def offsets(pieces: Pieces, _: int) -> Array:
            return mixture.offsets(mixture.adapted(np.concatenate(pieces), RELEVANCE)).astype(np.float32).ravel()

        wander = [np.array(heard) - np.mean(heard, 0) for heard in corpus.hearings(front_end, offsets, HEARINGS)]
        return {
            **own,
            "weights": mixture.weights,
            "moments": mixture.moments,
            **mixture.rounded().arrays("densities"),
            **in_bytes("channels", principal(np.concatenate(wander))[1]),
        }

    @classmethod
    def rehearses(cls, recipe: Recipe) -> bool:
        return True

    @property
    def family(self) -> Family:
        return Gaussian()

    @cached_property
    def mixture(self) -> Mixture:
        return Mixture(self.family, self.background["weights"], self.background["moments"])

    @property
    def room(self) -> Room:
        return Room(len(self.background["weights"]))

    def shared_struct(self) -> Struct:
        return Layer.of(self.background, "densities").struct()

    def without_channel(self, adapted: Mixture) -> Array:
        """Its offsets from the background, less their part along the directions in which channels move them."""
        offsets, channels = self.mixture.offsets(adapted), from_bytes(self.background, "channels")
        return offsets - (channels @ offsets.ravel() @ channels).reshape(offsets.shape)

    def train(self, pieces: Pieces) -> Trained:
        adapted = self.mixture.adapted(np.concatenate(thinned(pieces)), RELEVANCE)
        moved = self.mixture.moved(self.without_channel(adapted))
        own, common, width = moved.layer(), self.mixture.layer(), self.recipe.width
        change = Layer((own.weights - common.weights)[:, :width], own.biases - common.biases)
        return Trained(change.rounded(self.mixture.limits[:width]).arrays("change"), change.arrays("change"))

    def strangers(self, pieces: Pieces, trained: Trained) -> Strangers:
        """The rehearsal enrols on little speech. A model of more has moved further, which spreads every score."""
        mean, rise, spread = self.background["strangers"].tolist()
        if self.recipe.phrase:
            spread *= self.phrase_spreads * (len(pieces) / 3) ** GROWTH
            return Strangers(PHRASE_MEAN * spread, spread)
        growth = np.clip(self.recipe.seconds(sum(map(len, pieces))) / REHEARSED_SECONDS, 1, 16).item() ** GROWTH
        mean += growth**2 * rise * harshness(self.background, pieces) - FALL * (growth - 1) * spread
        return Strangers(mean, growth * spread)

    def voice_struct(self, voice: Arrays) -> Struct:
        return Layer.of(voice, "change").struct()

    def operations(self) -> int:
        return self.room[0] * (3 * self.recipe.width + 40)

    def bit_true_score_q10(self, voice: Arrays, rows: Array) -> float:
        lifted = self.family.bit_true_lift(rows)
        common = rounded(Layer.of(self.background, "densities")(lifted))
        own = common + rounded(Layer.of(voice, "change")(lifted[:, : self.recipe.width]))
        return divide(*bit_true.tally(log_sum_q10(own) - log_sum_q10(common), np.ones(len(rows))), 0)

    def ideal_score(self, voice: Arrays, rows: Array) -> float:
        lifted = self.family.lift(rows)
        common = self.mixture.logs(lifted)
        own = common + Layer.of(voice, "change")(lifted[:, : self.recipe.width]) * np.log(2) / SCORE_ONE
        return np.mean(expect(own)[1] - expect(common)[1]) / np.log(2)
