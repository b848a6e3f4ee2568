"""vq: a speaker is an offset for each word of a background codebook. docs/scoring.md gives the method."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from vox54 import native
from vox54.arrays import Array, Arrays, Words, to_words
from vox54.calibration import Strangers
from vox54.frontend import FrontEnd
from vox54.matchers.base import Matcher, Trained
from vox54.reference import bit_true
from vox54.structs import Struct, codebook_struct

PLACE_WEIGHTS = (2, 1, 1)  # of a frame's nearest codewords, as in dsp/vq.c
ORDINARY = 65536  # likewise
RELEVANCE = 12 * sum(PLACE_WEIGHTS)  # a codeword moves half way once it has heard 12 frames

# What strangers at the speaker's microphone score. Echo and noise, which they share, raise their mean.
# Harshness is 0 for speech as the background was recorded, and 1 for the average of its random channels.
STRANGER_MEAN_BY_HARSHNESS = (0.0, 1.15), (0.6, 2.25)
STRANGER_SPREAD = 1.6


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


def whiten(whitening: Array, vectors: Array) -> Array:
    """Applies each codeword's own symmetric matrix to (..., codewords, width), and flattens those two axes."""
    by_codeword = vectors.reshape(-1, *whitening.shape[:2]).swapaxes(0, 1)
    return (by_codeword @ whitening).swapaxes(0, 1).reshape(*vectors.shape[:-2], -1)


class Vq(Matcher):
    needs_background = True

    def front_end(self) -> FrontEnd:
        return FrontEnd(self.recipe, self.background["usual"], self.background["scale_q12"])

    @cached_property
    def codebook(self) -> Struct:
        return codebook_struct(self.background["codebook"])

    def shared_struct(self) -> Struct:
        return self.codebook

    def _matrix(self, name: str) -> Array:
        return self.background[name] * self.background[f"{name}_step"]

    def train(self, pieces: Sequence[Words]) -> Trained:
        whitening, channels, cohort = map(self._matrix, ("whitening", "channels", "cohort"))
        statistics = Statistics.of(np.concatenate(pieces), self.codebook)
        offsets = statistics.offsets()

        direction = whiten(whitening, offsets).astype(float)
        direction -= (channels @ direction) @ channels
        weights = whiten(whitening, direction.reshape(offsets.shape)).reshape(offsets.shape)

        to_bytes = 127 / np.abs(weights).max()
        centre = to_bytes * direction @ self.background["cohort_mean"]
        variance = np.sum((cohort @ direction) ** 2) + direction**2 @ self.background["cohort_rest"]
        voice = {
            "offsets": np.rint(weights * to_bytes).astype(np.int8),
            "centre_q16": to_words(centre * 2**16),
            "scale_q10": to_words(2**4 / (to_bytes * np.sqrt(variance))),  # Q10 score = Q16 ratio * scale / 2^10
        }
        harshness = whiten(whitening, statistics.pull()) @ self.background["harshness"] - self.background["mildness"]
        return Trained(voice, Strangers(float(np.interp(harshness, *STRANGER_MEAN_BY_HARSHNESS)), STRANGER_SPREAD))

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
        ratio_q16 = bit_true.divide(*bit_true.tally(bit_true.rounded(gains, 8), bit_true.rounded(weights, 8)), 16)
        score_q20 = (ratio_q16 - int(voice["centre_q16"])) * int(voice["scale_q10"])
        return bit_true.saturated(bit_true.rounded(score_q20, 10))

    def ideal_score(self, voice: Arrays, rows: Array) -> float:
        gains, weights = self._gains_and_weights(voice, rows)
        return (gains.sum() / weights.sum() * 2**16 - int(voice["centre_q16"])) * int(voice["scale_q10"]) / 2**20
