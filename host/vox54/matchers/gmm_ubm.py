"""What `gmm`, `gamma` and `chmm` share: a mixture as the UBM, MAP adaptation to each speaker, and NAP.

The GMM-UBM method is that of Reynolds, Quatieri and Dunn, 2000.
"""

import math
from abc import abstractmethod
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from vox54.base.arguments import require_range
from vox54.base.arrays import SCORE_ONE, Array, Arrays, from_bytes, in_bytes
from vox54.core.layers import Layer, is_layer
from vox54.core.native import LIMITS
from vox54.core.structs import Struct
from vox54.frontend.front_end import FrontEnd, Segments, Workspace
from vox54.matchers.base import Matcher, SpeakerModel
from vox54.reference import bit_true
from vox54.reference.operators import divide, log_sum_q10, rounded
from vox54.training import nap
from vox54.training.corpus import Corpus
from vox54.training.densities import Family, Gaussian
from vox54.training.mixtures import Mixture, softmax

RELEVANCE = 10  # a density moves half way once it has this many frames
COPIES = 4  # of each excerpt of background speech
UBM_FRAMES = 120_000  # at most
SPEAKER_FRAMES = 60_000


def thinned(segments: Segments) -> Segments:
    """Keeps every so many segments, to about SPEAKER_FRAMES frames. More would add little but time and memory."""
    return segments[:: math.ceil(sum(map(len, segments)) / SPEAKER_FRAMES)]


@dataclass(frozen=True)
class MixtureSettings:
    """`mixtures` counts densities."""

    mixtures: int = 128

    def __post_init__(self) -> None:
        require_range("mixtures", self.mixtures, 1, LIMITS["units"])


class GmmUbm(Matcher):
    """The parameters are the layer `change`, whose outputs are added to the UBM's log densities."""

    Settings = MixtureSettings
    needs_background = True
    c_kernels = ("mixture.c",)
    size_setting = "mixtures", 1

    @classmethod
    @abstractmethod
    def fit_ubm(cls, front_end: FrontEnd, corpus: Corpus) -> tuple[Mixture, Arrays]:
        """The UBM, and any other arrays that the matcher keeps in its background."""

    @classmethod
    def learn(cls, front_end: FrontEnd, corpus: Corpus) -> Arrays:
        """The UBM, in floats and as the layer `densities`, and NAP's directions as `channels`."""
        ubm, others = cls.fit_ubm(front_end, corpus)

        def supervector(segments: Segments, _: int) -> Array:
            return ubm.offsets(ubm.map_adapted(np.concatenate(segments), RELEVANCE)).astype(np.float32).ravel()

        speakers = [np.array(copies) for copies in corpus.copies(front_end, supervector, COPIES)]
        return {
            **others,
            "weights": ubm.weights,
            "moments": ubm.moments,
            **ubm.rounded().arrays("densities"),
            **in_bytes("channels", nap.principal(nap.within_speaker(speakers))[1]),
        }

    @property
    def family(self) -> Family:
        """The kind of its densities, which is Gaussian unless a subclass says otherwise."""
        return Gaussian()

    @cached_property
    def ubm(self) -> Mixture:
        """The universal background model, in floats."""
        return Mixture(self.family, self.background["weights"], self.background["moments"])

    @property
    def workspace(self) -> Workspace:
        """It needs a unit for each density."""
        return Workspace(len(self.background["weights"]))

    def shared_struct(self) -> Struct:
        """The UBM as a vox54_layer."""
        return Layer.of(self.background, "densities").struct()

    def suits_recipe(self, shared: Struct) -> bool:
        """Whether the layer takes the recipe's sufficient statistics, and its outputs fit the workspace."""
        return is_layer(shared, 2 * self.recipe.width, min(self.workspace.units, LIMITS["units"]))

    def compensated_offsets(self, adapted: Mixture) -> Array:
        """(densities, width): the offsets of `adapted` from the UBM, after NAP."""
        offsets = self.ubm.offsets(adapted)
        return nap.project_out(from_bytes(self.background, "channels"), offsets.ravel()).reshape(offsets.shape)

    def train(self, segments: Segments) -> SpeakerModel:
        """Makes one pass of MAP adaptation, and then applies NAP to the supervector."""
        adapted = self.ubm.map_adapted(np.concatenate(thinned(segments)), RELEVANCE)
        own, ubm, width = self.ubm.moved(self.compensated_offsets(adapted)).layer(), self.ubm.layer(), self.recipe.width
        change = Layer((own.weights - ubm.weights)[:, :width], own.biases - ubm.biases)
        return SpeakerModel(change.rounded(self.ubm.limits[:width]).arrays("change"), change.arrays("change"))

    def parameters_struct(self, parameters: Arrays) -> Struct:
        """Packs the change from the UBM into a vox54_layer."""
        return Layer.of(parameters, "change").struct()

    def operations(self) -> int:
        """It counts two layers, and two sums of logs."""
        return self.workspace.units * (3 * self.recipe.width + 40)

    def bit_true_score_q10(self, parameters: Arrays, vectors: Array) -> float:
        """The Q10 score of feature vectors (frames, width), rounded as dsp/kernels/mixture.c rounds it."""
        statistics = self.family.bit_true_statistics(vectors)
        ubm = rounded(Layer.of(self.background, "densities")(statistics))
        own = ubm + rounded(Layer.of(parameters, "change")(statistics[:, : self.recipe.width]))
        return divide(*bit_true.accumulate(log_sum_q10(own) - log_sum_q10(ubm), np.ones(len(vectors))), 0)

    def ideal_score(self, parameters: Arrays, vectors: Array) -> float:
        """The log-likelihood ratio of the speaker to the UBM, in bits a frame."""
        statistics = self.family.statistics(vectors)
        ubm = self.ubm.logs(statistics)
        own = ubm + Layer.of(parameters, "change")(statistics[:, : self.recipe.width]) * np.log(2) / SCORE_ONE
        return np.mean(softmax(own)[1] - softmax(ubm)[1]) / np.log(2)
