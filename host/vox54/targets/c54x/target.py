"""The C54x's boards as targets."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from vox54.base.arguments import PathLike
from vox54.core.structs import Struct
from vox54.systems.system import System
from vox54.targets.base import Door, Loader, Options, Project, SimulatedTarget
from vox54.targets.c54x.boards import BOARDS, Board
from vox54.targets.c54x.memory import Plan
from vox54.targets.c54x.profiling import profile_on, require_real_time
from vox54.targets.c54x.programs import run_on, simulate_firmware
from vox54.targets.c54x.project import project_of
from vox54.targets.c54x.simulation import simulate
from vox54.targets.results import Profile, Run, Simulation
from vox54.verification.speakers import Speaker


@dataclass(frozen=True)
class C54x(SimulatedTarget):
    """A C54x on TI's starter kit, which Code Composer Studio builds for."""

    board: Board

    @property
    def build_advice(self) -> str:
        """The project can be built in Code Composer, or by its makefile."""
        return f"Open {self.board.name}.pjt there in Code Composer Studio, or run `make -f {self.board.name}.mak`."

    def has_project_in(self, folder: Path) -> bool:
        """Whether the folder holds this board's memory map."""
        return (folder / f"{self.board.name}.cmd").exists()

    def project(self, system: System, models: Mapping[str, Struct], options: Options, door: Door | None) -> Project:
        """A Code Composer project. It uses the assembly if that is wanted and can run the recipe."""
        plan = Plan.of(self.board, system, models, options.assembly, options.codec_rate)
        plan = replace(plan, door=door.model_words) if door else plan
        plan.require_fit()
        require_real_time(plan)
        return project_of(plan, door, options.ccs)

    def profile(self, system: System, options: Options) -> Profile:
        """The assembly's cycles are simulated, and those of compiled C are estimated."""
        return profile_on(self.board, system, options)

    def simulate(self, speaker: Speaker, load: Loader, program: PathLike | None, cycle_limit: int | None) -> Simulation:
        """Runs the assembly that ships with vox54, or else `program`, which is a COFF file from TI's linker."""
        if program is None:
            return simulate(self.board, speaker, load)
        return simulate_firmware(self.board, speaker, load, program, cycle_limit)

    def run_program(self, program: PathLike, cycle_limit: int | None) -> Run:
        """Runs a linked COFF file until it exits, or halts at IDLE or ESTOP."""
        return run_on(self.board, program, cycle_limit)


TARGETS = {name: C54x(board) for name, board in BOARDS.items()}
