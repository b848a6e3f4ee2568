"""Writes a folder of C that verifies the chosen speakers. docs/export.md describes it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from vox54.access.link.models import room_for
from vox54.base.arguments import PathLike
from vox54.base.errors import Vox54Error
from vox54.core import native
from vox54.recipes.files import DEFAULT
from vox54.storage.access_tables import Unit
from vox54.systems.system import System
from vox54.targets.c54x.boards import BOARDS, board_named
from vox54.targets.c54x.memory import Plan
from vox54.targets.c54x.project import RETIRED, project_files
from vox54.targets.csource import definition, initialiser, string_literal
from vox54.targets.rendering import render
from vox54.targets.sources import core_sources, link_sources, source_names
from vox54.verification.speakers import Speaker

GENERATED = "vox54_tables.h", "vox54_speakers.h", "vox54_core/vox54_limits.h"
STARTING_POINTS = "example.c", "Makefile"  # users edit these, so they are never overwritten
PRIVATE, KEY = "vox54_speakers.h", "vox54_unit.h"  # biometric data, and a secret


def export_recorder(folder: PathLike, *, target: str, recipe: PathLike = DEFAULT, assembly: bool = True) -> None:
    """Writes a Code Composer project with no speakers, to record the first people through the board's microphone."""
    system = System.named(recipe)
    _write(Path(folder), system, [], Plan.of(board_named(target), system, {}, assembly))


def write_unit(folder: Path, system: System, unit: Unit, target: str, assembly: bool) -> None:
    room, (words, longs) = room_for(system), system.largest_model().words_and_longs()
    plan = replace(Plan.of(board_named(target), system, {}, assembly), door=room.words + 2 * room.longs)
    values = {"unit": unit, "key": np.array(list(unit.key), np.int16), "room": room, "words": words, "longs": longs}
    own = {KEY: render(KEY, **values, definition=definition, initialiser=initialiser, string_literal=string_literal)}
    _write(
        folder, system, [], plan, own | {f"vox54_core/{path.name}": path.read_text("utf-8") for path in link_sources()}
    )


def write_project(folder: Path, speakers: Sequence[Speaker], target: str | None, assembly: bool) -> None:
    system = speakers[0].system
    if other := next((s for s in speakers if s.system.fingerprint != system.fingerprint), None):
        raise Vox54Error(
            f"{speakers[0].name!r} and {other.name!r} have different recipes or backgrounds, and an export holds one;"
            " choose people with --speaker"
        )
    if target is None and (earlier := [name for name in BOARDS if (folder / f"{name}.cmd").exists()]):
        raise Vox54Error(
            f"{folder} holds a project that must stay in step with its speakers; add --target {earlier[0]}"
        )
    models = {speaker.name: speaker.model for speaker in speakers}
    _write(folder, system, speakers, None if target is None else Plan.of(board_named(target), system, models, assembly))


def _write(
    folder: Path, system: System, speakers: Sequence[Speaker], plan: Plan | None, more: Mapping[str, str] = {}
) -> None:
    if plan:
        plan.require_fit()
    session = native.Session(system.struct, [speaker.model for speaker in speakers])
    session.listen(native.known_signal())
    sources = core_sources(system.recipe)
    values = {
        "recipe": system.recipe,
        "tables": system.struct,
        "speakers": speakers,
        "answers": session.outcomes(),
        "bridge": plan and plan.bridge,
        "assembly": plan and plan.assembly,
        "core": [source.name for source in sources if source.suffix == ".c"],
        "definition": definition,
        "string_literal": string_literal,
    }

    files = {f"vox54_core/{source.name}": source.read_text(encoding="utf-8") for source in sources}
    files |= more
    files |= {name: render(Path(name).name, **values) for name in GENERATED}
    starting_points: dict[str, str] = {}
    if speakers:
        files["vox54_known_answer.c"] = render("vox54_known_answer.c", **values)
        starting_points |= {name: render(name, **values) for name in STARTING_POINTS}
    if plan:
        generated, editable = project_files(plan, values)
        files, starting_points = files | generated, starting_points | editable
    files |= {name: text for name, text in starting_points.items() if not (folder / name).exists()}
    try:
        (folder / "vox54_core").mkdir(parents=True, exist_ok=True)
        for name in files.keys() & {PRIVATE, KEY}:
            (folder / name).touch(0o600)
        for name in {f"vox54_core/{name}" for name in (*source_names(), *RETIRED)} - files.keys():
            (folder / name).unlink(missing_ok=True)
        for name, text in files.items():
            (folder / name).write_bytes(text.encode())
    except OSError as error:
        raise Vox54Error(f"cannot write {error.filename or folder}: {error.strerror}") from error
