"""What `profile` and `simulate` report, for any chip."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Item:
    """One part of the memory that an export takes, in 16-bit words."""

    name: str
    words: int
    memory: str = "data"  # or "program", on the chip; or "off-chip"
    basis: str = "counted"  # or "estimated"


@dataclass(frozen=True)
class Stage:
    """What one stage of the core costs on the chip."""

    name: str
    cycles: int  # in the worst frame
    mips: float
    basis: str  # of those two: "simulated" or "estimated"
    program_words: int | None  # of its assembly, counted


@dataclass(frozen=True)
class Profile:
    """What a recipe with one speaker costs on a chip. Cycles are those of the worst frame, and words have 16 bits."""

    target: str
    recipe: str
    why_no_assembly: str | None
    cycles_per_frame: int
    mips: float
    basis: str
    data_words: int  # on the chip
    program_words: int  # likewise
    fits: bool  # in memory and in time
    spare_mips: float  # of those that the core may take; negative if it cannot keep up
    spare_words: int  # of data memory on the chip; negative if it does not fit
    most_speakers: int
    stages: list[Stage]
    memory: list[Item]


@dataclass(frozen=True)
class EmulatedProfile:
    """What a recipe with one speaker costs, by a real compiler and an emulator. Instructions are not cycles."""

    target: str
    recipe: str
    compiler: str  # its version, and its flags
    instructions_per_frame: int  # in the worst frame
    mean_instructions: int  # in a frame of speech
    stages: dict[str, int]  # instructions in the worst frame
    flash_bytes: int
    ram_bytes: int  # with the recording, and without the stack
    recording_bytes: int
    stack_bytes: int
    basis: str = "counted under emulation"


@dataclass(frozen=True)
class Simulation:
    """The outcome of one attempt on a simulated chip. It is true only if it accepts, and every word is the PC's.

    `score` is None for no-speech. The cycles leave out the codec's interrupts.
    """

    speaker: str
    target: str
    verdict: str
    score: float | None
    threshold: float
    resampled: bool  # on the chip, from the codec's rate; so the score is close to that of `verify`, not equal
    words: int  # compared with the native build
    mismatches: int
    first_mismatch: str | None  # the first stage that differs
    cycles_per_frame: int  # the worst frame
    mips: float  # if every frame were the worst
    cycles: dict[str, int]  # by stage in the worst frame; for a user's program, by function in all
    warnings: list[str] = field(default_factory=list)  # of a user's program, as in a Run

    def __bool__(self) -> bool:
        return self.verdict == "accept" and not self.mismatches


@dataclass(frozen=True)
class Run:
    """The simulated cycles of a whole program: in all, and each function's own, costliest first."""

    target: str
    total_cycles: int
    cycles: dict[str, int]
    warnings: list[str]  # the places where it went on as the chip would, though hardly as its author meant
