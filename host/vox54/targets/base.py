"""What every chip provides. `export`, `profile` and `simulate` know chips only through this."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple, TypeAlias

from vox54.base.arguments import PathLike
from vox54.base.arrays import Words
from vox54.base.errors import Vox54Error
from vox54.core.structs import Struct
from vox54.frontend.resampling import require_codec_rate
from vox54.systems.system import System
from vox54.targets import C54X, CCS_RELEASES
from vox54.targets.results import EmulatedProfile, Profile, Run, Simulation
from vox54.verification.speakers import Speaker

Loader: TypeAlias = Callable[[int], Words]  # gives a clip's int16 samples at a rate in Hz


class Options(NamedTuple):
    """What a user may choose about an export."""

    assembly: bool = True  # false for the portable C alone
    codec_rate: int | None = None  # Hz; by default the board's, or else the recipe's
    ccs: str | None = None  # the release of Code Composer Studio

    def require_valid(self, system: System, target: str | None) -> None:
        """Refuses a choice that does not suit the system, or the chip of that name."""
        if self.codec_rate is not None:
            require_codec_rate(self.codec_rate, system.rate)
        if self.ccs is not None and not (isinstance(self.ccs, str) and self.ccs in CCS_RELEASES):
            raise Vox54Error(f"the release of Code Composer must be {' or '.join(CCS_RELEASES)}, not {self.ccs!r}")
        if self.ccs is not None and target not in C54X:
            raise Vox54Error(f"a release of Code Composer is only for --target {' or '.join(C54X)}")


class Door(NamedTuple):
    """What a door unit's firmware depends on."""

    model_words: int  # of 16 bits, that it keeps for the model which its server sends
    counter: int  # the last that the server has seen


class Project(NamedTuple):
    """What a chip adds to an export. Files are given as their text, by their path within the export's folder."""

    generated: Mapping[str, str] = {}  # every export writes these again
    starting_points: Mapping[str, str] = {}  # users edit these, so they are never overwritten
    required: Mapping[str, str] = {}  # a text that such a file must hold, if the folder has it already
    retired: tuple[str, ...] = ()  # earlier releases wrote these, and export deletes them
    resampling_filter: Struct | None = None  # the vox54_filter from the codec's rate to the recipe's
    filter_section: str | None = None  # of TI's linker, if the filter is not among the constants
    tables: Struct | None = None  # the vox54_recipe with its weights interleaved, if the chip is to have them so
    assembly_macro: str | None = None  # if assembly replaces the C: a macro that only the chip's compiler defines
    assembly_tables: Struct | None = None  # the vox54_recipe that the assembly reads, if it is not that of the C
    built: tuple[str, ...] = ()  # what a build leaves that holds the models or a key


class Target(ABC):
    """One chip on its board."""

    @property
    @abstractmethod
    def build_advice(self) -> str:
        """A sentence that tells the user how to build an exported project."""

    @abstractmethod
    def has_project_in(self, folder: Path) -> bool:
        """Whether an earlier export wrote a project for this chip there."""

    @abstractmethod
    def project(self, system: System, models: Mapping[str, Struct], options: Options, door: Door | None) -> Project:
        """The project for these vox54_model structs, by speaker. A door unit has none.

        It raises a Vox54Error if they do not fit the chip.
        """

    @abstractmethod
    def profile(self, system: System, options: Options) -> Profile | EmulatedProfile:
        """The time and the memory that the system needs, with the largest model that it makes."""


class SimulatedTarget(Target):
    """A chip that vox54 has its own simulator of."""

    @abstractmethod
    def simulate(self, speaker: Speaker, load: Loader, program: PathLike | None, cycle_limit: int | None) -> Simulation:
        """Verifies a clip on the simulated chip, with the code that ships or else the user's linked firmware."""

    @abstractmethod
    def run_program(self, program: PathLike, cycle_limit: int | None) -> Run:
        """Runs any linked program on the simulated chip until it ends, and counts its cycles."""
