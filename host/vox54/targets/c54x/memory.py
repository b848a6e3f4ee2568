"""Where an export lies in a board's memory, word by word, and whether it fits.

From the bottom, on the chip: the interrupt vectors; the assembly; the stack, variables and constants; and as high as
it can go, the state. That keeps the state out of the RAM block that the assembly runs in, where each read would cost a
cycle. The stack moves above the state if it fits what alignment leaves there. Compiled code lies in the C5416's far
pages, or off the C5402. The recording takes the upper half of data memory. A network's weights fill the rest of the far
pages, and any that are left follow the assembly.

Off the C5402, code and data share one SRAM. They keep to the ranges of TI's platform file, which do not meet there. The
end of the data holds the heap, a door unit's model, and the buffers and filter of a codec other than the kit's.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, pairwise

from vox54.base.errors import Vox54Error
from vox54.core.structs import Struct
from vox54.frontend.resampling import filter_struct
from vox54.systems.system import System
from vox54.targets.c54x import estimates
from vox54.targets.c54x.boards import C5416, Board
from vox54.targets.c54x.declarations import assembly_type, state_words
from vox54.targets.c54x.image import KERNELS_ORIGIN, SOURCES, Image
from vox54.targets.c54x.layout import layout_of, words_of
from vox54.targets.c54x.variants import CODEBOOK, MOST_TAPS, beyond_assembly
from vox54.targets.c54x.weights import Placement, Section
from vox54.targets.firmware import chunk_of
from vox54.targets.limits import limits_of
from vox54.targets.results import Item
from vox54.targets.sources import DSP, core_sources, link_sources, matcher_source

VECTORS = 0x80
UPPER_HALF, TOP = 0x8000, 0x10000
OFF_CHIP = range(UPPER_HALF, 0xF000)  # of the C5402, in either space; its ROM lies above
ALIGNMENT = CODEBOOK.fft  # of the verifier, since bit reversal needs the FFT's buffer aligned
LEAST_RECORDING = ALIGNMENT
SPARE = 1024  # left for the user's own data, where there is a choice
LINKER_SLACK = 32  # in case TI's assembler picks longer forms than GNU's
FIRMWARE_VARIABLES = 24  # and a spare claim
FAR_CODE, FAR_WEIGHTS = range(0x28000, 0x30000), range(0x38000, 0x40000)  # the C5416's SARAM
CODE_ALLOWANCE = 2  # times its estimate, which weights leave for compiled code
STARTUP_TABLES = 512  # stay in the first page, when code is far
OFF_CHIP_HEAP = 1024  # for the C5402's board library
OFF_CHIP_MODEL = 4096  # for a door unit's model, beside that
PER_SPEAKER = 6 + 2  # a known answer, and a line of vox54_speakers
LINK_WORDS, LINK_STACK = 700, 256  # two frames, two keys and the structs around them; and the cipher's scratch


@dataclass(frozen=True)
class Range:
    """One line of the linker's memory map, with its origin and its length in words."""

    name: str
    page: int  # 0 is program memory, 1 is data
    origin: int
    length: int


