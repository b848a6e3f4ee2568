"""vq-plain: a speaker is their own LBG codebook."""

from itertools import pairwise

import numpy as np

from vox54.arrays import Array, Arrays, Words
from vox54.calibration import Strangers
from vox54.codebooks import distortion, lbg
from vox54.errors import NotEnoughSpeechError
from vox54.frontend import Pieces
from vox54.matchers.base import Matcher, Trained
from vox54.reference import bit_true
from vox54.reference.operators import divide, rounded
from vox54.structs import Struct, codebook_struct

ROW_ONE = 64  # rows are Q6

# Strangers at one microphone, as shares of the speaker's own score on speech left out of training: the last
# quarter, or the take of a phrase that scores best.
STRANGER_MEAN = 0.55
STRANGER_SPREAD = 0.14


class VqPlain(Matcher):
    spread = ROW_ONE

    def _codebook(self, rows: Words) -> Words:
        """A phrase is short, so it gets a codeword for every two frames at most."""
        size = self.recipe.codebook_size
        if self.recipe.phrase:
            size = min(size, max(len(rows) // 8, 1) * 4)
        if len(rows) < size:
            raise NotEnoughSpeechError(f"{size} codewords need more speech: record more, or lower codebook_size")
        return lbg(rows, size, iterations=self.recipe.iterations)

    def train(self, pieces: Pieces) -> Trained:
        voice = {"codebook": self._codebook(np.concatenate(pieces))}
        return Trained(voice, voice)

    def strangers(self, pieces: Pieces, trained: Trained) -> Strangers:
        rows = np.concatenate(pieces)
        ends = np.cumsum([0, *map(len, pieces)]) if self.recipe.phrase else [len(rows) * 3 // 4, len(rows)]
        own = max(
            self._score(distortion(rows[start:end], self._codebook(np.delete(rows, slice(start, end), 0))))
            for start, end in pairwise(ends)
        )
        return Strangers(STRANGER_MEAN * own, STRANGER_SPREAD * own)

    def voice_struct(self, voice: Arrays) -> Struct:
        return codebook_struct(voice["codebook"])

    def operations(self) -> int:
        return self.recipe.codebook_size * (self.recipe.width + 8)

    def bit_true_score_q10(self, voice: Arrays, rows: Array) -> float:
        _, distances = bit_true.search(voice["codebook"], rows, 1)
        total, weight = bit_true.tally(rounded(distances, 8), np.full(len(rows), self.recipe.width))
        return divide(weight, max(total, 1), 14)

    def ideal_score(self, voice: Arrays, rows: Array) -> float:
        return self._score(bit_true.search(voice["codebook"], rows, 1)[1].mean())

    def _score(self, mean_distance: float) -> float:
        return ROW_ONE**2 * self.recipe.width / max(mean_distance, 1)
