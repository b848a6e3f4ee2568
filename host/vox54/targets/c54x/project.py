"""The files that make an export a Code Composer project. docs/board.md describes them."""

from collections.abc import Mapping

from vox54.audio.code_composer import HEADER_WORDS, MARK, recording_as_dat
from vox54.core import native
from vox54.targets.c54x.image import SOURCES
from vox54.targets.c54x.memory import Plan
from vox54.targets.rendering import render
from vox54.targets.sources import link_sources

ASSEMBLY = "kernels.asm", "vox54_c54x.h", *sorted(path.name for path in SOURCES.glob("asm/*.inc"))
RETIRED = "bridge.inc", "rows.inc", "speech.inc"
FIRMWARE = "firmware.c", "vox54_board.h", "board_host.c", "dsk.c", "dsk.h", "codec.asm"


def _source(name: str) -> str:
    return next(SOURCES.glob(f"*/{name}")).read_text(encoding="utf-8")


def _for_windows(text: str) -> str:
    return text.replace("\n", "\r\n")


def project_files(plan: Plan, values: Mapping[str, object]) -> tuple[dict[str, str], dict[str, str]]:
    """By name: the files that every export writes again, and those that users edit."""
    board, own = plan.board, f"board_{plan.board.name}.c"
    tested = [plan.system.largest_model()] if plan.door else list(plan.models.values())
    session = native.Session(plan.system.struct, tested)
    session.listen(native.resample(plan.bridge, native.known_signal()))
    values = {
        **values,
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
        "vox54_core/variant.inc": render("variant.inc", neural=plan.image.neural),
        f"{board.name}.cmd": render("board.cmd", **values),
        "test_clip.dat": _for_windows(recording_as_dat(clip, plan.system.rate, plan.recording_origin)),
    }
    starting_points = {
        **{name: _source(name) for name in (*FIRMWARE, own)},
        **{name: _source(name) for name in ("firmware_door.c", f"serial_{board.name}.c") if plan.door},
        f"{board.name}.pjt": _for_windows(render("board.pjt", **values)),
        f"{board.name}.mak": render("board.mak", **values),
    }
    return generated, starting_points