def _rounded_up(words: int, multiple: int) -> int:
    return -(-words // multiple) * multiple


@dataclass(frozen=True, eq=False)
class Plan:
    """The memory of one export on one board. Sizes and addresses count 16-bit words."""

    board: Board
    system: System
    models: Mapping[str, Struct]  # by name
    assembly: bool
    door: int = 0  # for a door unit, the words that it keeps for a model
    chosen_rate: int | None = None  # of the codec, in Hz

    @classmethod
    def of(
        cls, board: Board, system: System, models: Mapping[str, Struct], assembly: bool = True, rate: int | None = None
    ) -> "Plan":
        """Plans an export with the assembly, if that is wanted and can run the recipe. `rate` is the codec's."""
        return cls(board, system, models, assembly and not beyond_assembly(board, system.recipe), chosen_rate=rate)

    @property
    def image(self) -> Image:
        """The assembled variant that holds the recipe's matcher."""
        return Image.of(self.board, self.system.recipe)

    @property
    def codec_rate(self) -> int:
        """The rate in Hz at which the board's codec must run."""
        return self.chosen_rate or self.board.codec_rate(self.system.rate)

    @property
    def resampling_filter(self) -> Struct | None:
        """The vox54_filter from the codec's rate to the recipe's, or None if they are equal."""
        return filter_struct(self.codec_rate, self.system.rate, MOST_TAPS)

    @property
    def chunk(self) -> int:
        """The codec's samples in one hop."""
        return chunk_of(self.system, self.codec_rate)

    @property
    def buffer_words(self) -> int:
        """Room for the ring, and for a chunk to be resampled in."""
        return self.ring_words + self.chunk * (1 + (self.codec_rate < self.system.rate))

    @property
    def codec_off_chip(self) -> bool:
        """Whether those buffers and the filter lie off the chip."""
        return not self.board.upper_ram and self.codec_rate not in self.board.rates

    @property
    def ring_words(self) -> int:
        """Room for the samples that come while a chunk is worked on."""
        return self.board.channels << (3 * self.chunk // 2).bit_length()

    @property
    def stack_words(self) -> int:
        """The words to reserve for the stack. For compiled C this is an estimate."""
        return (256 if self.assembly else estimates.stack_words(self.system)) + LINK_STACK * bool(self.door)

    @property
    def heap_words(self) -> int:
        """The words of heap off the chip, which only the C5402's board library needs."""
        return 0 if self.board.upper_ram else OFF_CHIP_HEAP

    @property
    def kept_beside_assembly(self) -> list[str]:
        """The core's C files that a build with the assembly still needs. A door unit loads models in its matcher's."""
        return ["test_signal.c", *([matcher_source(self.system.recipe.matcher)] if self.door else [])]

    @cached_property
    def _sizes_in_c(self) -> dict[str, int]:
        return state_words(limits_of(self.system, self.resampling_filter))

    @property
    def state(self) -> dict[str, int]:
        """The words of the verifier and of the resampler."""
        return {
            name: self.image.program.symbols[f"{name.upper()}_WORDS"] if self.assembly else self._sizes_in_c[name]
            for name in ("verifier", "resampler")
        }

    @property
    def claim_words(self) -> int:
        """The words of one vox54_claim, which is smaller with the assembly."""
        return layout_of(assembly_type("vox54_claim")).words if self.assembly else self._sizes_in_c["claim"]

    @property
    def _kernels_end(self) -> int:
        words = sum(self.image.code_words().values()) + LINKER_SLACK if self.assembly else 0
        return KERNELS_ORIGIN + _rounded_up(words, 2)

    @property
    def _startup_end(self) -> int:
        return self._kernels_end + self.board.upper_ram * (STARTUP_TABLES + self.door)

    @cached_property
    def _compiled_words(self) -> int:
        core = [
            path for path in core_sources(self.system.recipe) if path.suffix == ".c" or path.parent.name == "kernels"
        ]
        core = [path for path in core if path.name == "test_signal.c" or not self.assembly]
        firmware = [DSP / "firmware/firmware.c", SOURCES / "boards/dsk.c"]
        firmware += [
            path for path in SOURCES.glob(f"boards/*_{self.board.name}.c") if self.door or "serial" not in path.name
        ]
        firmware += link_sources() if self.door else []
        return estimates.code_words([*core, *firmware]) + estimates.LIBRARY_CODE

    @cached_property
    def _placement(self) -> Placement | None:
        if not (self.assembly and self.image.variant.has_network):
            return None
        spaces = FAR_WEIGHTS, FAR_CODE[CODE_ALLOWANCE * self._compiled_words :]
        return Placement.of(self.system.struct["shared"], spaces, self._startup_end)

    @property
    def weights(self) -> list[Section]:
        """The packed weights of a network that the assembly runs."""
        return self._placement.sections if self._placement else []

    @cached_property
    def tables(self) -> Struct:
        """The vox54_recipe as it lies in data memory."""
        return self.system.struct.replace(shared=self._placement.network) if self._placement else self.system.struct

    @property
    def data_origin(self) -> int:
        """The first address after the code, the start-up tables and any weights in low RAM."""
        low = sum(len(section.words) for section in self.weights if section.origin < UPPER_HALF)
        return self._startup_end + _rounded_up(low, 2)

    @cached_property
    def _network(self) -> Struct | None:
        """What the models of people trained together share."""
        return next((self.system.matcher.joint_struct(model) for model in self.models.values()), None)

    @cached_property
    def _speaker_words(self) -> list[int]:
        fixed = 1 + PER_SPEAKER + self.claim_words
        return [words_of(model, self._network) + len(name.encode()) + fixed for name, model in self.models.items()]

    @cached_property
    def _data(self) -> list[Item]:
        """What lies between the assembly and the state."""
        shared = words_of(self.tables["shared"])
        variables = FIRMWARE_VARIABLES + self.claim_words + estimates.LIBRARY_DATA
        return [
            Item("stack", self.stack_words - self.stack_above, basis="estimated"),
            Item("firmware and library variables", variables, basis="estimated"),
            Item("speakers", sum(self._speaker_words)),
            Item("link", (LINK_WORDS + self.claim_words) * bool(self.door), basis="estimated"),
            Item("room for a model", self.door - self._model_off_chip),
            Item("front end tables", words_of(self.tables) - shared),
            Item("background", shared),
            Item("network", words_of(self._network)),
            *(item for item in self._codec if item.memory == "data"),
        ]

    @cached_property
    def _codec(self) -> list[Item]:
        memory = "off-chip" if self.codec_off_chip else "data"
        return [
            Item("codec buffers", self.buffer_words, memory),
            Item("resampler's filter", words_of(self.resampling_filter), memory),
        ]

    @property
    def _state_words(self) -> int:
        return _rounded_up(sum(self.state.values()), ALIGNMENT if self.assembly else 2)

    @property
    def stack_above(self) -> int:
        """The words of stack that lie between the resampler and `state_end`: all of them, or none."""
        return self.stack_words * (self.stack_words <= self._state_words - sum(self.state.values()))

    @property
    def _model_off_chip(self) -> int:
        """The words for a door unit's model that lie off the chip. A frame reads few of them."""
        return self.door if self.assembly and not self.board.upper_ram and self.door <= OFF_CHIP_MODEL else 0

    @property
    def _needed(self) -> int:
        """The lowest address at which the state could end."""
        return self.data_origin + sum(item.words for item in self._data) + self._state_words

    @property
    def _ceiling(self) -> int:
        return TOP - LEAST_RECORDING if self.board.upper_ram else self.board.low_ram_end

    @property
    def spare_words(self) -> int:
        """The words of data memory left on the chip. The count is negative if the export does not fit."""
        spare, past_overlay = self._ceiling - self._needed, self.data_origin - UPPER_HALF
        return min(spare, -past_overlay) if past_overlay > 0 else spare

    @property
    def state_end(self) -> int:
        """The address after the state. It is as high as it can be without taking from the recording needlessly."""
        return min(self._ceiling, max(UPPER_HALF, _rounded_up(self._needed + SPARE, ALIGNMENT)))

    @property
    def state_origin(self) -> int:
        """The address of the verifier, which the resampler follows."""
        return self.state_end - self._state_words

    @property
    def recording_origin(self) -> int:
        """The address of the buffer that the firmware records into."""
        return max(UPPER_HALF, self.state_end)

    @property
    def recording_words(self) -> int:
        """The size of that buffer, which a 16-bit int must be able to count."""
        return min(self.recording_end - self.recording_origin, 32767)

    @property
    def _after_recording(self) -> dict[str, int]:
        codec = sum(item.words for item in self._codec if item.memory == "off-chip")
        return {
            "CODEC": _rounded_up(codec, 2),
            "MODEL": _rounded_up(self._model_off_chip, 256),
            "HEAP": self.heap_words,
        }

    @property
    def recording_end(self) -> int:
        """The address after it."""
        return TOP if self.board.upper_ram else OFF_CHIP.stop - sum(self._after_recording.values())

    @property
    def boots_in_one_stage(self) -> bool:
        """Whether the boot ROM can load it all: from one page of flash, and with no data from 8000h."""
        code = self._startup_end + CODE_ALLOWANCE * self._compiled_words + sum(len(s.words) for s in self.weights)
        table = code + sum(item.words for item in self._data)
        return not self.board.upper_ram or (table < UPPER_HALF and self.state_origin <= UPPER_HALF)

    def ranges(self) -> list[Range]:
        """The memory map for the linker."""
        resampler_origin, stack_origin = self.state_origin + self.state["verifier"], self.state_end - self.stack_above
        off_chip = pairwise(accumulate(self._after_recording.values(), initial=self.recording_end))
        code_end = next((section.origin for section in self.weights if section.origin in FAR_CODE), FAR_CODE.stop)
        compiled = (FAR_CODE.start, code_end) if self.board.upper_ram else (OFF_CHIP.start, OFF_CHIP.stop)
        bounds = [
            ("VECTORS", 0, VECTORS, KERNELS_ORIGIN),
            ("KERNELS", 0, KERNELS_ORIGIN, self._kernels_end),
            ("STARTUP", 0, self._kernels_end, self._startup_end),
            ("COMPILED", 0, *compiled),
            *((name.upper(), 0, origin, origin + len(words)) for name, origin, words in self.weights),
            ("DATA", 1, self.data_origin, self.state_origin),
            ("VERIFIER", 1, self.state_origin, resampler_origin),
            ("RESAMPLER", 1, resampler_origin, stack_origin),
            ("STACK", 1, stack_origin, self.state_end),
            ("RECORDING", 1, self.recording_origin, self.recording_end),
            *((name, 1, *ends) for name, ends in zip(self._after_recording, off_chip, strict=True)),
        ]
        return [Range(name, page, start, end - start) for name, page, start, end in bounds if end > start]

    def items(self) -> list[Item]:
        """Each part that takes memory, with its size, for `vox54 profile`."""
        cold = "program" if self.board.upper_ram else "off-chip"
        items = [
            Item("registers", VECTORS),
            *self._data,
            Item("verifier", self.state["verifier"]),
            Item("resampler", self.state["resampler"]),
            Item("stack", self.stack_above, basis="estimated"),
            Item("alignment", self._state_words - sum(self.state.values()) - self.stack_above),
            Item("room for a model", self._model_off_chip, "off-chip"),
            *(item for item in self._codec if item.memory == "off-chip"),
            Item("least recording", LEAST_RECORDING * self.board.upper_ram),
            Item("vectors and codec interrupt", KERNELS_ORIGIN - VECTORS, "program"),
            Item("assembly", self._kernels_end - KERNELS_ORIGIN, "program"),
            Item("start-up tables", self._startup_end - self._kernels_end, "program", "estimated"),
            Item("weights", sum(len(section.words) for section in self.weights), "program"),
            Item("compiled C", self._compiled_words, cold, "estimated"),
        ]
        return [item for item in items if item.words]

    def most_speakers(self) -> int:
        """How many models like these would fit."""
        most = max(0, (self.spare_words + sum(self._speaker_words)) // max(self._speaker_words))
        return min(most, self.system.matcher.joint_limit or most)

    def require_fit(self) -> None:
        """Raises a Vox54Error that says what would fit, unless this export does."""
        if self.spare_words >= 0:
            return
        room = sum(len(name.encode()) for name in self.models) + self.spare_words
        cures = [f"a name of {room} bytes would fit"] if len(self.models) == 1 and room > 0 else []
        if self.models and (most := self.most_speakers()):
            cures.append(f"{most} of these {len(self.models)} speakers would fit: choose with --speaker")
        elif (setting := self.system.matcher.size_setting) and (size := self._largest(*setting)):
            cures.append(f"a recipe with {setting[0]} = {size} would fit one speaker")
        if not self.assembly and self._on(self.board).spare_words >= 0:
            cures.append("it would fit with the assembly")
        if not self.board.upper_ram and self._on(C5416).spare_words >= 0:
            cures.append("all of it fits --target c5416")
        advice = "; ".join(cures) or "choose a smaller recipe"
        raise Vox54Error(f"this is {-self.spare_words:,} words too large for the {self.board.name}; {advice}")

    def _on(self, board: Board) -> "Plan":
        return replace(Plan.of(board, self.system, self.models, rate=self.chosen_rate), door=self.door)

    def _largest(self, setting: str, step: int) -> int:
        """Of a setting that the background and the models grow in step with."""
        size, on_chip = self.system.recipe.settings()[setting], self.door - self._model_off_chip
        growing = words_of(self.system.struct["shared"]) + max(self._speaker_words, default=on_chip)
        room = self.spare_words + sum(self._speaker_words) + on_chip + words_of(self.system.struct["shared"])
        largest = max(0, (room - 256) * size // max(growing, 1))
        return largest // step * step
