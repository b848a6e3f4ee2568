"""The part of a store that enrols, verifies, calibrates and removes people."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from vox54.audio import recordings
from vox54.audio.live import AnyAudio, Live
from vox54.audio.recordings import Audio, Source
from vox54.base.arguments import PathLike
from vox54.base.parallel import each
from vox54.frontend.front_end import Segments
from vox54.storage.database import transaction
from vox54.systems.system import TELEPHONE_RATE, System
from vox54.thresholds.calibration import require_rate
from vox54.verification.enrolment import enrol, read_segments, site_voices_in
from vox54.verification.identification import Identification, identification
from vox54.verification.listening import record
from vox54.verification.speakers import Speaker, canonical
from vox54.verification.verifier import Result, Verifier, verify, verify_all

DEFAULT_PATH = "voices.db"


@dataclass(frozen=True)
class Entry:
    """One enrolled person, as `vox54 list` shows them."""

    name: str
    recipe: str
    speech_seconds: float
    threshold: float
    phrase: bool


@dataclass(frozen=True)
class Enrolment(Entry):
    """What `enroll` did."""

    needed_seconds: float
    takes: int | None  # of a phrase
    without_speech: list[str]  # recordings that were left out
    moved: list[str]  # other people whose thresholds or models changed, and whose exports are out of date


@dataclass(frozen=True)
class Calibration:
    """What `calibrate` did. `false_accepts` is the fraction that the thresholds now aim at."""

    false_accepts: float
    site_voices: int
    without_speech: list[str]
    moved: list[str]
    thresholds: dict[str, float]


class People:
    """The people in the SQLite file at `path`. `Store` describes the arguments that its methods share."""

    def __init__(self, path: PathLike = DEFAULT_PATH) -> None:
        self.path = Path(path)

    def enroll(
        self,
        name: str,
        audio: AnyAudio,
        *,
        recipe: PathLike | None = None,
        phrase: bool = False,
        replace: bool = False,
        rate: int | None = None,
    ) -> Enrolment:
        """Trains and stores a model, and sets every threshold that the new voice bears on.

        With no `recipe`, the person keeps theirs, or takes the store's. With `phrase`, the audio is takes of one short
        phrase: a recording each, or with pauses between.
        """
        name = canonical(name)
        with transaction(self.path) as database:
            system = database.system_for(name, recipe, phrase)
            database.require_vacancy(name, system, replace)
        if isinstance(audio, Live):
            audio, rate = record(audio, system.front_end, enrolling=True), system.rate
        found = _read_all(system, sources := recordings.find(audio), rate)
        wideband = recordings.lowest_rate(sources, rate) > TELEPHONE_RATE
        person = enrol(name, system, [segment for segments in found for segment in segments], wideband=wideband)

        with transaction(self.path, write=True, create=True) as database:
            replaced = database.replaced(name, replace)
            database.remove(name)
            database.add(person)
            systems = {s.system.fingerprint: s.system for s in [*replaced, person.speaker]}.values()
            moved = [other for s in systems for other in database.group(s).update(None if replaced else name)]
            entry = _entry(database.speaker(name))
        return Enrolment(
            **vars(entry),
            needed_seconds=system.recipe.vad.durations.needed,
            takes=len(person.segments) if entry.phrase else None,
            without_speech=_without_speech(sources, found),
            moved=[other for other in moved if other != name],
        )

    def verify(self, name: str, audio: AnyAudio, *, rate: int | None = None) -> Result:
        """Whether `audio` is the person `name`. Several recordings are heard as one."""
        with transaction(self.path) as database:
            speaker = database.speaker(name)
        return verify(speaker, audio, rate)

    def verifier(self, name: str) -> Verifier:
        """A streaming verifier, for one attempt."""
        with transaction(self.path) as database:
            return Verifier(database.speaker(name))

    def identify(self, audio: Audio, *, rate: int | None = None) -> Identification:
        """Ranks everyone, and names the best if an impostor would rarely score so well against anyone."""
        with transaction(self.path) as database:
            groups = [database.speakers(system=system) for system in database.require_people()]
            false_accepts = database.false_accepts
        sources = recordings.find(audio)
        results = [verify_all(g, recordings.load(sources, to_rate=g[0].system.rate, rate=rate)) for g in groups]
        return identification(list(zip(groups, results, strict=True)), false_accepts)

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
        Later enrolments use the same rate and site voices.
        """
        if false_accepts is not None:
            require_rate(false_accepts)
        with transaction(self.path) as database:
            systems = database.require_people()
        voices, without_speech = ([], []) if audio is None else _read_site(systems, recordings.find(audio), rate)

        with transaction(self.path, write=True) as database:
            if false_accepts is not None:
                database.false_accepts = false_accepts
            if voices or forget:
                database.replace_site_voices(voices)
            groups = [database.group(system) for system in database.require_people()]
            moved = [name for group in groups for name in group.calibrate()]
            count = max(len(group.site_voices()) for group in groups)
            thresholds = {speaker.name: speaker.threshold for speaker in database.speakers()}
            return Calibration(database.false_accepts, count, without_speech, moved, thresholds)

    def speakers(self) -> list[Entry]:
        """Everyone, in order of enrolment."""
        with transaction(self.path) as database:
            return [_entry(speaker) for speaker in database.speakers()]

    def remove(self, name: str) -> list[str]:
        """Erases a person's model, features and level. Returns the people whose thresholds or models changed."""
        with transaction(self.path, write=True) as database:
            speaker = database.speaker(name)
            database.remove(speaker.name)
            database.access.forget(speaker.name)
            return database.group(speaker.system).update()


def _entry(speaker: Speaker) -> Entry:
    recipe = speaker.system.recipe
    return Entry(speaker.name, recipe.name, speaker.speech_seconds, speaker.threshold, recipe.phrase)


def _read_all(system: System, sources: Sequence[Source], rate: int | None) -> list[Segments]:
    return each(lambda source: read_segments(system, source, rate), sources, "Listening")


def _without_speech(sources: Sequence[Source], found: Sequence[Segments]) -> list[str]:
    return [recordings.describe(source) for source, segments in zip(sources, found, strict=True) if not segments]


def _read_site(
    systems: Sequence[System], sources: Sequence[Source], rate: int | None
) -> tuple[list[tuple[System, Segments]], list[str]]:
    """Each site voice under each system, and the recordings that hold no speech."""
    voices: list[tuple[System, Segments]] = []
    for system in systems:
        found = _read_all(system, sources, rate)
        voices += [(system, segments) for segments in site_voices_in(system, sources, found)]
    return voices, _without_speech(sources, found)
