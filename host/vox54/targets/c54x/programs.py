"""`vox54 simulate --program`: a user's own build on the simulator."""

from enum import IntEnum
from pathlib import Path

import numpy as np

from vox54.base.arguments import PathLike, require_range
from vox54.base.arrays import SCORE_ONE
from vox54.base.errors import Vox54Error
from vox54.core import native
from vox54.frontend.resampling import filter_struct
from vox54.targets.base import Loader
from vox54.targets.c54x.boards import Board
from vox54.targets.c54x.coff import read_program
from vox54.targets.c54x.machine import Machine, SimulationError
from vox54.targets.c54x.simulation import mips
from vox54.targets.c54x.variants import MOST_TAPS
from vox54.targets.results import Run, Simulation
from vox54.verification.speakers import Speaker

PROGRAM_CYCLES = 200_000_000
FIRMWARE_CYCLES = 4_000_000_000  # its known-answer test comes first, and compiled C off the chip is slow
EXITS = "C$$EXIT", "_abort"  # where TI's runtime ends
BOARD_FUNCTIONS = "_board_open", "_board_wait", "_board_read", "_board_show"
LOCKOUT_FUNCTIONS = "_board_failures", "_board_set_failures"
VERIFY = 0


class Status(IntEnum):
    """board_status in dsp/firmware/vox54_board.h, past the verdicts."""

    READY = 5
    LISTENING = 6
    WRONG_ANSWER = 8


def _machine(board: Board, path: PathLike, cycle_limit: int) -> Machine:
    require_range("the cycle limit", cycle_limit, 1, 10**15)
    machine = Machine(board, read_program(Path(path)), cycle_limit=cycle_limit, strict=False)
    for address in filter(None, map(machine.program.symbols.get, EXITS)):
        machine.hook(address, lambda: True)
    return machine


def run_on(board: Board, program: PathLike, cycle_limit: int | None) -> Run:
    """Runs a linked COFF file from its entry point until it exits, or halts at IDLE or ESTOP."""
    machine = _machine(board, program, PROGRAM_CYCLES if cycle_limit is None else cycle_limit)
    machine.run()
    return Run(board.name, machine.cycles, machine.cycles_by_function(), machine.warnings)


class _StandIn:
    """Takes the place of the board's functions, and asks the firmware for one attempt."""

    def __init__(self, machine: Machine, speaker: Speaker, load: Loader) -> None:
        self.machine, self.speaker, self.load = machine, speaker, load
        self.samples, self.rate, self.heard = np.zeros(0, np.int16), 0, 0
        self.outcome: tuple[int, int] | None = None  # the status that ended the attempt, and its score
        self.read_at: list[int] = []  # cycles
        for name, action in zip(BOARD_FUNCTIONS, (self.open, self.wait, self.read, self.show), strict=True):
            machine.hook(machine.program.symbols[name], action)
        for address in filter(None, map(machine.program.symbols.get, LOCKOUT_FUNCTIONS)):
            machine.hook(address, lambda: machine.return_value(0))

    def open(self) -> None:
        self.rate = self.machine["a"] & 0xFFFFFFFF
        if 2 * self.rate < self.speaker.system.rate:
            raise Vox54Error(
                f"the program's codec runs at {self.rate} Hz, too low for {self.speaker.name!r}; export again"
            )
        self.samples = self.load(self.rate)
        self.machine.return_value(self.rate)

    def wait(self) -> None:
        self.machine.write(self.machine["a"] & 0xFFFF, [self._index()])
        self.machine.forget_cycles_by_function()
        self.machine.return_value(VERIFY)

    def read(self) -> None:
        chunk = self.samples[self.heard : self.heard + max(0, self.machine.stacked_argument(0))]
        self.machine.write(self.machine["a"] & 0xFFFF, chunk)
        self.heard += len(chunk)
        self.read_at.append(self.machine.cycles)
        self.machine.return_value(len(chunk))

    def show(self) -> bool:
        if (status := self.machine["a"] & 0xFFFF) not in (Status.READY, Status.LISTENING):
            self.outcome = status, self.machine.stacked_argument(0)
        self.machine.return_value(0)
        return self.outcome is not None

    def _index(self) -> int:
        def words(address: int, count: int) -> list[int]:
            return self.machine.read(address, count).view(np.uint16).tolist()

        start, end = words(self.machine.program.symbols["_vox54_roster"], 2)
        wanted = [*self.speaker.name.encode(), 0]
        for index, name_at in enumerate(words(start, max(0, end - start))[::2]):
            if [char & 0xFF for char in words(name_at, len(wanted))] == wanted:
                return index
        raise Vox54Error(f"{self.speaker.name!r} is not among the speakers that the program was exported with")


def simulate_firmware(
    board: Board, speaker: Speaker, load: Loader, path: PathLike, cycle_limit: int | None
) -> Simulation:
    """Verifies a clip with a user's linked firmware, and compares its verdict and score with the native build's."""
    machine = _machine(board, path, FIRMWARE_CYCLES if cycle_limit is None else cycle_limit)
    if missing := [name for name in (*BOARD_FUNCTIONS, "_vox54_roster") if name not in machine.program.symbols]:
        raise Vox54Error(f"{path} has no {missing[0]}, so it is not vox54's firmware; run it without NAME and AUDIO")
    stand_in = _StandIn(machine, speaker, load)
    machine.run()
    if stand_in.outcome is None:
        raise SimulationError("the program ended without a verdict")
    status, score_q10 = stand_in.outcome
    if status == Status.WRONG_ANSWER:
        raise SimulationError("the program failed its known-answer test, so it does not give the PC's scores")
    if status not in native.VERDICTS:
        raise SimulationError(f"the program gave no verdict: its board_status is {status}")

    session = native.Session(speaker.system.struct, [speaker.model])
    resampling_filter = filter_struct(stand_in.rate, speaker.system.rate, MOST_TAPS)
    session.listen(native.resample(resampling_filter, stand_in.samples[: stand_in.heard]))
    [expected] = session.outcomes()
    mismatches = int(status != expected["verdict"]) + int(score_q10 != expected["score_q10"])
    worst = int(np.diff(stand_in.read_at).max(initial=0))
    return Simulation(
        speaker.name,
        board.name,
        native.VERDICTS[status],
        None if native.VERDICTS[status] == "no-speech" else score_q10 / SCORE_ONE,
        speaker.threshold,
        stand_in.rate != speaker.system.rate,
        2,
        mismatches,
        "score" if mismatches else None,
        worst,
        mips(speaker.system, worst),
        machine.cycles_by_function(),
        machine.warnings,
    )
