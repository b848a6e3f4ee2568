"""Writes a folder of C that verifies the chosen speakers. docs/reference/c.md describes it."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from vox54.access.link.models import room_for
from vox54.base.arguments import PathLike, path_of
from vox54.base.errors import Vox54Error
from vox54.base.templates import Templates
from vox54.core import native
from vox54.core.structs import Struct
from vox54.frontend.resampling import filter_struct
from vox54.recipes.files import DEFAULT
from vox54.storage.access_tables import Unit
from vox54.systems.system import System
from vox54.targets import NAMES, target_named
from vox54.targets.base import Door, Options, Project
from vox54.targets.csource import definition, initialiser, string_literal
from vox54.targets.folder import require_in_step, starting_points_for, write_files
from vox54.targets.limits import limits_of
from vox54.targets.sources import core_sources, link_sources, prompt_sources, source_names
from vox54.verification.speakers import Speaker

GENERATED = "vox54_tables.h", "vox54_speakers.h", "vox54_core/vox54_limits.h"
STARTING_POINTS = "example.c", "Makefile"  # users edit these, so they are never overwritten
PRIVATE, KEY = "vox54_speakers.h", "vox54_unit.h"  # biometric data, and a secret
KNOWN_ANSWER = "vox54_known_answer.c"
BUILT = tuple(program + suffix for program in ("example", "vox54_known_answer") for suffix in ("", ".o", ".exe"))

_render = Templates("vox54.targets").render


def export_recorder(
    folder: PathLike,
    *,
    target: str,
    recipe: PathLike = DEFAULT,
    assembly: bool = True,
    codec_rate: int | None = None,
    ccs: str | None = None,
) -> None:
    """Writes a chip's project with no speakers, to record the first people through the board's microphone."""
    system = System.named(recipe)
    _export(path_of("a folder", folder), system, [], _project(target, system, {}, Options(assembly, codec_rate, ccs)))


def _project(
    target: str | None, system: System, models: Mapping[str, Struct], options: Options, door: Door | None = None
) -> Project:
    options.require_valid(system, target)
    if target is None:
        return Project(resampling_filter=filter_struct(options.codec_rate or system.rate, system.rate))
    return target_named(target).project(system, models, options, door)


def write_unit(folder: Path, system: System, unit: Unit, target: str, options: Options) -> None:
    """Writes a chip's project for a door unit, which holds the unit's key and gets each model from the server."""
    room, (words, longs) = room_for(system), system.largest_model().words_and_longs()
    project = _project(target, system, {}, options, Door(room.words + 2 * room.longs, unit.counter))
    values = {"unit": unit, "key": np.array(list(unit.key), np.int16), "room": room, "words": words, "longs": longs}
    header = _render(KEY, **values, definition=definition, initialiser=initialiser, string_literal=string_literal)
    _export(folder, system, [], project, unit_header=header)


def write_project(folder: Path, speakers: Sequence[Speaker], target: str | None, options: Options) -> None:
    """Writes the core with the models of these speakers, who must share a system, and any target's project."""
    system = speakers[0].system
    if other := next((s for s in speakers if s.system.fingerprint != system.fingerprint), None):
        raise Vox54Error(
            f"{speakers[0].name!r} and {other.name!r} have different recipes or backgrounds, and an export holds one;"
            " choose people with --speaker"
        )
    if target is None and (earlier := [name for name in NAMES if target_named(name).has_project_in(folder)]):
        raise Vox54Error(
            f"{folder} holds a project that must stay in step with its speakers; add --target {earlier[0]}"
        )
    if target is not None and (prompted := next((s for s in speakers if s.digits is not None), None)):
        raise Vox54Error(
            f"{prompted.name!r} must be prompted, and a stand-alone firmware has no secure source of prompts;"
            " export a door unit with --unit, or choose other people with --speaker"
        )
    models = {speaker.name: speaker.model for speaker in speakers}
    project = _project(target, system, models, options)
    _export(folder, system, speakers, project, clips_from_codec=target is None or options.codec_rate is not None)


def _export(
    folder: Path,
    system: System,
    speakers: Sequence[Speaker],
    project: Project,
    *,
    unit_header: str | None = None,
    clips_from_codec: bool = False,
) -> None:
    require_in_step(folder, project.required)
    session = native.Session(system.struct, [speaker.model for speaker in speakers])
    session.listen(native.resample(project.resampling_filter, native.known_signal()))
    prompted = any(speaker.digits is not None for speaker in speakers)
    values = {
        "prompted": prompted,
        "recipe": system.recipe,
        "tables": system.struct,
        "model_type": native.MODEL_TYPES[system.recipe.matcher],
        "limits": limits_of(system, project.resampling_filter),
        "door": unit_header is not None,
        "speakers": speakers,
        "answers": session.outcomes(),
        "resampling_filter": project.resampling_filter,
        "codec_rate": project.resampling_filter["from_rate"] if project.resampling_filter else system.rate,
        "clips_from_codec": clips_from_codec,
        "project": project,
        "definition": definition,
        "string_literal": string_literal,
    }

    sources = core_sources(system.recipe) + (link_sources() if unit_header else prompt_sources() * prompted)
    files = {f"vox54_core/{source.name}": source.read_text(encoding="utf-8") for source in sources}
    files |= {name: _render(Path(name).name, **values) for name in GENERATED} | dict(project.generated)
    starting_points = dict(project.starting_points)
    if unit_header:
        files[KEY] = unit_header
    if speakers:
        files[KNOWN_ANSWER] = _render(KNOWN_ANSWER, **values)
        starting_points = {name: _render(name, **values) for name in STARTING_POINTS} | starting_points
    files |= starting_points_for(folder, starting_points)

    # The users' Makefile compiles all of vox54_core/, so nothing of another recipe or release may stay there.
    ours = {*(f"vox54_core/{name}" for name in source_names()), *project.retired}
    if (folder / PRIVATE).exists():  # nor may the key or the models of an earlier export, in any form
        ours |= {KEY, KNOWN_ANSWER, *BUILT, *project.built}
    write_files(folder, files, private=(PRIVATE, KEY), stale=ours - files.keys())
