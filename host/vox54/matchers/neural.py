"""neural: a speaker is a direction among a network's embeddings. docs/neural.md gives the method."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from vox54 import native
from vox54.arrays import SCORE_ONE, Array, Arrays, to_words, unpack
from vox54.calibration import Strangers
from vox54.convolutions import Network, chain
from vox54.corpus import Corpus
from vox54.errors import Vox54Error
from vox54.frontend import FrontEnd, Pieces, Room
from vox54.harshness import harshness, learn_harshness
from vox54.matchers.base import Matcher, Trained
from vox54.recipe import DATA, read_recipe
from vox54.reference import bit_true
from vox54.reference.operators import bits, floored
from vox54.sites import learn_sites, site_of
from vox54.structs import Struct

SHIPPED = DATA / "neural-background.npz"
EMBEDDING_BITS = 11  # as in dsp/neural.c
SITE_SHARE = 0.5  # of what the site is expected to score, which is taken off

# What strangers at the speaker's microphone score. Echo and noise, which they share, raise their mean.
STRANGER_MEAN_BY_HARSHNESS = (0.7, 1.1), (-0.4, 1.4)
STRANGER_SPREAD = 1.21
PHRASE_STRANGERS = Strangers(1.8, 1.35)


def unit(vector: Array) -> Array:
    return vector / max(np.linalg.norm(vector), 1e-9)


class Neural(Matcher):
    needs_background = True
    helpers = ("convolution.c",)
    size_setting = None
    spread = 0
    doubt = 0

    @classmethod
    def learn(cls, front_end: FrontEnd, corpus: Corpus) -> Arrays:
        """Only the sites. The network takes hours to train, and stays the one that ships."""
        if replace(front_end.recipe, phrase=False) != read_recipe("neural"):
            raise Vox54Error("the network of `neural` was trained for the built-in settings, so none can change")
        return cls(front_end.recipe, unpack(SHIPPED.read_bytes(), str(SHIPPED))).with_sites(corpus)

    def with_sites(self, corpus: Corpus) -> Arrays:
        front_end = FrontEnd(self.recipe, {})
        sites = learn_sites(corpus, lambda samples: self.embedding([front_end.rows(samples)]))
        return {**self.background, **sites, **learn_harshness(front_end, corpus)}

    @cached_property
    def network(self) -> Network:
        return Network.of(self.background, "layer")

    @cached_property
    def _struct(self) -> Struct:
        return self.network.struct(self.recipe.width)

    def shared_struct(self) -> Struct:
        return self._struct

    @property
    def room(self) -> Room:
        later = sum(layer["positions"] * layer["pitch"] for layer in chain(self._struct))
        return Room(memory=self.recipe.width * self._struct["taps"] + later, votes=self.network.shapes[-1].outputs)

    @cached_property
    def _without_claims(self) -> Struct:
        return FrontEnd(self.recipe, {}).struct(0, native.MATCHER_IDS["neural"], self._struct, self.room)

    def embedding(self, pieces: Pieces) -> Array:
        """The mean of the pieces' directions, by their lengths."""
        total = np.zeros(self.network.shapes[-1].outputs)
        for rows in filter(len, pieces):
            session = native.Session(self._without_claims)
            session.match(rows)
            total += len(rows) * unit(session.votes)
        return total / max(sum(map(len, pieces)), 1)

    def train(self, pieces: Pieces) -> Trained:
        """A few takes of a phrase say too little of the site, or of how strangers' scores will spread."""
        embedding, covariance = self.embedding(pieces), self.background["covariance"]
        site = site_of(self.background, embedding) * (not self.recipe.phrase)
        direction = unit(embedding - site)
        variance = covariance.diagonal().mean() if self.recipe.phrase else direction @ covariance @ direction
        ideal = {
            "direction_q13": direction * 2**13,
            "centre_q16": SITE_SHARE * direction @ site * 2**14,
            "scale_q10": np.array(2**6 / np.sqrt(variance + 1e-6)),  # from a quarter of the cosine to a Q10 score
        }
        return Trained({name: to_words(value) for name, value in ideal.items()}, ideal)

    def strangers(self, pieces: Pieces, trained: Trained) -> Strangers:
        if self.recipe.phrase:
            return PHRASE_STRANGERS
        mean = np.interp(harshness(self.background, pieces), *STRANGER_MEAN_BY_HARSHNESS)
        return Strangers(float(mean), STRANGER_SPREAD)

    def voice_struct(self, voice: Arrays) -> Struct:
        constants = {name: int(voice[name]) for name in ("centre_q16", "scale_q10")}
        return Struct("vox54_neural_voice", **constants, direction_q13=voice["direction_q13"])

    def operations(self) -> int:
        """Each product takes the unpacking of its weight too."""
        return sum(3 * n["positions"] * n["window"] * n["outputs"] // n["period"] for n in chain(self._struct))

    def bit_true_score_q10(self, voice: Arrays, rows: Array) -> float:
        votes, last = self.network.votes(rows, whole=True), self.network.shapes[-1]
        cast_at, total = last.first + last.period * np.arange(len(votes)), np.zeros(last.outputs)
        halvings = np.arange(bit_true.TALLY_FRAMES, len(rows), bit_true.TALLY_FRAMES // 2)
        for some in np.split(votes, np.searchsorted(cast_at, halvings, "right")):
            total = floored(total, 1) + some.sum(0)
        embedding = floored(total, max(bits(np.abs(total).max()) - EMBEDDING_BITS, 0))
        length = max(np.floor(np.sqrt(embedding @ embedding)), 1)
        return bit_true.standardised(embedding @ voice["direction_q13"], length * 2**15, voice)

    def ideal_score(self, voice: Arrays, rows: Array) -> float:
        embedding = unit(Network.of(self.background, "ideal").votes(rows, whole=False).sum(0))
        return (2 * embedding @ voice["direction_q13"] - voice["centre_q16"]) * voice["scale_q10"] / 2**10 / SCORE_ONE
