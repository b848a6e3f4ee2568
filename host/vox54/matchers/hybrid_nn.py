"""hybrid-nn: everyone enrolled shares one MLP, with a class for each of them and one for impostors."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from vox54.base.arguments import require_range
from vox54.base.arrays import Array, Arrays
from vox54.base.errors import Vox54Error
from vox54.base.parallel import one_blas_thread
from vox54.core.layers import FEATURE_LIMIT, Layer
from vox54.core.native import CONSTANTS as C
from vox54.core.native import LIMITS
from vox54.core.structs import Struct
from vox54.frontend.front_end import FrontEnd, Segments, Workspace
from vox54.matchers.base import MAX_ITERATIONS, Matcher, SpeakerModel
from vox54.reference import bit_true
from vox54.reference.operators import divide, exp2_q21, log_sum_q10, rounded
from vox54.training.corpus import SEED, Corpus
from vox54.training.mixtures import BITS_Q10, softmax
from vox54.training.mlp import train_network

LAYERS = "first", "second", "last"
MOST_ACTIVE_Q8: int = C.HYBRID_NN_MOST_ACTIVE_Q8
CERTAIN = 16  # the score of a probability of 1

IMPOSTORS, IMPOSTOR_FRAMES, IMPOSTOR_STEP = 400, 32, 32  # the background keeps so many frames of each, so coarsely
IMPOSTOR_WEIGHT = 4  # in training, the impostor class counts as this many people
BATCH = 256
PASS_FRAMES = 2048  # of each person


@dataclass(frozen=True)
class HybridNnSettings:
    """`hidden` has the sizes of the two hidden layers, and `iterations` counts the passes of training."""

    hidden: tuple[int, ...] = (128, 64)
    iterations: int = 25

    def __post_init__(self) -> None:
        if len(self.hidden) != 2:
            raise Vox54Error(f"hidden must list the sizes of two layers, not {list(self.hidden)}")
        for size in self.hidden:
            require_range("each of hidden", size, 2, LIMITS["units"])
            if size % 2:
                raise Vox54Error(f"each of hidden must be even, not {size}")
        require_range("iterations", self.iterations, 1, MAX_ITERATIONS)


class HybridNn(Matcher):
    """The parameters are the whole network, as three layers, and the `index` of the speaker's class."""

    Settings = HybridNnSettings
    needs_background = True
    joint_limit = 100
    c_kernels = ("mixture.c",)

    @classmethod
    def learn(cls, front_end: FrontEnd, corpus: Corpus) -> Arrays:
        """`strangers` is int8 (speakers, IMPOSTOR_FRAMES, width): feature vectors to train the impostor class on."""
        speakers = [np.concatenate(segments) for segments in corpus.segments(front_end)[:IMPOSTORS]]
        kept = np.array([own[np.arange(IMPOSTOR_FRAMES) * len(own) // IMPOSTOR_FRAMES] for own in speakers])
        return {"strangers": np.rint(kept / IMPOSTOR_STEP).astype(np.int8)}

    @property
    def workspace(self) -> Workspace:
        """It needs a unit for each output of the widest layer that there can be."""
        return Workspace(max(*self.settings.hidden, self.joint_limit + 1))

    def train(self, segments: Segments) -> SpeakerModel:
        """Trains a network as if nobody else were enrolled."""
        return self.train_jointly([segments])[0]

    def train_jointly(self, people: Sequence[Segments]) -> list[SpeakerModel]:
        """Half of the impostors are given an enrolled person's mean vector, as if they had used the same microphone."""
        own = [np.concatenate(segments) / np.float32(self.feature_std) for segments in people]
        means, rng = np.array([vectors.mean(0) for vectors in own]), np.random.default_rng(SEED)
        impostors = self.background["strangers"] * np.float32(IMPOSTOR_STEP / self.feature_std)
        shifted = impostors - impostors.mean(1, keepdims=True)
        classes = [*own, *(vectors.reshape(-1, self.recipe.width) for vectors in (impostors, shifted))]
        vectors, sizes = np.concatenate(classes), np.array([len(vectors) for vectors in classes])
        starts = np.cumsum(sizes) - sizes
        slots = np.repeat(np.arange(len(classes)), [1] * len(own) + [IMPOSTOR_WEIGHT // 2] * 2)

        def draw() -> tuple[Array, Array]:
            drawn = slots[rng.integers(len(slots), size=BATCH)]
            inputs = vectors[starts[drawn] + rng.integers(sizes[drawn])]
            inputs += (drawn > len(own))[:, None] * means[rng.integers(len(own), size=BATCH)]
            return inputs, np.minimum(drawn, len(own))

        steps = self.settings.iterations * len(slots) * PASS_FRAMES // BATCH
        with one_blas_thread():
            network = train_network([self.recipe.width, *self.settings.hidden, len(own) + 1], draw, steps, rng)
        words, ideal = self._in_fixed_point(*network)
        return [SpeakerModel(words | {"index": n}, ideal | {"index": n}) for n in map(np.array, range(len(own)))]

    def _in_fixed_point(self, first: Layer, second: Layer, last: Layer) -> tuple[dict[str, Array], dict[str, Array]]:
        """The layers scaled to the C's formats: rounded, and not."""
        layers = (
            Layer(first.weights * 256 / self.feature_std, first.biases * 256),
            Layer(second.weights, second.biases * 256),
            Layer(last.weights * BITS_Q10 / 256, last.biases * BITS_Q10),
        )
        words, ideal = dict[str, Array](), dict[str, Array]()
        for name, layer, limit in zip(LAYERS, layers, (FEATURE_LIMIT, MOST_ACTIVE_Q8, MOST_ACTIVE_Q8), strict=True):
            words, ideal = words | layer.rounded(limit).arrays(name), ideal | layer.arrays(name)
        return words, ideal

    @cached_property
    def _networks(self) -> dict[bytes, Struct]:
        """By their weights, so that C and `export` see that models share one."""
        return {}

    def parameters_struct(self, parameters: Arrays) -> Struct:
        """Packs the class and the network into a vox54_hybrid_nn_voice. Equal networks become one struct."""
        network = Struct("vox54_network", **{name: Layer.of(parameters, name).struct() for name in LAYERS})
        network = self._networks.setdefault(network.digest(), network)
        return Struct("vox54_hybrid_nn_voice", index=int(parameters["index"]), network=network)

    def joint_struct(self, model: Struct) -> Struct:
        """Everyone who was trained together shares the vox54_network."""
        return model["voice"]["network"]

    def joint_growth(self) -> tuple[int, int]:
        """Each further person adds the weights and the bias of one class."""
        return self.joint_limit * self.settings.hidden[1], self.joint_limit

    def operations(self) -> int:
        """It counts three layers, with two classes."""
        first, second = self.settings.hidden
        return first * (self.recipe.width + 6) + second * (first + 6) + 2 * (second + 20) + 60

    def bit_true_score_q10(self, parameters: Arrays, vectors: Array) -> float:
        """The Q10 score of feature vectors (frames, width), rounded as dsp/matchers/hybrid_nn.c rounds it."""
        for name in LAYERS[:2]:
            vectors = rounded(Layer.of(parameters, name)(vectors)).clip(0, MOST_ACTIVE_Q8)
        odds_q10 = rounded(Layer.of(parameters, "last")(vectors))
        posteriors_q21 = exp2_q21(np.minimum(odds_q10[:, parameters["index"]] - log_sum_q10(odds_q10), 0))
        return divide(*bit_true.accumulate(rounded(posteriors_q21, 7), np.ones(len(vectors))), 0)

    def ideal_score(self, parameters: Arrays, vectors: Array) -> float:
        """CERTAIN times the mean probability of the speaker's class."""
        for name in LAYERS[:2]:
            vectors = Layer.of(parameters, name)(vectors).clip(0, MOST_ACTIVE_Q8)
        posteriors = softmax(Layer.of(parameters, "last")(vectors) / BITS_Q10)[0]
        return CERTAIN * posteriors[:, parameters["index"]].mean()
