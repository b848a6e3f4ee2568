"""An enrolled speaker: their name, their model and their threshold."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from types import MappingProxyType
from typing import NamedTuple

import numpy as np

from vox54.base.arrays import SCORE_ONE, WORD_MAX, Arrays
from vox54.base.errors import MALFORMED, Vox54Error
from vox54.core import native
from vox54.core.digits import DIGITS, DigitTemplates
from vox54.core.structs import Struct
from vox54.systems.system import System
from vox54.thresholds.calibration import ImpostorDistribution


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
    digits: Arrays | None = None  # if they enrolled their digits, the words of the `templates`

    @cached_property
    def model(self) -> Struct:
        """Their vox54_model, which has been checked against the system."""
        with suppress(Vox54Error, *MALFORMED):
            model = self.system.model(self.parameters, self.threshold_q10, self.duration_penalty_q10)
            if native.is_model(self.system.struct, *model.words_and_longs()):
                return model
        raise Vox54Error(f"the model of {self.name!r} is damaged; enrol them again with --replace")

    @cached_property
    def templates(self) -> DigitTemplates:
        """Those of their digits, which have been checked."""
        if self.digits is None:
            raise Vox54Error(f"{self.name!r} has no digits to be prompted for; enrol them with --digits --replace")
        with suppress(Vox54Error, *MALFORMED):
            session, words = native.Session(self.system.struct), self.digits["templates"]
            if all(session.start_prompt(half.tolist(), words) for half in np.reshape(DIGITS, (2, -1))):
                return DigitTemplates.of(words)
        raise Vox54Error(f"the digits of {self.name!r} are damaged; enrol them again with --replace")

    @property
    def is_intact(self) -> bool:
        """Whether their model can be used, and any digits."""
        with suppress(Vox54Error):
            return self.model is not None and (self.digits is None or self.templates is not None)
        return False

    @property
    def threshold(self) -> float:
        """In the units of a score."""
        return self.threshold_q10 / SCORE_ONE


class Enrolled(NamedTuple):
    """A speaker, with what is kept of their enrolment."""

    speaker: Speaker
    kept: Arrays  # of their speech, for calibration and joint training: see systems/kept_speech.py
    site: Arrays = MappingProxyType({})  # describes their microphone and room


def without_threshold(
    name: str, system: System, parameters: Arrays, seconds: float = 0, wideband: bool = False
) -> Speaker:
    """A speaker of whose impostors nothing is known yet, and whose threshold therefore accepts nobody."""
    unknown = ImpostorDistribution(0, 0)
    return Speaker(name, system, parameters, seconds, unknown, unknown, WORD_MAX, 0, wideband)
