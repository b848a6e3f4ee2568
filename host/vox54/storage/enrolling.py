"""Enrols a person in a store, from their audio to the commit."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

from vox54.audio import finding, recordings
from vox54.audio.live import AnyAudio, Live
from vox54.base.arguments import PathLike
from vox54.base.arrays import pack
from vox54.base.errors import Vox54Error
from vox54.base.parallel import each
from vox54.storage.database import Database, Entry, transaction
from vox54.storage.revision import Revision, revise
from vox54.systems.kept_speech import segment_count
from vox54.systems.system import TELEPHONE_RATE
from vox54.verification.addition import added_to, require_addable
from vox54.verification.counts import require_counts, take_labels
from vox54.verification.digits import NEEDED_SECONDS, enrol_digits, record_counts
from vox54.verification.enrolment import enrol, hear, left_out
from vox54.verification.listening import record_enrolment
from vox54.verification.validation import Quality, validate


class Request(NamedTuple):
    """The arguments of `Store.enroll` that say who is enrolled, and how."""

    name: str
    recipe: PathLike | None
    phrase: bool
    digits: bool
    replace: bool
    add: bool
    sounds_like: Sequence[str]


@dataclass(frozen=True)
class Enrolment(Entry):
    """What `enroll` did."""

    needed_seconds: float
    takes: int | None  # of a phrase, or of the count
    without_speech: list[str]  # recordings that were left out
    moved: list[str]  # other people whose thresholds or models changed, and whose exports are out of date
    site_voices: int  # that the threshold allows for
    carried_over: bool  # whether, for want of any, it allows for what they scored under another recipe
    sounds_like: list[str]  # people whom this person may pass as, and who may pass as them
    quality: Quality  # of the audio


def enroll(path: Path, request: Request, audio: AnyAudio, rate: int | None) -> Enrolment:
    """As `Store.enroll`, for the store at `path`."""
    name, recipe, phrase, digits, replace, add, sounds_like = request
    if add and (recipe is not None or phrase or digits or replace):
        raise Vox54Error("--add keeps the person's recipe, so it takes no --recipe, --phrase, --digits or --replace")
    with transaction(path) as database:
        if earlier := database.person(name) if add else None:
            require_addable(earlier.speaker)
            system = earlier.speaker.system
        else:
            system, digits = database.enrolment_of(name, recipe, phrase, digits)
        database.require_vacancy(name, system, replace or add)
        allowed = [database.enrolled_name(other) for other in sounds_like]
    if isinstance(audio, Live):
        audio = record_counts(audio, system) if digits else record_enrolment(audio, system.front_end)
        rate = system.rate
    heard = each(partial(hear, system, rate=rate), sources := finding.find(audio), "Listening")
    samples, labels = [recording.samples for recording in heard], take_labels(sources)
    if digits:
        require_counts(system, samples, labels)
    quality, wideband = validate(samples, system, digits), recordings.lowest_rate(sources, rate) > TELEPHONE_RATE
    if earlier:
        person = added_to(earlier, heard, wideband=wideband, strict=True)
    elif digits:
        person = enrol_digits(name, system, samples, labels, wideband=wideband, strict=True)
    else:
        person = enrol(name, system, heard, wideband=wideband, strict=True)

    def plan(revision: Revision) -> Enrolment:
        (alike, moved), group = revision.place(person, allowed), revision.group(system)
        return Enrolment(
            **vars(Entry.of(group.people[name].speaker)),
            needed_seconds=NEEDED_SECONDS if digits else system.recipe.vad.durations.needed,
            takes=len(sources) if digits else segment_count(person.kept) if system.recipe.phrase else None,
            without_speech=[] if digits else left_out(sources, [recording.segments for recording in heard]),
            moved=moved,
            site_voices=(site_voices := len(group.site())),
            carried_over=not site_voices and revision.site_excess is not None,
            sounds_like=alike,
            quality=quality,
        )

    def check(database: Database) -> None:
        database.require_vacancy(name, system, replace or add)
        if earlier and pack(database.speaker(name).parameters) != pack(earlier.speaker.parameters):
            raise Vox54Error(f"{name!r} was enrolled again meanwhile; add the recordings once more")

    return revise(path, check, plan)
