"""The part of a store that enrols, verifies, calibrates and removes people."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from vox54.audio import finding, recordings
from vox54.audio.finding import Audio, Source
from vox54.audio.live import AnyAudio, Live
from vox54.base.arguments import PathLike, listed, path_of
from vox54.base.arrays import Arrays, pack
from vox54.base.errors import NotEnoughSpeechError, Vox54Error
from vox54.base.names import canonical, new_name
from vox54.base.parallel import each
from vox54.frontend.front_end import Segments
from vox54.storage.conversion import convert
from vox54.storage.database import Database, Entry, transaction
from vox54.storage.revision import Revision, revise
from vox54.systems.kept_speech import segment_count
from vox54.systems.system import TELEPHONE_RATE, System
from vox54.thresholds.calibration import require_rate
from vox54.verification.addition import added_to, require_addable
from vox54.verification.counts import require_counts, take_labels
from vox54.verification.digits import NEEDED_SECONDS, enrol_digits, record_counts
from vox54.verification.enrolment import enrol, hear, site_voices_in
from vox54.verification.identification import Identification, identification
from vox54.verification.listening import record_enrolment
from vox54.verification.speakers import Enrolled
from vox54.verification.validation import Quality, validate
from vox54.verification.verifier import Result, Verifier, verify, verify_all

DEFAULT_PATH = "voices.db"
SPARE_RECIPES = "vq", "neural"  # site voices are kept under these too, in case people move to one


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


@dataclass(frozen=True)
class Calibration:
    """What `calibrate` did. `false_accepts` is the fraction that the thresholds now aim at."""

    false_accepts: float
    site_voices: int
    without_speech: list[str]
    moved: list[str]
    thresholds: dict[str, float]
    members: dict[str, str]  # the recordings or folders that were left out as an enrolled person's voice, and whose


class People:
    """The people in the SQLite file at `path`. `Store` describes the arguments that its methods share."""

    def __init__(self, path: PathLike = DEFAULT_PATH) -> None:
        self.path = path_of("a store", path)

    def enroll(
        self,
        name: str,
        audio: AnyAudio,
        *,
        recipe: PathLike | None = None,
        phrase: bool = False,
        digits: bool = False,
        replace: bool = False,
        add: bool = False,
        sounds_like: Sequence[str] = (),
        rate: int | None = None,
    ) -> Enrolment:
        """Trains and stores a model, and sets every threshold that the new voice bears on.

        With no `recipe`, the person keeps theirs, or takes the store's. With `phrase`, the audio is takes of one short
        phrase: a recording each, or with pauses between. With `digits`, each recording is a count from 0 to 9. A
        voice that is already enrolled under another name is refused, unless that name is among `sounds_like`. So is
        audio that cannot give a safe model. With `add`, the audio joins the model of someone who is enrolled.
        """
        name, sounds_like = canonical(name), listed("sounds_like", sounds_like)
        if add and (recipe is not None or phrase or digits or replace):
            raise Vox54Error(
                "--add keeps the person's recipe, so it takes no --recipe, --phrase, --digits or --replace"
            )
        with transaction(self.path) as database:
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
            (alike, moved), group = placed(revision, person, allowed), revision.group(system)
            return Enrolment(
                **vars(Entry.of(group.people[name].speaker)),
                needed_seconds=NEEDED_SECONDS if digits else system.recipe.vad.durations.needed,
                takes=len(sources) if digits else segment_count(person.kept) if system.recipe.phrase else None,
                without_speech=[] if digits else _without_speech(sources, [recording.segments for recording in heard]),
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

        return revise(self.path, check, plan)

    def verify(self, name: str, audio: AnyAudio, *, prompt: str | None = None, rate: int | None = None) -> Result:
        """Whether `audio` is the person `name`, and says any `prompt`. Several recordings are heard as one."""
        with transaction(self.path) as database:
            speaker = database.speaker(name)
        return verify(speaker, audio, rate, prompt=prompt)

    def verifier(self, name: str, *, prompt: str | None = None) -> Verifier:
        """A streaming verifier, for one attempt."""
        with transaction(self.path) as database:
            return Verifier(database.speaker(name), prompt)

    def identify(self, audio: Audio, *, rate: int | None = None) -> Identification:
        """Ranks everyone, and names the best if an impostor would rarely score so well against anyone."""
        with transaction(self.path) as database:
            groups = [database.speakers(system=system) for system in database.require_people()]
            false_accepts = database.false_accepts
        groups = [g for speakers in groups if (g := [speaker for speaker in speakers if speaker.is_intact])] or groups
        sources = finding.find(audio)
        results = [verify_all(g, recordings.load(sources, to_rate=g[0].system.rate, rate=rate)) for g in groups]
        if not (found := identification(list(zip(groups, results, strict=True)), false_accepts)):
            recordings.note_assumed_layouts(sources, rate)
        return found

    def calibrate(
        self,
        audio: Audio | None = None,
        *,
        false_accepts: float | None = None,
        forget: bool = False,
        rate: int | None = None,
    ) -> Calibration:
        """Sets every threshold, to aim at the fraction `false_accepts`. What is not given stays as it was.

        `audio` is people who are not enrolled, recorded at the site. It replaces earlier site voices, and `forget`
        erases them. If the recordings lie in several folders, each folder is one voice; otherwise each recording is.
        An enrolled person's own voice is left out. Later enrolments use the same rate and site voices.
        """
        if false_accepts is not None:
            require_rate(false_accepts)
            false_accepts = float(false_accepts)

        def check(database: Database) -> None:
            if not (forget and audio is None and self.path.is_file()):
                database.require_people()

        with transaction(self.path) as database:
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

        return revise(self.path, check, plan)

    def speakers(self) -> list[Entry]:
        """Everyone, in order of enrolment."""
        with transaction(self.path) as database:
            everyone = database.everyone()
        return [person if isinstance(person, Entry) else Entry.of(person) for person in everyone]

    def remove(self, name: str) -> list[str]:
        """Erases a person's model, kept speech and level. Returns the people whose thresholds or models changed."""

        def plan(revision: Revision) -> list[str]:
            revision.remove(canonical(name))
            return revision.update()

        return revise(self.path, lambda database: database.enrolled_name(name), plan)

    def rename(self, name: str, new: str) -> None:
        """Gives a person a new name, with their model, level and any lock. The log and exports keep the old one."""
        convert(self.path)
        with transaction(self.path, write=True) as database:
            name, others = database.enrolled_name(name), database.names()
            if (new := new_name(new, [other for other in others if other != name])) in others:
                raise Vox54Error(f"{new!r} is already enrolled; choose another name")
            database.rename(name, new)

    def exported(self) -> list[str]:
        """The people who have been in an export, which any change to them puts out of date."""
        with transaction(self.path) as database:
            return database.exported()


