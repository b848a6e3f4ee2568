"""An enrolled speaker: their name, their model and their threshold."""

import unicodedata
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from vox54.base.arrays import SCORE_ONE, Arrays
from vox54.base.errors import MALFORMED, Vox54Error
from vox54.core import native
from vox54.core.structs import Struct
from vox54.frontend.front_end import Segments
from vox54.matchers.base import ImpostorDistribution
from vox54.systems.system import System

MAX_NAME = 120  # characters; as UTF-8 they fit the 509 bytes of a C89 string


@dataclass(frozen=True, eq=False)
class Speaker:
    """All that is needed to verify one person."""

    name: str
    system: System
    parameters: Arrays  # of the speaker model
    speech_seconds: float
    prior: ImpostorDistribution  # as the matcher expects from the enrolment alone
    impostors: ImpostorDistribution  # after calibration
    threshold_q10: int
    duration_penalty_q10: int
    wideband: bool  # whether they are known to have enrolled on more than telephone-band audio

    @cached_property
    def model(self) -> Struct:
        """Their vox54_model, which has been checked against the system."""
        with suppress(*MALFORMED):
            model = self.system.model(self.parameters, self.threshold_q10, self.duration_penalty_q10)
            if native.is_model(self.system.struct, *model.words_and_longs()):
                return model
        raise Vox54Error(f"the model of {self.name!r} is damaged; enrol them again")

    @property
    def threshold(self) -> float:
        """In the units of a score."""
        return self.threshold_q10 / SCORE_ONE


class Enrolled(NamedTuple):
    """A speaker, with the few segments that are kept of them for calibration and for joint training."""

    speaker: Speaker
    segments: Segments


def canonical(name: str) -> str:
    """A name as it is stored. Accents are composed, because systems differ in how they type them."""
    if not name.strip() or len(name) > MAX_NAME or any(unicodedata.category(c) in ("Cc", "Cs") for c in name):
        raise Vox54Error(f"a name needs 1 to {MAX_NAME} characters and no control codes, unlike {name[:MAX_NAME]!r}")
    return unicodedata.normalize("NFC", name)
