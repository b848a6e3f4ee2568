"""The firmware that every chip runs, from dsp/firmware/, with the header that fits it to one export."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from vox54.access.admission import MOST_FAILURES
from vox54.access.clock import LOCK_SECONDS
from vox54.audio.code_composer import HEADER_WORDS, MARK, recording_as_dat
from vox54.base.templates import Templates
from vox54.core import native
from vox54.core.structs import Struct
from vox54.systems.system import System
from vox54.targets.base import Door
from vox54.targets.sources import DSP

_render = Templates("vox54.targets").render


def for_windows(text: str) -> str:
    """The text with the line endings that Code Composer expects."""
    return text.replace("\n", "\r\n")


def chunk_of(system: System, codec_rate: int) -> int:
    """The codec's samples in one hop."""
    return system.recipe.analysis.hop * codec_rate // system.rate


@dataclass(frozen=True)
class Firmware:
    """`models` are vox54_model structs, of which a door unit has none. `macros` are for the board's own code."""

    system: System
    models: list[Struct]
    door: Door | None
    resampling_filter: Struct | None
    recording_words: int
    recording_origin: int = 0
    macros: Mapping[str, int] = field(default_factory=dict)

    def generated(self) -> dict[str, str]:
        """The header, with the known answers, and a take to replay."""
        system, clip = self.system, native.known_signal()[: self.recording_words - HEADER_WORDS]
        codec_rate = self.resampling_filter["from_rate"] if self.resampling_filter else system.rate
        session = native.Session(system.struct, models := [system.largest_model()] if self.door else self.models)
        session.listen(native.resample(self.resampling_filter, native.known_signal()))
        header = _render(
            "vox54_target.h",
            firmware=self,
            codec_rate=codec_rate,
            chunk=chunk_of(system, codec_rate),
            mark=[hex(word) for word in MARK],
            most_failures=MOST_FAILURES,
            lock_seconds=LOCK_SECONDS,
            session=session,
            known_prompt=native.Session(system.struct, models).known_prompt() if self.door else None,
        )
        take = for_windows(recording_as_dat(clip, system.rate, self.recording_origin))
        return {"vox54_target.h": header, "test_clip.dat": take}

    def starting_points(self) -> dict[str, str]:
        """The sources, which users may edit."""
        names = "firmware.c", "vox54_board.h", "board_host.c", *(["firmware_door.c"] if self.door else [])
        return {name: (DSP / "firmware" / name).read_text(encoding="utf-8") for name in names}
