"""The files that make an export a Code Composer project. docs/guide/board.md describes them."""

from vox54.targets import CCS_RELEASES
from vox54.targets.base import Door, Project
from vox54.targets.c54x.boards import BOARDS
from vox54.targets.c54x.image import SOURCES
from vox54.targets.c54x.includes import assembly_includes, render, sizes_header
from vox54.targets.c54x.memory import Plan
from vox54.targets.firmware import Firmware, for_windows
from vox54.targets.sources import core_sources, link_sources

ASSEMBLY = "kernels.asm", "vox54_c54x.h", *sorted(path.name for path in SOURCES.glob("asm/*.inc"))
RETIRED = "vox54_core/bridge.inc", "vox54_core/rows.inc", "vox54_core/speech.inc"  # the names in earlier releases
COMPILER_MACRO = "_TMS320C5XX"
KIT = "dsk.c", "dsk.h", "codec.asm"
FLASH = "counter_c5416.c", "flash.inc", "boot.inc"
BUILT = (
    "firmware",
    "firmware.exe",
    *(f"{board}{table}_hex.hex" for board in BOARDS for table in ("", "_rest")),
    *(folder + name for folder in ("", "Release/") for name in ("firmware.obj", *(f"{b}.out" for b in BOARDS))),
)


def _source(name: str) -> str:
    return next(SOURCES.glob(f"*/{name}")).read_text(encoding="utf-8")


def _firmware(plan: Plan, door: Door | None) -> Firmware:
    board, recording = plan.board, (plan.recording_words, plan.recording_origin)
    macros = {"TARGET": board.number, "MIPS": board.mips, "CHANNELS": board.channels, "RING": plan.ring_words}
    macros = {f"VOX54_{name}": value for name, value in macros.items()}
    return Firmware(plan.system, list(plan.models.values()), door, plan.resampling_filter, *recording, macros)


def project_of(plan: Plan, door: Door | None, ccs: str | None) -> Project:
    """Renders the firmware, the assembly, the memory map and the build files for a plan that fits its board."""
    board, own, firmware = plan.board, f"board_{plan.board.name}.c", _firmware(plan, door)
    libraries = board.libraries(release := ccs or CCS_RELEASES[-1])
    values = {
        "core": [path.name for path in core_sources(plan.system.recipe) if path.suffix == ".c"],
        "kept": plan.kept_beside_assembly,
        "plan": plan,
        "link": [path.name for path in link_sources() if door and path.suffix == ".c"],
        "sources": ["firmware.c", "dsk.c", own, "vox54_core.c", "codec.asm", "vox54_core/kernels.asm"],
        "compiler_options": "-g -q -o2 -v548" + " -mf" * board.upper_ram,
        "release": release,
        "libraries": libraries,
    }
    first_table, second_table = f"{board.name}_hex", f"{board.name}_rest_hex"
    generated = {
        **firmware.generated(),
        **{f"vox54_core/{name}": _source(name) for name in ASSEMBLY},
        **{name: render(name, **values) for name in ("vox54_core.c", "vox54_target.inc")},
        **{f"vox54_core/{name}": text for name, text in assembly_includes(plan.image.variant, plan.weights).items()},
        "vox54_core/vox54_c54x_sizes.h": sizes_header(plan.image.variant),
        f"{board.name}.cmd": render("board.cmd", **values),
        f"{first_table}.cmd": render("hex.cmd", plan=plan, name=first_table, rest=False),
    }
    if not plan.boots_in_one_stage:
        generated[f"{second_table}.cmd"] = render("hex.cmd", plan=plan, name=second_table, rest=True)
    builds = {
        f"{board.name}.pjt": for_windows(render("board.pjt", **values)),
        f"{board.name}.mak": render("board.mak", **values),
    }
    sources = [*KIT, own, *FLASH * board.upper_ram, *[f"serial_{board.name}.c"] * bool(door)]
    return Project(
        generated,
        firmware.starting_points() | {name: _source(name) for name in sources} | builds,
        required=dict.fromkeys(builds, libraries[-1]) if ccs else {},
        retired=(*RETIRED, f"{second_table}.cmd"),
        resampling_filter=plan.resampling_filter,
        filter_section=".codec" if plan.codec_off_chip else None,
        assembly_macro=COMPILER_MACRO if plan.assembly else None,
        assembly_tables=plan.tables if plan.weights else None,
        built=BUILT,
    )
