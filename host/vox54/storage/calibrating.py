"""Sets the thresholds of a store, with any voices that were recorded at its site."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from vox54.audio import finding
from vox54.audio.finding import Audio, Source
from vox54.base.arrays import Arrays
from vox54.base.errors import NotEnoughSpeechError
from vox54.base.parallel import each
from vox54.frontend.front_end import Segments
from vox54.storage.database import Database, transaction
from vox54.storage.revision import Revision, revise
from vox54.systems.system import System
from vox54.thresholds.calibration import require_rate
from vox54.verification.enrolment import hear, left_out, site_voices_in

SPARE_RECIPES = "vq", "neural"  # site voices are kept under these too, in case people move to one


@dataclass(frozen=True)
class Calibration:
    """What `calibrate` did. `false_accepts` is the fraction that the thresholds now aim at."""

    false_accepts: float
    site_voices: int
    without_speech: list[str]
    moved: list[str]
    thresholds: dict[str, float]
    members: dict[str, str]  # the recordings or folders that were left out as an enrolled person's voice, and whose


def calibrate(
    path: Path, audio: Audio | None, false_accepts: float | None, forget: bool, rate: int | None
) -> Calibration:
    """As `Store.calibrate`, for the store at `path`."""
    if false_accepts is not None:
        require_rate(false_accepts)
        false_accepts = float(false_accepts)

    def check(database: Database) -> None:
        if not (forget and audio is None and path.is_file()):
            database.require_people()

    with transaction(path) as database:
        check(database)
        systems = database.systems()
        modes = sorted({system.recipe.phrase for system in systems if audio is not None})
        spares = [database.system_for(None, recipe, phrase) for phrase in modes for recipe in SPARE_RECIPES]
    heard, without_speech = ({}, []) if audio is None else _read_site(systems, spares, finding.find(audio), rate)

    def plan(revision: Revision) -> Calibration:
        revision.false_accepts = false_accepts or revision.false_accepts
        members = {
            place: owners[0]
            for system, voices in heard.items()
            for place, owners in zip(voices, revision.group(system).owners_of(list(voices.values())), strict=True)
            if owners
        }
        visitors = {
            system: kept
            for system, voices in heard.items()
            if (kept := [voice for place, voice in voices.items() if place not in members])
        }
        if forget or any(system in visitors for system in systems):
            revision.replace_site_voices(visitors)
        moved = revision.calibrate()
        groups = [revision.group(system) for system in revision.systems]
        count = max((len(group.site()) for group in groups), default=0)
        thresholds = {speaker.name: speaker.threshold for group in groups for speaker in group.speakers()}
        return Calibration(revision.false_accepts, count, without_speech, moved, thresholds, members)

    return revise(path, check, plan)


def _read_all(system: System, sources: Sequence[Source], rate: int | None) -> list[Segments]:
    return each(lambda source: hear(system, source, rate).segments, sources, "Listening")


def _read_site(
    systems: Sequence[System], spares: Sequence[System], sources: Sequence[Source], rate: int | None
) -> tuple[dict[System, dict[str, Arrays]], list[str]]:
    """The site voices under each system and each further spare one, and the recordings that hold no speech."""
    voices = {}
    for system in systems:
        found = _read_all(system, sources, rate)
        voices[system] = site_voices_in(system, sources, found)
        if not voices[system]:
            raise NotEnoughSpeechError("the site recordings hold too little speech; the thresholds are unchanged")
    for spare in spares:
        if all(spare.fingerprint != system.fingerprint for system in systems):
            voices[spare] = site_voices_in(spare, sources, _read_all(spare, sources, rate))
    return voices, left_out(sources, found)
