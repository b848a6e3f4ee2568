"""vq-plain: a speaker model is that person's own LBG codebook (Soong, Rosenberg, Rabiner and Juang, 1985)."""

from dataclasses import dataclass

import numpy as np

from vox54.base.arguments import require_range
from vox54.base.arrays import Array, Arrays, Words
from vox54.base.errors import NotEnoughSpeechError
from vox54.core.structs import Struct, codebook_struct
from vox54.frontend.front_end import Segments
from vox54.matchers.base import MAX_ITERATIONS, Matcher, SpeakerModel
from vox54.matchers.codebook import SIZE_STEP, CodebookSettings
from vox54.reference import bit_true
from vox54.reference.operators import divide, rounded
from vox54.training.codebooks import lbg

FEATURE_ONE = 64  # feature vectors are Q6


@dataclass(frozen=True)
class VqPlainSettings(CodebookSettings):
    """`iterations` is the most passes of Lloyd's algorithm on the finished codebook."""

    iterations: int = 25

    def __post_init__(self) -> None:
        super().__post_init__()
        require_range("iterations", self.iterations, 1, MAX_ITERATIONS)


class VqPlain(Matcher):
    """The one parameter is an int16 `codebook` (codewords, width)."""

    Settings = VqPlainSettings
    feature_std = FEATURE_ONE
    assembly_variant = "codebook"
    size_setting = "codebook_size", SIZE_STEP

    def _codebook(self, vectors: Words) -> Words:
        """A phrase is short, so it gets a codeword for every two frames at most."""
        size = self.settings.codebook_size
        if self.recipe.phrase:
            size = min(size, max(len(vectors) // (2 * SIZE_STEP), 1) * SIZE_STEP)
        if len(vectors) < size:
            raise NotEnoughSpeechError(f"{size} codewords need more speech: record more, or lower codebook_size")
        return lbg(vectors, size, iterations=self.settings.iterations)

    def train(self, segments: Segments) -> SpeakerModel:
        """Runs LBG on all the feature vectors."""
        parameters = {"codebook": self._codebook(np.concatenate(segments))}
        return SpeakerModel(parameters, parameters)

    def parameters_struct(self, parameters: Arrays) -> Struct:
        """Packs the codewords and their squared lengths into a vox54_codebook."""
        return codebook_struct(parameters["codebook"])

    def operations(self) -> int:
        """It counts one search of the speaker's codebook."""
        return self.settings.codebook_size * (self.recipe.width + 8)

    def bit_true_score_q10(self, parameters: Arrays, vectors: Array) -> float:
        """The Q10 score of feature vectors (frames, width), rounded as dsp/matchers/vq_plain.c rounds it."""
        _, distances = bit_true.search(parameters["codebook"], vectors, 1)
        total, weight = bit_true.accumulate(rounded(distances, 8), np.full(len(vectors), self.recipe.width))
        return divide(weight, max(total, 1), 14)

    def ideal_score(self, parameters: Arrays, vectors: Array) -> float:
        """One over the mean squared distance to the nearest codeword, for each value, in natural-log units."""
        return self._score(bit_true.search(parameters["codebook"], vectors, 1)[1].mean())

    def _score(self, mean_distance: float) -> float:
        return FEATURE_ONE**2 * self.recipe.width / max(mean_distance, 1)
