"""The simulated chip, as Python drives it: memory, breakpoints, and calls by the convention of TI's compiler."""

from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np

from vox54._simulator import ffi, lib
from vox54.base.arrays import Array, Words
from vox54.base.errors import Vox54Error
from vox54.targets.c54x.boards import Board
from vox54.targets.c54x.coff import Program
from vox54.targets.c54x.disassembly import REGISTERS, disassemble

ADDRESSES = {name: address for address, name in REGISTERS.items()} | {"swwsr": 0x28}
PROGRAM, DATA, PORTS = range(3)
RAM, OVERLAID = 0x60, 0x80  # where the RAM starts in data memory, and in program memory
CALLER = 0x7F  # a return address where no code can be
CYCLE_LIMIT = 500_000_000

# As Code Composer's start-up scripts leave the chip: low RAM in both spaces, and two wait states off the chip.
OVLY, DROM, VECTORS_AT_FF80, TWO_WAITS = 0x20, 0x08, 0xFF80, 0x2492
CPL = 0x4000


class SimulationError(Vox54Error):
    """The program did what the chip does not allow, or did not end."""


class Machine:
    """A chip after reset, with junk in its RAM and `program` loaded.

    A hook is called whenever its address is about to run. It returns True to end the run. Unless it is `strict`, the
    machine goes on as the chip would after a pipeline hazard, and runs words that were stored as data.
    """

    def __init__(
        self, board: Board, program: Program, *, cycle_limit: int = CYCLE_LIMIT, junk: int = 54, strict: bool = True
    ) -> None:
        self.board, self.program, self.cycle_limit = board, program, cycle_limit
        self._memory = np.zeros(ffi.sizeof("c54x") // 8, np.uint64)
        self.cpu = ffi.cast("c54x *", ffi.from_buffer(self._memory))
        self.cpu.daram_end, self.cpu.upper_ram, self.cpu.strict = board.low_ram_end, board.upper_ram, strict
        self.data = np.frombuffer(ffi.buffer(self.cpu.data), np.int16)  # the registers, and the RAM on the chip
        self.data[RAM:] = np.random.default_rng(junk).integers(-(2**15), 2**15, len(self.data) - RAM)
        self._hooks: dict[int, Callable[[], bool | None]] = {}

        lib.c54x_reset(self.cpu)
        overlay = OVLY * program.allows_overlay(range(OVERLAID, board.low_ram_end))
        self["pmst"], self["swwsr"] = VECTORS_AT_FF80 | overlay | DROM * board.upper_ram, TWO_WAITS
        for section in program.sections:
            self.write(section.address, section.words, section.page)
        self.cpu.pc, self.cpu.lowest_sp = program.entry, 0xFFFF

    def __getitem__(self, register: str) -> int:
        """An accumulator with its sign, or another register without."""
        return self.cpu.acc["ab".index(register)] if register in ("a", "b") else self.cpu.data[ADDRESSES[register]]

    def __setitem__(self, register: str, value: int) -> None:
        if register in ("a", "b"):
            self.cpu.acc["ab".index(register)] = value
        else:
            self.cpu.data[ADDRESSES[register]] = value & 0xFFFF

    @property
    def cycles(self) -> int:
        """How many clock cycles the chip has run since its reset."""
        return self.cpu.cycles

    def write(self, address: int, words: Array | Sequence[int], page: int = DATA) -> None:
        """Stores 16-bit words from an address on, in the page PROGRAM, DATA or PORTS."""
        bits = np.asarray(words).astype(np.uint16).ravel()
        lib.c54x_load(self.cpu, page, address, ffi.from_buffer("uint16_t[]", bits), len(bits))

    def read(self, address: int, count: int, page: int = DATA) -> Words:
        """Gives `count` int16 words from an address on, in the page PROGRAM, DATA or PORTS."""
        if page == DATA and address + count <= self.board.low_ram_end:
            return self.data[address : address + count].copy()
        return np.array([lib.c54x_word(self.cpu, page, address + n)[0] for n in range(count)]).astype(np.int16)

    def hook(self, address: int, action: Callable[[], bool | None]) -> None:
        """Has `action` called whenever the instruction at this program address is about to run."""
        address %= lib.C54X_PROGRAM_WORDS
        self._hooks[address] = action
        self.cpu.breakpoints[address] = 1

    def run(self) -> None:
        """Runs until a hook ends the run, or the program halts. A fault raises a SimulationError."""
        while (stop := lib.c54x_run(self.cpu, self.cycle_limit)) == lib.C54X_BREAKPOINT:
            if self._hooks[self.cpu.pc]():
                return
            if self.cycles >= self.cycle_limit:
                raise SimulationError(self._explain(lib.C54X_CYCLE_LIMIT))
        if stop != lib.C54X_HALTED:
            raise SimulationError(self._explain(stop))
        if not self.program.holds_code_at(self.cpu.pc):
            raise SimulationError(self._explain(lib.C54X_WILD))

    @property
    def warnings(self) -> list[str]:
        """A sentence for each place at which a strict machine would have stopped."""
        data_run = [self._data_run()] if self.cpu.data_run_at else []
        return [*data_run, *map(self._hazard, range(self.cpu.hazard_count))]

    def call(self, function: str, first: int, *rest: int) -> int:
        """Calls a C function with word arguments, from an even SP. Returns accumulator A."""
        sp = self["sp"]
        stacked = [*[0] * self.board.upper_ram, CALLER, *rest, *[0] * (len(rest) % 2)]
        self["sp"], self["a"], self["st1"] = sp - len(stacked), first, self["st1"] | CPL
        self.write(self["sp"], stacked)
        self.hook(CALLER, lambda: True)
        self.cpu.pc = self.program.symbols[f"_{function}"]
        self.run()
        self["sp"] += len(rest) + len(rest) % 2
        if self.cpu.pc != CALLER or self["sp"] != sp:
            raise SimulationError(f"{function} did not return as C expects")
        return self["a"]

    def stacked_argument(self, index: int) -> int:
        """In a hook at the start of a C function: the argument words after the first argument, which is in A."""
        return int(self.read(self["sp"] + 1 + self.cpu.called_far + index, 1)[0])

    def return_value(self, value: int) -> None:
        """In a hook at the start of a C function: leaves it at once."""
        *page, low = self.read(self["sp"], 1 + self.cpu.called_far).view(np.uint16).tolist()
        self.cpu.pc = (page[0] if page else self.cpu.pc >> 16) << 16 | low
        self["sp"] += len(page) + 1
        self["a"] = value

    def cycles_by_function(self) -> dict[str, int]:
        """Each function's own cycles, without those of what it calls. The costliest comes first."""
        spent, totals = np.frombuffer(ffi.buffer(self.cpu.cycles_at), np.uint64), Counter[str]()
        for address in np.flatnonzero(spent).tolist():
            totals[self.program.function_at(address) or "?"] += int(spent[address])
        return dict(totals.most_common())

    def forget_cycles_by_function(self) -> None:
        """Starts the count of each function's cycles afresh. The total in `cycles` goes on."""
        np.frombuffer(ffi.buffer(self.cpu.cycles_at), np.uint64)[:] = 0

    def _instruction(self, address: int) -> str:
        words = self.read(address, 3, PROGRAM).view(np.uint16).tolist()
        function = self.program.function_at(address)
        return f"`{disassemble(words)[0] or f'{words[0]:#06x}'}` at {address:#x}" + f" in {function}" * bool(function)

    def _hazard(self, number: int) -> str:
        hazard = self.cpu.hazards[number]
        user, writer = self._instruction(hazard.user), self._instruction(hazard.writer)
        return f"pipeline hazard: {user} uses {ffi.string(hazard.what).decode()} too soon after {writer}"

    def _data_run(self) -> str:
        return f"{self._instruction(self.cpu.data_run_at)} was stored as data, and is run as code"

    def _explain(self, stop: int) -> str:
        if stop == lib.C54X_HAZARD:
            return self._hazard(self.cpu.hazard_count - 1)
        here, fault = self._instruction(self.cpu.pc), ffi.string(self.cpu.fault).decode() if self.cpu.fault else ""
        wild = self._data_run() if self.cpu.data_run_at else f"it has no code at {self.cpu.pc:#x}"
        return {
            lib.C54X_CYCLE_LIMIT: f"the program reached the limit of {self.cycle_limit:,} cycles, at {here}",
            lib.C54X_UNKNOWN_OPCODE: f"unknown opcode {here}",
            lib.C54X_WILD: f"the program ran wild: {wild}",
            lib.C54X_MISUSE: f"{here} is not allowed: {fault}",
        }[stop]
