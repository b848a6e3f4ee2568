"""vq: a speaker is an offset for each word of a background codebook. docs/scoring.md gives the method."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from vox54 import native
from vox54.arrays import Array, Arrays, Words, to_words
from vox54.calibration import Strangers
from vox54.codebooks import THOROUGH, lbg
from vox54.corpus import Corpus
from vox54.frontend import FrontEnd, Pieces
from vox54.harshness import harshness
from vox54.matchers.base import Matcher, Trained
from vox54.recipe import Recipe
from vox54.reference import bit_true
from vox54.reference.operators import rounded
from vox54.structs import Struct, codebook_struct
from vox54.variation import Hearings, from_bytes, learn_variation, whiten

PLACE_WEIGHTS = (2, 1, 1)  # of a frame's nearest codewords, as in dsp/vq.c
ORDINARY = 65536  # likewise
RELEVANCE = 12 * sum(PLACE_WEIGHTS)  # a codeword moves half way once it has heard 12 frames
HEARINGS = 8  # of a background speaker's stretch

# What strangers at the speaker's microphone score. Echo and noise, which they share, raise their mean.
# Harshness is 0 for speech as the background was recorded, and 1 for the average of its random channels.
STRANGER_MEAN_BY_HARSHNESS = (0.0, 1.15), (0.6, 2.25)
STRANGER_SPREAD = 1.6

# A model of a phrase knows its sounds too, and scores so high that it would saturate.
PHRASE_SCALE = 1 / 8
PHRASE_STRANGERS = Strangers(1.6, 1.35)


def _weights(distances: Array, rows: Array) -> Array:
    return np.maximum(distances, ORDINARY * rows.shape[1])


@dataclass(frozen=True)
class Statistics:
    """All that `vq` needs to know of some speech."""

    counts: Array  # (codewords, 1)
    residuals: Array  # (codewords, width): the summed differences of rows from codewords
    weight: float

    @classmethod
    def of(cls, rows: Words, codebook: Struct) -> "Statistics":
        indices, distances = native.shortlist(codebook, rows)
        places = [native.sum_cells(rows, column, codebook["size"]) for column in indices.T]
        counts, sums = (np.tensordot(PLACE_WEIGHTS, part, 1) for part in zip(*places, strict=True))
        return cls(counts[:, None], sums - counts[:, None] * codebook["words"], float(_weights(distances, rows).sum()))

    def offsets(self) -> Array:
        """How far each codeword moves towards this speech."""
        return (self.residuals / (self.counts + RELEVANCE)).astype(np.float32)

    def pull(self) -> Array:
        """Its dot product with a model's offsets is the ratio of gain to weight that the C matcher finds."""
        return (self.residuals / self.weight).astype(np.float32)


class Vq(Matcher):
    needs_background = True

    @classmethod
    def learn(cls, front_end: FrontEnd, corpus: Corpus) -> Arrays:
        codebook = lbg(corpus.rows(front_end), front_end.recipe.codebook_size, iterations=THOROUGH)
        book = codebook_struct(codebook)

        def summarise(pieces: Pieces, hearing: int) -> tuple[Array, Array, bool]:
            whole, piece = (
                Statistics.of(rows, book) for rows in (np.concatenate(pieces), pieces[hearing % len(pieces)])
            )
            return whole.offsets(), piece.pull(), hearing == 0

        speakers = corpus.hearings(front_end, summarise, HEARINGS)
        heard = [Hearings(*map(np.array, zip(*summaries, strict=True))) for summaries in speakers]
        return {"codebook": codebook, **learn_variation(heard)}

    @classmethod
    def rehearses(cls, recipe: Recipe) -> bool:
        """The constants above hold for mel cepstra."""
        return not recipe.plain_cepstra

    @cached_property
    def codebook(self) -> Struct:
        return codebook_struct(self.background["codebook"])

    def shared_struct(self) -> Struct:
        return self.codebook

    def train(self, pieces: Pieces) -> Trained:
        whitening, channels, cohort = (from_bytes(self.background, n) for n in ("whitening", "channels", "cohort"))
        offsets = Statistics.of(np.concatenate(pieces), self.codebook).offsets()

        direction = whiten(whitening, offsets).astype(float)
        direction -= (channels @ direction) @ channels
        weights = whiten(whitening, direction.reshape(offsets.shape)).reshape(offsets.shape)

        to_bytes = 127 / np.abs(weights).max()
        centre = to_bytes * direction @ self.background["cohort_mean"]
        variance = np.sum((cohort @ direction) ** 2) + direction**2 @ self.background["cohort_rest"]
        scale_q10 = 2**4 / (to_bytes * np.sqrt(variance))  # Q10 score = Q16 ratio * scale / 2^10
        scale_q10 *= PHRASE_SCALE if self.recipe.phrase else 1
        ideal = {"offsets": weights * to_bytes, "centre_q16": centre * 2**16, "scale_q10": scale_q10}
        voice = {name: to_words(ideal[name]) for name in ideal} | {"offsets": np.rint(ideal["offsets"]).astype(np.int8)}
        return Trained(voice, ideal)

    def strangers(self, pieces: Pieces, trained: Trained) -> Strangers:
        if self.recipe.phrase:
            return PHRASE_STRANGERS
        if self.rehearses(self.recipe):
            mean, rise, spread = self.background["strangers"].tolist()
            return Strangers(mean + rise * harshness(self.background, pieces), spread)
        statistics = Statistics.of(np.concatenate(pieces), self.codebook)
        pull = whiten(from_bytes(self.background, "whitening"), statistics.pull())
        level = pull @ self.background["harshness"] - self.background["mildness"]
        return Strangers(float(np.interp(level, *STRANGER_MEAN_BY_HARSHNESS)), STRANGER_SPREAD)

    def voice_struct(self, voice: Arrays) -> Struct:
        high, low = np.hsplit(voice["offsets"].astype(np.int16), 2)
        return Struct(
            "vox54_vq_voice",
            centre_q16=int(voice["centre_q16"]),
            scale_q10=int(voice["scale_q10"]),
            offsets=high << 8 | low & 0xFF,
        )

    def operations(self) -> int:
        return self.recipe.codebook_size * (self.recipe.width + 20) + len(PLACE_WEIGHTS) * 8 * self.recipe.width

    def _gains_and_weights(self, voice: Arrays, rows: Array) -> tuple[Array, Array]:
        codebook = self.background["codebook"]
        indices, distances = bit_true.search(codebook, rows, len(PLACE_WEIGHTS))
        residuals = rows[:, None].astype(float) - codebook[indices]
        return (voice["offsets"][indices] * residuals).sum(2) @ PLACE_WEIGHTS, _weights(distances, rows)

    def bit_true_score_q10(self, voice: Arrays, rows: Array) -> float:
        gains, weights = self._gains_and_weights(voice, rows)
        return bit_true.standardised(*bit_true.tally(rounded(gains, 8), rounded(weights, 8)), voice)

    def ideal_score(self, voice: Arrays, rows: Array) -> float:
        gains, weights = self._gains_and_weights(voice, rows)
        return (gains.sum() / weights.sum() * 2**16 - voice["centre_q16"]) * voice["scale_q10"] / 2**20
