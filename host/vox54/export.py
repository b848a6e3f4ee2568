"""Writes a folder of C that verifies the chosen speakers. docs/export.md describes it."""

from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from vox54 import native
from vox54.csource import definition, string_literal
from vox54.errors import Vox54Error
from vox54.speakers import Speaker
from vox54.templates import render

GENERATED = "vox54_tables.h", "vox54_speakers.h", "vox54_known_answer.c", "vox54_core/vox54_limits.h"
STARTING_POINTS = "example.c", "Makefile"  # users edit these, so they are never overwritten
PRIVATE = "vox54_speakers.h"  # biometric data


def core_sources() -> list[Path]:
    """The portable core, without the back ends for PCs."""
    folders = [Path(import_module(f"vox54.{part}").__path__[0]) for part in ("fixedpoint", "dsp")]
    return [path for folder in folders for path in sorted(folder.glob("*.[ch]")) if "_avx" not in path.name]


def write_project(folder: Path, speakers: Sequence[Speaker]) -> None:
    system = speakers[0].system
    if other := next((s for s in speakers if s.system.fingerprint != system.fingerprint), None):
        raise Vox54Error(
            f"{speakers[0].name!r} and {other.name!r} have different recipes or backgrounds, and an export holds one;"
            " choose people with --speaker"
        )
    session = native.Session(system.struct, [speaker.model for speaker in speakers])
    session.listen(native.known_signal())
    values = {
        "recipe": system.recipe,
        "tables": system.struct,
        "speakers": speakers,
        "answers": session.outcomes(),
        "definition": definition,
        "string_literal": string_literal,
    }

    files = {f"vox54_core/{source.name}": source.read_text(encoding="utf-8") for source in core_sources()}
    names = [*GENERATED, *(name for name in STARTING_POINTS if not (folder / name).exists())]
    files |= {name: render(Path(name).name, **values) for name in names}
    try:
        (folder / "vox54_core").mkdir(parents=True, exist_ok=True)
        (folder / PRIVATE).touch(0o600)
        for name, text in files.items():
            (folder / name).write_text(text, encoding="utf-8")
    except OSError as error:
        raise Vox54Error(f"cannot write {error.filename or folder}: {error.strerror}") from error
