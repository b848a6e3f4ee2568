"""The store of enrolled speakers: the Python face of most commands."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from vox54 import audio as recordings
from vox54.access import AccessControl
from vox54.arrays import Words
from vox54.audio import Audio, Source
from vox54.c54x import boards
from vox54.calibration import checked_rate
from vox54.database import Database, transaction
from vox54.errors import NotEnoughSpeechError, Vox54Error
from vox54.frontend import Pieces
from vox54.live import Heard, Live, record, samples_of
from vox54.parallel import each
from vox54.recipe import DEFAULT, TELEPHONE_RATE, PathLike
from vox54.speakers import PANEL, Speaker, calibrated, canonical, enrol, hear, sample_of, trained_together
from vox54.speech import durations
from vox54.system import System
from vox54.verifier import Identification, Result, Verifier, identification, verify_all

if TYPE_CHECKING:
    from vox54.c54x.simulation import Simulation

DEFAULT_PATH = "voices.db"


@dataclass(frozen=True)
class Entry:
    name: str
    recipe: str
    speech_seconds: float
    threshold: float
    phrase: bool

    @classmethod
    def of(cls, speaker: Speaker) -> "Entry":
        recipe = speaker.system.recipe
        return cls(speaker.name, recipe.name, speaker.speech_seconds, speaker.threshold, recipe.phrase)


@dataclass(frozen=True)
class Enrolment(Entry):
    needed_seconds: float
    takes: int | None  # of a phrase
    without_speech: list[str]  # recordings that were left out
    moved: list[str]  # other people whose thresholds or models changed, and whose exports are out of date


@dataclass(frozen=True)
class Calibration:
    false_accepts: float
    site_voices: int
    without_speech: list[str]
    moved: list[str]
    thresholds: dict[str, float]


class Store(AccessControl):
    """The speakers in one SQLite file, which the first enrolment creates. Each call is one transaction.

    `audio` is a file, a folder, an int16 array, or a list of those; to enrol, verify or access, also a `Microphone` or
    a `Pipe`. `rate` is the sample rate of arrays and of files with no header.
    """

    def __init__(self, path: PathLike = DEFAULT_PATH) -> None:
        self.path = Path(path)

    def enroll(
        self,
        name: str,
        audio: Heard,
        *,
        recipe: PathLike = DEFAULT,
        phrase: bool = False,
        replace: bool = False,
        rate: int | None = None,
    ) -> Enrolment:
        """Trains and stores a model, and sets every threshold that the new voice bears on.

        With `phrase`, the audio is takes of one short phrase: a recording each, or with pauses between.
        """
        name, system = canonical(name), System.named(recipe, phrase)
        with transaction(self.path) as database:
            database.require_vacancy(name, system, replace)
        if isinstance(audio, Live):
            audio, rate = record(audio, system.front_end, enrolling=True), system.rate
        heard = _hear_all(system, sources := recordings.find(audio), rate)
        wideband = recordings.lowest_rate(sources, rate) > TELEPHONE_RATE
        speaker, kept = enrol(name, system, [piece for pieces in heard for piece in pieces])

        with transaction(self.path, write=True, create=True) as database:
            replaced = database.replaced(name, replace)
            database.remove(name)
            database.add(speaker, kept, wideband)
            systems = {s.system.fingerprint: s.system for s in [*replaced, speaker]}.values()
            moved = [other for other in _regroup(database, systems, None if replaced else name) if other != name]
            entry = Entry.of(database.speaker(name))
        needed, takes = durations(system.recipe).needed, len(kept) if entry.phrase else None
        return Enrolment(
            **vars(entry),
            needed_seconds=needed,
            takes=takes,
            without_speech=_without_speech(sources, heard),
            moved=moved,
        )

    def verify(self, name: str, audio: Heard, *, rate: int | None = None) -> Result:
        """Whether `audio` is the person `name`. Several recordings are heard as one."""
        with transaction(self.path) as database:
            speaker = database.speaker(name)
            needs_wideband = database.is_wideband(speaker.name) and not speaker.system.recipe.judges_telephone
        audio = audio if isinstance(audio, Live) else recordings.find(audio)
        [result] = verify_all([speaker], samples_of(audio, speaker.system.front_end, rate))
        if result.verdict == "reject" and needs_wideband and _is_telephone_band(audio, rate):
            raise Vox54Error(
                f"the audio is telephone-band, which {speaker.system.recipe.name} cannot judge against a wideband"
                f" enrolment; record at {speaker.system.rate} Hz or more, enrol over the same line, or use vq or neural"
            )
        return result

    def verifier(self, name: str) -> Verifier:
        """A streaming verifier, for one attempt."""
        with transaction(self.path) as database:
            return Verifier(database.speaker(name))

    def identify(self, audio: Audio, *, rate: int | None = None) -> Identification:
        """Ranks everyone, and names the best if a stranger would rarely score so well against anyone."""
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
        """Sets every threshold. What is not given stays as it was, and later enrolments use it too.

        `audio` is people who are not enrolled, recorded at the site. It replaces earlier site voices, and `forget`
        erases them. If the recordings lie in several folders, each folder is one voice; otherwise each recording is.
        """
        if false_accepts is not None:
            checked_rate(false_accepts)
        with transaction(self.path) as database:
            systems = database.require_people()
        voices, without_speech = ([], []) if audio is None else _hear_site(systems, audio, rate)

        with transaction(self.path, write=True) as database:
            if false_accepts is not None:
                database.false_accepts = false_accepts
            if voices or forget:
                database.replace_site_voices(voices)
            systems = database.require_people()
            moved = _recalibrate(database, systems)
            count = max(len(database.site_voices(system)) for system in systems)
            thresholds = {speaker.name: speaker.threshold for speaker in database.speakers()}
            return Calibration(database.false_accepts, count, without_speech, moved, thresholds)

    def speakers(self) -> list[Entry]:
        """Everyone, in order of enrolment."""
        with transaction(self.path) as database:
            return [Entry.of(speaker) for speaker in database.speakers()]

    def remove(self, name: str) -> list[str]:
        """Erases a person's model, features and level. Returns the people whose thresholds or models changed."""
        with transaction(self.path, write=True) as database:
            speaker = database.speaker(name)
            database.remove(speaker.name)
            database.ledger.forget(speaker.name)
            return _regroup(database, [speaker.system])

    def export(
        self, folder: PathLike, *, speakers: Sequence[str] = (), target: str | None = None, assembly: bool = True
    ) -> list[str]:
        """Writes C for the named speakers, or for everyone. Returns their names, in the order of `vox54_speakers`.

        With a `target`, "c5402" or "c5416", it is a Code Composer project too.
        """
        from vox54.export import write_project

        names = [speakers] if isinstance(speakers, str) else speakers
        with transaction(self.path) as database:
            database.require_people("export a --recorder, " if target else "")
            chosen = [database.speaker(name) for name in dict.fromkeys(names)] or database.speakers()
        write_project(Path(folder), chosen, target, assembly)
        return [speaker.name for speaker in chosen]

    def export_unit(
        self,
        folder: PathLike,
        unit: str,
        *,
        target: str,
        recipe: PathLike | None = None,
        phrase: bool = False,
        assembly: bool = True,
    ) -> None:
        """Writes a Code Composer project for a door unit, with its key. By default it has the recipe of the people."""
        from vox54.export import write_unit

        with transaction(self.path) as database:
            found, systems = self._unit(database, unit), database.systems()
        if recipe is None and not phrase and len(systems) > 1:
            raise Vox54Error("the people have different recipes, and a unit holds one; choose it with --recipe")
        system = systems[0] if systems and recipe is None and not phrase else System.named(recipe or DEFAULT, phrase)
        write_unit(Path(folder), system, found, target, assembly)

    def simulate(
        self,
        name: str,
        audio: Audio,
        *,
        target: str = boards.DEFAULT,
        program: PathLike | None = None,
        cycle_limit: int | None = None,
        rate: int | None = None,
    ) -> "Simulation":
        """Verifies on the simulated C54x, and compares with the native build. `audio` is taken to the codec's rate.

        It runs the assembly that ships with vox54, or else `program`: an exported firmware as TI's linker wrote it.
        """
        from vox54.c54x.programs import simulate_firmware
        from vox54.c54x.simulation import simulate

        with transaction(self.path) as database:
            board, speaker = boards.board_named(target), database.speaker(name)

        def load(codec_rate: int) -> Words:
            return recordings.load(audio, to_rate=codec_rate, rate=rate)

        if program is None:
            return simulate(board, speaker, load)
        return simulate_firmware(board, speaker, load, program, cycle_limit)


