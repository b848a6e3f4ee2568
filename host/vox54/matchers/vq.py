"""vq: a speaker model is an offset for each codeword of a UBM codebook.

The offsets come from MAP adaptation of the codebook (Hautamaki et al., 2008), with WCCN and NAP folded in. The score
is Z-normalised (Auckenthaler, Carey and Lloyd-Thomas, 2000). docs/design/algorithms.md gives the method.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from vox54.base.arrays import Array, Arrays, Words, from_bytes, in_bytes, to_words
from vox54.core import native
from vox54.core.native import CONSTANTS as C
from vox54.core.structs import Struct, codebook_struct
from vox54.frontend.front_end import FrontEnd, Segments
from vox54.matchers.base import DigitFusion, LinearMatcher, SpeakerModel
from vox54.matchers.codebook import SIZE_STEP, CodebookUbm
from vox54.reference import bit_true
from vox54.reference.operators import rounded
from vox54.training import nap
from vox54.training.corpus import Corpus

PLACE_WEIGHTS = (2, 1, 1)  # of a frame's nearest codewords, as in dsp/matchers/vq.c
ORDINARY: int = C.VQ_ORDINARY  # the squared distance, for each value, of one standard deviation
RELEVANCE = 12 * sum(PLACE_WEIGHTS)  # a codeword moves half way once it has 12 frames
COPIES = 8  # of each excerpt of background speech

# A model of a phrase knows its sounds too, and scores so high that it would saturate.
PHRASE_SCALE = 1 / 8


def _weights(distances: Array, vectors: Array) -> Array:
    return np.maximum(distances, ORDINARY * vectors.shape[1])


@dataclass(frozen=True)
class _Statistics:
    """The zeroth-order and first-order statistics of some speech against the UBM."""

    counts: Array  # (codewords, 1)
    residuals: Array  # (codewords, width): the summed differences of feature vectors from codewords
    weight: float

    @classmethod
    def of(cls, vectors: Words, ubm: Struct) -> "_Statistics":
        indices, distances = native.shortlist(ubm, vectors)
        places = [native.sum_cells(vectors, column, ubm["size"]) for column in indices.T]
        counts, sums = (np.tensordot(PLACE_WEIGHTS, part, 1) for part in zip(*places, strict=True))
        return cls(counts[:, None], sums - counts[:, None] * ubm["words"], float(_weights(distances, vectors).sum()))

    def map_offsets(self) -> Array:
        """How far MAP adaptation moves each codeword, as at enrolment."""
        return (self.residuals / (self.counts + RELEVANCE)).astype(np.float32)

    def mean_residuals(self) -> Array:
        """As at an attempt: their dot product with a model's offsets is the ratio that the C matcher finds."""
        return (self.residuals / self.weight).astype(np.float32)


class _Copies(NamedTuple):
    """One background speaker. The first axis is the copy."""

    offsets: Array
    residuals: Array


def _learn_compensation(speakers: list[_Copies]) -> Arrays:
    """WCCN, NAP, and the Z-norm cohort's mean and covariance."""
    variability = nap.within_speaker([speaker.offsets for speaker in speakers])
    stored_wccn = in_bytes("whitening", nap.learn_wccn(variability))
    wccn = from_bytes(stored_wccn, "whitening")

    cohort = nap.whiten(wccn, np.concatenate([speaker.residuals for speaker in speakers]))
    variances, directions = nap.principal(cohort - cohort.mean(0))
    return {
        **stored_wccn,
        **in_bytes("channels", nap.soft_nap(nap.whiten(wccn, variability))),
        **in_bytes("cohort", directions * np.sqrt(variances)[:, None]),
        "cohort_mean": cohort.mean(0),
        "cohort_rest": np.maximum(cohort.var(0) - variances @ directions**2, 0),
    }


