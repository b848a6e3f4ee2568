"""What every matcher provides on the host. Its scoring is in C, in the file of the same name under dsp/."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

from vox54.arrays import Array, Arrays
from vox54.calibration import DOUBT, LEEWAY, Strangers
from vox54.corpus import Corpus
from vox54.frontend import NO_ROOM, FrontEnd, Pieces, Room
from vox54.recipe import Recipe
from vox54.structs import Struct


@dataclass(frozen=True)
class Trained:
    voice: Arrays
    ideal: Arrays  # the voice before it was rounded, which no store keeps


class Matcher(ABC):
    needs_background = False
    helpers: tuple[str, ...] = ()  # C files that it needs, and some other matchers do not
    size_setting: str | None = "codebook_size"  # the one that its words on the chip are in proportion to
    spread = 256  # the standard deviation that a background gives to a row's values; with 0, it leaves them alone
    doubt = DOUBT
    most_together = 0  # if people are trained together, so that each model depends on all of them

    def __init__(self, recipe: Recipe, background: Arrays) -> None:
        self.recipe, self.background = recipe, background

    @classmethod
    def learn(cls, front_end: FrontEnd, corpus: Corpus) -> Arrays:
        """Its part of a background."""
        return {}

    @classmethod
    def rehearses(cls, recipe: Recipe) -> bool:
        """Whether its background learns what strangers score."""
        return False

    @property
    def room(self) -> Room:
        return NO_ROOM

    @property
    def leeway(self) -> float:
        """Other voices say little of strangers who know a phrase, nor of any if the model was trained against them."""
        return 0 if self.recipe.phrase or self.most_together else LEEWAY

    def shared_struct(self) -> Struct | None:
        """What vox54_recipe.shared points to."""
        return None

    @abstractmethod
    def train(self, pieces: Pieces) -> Trained:
        """A speaker, from the rows of their enrolment."""

    def train_together(self, people: Sequence[Pieces]) -> list[Trained]:
        return [self.train(pieces) for pieces in people]

    @abstractmethod
    def strangers(self, pieces: Pieces, trained: Trained) -> Strangers:
        """What strangers at the same microphone may score, before any has been heard. They know any phrase."""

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
        """The raw score with no rounding, of a voice that is not rounded either."""
