"""What every chip provides. `export`, `profile` and `simulate` know chips only through this."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple, TypeAlias

from vox54.base.arguments import PathLike
from vox54.base.arrays import Words
from vox54.core.structs import Struct
from vox54.systems.system import System
from vox54.targets.results import Profile, Run, Simulation
from vox54.verification.speakers import Speaker

Loader: TypeAlias = Callable[[int], Words]  # gives a clip's int16 samples at a rate in Hz


class Project(NamedTuple):
    """What a chip adds to an export. Files are given as their text, by their path within the export's folder."""

    generated: Mapping[str, str] = {}  # every export writes these again
    starting_points: Mapping[str, str] = {}  # users edit these, so they are never overwritten
    retired: tuple[str, ...] = ()  # earlier releases wrote these, and export deletes them
    resampling_filter: Struct | None = None  # the vox54_filter from the codec's rate to the recipe's
    assembly_macro: str | None = None  # if assembly replaces the C: a macro that only the chip's compiler defines
    assembly_tables: Struct | None = None  # the vox54_recipe that the assembly reads, if it is not that of the C
    built: tuple[str, ...] = ()  # what a build leaves that holds the models or a key


class Target(ABC):
    """One chip on its board. With `assembly` false, a method plans for the portable C alone."""

    @property
    @abstractmethod
    def build_advice(self) -> str:
        """A sentence that tells the user how to build an exported project."""

    @abstractmethod
    def has_project_in(self, folder: Path) -> bool:
        """Whether an earlier export wrote a project for this chip there."""

    @abstractmethod
    def project(self, system: System, models: Mapping[str, Struct], *, assembly: bool, door_words: int = 0) -> Project:
        """The project for these vox54_model structs, by speaker. It raises a Vox54Error if they do not fit the chip.

        A door unit has no models, and keeps `door_words` 16-bit words for the one that its server sends.
        """

    @abstractmethod
    def profile(self, system: System, *, assembly: bool) -> Profile:
        """The cycles and the memory that the system needs, with the largest model that it makes."""

    @abstractmethod
    def simulate(self, speaker: Speaker, load: Loader, program: PathLike | None, cycle_limit: int | None) -> Simulation:
        """Verifies a clip on the simulated chip, with the code that ships or else the user's linked firmware."""

    @abstractmethod
    def run_program(self, program: PathLike, cycle_limit: int | None) -> Run:
        """Runs any linked program on the simulated chip until it ends, and counts its cycles."""