class Vq(CodebookUbm, LinearMatcher):
    """The parameters are int8 `offsets` (codewords, width), and Z-norm's `centre_q16` and `scale_q10`."""

    bridges_telephone_band = True
    digit_fusion = DigitFusion(rise=1.5, reference=1.59, weight=5)
    assembly_variant = "codebook"
    size_setting = "codebook_size", SIZE_STEP

    @classmethod
    def learn(cls, front_end: FrontEnd, corpus: Corpus) -> Arrays:
        """The UBM, with WCCN as `whitening`, NAP as `channels`, and the statistics of the Z-norm cohort."""
        learnt = super().learn(front_end, corpus)
        ubm = codebook_struct(learnt["codebook"])

        def summarise(segments: Segments, copy: int) -> tuple[Array, Array]:
            whole, one = (_Statistics.of(v, ubm) for v in (np.concatenate(segments), segments[copy % len(segments)]))
            return whole.map_offsets(), one.mean_residuals()

        speakers = [_Copies(*map(np.array, zip(*s, strict=True))) for s in corpus.copies(front_end, summarise, COPIES)]
        return {**learnt, **_learn_compensation(speakers)}

    def train(self, segments: Segments) -> SpeakerModel:
        """Applies MAP adaptation, then WCCN and NAP to the supervector, and finds the two constants of Z-norm."""
        wccn, nuisance, cohort = (from_bytes(self.background, n) for n in ("whitening", "channels", "cohort"))
        offsets = _Statistics.of(np.concatenate(segments), self._ubm).map_offsets()

        supervector = nap.project_out(nuisance, nap.whiten(wccn, offsets).astype(float))
        weights = nap.whiten(wccn, supervector.reshape(offsets.shape)).reshape(offsets.shape)

        to_bytes = 127 / np.abs(weights).max()
        centre = to_bytes * supervector @ self.background["cohort_mean"]
        variance = np.sum((cohort @ supervector) ** 2) + supervector**2 @ self.background["cohort_rest"]
        scale_q10 = 2**4 / (to_bytes * np.sqrt(variance))  # Q10 score = Q16 ratio * scale / 2^10
        scale_q10 *= PHRASE_SCALE if self.recipe.phrase else 1
        ideal = {"offsets": weights * to_bytes, "centre_q16": centre * 2**16, "scale_q10": scale_q10}
        words = {name: to_words(values) for name, values in ideal.items()}
        return SpeakerModel(words | {"offsets": np.rint(ideal["offsets"]).astype(np.int8)}, ideal)

    def parameters_struct(self, parameters: Arrays) -> Struct:
        """Packs the offsets, two to a word, and the constants of Z-norm into a vox54_vq_voice."""
        high, low = np.hsplit(parameters["offsets"].astype(np.int16), 2)
        z_norm = {name: int(parameters[name]) for name in ("centre_q16", "scale_q10")}
        return Struct("vox54_vq_voice", **z_norm, offsets=high << 8 | low & 0xFF)

    @property
    def statistics_size(self) -> int:
        """There is a value for each value of each codeword."""
        return self.background["codebook"].size

    def statistics(self, vectors: Array) -> Array:
        """The summed residuals at each codeword, over the summed weight."""
        return _Statistics.of(vectors, self._ubm).mean_residuals().ravel()

    def weights(self, parameters: Arrays) -> Array:
        """The offsets, end to end."""
        return parameters["offsets"].ravel()

    def in_fixed_point(self, weights: Array) -> tuple[Arrays, float]:
        """The largest offset is 127."""
        factor = 127 / np.abs(weights).max()
        return {"offsets": np.rint(weights * factor).astype(np.int8).reshape(self.background["codebook"].shape)}, factor

    def operations(self) -> int:
        """It counts one search of the UBM, and a gain at each of the nearest codewords."""
        return self.settings.codebook_size * (self.recipe.width + 20) + len(PLACE_WEIGHTS) * 8 * self.recipe.width

    def _gains_and_weights(self, parameters: Arrays, vectors: Array) -> tuple[Array, Array]:
        codebook = self.background["codebook"]
        indices, distances = bit_true.search(codebook, vectors, len(PLACE_WEIGHTS))
        residuals = vectors[:, None].astype(float) - codebook[indices]
        return (parameters["offsets"][indices] * residuals).sum(2) @ PLACE_WEIGHTS, _weights(distances, vectors)

    def bit_true_score_q10(self, parameters: Arrays, vectors: Array) -> float:
        """The Q10 score of feature vectors (frames, width), rounded as dsp/matchers/vq.c rounds it."""
        gains, weights = self._gains_and_weights(parameters, vectors)
        return bit_true.z_normalised(*bit_true.accumulate(rounded(gains, 8), rounded(weights, 8)), parameters)

    def ideal_score(self, parameters: Arrays, vectors: Array) -> float:
        """The fall in distortion, in standard deviations of what the Z-norm cohort reaches."""
        gains, weights = self._gains_and_weights(parameters, vectors)
        return (gains.sum() / weights.sum() * 2**16 - parameters["centre_q16"]) * parameters["scale_q10"] / 2**20
