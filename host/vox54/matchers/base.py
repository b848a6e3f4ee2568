"""What every matcher provides on the host. Its scoring is in C, in the file of the same name under dsp/."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

from vox54.arrays import Array, Arrays, Words
from vox54.calibration import Strangers
from vox54.frontend import FrontEnd
from vox54.recipe import Recipe
from vox54.structs import Struct


@dataclass(frozen=True)
class Trained:
    voice: Arrays
    strangers: Strangers  # what strangers at the same microphone may score, before any has been heard


class Matcher(ABC):
    needs_background = False

    def __init__(self, recipe: Recipe, background: Arrays) -> None:
        self.recipe, self.background = recipe, background

    def front_end(self) -> FrontEnd:
        return FrontEnd.plain(self.recipe)

    def shared_struct(self) -> Struct | None:
        """What vox54_recipe.shared points to."""
        return None

    @abstractmethod
    def train(self, pieces: Sequence[Words]) -> Trained:
        """A speaker, from the rows of their enrolment."""

    @abstractmethod
    def voice_struct(self, voice: Arrays) -> Struct:
        """What vox54_model.voice points to."""

    @abstractmethod
    def operations(self) -> int:
        """Roughly how many operators the C applies to one row for one speaker, for `vox54 profile`."""

    @abstractmethod
    def bit_true_score_q10(self, voice: Arrays, rows: Array) -> float:
        """The C matcher's raw score, worked out independently."""

    @abstractmethod
    def ideal_score(self, voice: Arrays, rows: Array) -> float:
        """The raw score with no rounding."""
