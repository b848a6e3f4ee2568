"""The files that make an export a Code Composer project. docs/guide/board.md describes them."""

from vox54.audio.code_composer import HEADER_WORDS, MARK, recording_as_dat
from vox54.core import native
from vox54.targets.base import Project
from vox54.targets.c54x.boards import BOARDS
from vox54.targets.c54x.image import SOURCES
from vox54.targets.c54x.includes import assembly_includes, render, sizes_header
from vox54.targets.c54x.memory import Plan
from vox54.targets.sources import core_sources, link_sources

ASSEMBLY = "kernels.asm", "vox54_c54x.h", *sorted(path.name for path in SOURCES.glob("asm/*.inc"))
RETIRED = "vox54_core/bridge.inc", "vox54_core/rows.inc", "vox54_core/speech.inc"  # the names in earlier releases
COMPILER_MACRO = "_TMS320C5XX"
FIRMWARE = "firmware.c", "vox54_board.h", "board_host.c", "dsk.c", "dsk.h", "codec.asm"
BUILT = (
    "firmware",
    "firmware.exe",
    *(folder + name for folder in ("", "Release/") for name in ("firmware.obj", *(f"{b}.out" for b in BOARDS))),
)


def _source(name: str) -> str:
    return next(SOURCES.glob(f"*/{name}")).read_text(encoding="utf-8")


def _for_windows(text: str) -> str:
    return text.replace("\n", "\r\n")


def project_of(plan: Plan) -> Project:
    """Renders the firmware, the assembly, the memory map and the build files for a plan that fits its board."""
    board, own = plan.board, f"board_{plan.board.name}.c"
    tested = [plan.system.largest_model()] if plan.door else list(plan.models.values())
    session = native.Session(plan.system.struct, tested)
    session.listen(native.resample(plan.resampling_filter, native.known_signal()))
    values = {
        "core": [path.name for path in core_sources(plan.system.recipe) if path.suffix == ".c"],
        "kept": plan.kept_beside_assembly,
        "plan": plan,
        "link": [path.name for path in link_sources() if plan.door and path.suffix == ".c"],
        "mark": [hex(word) for word in MARK],
        "codec_answers": session.outcomes(),
        "speech_frames": session.speech_frames,
        "sources": ["firmware.c", "dsk.c", own, "vox54_core.c", "codec.asm", "vox54_core/kernels.asm"],
        "compiler_options": "-g -q -o2 -v548" + " -mf" * board.upper_ram,
    }
    clip = native.known_signal()[: plan.recording_words - HEADER_WORDS]
    generated = {
        **{f"vox54_core/{name}": _source(name) for name in ASSEMBLY},
        **{name: render(name, **values) for name in ("vox54_core.c", "vox54_target.h", "vox54_target.inc")},
        **{f"vox54_core/{name}": text for name, text in assembly_includes(plan.image.variant, plan.weights).items()},
        "vox54_core/vox54_c54x_sizes.h": sizes_header(plan.image.variant),
        f"{board.name}.cmd": render("board.cmd", **values),
        "test_clip.dat": _for_windows(recording_as_dat(clip, plan.system.rate, plan.recording_origin)),
    }
    starting_points = {
        **{name: _source(name) for name in (*FIRMWARE, own)},
        **{name: _source(name) for name in ("firmware_door.c", f"serial_{board.name}.c") if plan.door},
        f"{board.name}.pjt": _for_windows(render("board.pjt", **values)),
        f"{board.name}.mak": render("board.mak", **values),
    }
    macro = COMPILER_MACRO if plan.assembly else None
    tables = plan.tables if plan.weights else None
    return Project(generated, starting_points, RETIRED, plan.resampling_filter, macro, tables, BUILT)
