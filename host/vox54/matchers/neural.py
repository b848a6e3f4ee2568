"""neural: a speaker model is a direction among a network's embeddings, scored by the cosine.

An embedding is the sum of frame embeddings, as a d-vector is (Variani et al., 2014).
"""

from collections.abc import Callable
from functools import cached_property, reduce

import numpy as np

from vox54.base.arrays import SCORE_ONE, Array, Arrays, to_words, unpack
from vox54.base.errors import Vox54Error
from vox54.core import native
from vox54.core.native import CONSTANTS as C
from vox54.core.network import Branch, convolutions, is_network, linked, network_struct, read_network
from vox54.core.structs import Struct
from vox54.frontend.front_end import LEVEL_STEPS, FrontEnd, Segments, Workspace
from vox54.matchers.base import DigitFusion, LinearMatcher, SpeakerModel
from vox54.recipes.files import DATA
from vox54.recipes.vad import VadTuning
from vox54.reference import bit_true, ideal
from vox54.reference.operators import bits, floored
from vox54.training.corpus import Corpus
from vox54.training.multi_condition import other_conditions
from vox54.training.site_compensation import learn_sites, site_of

SHIPPED = DATA / "neural-background.npz"
EMBEDDING_BITS: int = C.NEURAL_EMBEDDING_BITS
SITE_SHARE = 0.5  # of what the site is expected to score, which is taken off


def _unit_length(vector: Array) -> Array:
    return vector / max(np.linalg.norm(vector), 1e-9)


