"""hybrid-nn: everyone enrolled shares one network, with a class for each of them and one for strangers."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from vox54.arrays import Array, Arrays
from vox54.calibration import Strangers
from vox54.corpus import SEED, Corpus
from vox54.frontend import FrontEnd, Pieces, Room
from vox54.harshness import harshness, learn_harshness
from vox54.layers import ROW_LIMIT, Layer
from vox54.matchers.base import Matcher, Trained
from vox54.mixtures import BITS_Q10, expect
from vox54.networks import train_network
from vox54.parallel import one_blas_thread
from vox54.reference import bit_true
from vox54.reference.operators import divide, exp2_q21, log_sum_q10, rounded
from vox54.structs import Struct

LAYERS = "first", "second", "last"
MOST_ACTIVE_Q8, CERTAIN = 4095, 16  # as in dsp/hybrid_nn.c

STRANGER_VOICES, STRANGER_ROWS, STRANGER_STEP = 400, 32, 32  # the background keeps so many rows of each, so coarsely
STRANGER_WEIGHT = 4  # in training, the stranger class counts as this many people
BATCH = 256
PASS_ROWS = 2048  # of each person

# The more people share the probability, the less a stranger gets of any one's, and the less the room counts. The
# last column is extrapolated.
PEOPLE = 1, 2, 5, 15, 44, 100
STRANGER_SPREADS = 1.37, 1.56, 1.42, 0.97, 0.43, 0.22  # in a mild place
HARSH_RISES = 0.5, 0.5, 0.42, 0.2, 0.05, 0  # the share added for a harshness of 1
STRANGER_MEAN = 1.2  # spreads
PHRASE_HARSHNESS = 0.3  # a few takes are too little to rate


class HybridNn(Matcher):
    needs_background = True
    helpers = ("mixture.c",)
    size_setting = None
    most_together = 100

    @classmethod
    def learn(cls, front_end: FrontEnd, corpus: Corpus) -> Arrays:
        voices = [np.concatenate(pieces) for pieces in corpus.voices(front_end)[:STRANGER_VOICES]]
        kept = np.array([rows[np.arange(STRANGER_ROWS) * len(rows) // STRANGER_ROWS] for rows in voices])
        return {"strangers": np.rint(kept / STRANGER_STEP).astype(np.int8), **learn_harshness(front_end, corpus)}

    @property
    def room(self) -> Room:
        return Room(max(*self.recipe.hidden, self.most_together + 1))

    def train(self, pieces: Pieces) -> Trained:
        return self.train_together([pieces])[0]

    def train_together(self, people: Sequence[Pieces]) -> list[Trained]:
        """Half of the strangers are given an enrolled person's mean row, as if they had used the same microphone."""
        own, rng = [np.concatenate(pieces) / np.float32(self.spread) for pieces in people], np.random.default_rng(SEED)
        means = np.array([rows.mean(0) for rows in own])
        strangers = self.background["strangers"] * np.float32(STRANGER_STEP / self.spread)
        shifted = strangers - strangers.mean(1, keepdims=True)
        classes = [*own, *(rows.reshape(-1, self.recipe.width) for rows in (strangers, shifted))]
        rows, sizes = np.concatenate(classes), np.array([len(rows) for rows in classes])
        starts = np.cumsum(sizes) - sizes
        slots = np.repeat(np.arange(len(classes)), [1] * len(own) + [STRANGER_WEIGHT // 2] * 2)

        def draw() -> tuple[Array, Array]:
            drawn = slots[rng.integers(len(slots), size=BATCH)]
            inputs = rows[starts[drawn] + rng.integers(sizes[drawn])]
            inputs += (drawn > len(own))[:, None] * means[rng.integers(len(own), size=BATCH)]
            return inputs, np.minimum(drawn, len(own))

        steps = self.recipe.iterations * len(slots) * PASS_ROWS // BATCH
        widths = [self.recipe.width, *self.recipe.hidden, len(own) + 1]
        with one_blas_thread():
            first, second, last = train_network(widths, draw, steps, rng)
        layers = (
            Layer(first.weights * 256 / self.spread, first.biases * 256),
            Layer(second.weights, second.biases * 256),
            Layer(last.weights * BITS_Q10 / 256, last.biases * BITS_Q10),
        )
        voice, ideal = dict[str, Array](), dict[str, Array]()
        for name, layer, limit in zip(LAYERS, layers, (ROW_LIMIT, MOST_ACTIVE_Q8, MOST_ACTIVE_Q8), strict=True):
            voice, ideal = voice | layer.rounded(limit).arrays(name), ideal | layer.arrays(name)
        return [Trained(voice | {"index": index}, ideal | {"index": index}) for index in map(np.array, range(len(own)))]

    def strangers(self, pieces: Pieces, trained: Trained) -> Strangers:
        people = np.log(len(trained.voice["last_biases"]) - 1)
        spread, rise = (float(np.interp(people, np.log(PEOPLE), row)) for row in (STRANGER_SPREADS, HARSH_RISES))
        spread *= 1 + rise * (PHRASE_HARSHNESS if self.recipe.phrase else harshness(self.background, pieces))
        return Strangers(STRANGER_MEAN * spread, spread)

    @cached_property
    def _networks(self) -> dict[bytes, Struct]:
        """By their weights, so that C and `export` see that models share one."""
        return {}

    def voice_struct(self, voice: Arrays) -> Struct:
        network = Struct("vox54_network", **{name: Layer.of(voice, name).struct() for name in LAYERS})
        network = self._networks.setdefault(network.digest(), network)
        return Struct("vox54_hybrid_nn_voice", index=int(voice["index"]), network=network)

    def operations(self) -> int:
        first, second = self.recipe.hidden
        return first * (self.recipe.width + 6) + second * (first + 6) + 2 * (second + 20) + 60

    def bit_true_score_q10(self, voice: Arrays, rows: Array) -> float:
        for name in LAYERS[:2]:
            rows = rounded(Layer.of(voice, name)(rows)).clip(0, MOST_ACTIVE_Q8)
        odds_q10 = rounded(Layer.of(voice, "last")(rows))
        shares_q21 = exp2_q21(np.minimum(odds_q10[:, voice["index"]] - log_sum_q10(odds_q10), 0))
        return divide(*bit_true.tally(rounded(shares_q21, 7), np.ones(len(rows))), 0)

    def ideal_score(self, voice: Arrays, rows: Array) -> float:
        for name in LAYERS[:2]:
            rows = Layer.of(voice, name)(rows).clip(0, MOST_ACTIVE_Q8)
        shares = expect(Layer.of(voice, "last")(rows) / BITS_Q10)[0]
        return CERTAIN * shares[:, voice["index"]].mean()
