"""What every matcher provides on the host. It scores in C, in the file of the same name in dsp/matchers/.

Throughout, `vectors` are int16 feature vectors (frames, width), and `parameters` are the arrays of a speaker model.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import numpy as np

from vox54.base.arrays import SCORE_ONE, Array, Arrays, to_words
from vox54.core.structs import Struct
from vox54.frontend.front_end import NO_WORKSPACE, FrontEnd, Segments, Workspace
from vox54.recipes.recipe import Recipe
from vox54.recipes.vad import VadTuning
from vox54.training.corpus import Corpus

MAX_ITERATIONS = 1000  # for the matchers that have that setting


class SpeakerModel(NamedTuple):
    """What training gives for one person."""

    parameters: Arrays  # in fixed point, as a store keeps them
    ideal: Arrays  # the same before they were rounded


class DigitFusion(NamedTuple):
    """How a person's templates of the digits join their score. `make fusion` finds these."""

    rise: float  # impostor standard deviations on the prior's mean, since impostors say the very words of the enrolment
    reference: float  # the mean distance from the templates that leaves the score as it is
    weight: float  # impostor standard deviations that each 1 less adds


@dataclass(frozen=True)
class NoSettings:
    """A matcher's settings are a frozen dataclass that gives each a default, and checks them as it is made."""


class Matcher(ABC):
    """A matcher under one recipe and background. Its class attributes say what it needs and can do."""

    Settings: ClassVar[type[Any]] = NoSettings  # its own keys in a recipe
    vad_tuning: ClassVar = VadTuning()
    needs_background: ClassVar = False
    needs_phrase: ClassVar = False
    bridges_telephone_band: ClassVar = False  # whether a model of wideband speech knows its speaker at 8 kHz
    feature_std: ClassVar = 256  # that a background gives each value of a feature vector; with 0, it leaves them alone
    duration_penalty: ClassVar[float] = 0.7  # impostor standard deviations off a clip with half the ample speech
    digit_fusion: ClassVar[DigitFusion | None] = None  # if it takes prompted digits
    joint_limit: ClassVar = 0  # if everyone's models are trained together: the most people

    c_kernels: ClassVar[tuple[str, ...]] = ()  # files of dsp/kernels/ that it needs, and some other matchers do not
    assembly_variant: ClassVar[str | None] = None  # the variant of a chip's assembly that has it, by name
    size_setting: ClassVar[tuple[str, int] | None] = None  # the setting that its words grow with, and that one's step

    def __init__(self, recipe: Recipe, background: Arrays) -> None:
        self.recipe, self.settings, self.background = recipe, recipe.matcher_settings, background

    # The background.

    @classmethod
    def learn(cls, front_end: FrontEnd, corpus: Corpus) -> Arrays:
        """Trains the matcher's part of a background."""
        return {}

    def shared_struct(self) -> Struct | None:
        """Its part of the background in C, which vox54_recipe.shared points to."""
        return None

    def suits_recipe(self, shared: Struct) -> bool:
        """Whether that struct's arrays have the sizes that the C takes on trust. A damaged file's may not."""
        return False

    @property
    def workspace(self) -> Workspace:
        """The working memory that its C needs."""
        return NO_WORKSPACE

    # Speaker models.

    @abstractmethod
    def train(self, segments: Segments) -> SpeakerModel:
        """Trains one person's model on the segments of their enrolment."""

    def train_jointly(self, people: Sequence[Segments]) -> list[SpeakerModel]:
        """Trains everyone's models. A matcher with a `joint_limit` makes each depend on all the people."""
        return [self.train(segments) for segments in people]

    @abstractmethod
    def parameters_struct(self, parameters: Arrays) -> Struct:
        """A speaker model in C, which vox54_model.voice points to."""

    def joint_struct(self, model: Struct) -> Struct | None:
        """The part of a vox54_model that the models of people who were trained together share."""
        return None

    def joint_growth(self) -> tuple[int, int]:
        """How many words and longs a model can gain as more people are trained together."""
        return 0, 0

    # Scoring.

    @abstractmethod
    def operations(self) -> int:
        """Roughly how many operators the C applies to one feature vector for one speaker, for `vox54 profile`."""

    @abstractmethod
    def bit_true_score_q10(self, parameters: Arrays, vectors: Array) -> float:
        """The C matcher's Q10 score before any duration penalty, worked out independently."""

    @abstractmethod
    def ideal_score(self, parameters: Arrays, vectors: Array) -> float:
        """That score as a plain number with no rounding, from parameters that are not rounded either."""


class LinearMatcher(Matcher):
    """A matcher whose score is a Z-normalised dot product of a model with sufficient statistics of the speech.

    The statistics are sums over frames, with no order in time, so a store keeps them in place of feature vectors.
    Its parameters include Z-norm's `centre_q16` and `scale_q10`.
    """

    @property
    @abstractmethod
    def statistics_size(self) -> int:
        """How many values the statistics of one segment have."""

    @abstractmethod
    def statistics(self, vectors: Array) -> Array:
        """The (statistics_size,) floats whose dot product with `weights` is the ratio that the C matcher finds."""

    @abstractmethod
    def weights(self, parameters: Arrays) -> Array:
        """The (statistics_size,) integers of a speaker model."""

    @abstractmethod
    def in_fixed_point(self, weights: Array) -> tuple[Arrays, float]:
        """The parameters that hold these (statistics_size,) floats as weights, and the factor that scales them so."""

    def blend(self, models: Sequence[Arrays], shares: Array) -> Arrays:
        """The parameters whose score is the mean of these models' scores in these shares, at the same spread."""
        scales_q10 = np.array([int(parameters["scale_q10"]) for parameters in models])
        weights = np.array([self.weights(parameters) for parameters in models]) * scales_q10[:, None].astype(float)
        centre = shares @ (scales_q10 * [int(parameters["centre_q16"]) for parameters in models])
        parameters, factor = self.in_fixed_point(mean := shares @ weights)
        gain = shares @ np.linalg.norm(weights, axis=1) / np.linalg.norm(mean)
        return {**parameters, "centre_q16": to_words(centre * factor), "scale_q10": to_words(gain / factor)}

    def scores_of_statistics(self, statistics: Array, steps: Array, models: Sequence[Arrays]) -> Array:
        """(segments, models): the scores before any duration penalty, for each model's parameters.

        `statistics` (segments, statistics_size) count in `steps` (segments, 1). As integers their products are exact,
        so a score does not depend on what else is scored with it.
        """
        weights = np.array([self.weights(parameters) for parameters in models], np.int16)
        centres_q16, scales_q10 = np.array([(int(p["centre_q16"]), int(p["scale_q10"])) for p in models]).T
        ratios = statistics.astype(float) @ weights.astype(float).T * steps
        return (ratios * 2**16 - centres_q16) * scales_q10 / 2**10 / SCORE_ONE