def _is_telephone_band(audio: Heard, rate: int | None) -> bool:
    return not isinstance(audio, Live) and recordings.lowest_rate(audio, rate) <= TELEPHONE_RATE


def _hear_all(system: System, sources: Sequence[Source], rate: int | None) -> list[list[Words]]:
    return each(lambda source: hear(system, source, rate), sources, "Listening")


def _without_speech(sources: Sequence[Source], heard: Sequence[Pieces]) -> list[str]:
    return [recordings.describe(source) for source, pieces in zip(sources, heard, strict=True) if not pieces]


def _hear_site(systems: list[System], audio: Audio, rate: int | None) -> tuple[list[tuple[System, Pieces]], list[str]]:
    sources = recordings.find(audio)
    parents = [source.parent if isinstance(source, Path) else None for source in sources]
    in_subfolders = len(set(parents)) > 1
    voices: list[tuple[System, Pieces]] = []
    for system in systems:
        heard = _hear_all(system, sources, rate)
        by_voice: dict[Path | int, list[Words]] = defaultdict(list)
        for n, (parent, pieces) in enumerate(zip(parents, heard, strict=True)):
            by_voice[parent if parent and in_subfolders else n] += pieces
        if not (found := [kept for pieces in by_voice.values() if (kept := sample_of(system, pieces))]):
            raise NotEnoughSpeechError("the site recordings hold too little speech; the thresholds are unchanged")
        voices += [(system, pieces) for pieces in found]
    return voices, _without_speech(sources, heard)


def _regroup(database: Database, systems: Iterable[System], newcomer: str | None = None) -> list[str]:
    """After someone has come or gone. Returns the names whose thresholds or models changed."""
    moved = []
    for system in systems:
        if system.matcher.most_together:
            for speaker, _ in trained_together(database.panel(system)):
                database.save_voice(speaker)
                moved.append(speaker.name)
            _recalibrate(database, [system])
        else:
            moved += _recalibrate(database, [system], newcomer)
    return moved


def _recalibrate(database: Database, systems: Iterable[System], newcomer: str | None = None) -> list[str]:
    """Returns the names whose thresholds changed. A `newcomer` outside the panel bears on no threshold but theirs."""
    moved = []
    for system in systems:
        panel = database.panel(system, PANEL)
        in_panel = any(member.name == newcomer for member, _ in panel)
        before = database.speakers(name=None if in_panel else newcomer, system=system)
        after = calibrated(before, panel, database.site_voices(system), database.false_accepts)
        for old, new in zip(before, after, strict=True):
            database.save_threshold(new)
            if new.threshold_q10 != old.threshold_q10:
                moved.append(new.name)
    return moved
