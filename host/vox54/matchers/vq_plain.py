"""vq-plain: a speaker is their own LBG codebook."""

from collections.abc import Sequence

import numpy as np

from vox54.arrays import Array, Arrays, Words
from vox54.calibration import Strangers
from vox54.codebooks import distortion, lbg
from vox54.errors import NotEnoughSpeechError
from vox54.matchers.base import Matcher, Trained
from vox54.reference import bit_true
from vox54.structs import Struct, codebook_struct

ROW_ONE = 64  # rows are Q6

# Strangers at one microphone, as shares of the speaker's own score on speech left out of training.
STRANGER_MEAN = 0.55
STRANGER_SPREAD = 0.14


class VqPlain(Matcher):
    def train(self, pieces: Sequence[Words]) -> Trained:
        rows, size = np.concatenate(pieces), self.recipe.codebook_size
        kept, left_out = np.split(rows, [len(rows) * 3 // 4])
        if len(kept) < size:
            raise NotEnoughSpeechError(f"{size} codewords need more speech: record more, or lower codebook_size")
        own = self._score(distortion(left_out, lbg(kept, size)))
        return Trained({"codebook": lbg(rows, size)}, Strangers(STRANGER_MEAN * own, STRANGER_SPREAD * own))

    def voice_struct(self, voice: Arrays) -> Struct:
        return codebook_struct(voice["codebook"])

    def operations(self) -> int:
        return self.recipe.codebook_size * (self.recipe.width + 8)

    def bit_true_score_q10(self, voice: Arrays, rows: Array) -> float:
        _, distances = bit_true.search(voice["codebook"], rows, 1)
        total, weight = bit_true.tally(bit_true.rounded(distances, 8), np.full(len(rows), self.recipe.width))
        return bit_true.divide(weight, max(total, 1), 14)

    def ideal_score(self, voice: Arrays, rows: Array) -> float:
        return self._score(bit_true.search(voice["codebook"], rows, 1)[1].mean())

    def _score(self, mean_distance: float) -> float:
        return ROW_ONE**2 * self.recipe.width / max(mean_distance, 1)
