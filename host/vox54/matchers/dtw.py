"""dtw: a speaker is their takes of a phrase."""

from collections.abc import Iterator
from itertools import accumulate

import numpy as np

from vox54.arrays import Array, Arrays
from vox54.calibration import Strangers
from vox54.codebooks import THOROUGH, lbg
from vox54.corpus import Corpus
from vox54.errors import Vox54Error
from vox54.frontend import FrontEnd, Pieces, Room
from vox54.layers import NEVER, Layer
from vox54.matchers.base import Matcher, Trained
from vox54.native import LIMITS
from vox54.reference import bit_true
from vox54.reference.operators import divide, floored, rounded
from vox54.structs import Struct, codebook_struct

SLACK = 4  # as in dsp/dtw.c
MOST_FRAMES = LIMITS["cells"]  # of all the takes kept

STRANGER_MEAN, STRANGER_SPREAD = 0.6, 0.12  # against three takes
GROWTH = 0.08  # the power of the number of takes with which both grow, as a stranger has more to choose from


def warps(costs: Array, lengths: Array, barred: float) -> Iterator[tuple[float, float]]:
    """After each row of `costs` (rows, frames of the takes): how much the best warp's cost rose, and how much more the
    best one costs that ends with a take.
    """
    place = np.concatenate([np.arange(length) for length in lengths])
    ends = place >= np.repeat(lengths, lengths) - 1 - SLACK
    sources = np.arange(len(place)) - np.minimum(place, [[0], [1], [2]])
    before = np.where(place <= SLACK, 0, barred)
    for row in costs:
        least = (before + row).min()
        paths = np.minimum(before + row - least, barred)
        before = paths[sources].min(0)
        yield least, paths[ends].min()


class Dtw(Matcher):
    needs_background = True
    size_setting = None

    @classmethod
    def learn(cls, front_end: FrontEnd, corpus: Corpus) -> Arrays:
        return {"codebook": lbg(corpus.rows(front_end), front_end.recipe.codebook_size, iterations=THOROUGH)}

    @property
    def room(self) -> Room:
        return Room(MOST_FRAMES, MOST_FRAMES)

    def shared_struct(self) -> Struct:
        return codebook_struct(self.background["codebook"])

    def train(self, pieces: Pieces) -> Trained:
        """It keeps the first takes, as many as fit."""
        takes = pieces[: sum(total <= MOST_FRAMES for total in accumulate(map(len, pieces)))]
        if not takes:
            raise Vox54Error(f"dtw holds {self.recipe.seconds(MOST_FRAMES)} s of speech; choose a shorter phrase")
        frames = np.concatenate(takes).astype(float)
        layer = Layer(-2 * frames / 256, np.sum(frames**2, 1) / 256)
        lengths = {"lengths": np.array([len(take) for take in takes], np.int16)}
        return Trained(lengths | layer.rounded().arrays("frames"), lengths | layer.arrays("frames"))

    def strangers(self, pieces: Pieces, trained: Trained) -> Strangers:
        growth = (len(trained.voice["lengths"]) / 3) ** GROWTH
        return Strangers(growth * STRANGER_MEAN, growth * STRANGER_SPREAD)

    def voice_struct(self, voice: Arrays) -> Struct:
        frames, lengths = Layer.of(voice, "frames").struct(), voice["lengths"]
        return Struct("vox54_dtw_voice", frames=frames, takes=len(lengths), lengths=lengths)

    def operations(self) -> int:
        return self.recipe.codebook_size * (self.recipe.width + 8) + MOST_FRAMES * (self.recipe.width + 16)

    def bit_true_score_q10(self, voice: Arrays, rows: Array) -> float:
        steps = np.array([*warps(rounded(Layer.of(voice, "frames")(rows)), voice["lengths"], -NEVER)])
        _, distances = bit_true.search(self.background["codebook"], rows, 1)
        anyone, own = bit_true.tally(
            rounded(distances, 8), steps[:, 0] + rounded(np.square(rows, dtype=float).sum(1), 8)
        )
        return divide(anyone, floored(own, 1) + floored(steps[-1, 1], 1) + 1, 9)

    def ideal_score(self, voice: Arrays, rows: Array) -> float:
        costs = 256 * Layer.of(voice, "frames")(rows) + np.square(rows, dtype=float).sum(1, keepdims=True)
        steps = np.array([*warps(costs, voice["lengths"], np.inf)])
        anyone = bit_true.search(self.background["codebook"], rows, 1)[1].sum()
        return min(anyone / max(steps[:, 0].sum() + steps[-1, 1], 1), 32)