def placed(revision: Revision, person: Enrolled, allowed: Sequence[str]) -> tuple[list[str], list[str]]:
    """Puts a person in place of any with their name. Returns whom they sound like, and who else was changed by it.

    They are refused if they sound like anyone who is not `allowed`.
    """
    name, system = person.speaker.name, person.speaker.system
    revision.take_out(name, system)
    [alike] = revision.group(system).owners_of([person.kept])
    _refuse_same_voice(name, [other for other in alike if other not in allowed])
    revision.add(person)
    return alike, [other for other in revision.update() if other != name]


def _refuse_same_voice(name: str, owners: Sequence[str]) -> None:
    if owners:
        options = " ".join(f"--sounds-like {shlex.quote(owner)}" for owner in owners)
        raise Vox54Error(
            f"the voice given for {name!r} is already enrolled as {' and '.join(map(repr, owners))}; use that name or"
            f" remove it, or if this is another person, add {options}"
        )


def _read_all(system: System, sources: Sequence[Source], rate: int | None) -> list[Segments]:
    return each(lambda source: hear(system, source, rate).segments, sources, "Listening")


def _without_speech(sources: Sequence[Source], found: Sequence[Segments]) -> list[str]:
    return [finding.describe(source) for source, segments in zip(sources, found, strict=True) if not segments]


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
    return voices, _without_speech(sources, found)