class Neural(LinearMatcher):
    """The parameters are a unit `direction_q13` (embedding size,), and Z-norm's `centre_q16` and `scale_q10`."""

    # The gains were measured at its 64 bands. A short clip's score is lower but no noisier, so it needs no penalty.
    vad_tuning = VadTuning(gains=(0.95, 0.9, 1.17), free_speech=VadTuning().free_speech._replace(least=1))
    duration_penalty = 0
    digit_fusion = DigitFusion(rise=0.5, reference=1.79, weight=3)
    needs_background = True
    bridges_telephone_band = True
    feature_std = 0
    c_kernels = ("convolution.c",)
    assembly_variant = "neural"

    @classmethod
    def learn(cls, front_end: FrontEnd, corpus: Corpus) -> Arrays:
        """Learns only the sites. The network takes hours to train, and stays the one that ships."""
        shipped = unpack(SHIPPED.read_bytes(), str(SHIPPED))
        if front_end.recipe.differs_from(shipped):
            raise Vox54Error("the network of `neural` was trained for the built-in settings, so none can change")
        return cls(front_end.recipe, shipped).with_sites(corpus)

    def with_sites(self, corpus: Corpus) -> Arrays:
        """Its background, with site compensation learnt from `corpus`."""
        sites = learn_sites(corpus, lambda samples: self.embedding([self._front_end.vectors(samples)]))
        return {**self.background, **sites}

    @cached_property
    def _front_end(self) -> FrontEnd:
        return FrontEnd(self.recipe, self.background)

    @cached_property
    def network(self) -> list[Branch]:
        """The network in fixed point."""
        return read_network(self.background, "layer")

    @cached_property
    def _struct(self) -> Struct:
        return network_struct(self.network, self.recipe.width)

    def shared_struct(self) -> Struct:
        """Gives the network as a vox54_neural_background."""
        return self._struct

    def suits_recipe(self, shared: Struct) -> bool:
        """Whether the C can run the network safely, has room for it, and gives any CMN just the bands."""
        only_bands = self.recipe.width == len(self.recipe.statics) == self.recipe.count("mel")
        fits = self.workspace.memory <= C.MAX_MEMORY and self.statistics_size <= C.MAX_EMBEDDING
        return (
            fits and is_network(shared, self.recipe.width) and (only_bands or not any(b.centred for b in self.network))
        )

    @property
    def workspace(self) -> Workspace:
        """It needs room for each layer's input, and for the sum of the frame embeddings."""
        first = sum(self.recipe.width * branch["taps"] for branch in linked(self._struct))
        later = sum(layer["positions"] * layer["pitch"] for layer in convolutions(self._struct))
        return Workspace(memory=first + later, embedding=self.statistics_size)

    @cached_property
    def _without_claims(self) -> Struct:
        return self._front_end.struct(native.MATCHER_IDS[self.recipe.matcher], self._struct, self.workspace)

    def embedding(self, segments: Segments) -> Array:
        """The mean (embedding size,) of the segments' unit embeddings, weighted by their lengths."""
        total = np.zeros(self.statistics_size)
        for vectors in filter(len, segments):
            session = native.Session(self._without_claims)
            session.match(vectors)
            total += len(vectors) * _unit_length(session.embedding_sum)
        return total / max(sum(map(len, segments)), 1)

    def train(self, segments: Segments) -> SpeakerModel:
        """The mean embedding over several conditions, less its site. A phrase has too few sounds for either step."""
        if not self.recipe.phrase:
            steps = 2**8 / LEVEL_STEPS
            segments = [c for v in segments for c in (v, *other_conditions(self.recipe.analysis, v, steps))]
        embedding, covariance = self.embedding(segments), self.background["covariance"]
        site = site_of(self.background, embedding) * (not self.recipe.phrase)
        direction = _unit_length(embedding - site)
        variance = covariance.diagonal().mean() if self.recipe.phrase else direction @ covariance @ direction
        exact = {
            "direction_q13": direction * 2**13,
            "centre_q16": SITE_SHARE * direction @ site * 2**14,
            "scale_q10": np.array(2**6 / np.sqrt(variance + 1e-6)),  # from a quarter of the cosine to a Q10 score
        }
        return SpeakerModel({name: to_words(value) for name, value in exact.items()}, exact)

    def parameters_struct(self, parameters: Arrays) -> Struct:
        """Packs the direction and the constants of Z-norm into a vox54_neural_voice."""
        z_norm = {name: int(parameters[name]) for name in ("centre_q16", "scale_q10")}
        return Struct("vox54_neural_voice", **z_norm, direction_q13=parameters["direction_q13"])

    @property
    def statistics_size(self) -> int:
        """It is the size of an embedding."""
        return sum(branch.shapes[-1].outputs for branch in self.network)

    def statistics(self, vectors: Array) -> Array:
        """The summed frame embeddings at unit length, scaled as the C's ratio is."""
        return self.embedding([vectors]) / 2**15

    def weights(self, parameters: Arrays) -> Array:
        """The direction."""
        return parameters["direction_q13"].ravel()

    def in_fixed_point(self, weights: Array) -> tuple[Arrays, float]:
        """The direction has unit length."""
        factor = 2**13 / float(np.linalg.norm(weights))
        return {"direction_q13": to_words(weights * factor)}, factor

    def operations(self) -> int:
        """It counts three for each product, since its weight must be unpacked too."""
        return sum(3 * n["positions"] * n["window"] * n["outputs"] // n["period"] for n in convolutions(self._struct))

    def inputs(self, branch: Branch, vectors: Array, cmn: Callable[[Array, Array], Array] = ideal.cmn) -> Array:
        """What a branch reads of feature vectors (frames, width)."""
        return cmn(vectors * float(LEVEL_STEPS), self._front_end.bare["layout"]["usual"]) if branch.centred else vectors

    def bit_true_score_q10(self, parameters: Arrays, vectors: Array) -> float:
        """The Q10 score of feature vectors (frames, width), rounded as dsp/matchers/neural.c rounds it."""
        halvings = np.arange(bit_true.ACCUMULATOR_FRAMES, len(vectors), bit_true.ACCUMULATOR_FRAMES // 2)

        def summed(branch: Branch) -> Array:
            frame_embeddings = branch.frame_embeddings(self.inputs(branch, vectors, bit_true.cmn), whole=True)
            between = np.split(frame_embeddings, np.searchsorted(branch.made_at(len(vectors)), halvings, "right"))
            return reduce(lambda total, some: floored(total, 1) + some.sum(0), between, np.zeros(1))

        total = np.concatenate([summed(branch) for branch in self.network])
        embedding = floored(total, max(bits(np.abs(total).max()) - EMBEDDING_BITS, 0))
        length = max(np.floor(np.sqrt(embedding @ embedding)), 1)
        return bit_true.z_normalised(embedding @ parameters["direction_q13"], length * 2**15, parameters)

    def ideal_score(self, parameters: Arrays, vectors: Array) -> float:
        """The cosine, in standard deviations of impostors' cosines."""
        branches = read_network(self.background, "ideal")
        sums = [b.frame_embeddings(self.inputs(b, vectors), whole=False).sum(0) for b in branches]
        embedding = _unit_length(np.concatenate(sums))
        centred = 2 * embedding @ parameters["direction_q13"] - parameters["centre_q16"]
        return centred * parameters["scale_q10"] / 2**10 / SCORE_ONE
