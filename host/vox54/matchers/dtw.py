"""dtw: a speaker model is their takes of a phrase, matched by dynamic time warping (Sakoe and Chiba, 1978)."""

from collections.abc import Iterator
from itertools import accumulate

import numpy as np

from vox54.base.arrays import Array, Arrays
from vox54.base.errors import Vox54Error
from vox54.core.layers import NEVER, Layer
from vox54.core.native import CONSTANTS as C
from vox54.core.native import LIMITS
from vox54.core.structs import Struct
from vox54.frontend.front_end import Segments, Workspace
from vox54.matchers.base import SpeakerModel
from vox54.matchers.codebook import CodebookUbm
from vox54.reference import bit_true
from vox54.reference.operators import divide, floored, rounded

SLACK: int = C.DTW_SLACK  # frames at either end of a take that a warp may skip
MOST_FRAMES = LIMITS["cells"]  # of all the takes kept


def warps(costs: Array, lengths: Array, barred: float) -> Iterator[tuple[float, float]]:
    """Warps a clip onto takes of these lengths, given the `costs` (frames of the clip, frames of the takes).

    After each frame, it yields how much the best warp's cost rose, and how much more the best one costs that ends with
    a take. `barred` is the cost of a place that cannot be reached.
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


class Dtw(CodebookUbm):
    """The parameters are the `lengths` of the takes in frames, and the layer `frames`, of distances to them."""

    needs_phrase = True

    @property
    def workspace(self) -> Workspace:
        """It needs a distance and a path for each frame of the takes."""
        return Workspace(MOST_FRAMES, MOST_FRAMES)

    def train(self, segments: Segments) -> SpeakerModel:
        """Keeps the first takes, as many as fit."""
        takes = segments[: sum(total <= MOST_FRAMES for total in accumulate(map(len, segments)))]
        if not takes:
            raise Vox54Error(f"dtw holds {self.recipe.seconds(MOST_FRAMES)} s of speech; choose a shorter phrase")
        frames = np.concatenate(takes).astype(float)
        layer = Layer(-2 * frames / 256, np.sum(frames**2, 1) / 256)
        lengths = {"lengths": np.array([len(take) for take in takes], np.int16)}
        return SpeakerModel(lengths | layer.rounded().arrays("frames"), lengths | layer.arrays("frames"))

    def parameters_struct(self, parameters: Arrays) -> Struct:
        """Packs the takes and their lengths into a vox54_dtw_voice."""
        frames, lengths = Layer.of(parameters, "frames").struct(), parameters["lengths"]
        return Struct("vox54_dtw_voice", frames=frames, takes=len(lengths), lengths=lengths)

    def operations(self) -> int:
        """It counts one search of the UBM, and a step of the warp onto the longest takes."""
        return self.settings.codebook_size * (self.recipe.width + 8) + MOST_FRAMES * (self.recipe.width + 16)

    def bit_true_score_q10(self, parameters: Arrays, vectors: Array) -> float:
        """The Q10 score of feature vectors (frames, width), rounded as dsp/matchers/dtw.c rounds it."""
        steps = np.array([*warps(rounded(Layer.of(parameters, "frames")(vectors)), parameters["lengths"], -NEVER)])
        _, distances = bit_true.search(self.background["codebook"], vectors, 1)
        costs = steps[:, 0] + rounded(np.square(vectors, dtype=float).sum(1), 8)
        ubm, own = bit_true.accumulate(rounded(distances, 8), costs)
        return divide(ubm, floored(own, 1) + floored(steps[-1, 1], 1) + 1, 9)

    def ideal_score(self, parameters: Arrays, vectors: Array) -> float:
        """The distortion against the UBM, over the distortion along the best warp."""
        costs = 256 * Layer.of(parameters, "frames")(vectors) + np.square(vectors, dtype=float).sum(1, keepdims=True)
        steps = np.array([*warps(costs, parameters["lengths"], np.inf)])
        ubm = bit_true.search(self.background["codebook"], vectors, 1)[1].sum()
        return min(ubm / max(steps[:, 0].sum() + steps[-1, 1], 1), 32)
