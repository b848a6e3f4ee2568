"""The Cortex-M4 as a target."""

from collections.abc import Mapping
from pathlib import Path

from vox54.core import native
from vox54.core.structs import Struct
from vox54.systems.system import System
from vox54.targets.base import Door, Options, Project, Target
from vox54.targets.cortex_m.profiling import NAME, built
from vox54.targets.cortex_m.project import LINKER_SCRIPT, project_of
from vox54.targets.results import EmulatedProfile


class CortexM(Target):
    """A Cortex-M with the DSP extension. Its memory and speed are the user's to choose, so nothing fails to fit."""

    @property
    def build_advice(self) -> str:
        """The makefile builds the project and runs it."""
        return "Run `make emulate` there to build it and test it in qemu."

    def has_project_in(self, folder: Path) -> bool:
        """Whether the folder holds the emulated board's memory map."""
        return (folder / LINKER_SCRIPT).exists()

    def project(self, system: System, models: Mapping[str, Struct], options: Options, door: Door | None) -> Project:
        """A library and a firmware for Arm's GCC."""
        return project_of(system, list(models.values()), options.codec_rate, door)

    def profile(self, system: System, options: Options) -> EmulatedProfile:
        """It builds the firmware, and counts its instructions in qemu on the known-answer signal."""
        with built(system, options) as firmware:
            return firmware.profile(native.known_signal())


TARGETS = {NAME: CortexM()}
