"""The files that make an export a project for Arm's GCC. docs/guide/cortex-m.md describes them."""

import numpy as np
from cffi import FFI

from vox54.base.templates import Templates
from vox54.core.structs import Struct
from vox54.frontend.resampling import filter_struct
from vox54.systems.system import System
from vox54.targets.base import Door, Project
from vox54.targets.declarations import state_types
from vox54.targets.firmware import Firmware, chunk_of
from vox54.targets.limits import limits_of
from vox54.targets.sources import DSP

SOURCES = DSP / "cortex_m"
LINKER_SCRIPT = "mps2.ld"
PROCESSORS = "cortex-m4", "cortex-m7", "cortex-m33"
PROGRAMS = "firmware", "example", "vox54_known_answer"
BUILT = tuple(f"build/{cpu}/{name}{suffix}" for cpu in PROCESSORS for name in PROGRAMS for suffix in (".o", ".elf"))

RAM_WORDS = 32768  # the recording takes what the firmware leaves of 64 kB, if that is a second or more
OTHER_WORDS = 2560  # of stack, and of the link's state

render = Templates("vox54.targets.cortex_m").render


def interleaved(value: Struct) -> Struct:
    """The struct, with the weights of every convolution in it as FX_INTERLEAVED_BYTES has them."""
    fields = {name: interleaved(field) for name, field, _ in value.fields() if isinstance(field, Struct)}
    if value.ctype != "vox54_convolution":
        return value.replace(**fields)
    # By pair of inputs, block of eight channels, pair of channels, channel and input. The first two and last two swap.
    weights = value["weights"].astype("<i2").view(np.int8).reshape(value["window"] // 2, -1, 4, 2, 2)
    return value.replace(
        **fields, weights=np.ascontiguousarray(weights.transpose(1, 0, 2, 4, 3)).view("<i2").reshape(-1, 8)
    )


def recording_words(system: System, resampling_filter: Struct | None, claims: int, door: Door | None) -> int:
    """The room for a take. A 16-bit word counts its samples."""
    state = {
        name: FFI().sizeof(ctype) // 2 for name, ctype in state_types(limits_of(system, resampling_filter)).items()
    }
    chunk = 2 * chunk_of(system, resampling_filter["from_rate"] if resampling_filter else system.rate)
    taken = state["verifier"] + state["resampler"] + state["claim"] * (claims + 2) + chunk + OTHER_WORDS
    return min(max(RAM_WORDS - taken - (door.model_words if door else 0), system.rate), 32767)


def project_of(system: System, models: list[Struct], codec_rate: int | None, door: Door | None) -> Project:
    """The firmware, its board under emulation, and the build files."""
    resampling_filter = filter_struct(codec_rate or system.rate, system.rate)
    room = recording_words(system, resampling_filter, len(models), door)
    firmware = Firmware(system, models, door, resampling_filter, room)
    board = "startup.c", LINKER_SCRIPT, *(["serial_mps2.c"] if door else [])
    return Project(
        firmware.generated(),
        {
            **firmware.starting_points(),
            **{name: (SOURCES / name).read_text(encoding="utf-8") for name in board},
            **{name: render(name) for name in ("Makefile", "CMakeLists.txt")},
        },
        required={"Makefile": "emulate"},
        resampling_filter=resampling_filter,
        tables=interleaved(system.struct),
        built=BUILT,
    )
