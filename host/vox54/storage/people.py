"""The part of a store that enrols, verifies, calibrates and removes people."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from vox54.audio import finding, recordings
from vox54.audio.finding import Audio
from vox54.audio.live import AnyAudio
from vox54.base.arguments import PathLike, listed, path_of
from vox54.base.errors import Vox54Error
from vox54.base.names import canonical, new_name
from vox54.storage.conversion import convert
from vox54.storage.database import Entry, transaction
from vox54.storage.revision import Revision, revise
from vox54.verification.identification import Identification, identification
from vox54.verification.verifier import Result, Verifier, verify, verify_all

if TYPE_CHECKING:  # they load on first use, so that `vox54 verify` does not wait for them
    from vox54.storage.calibrating import Calibration
    from vox54.storage.enrolling import Enrolment

DEFAULT_PATH = "voices.db"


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
    ) -> "Enrolment":
        """Trains and stores a model, and sets every threshold that the new voice bears on.

        With no `recipe`, the person keeps theirs, or takes the store's. With `phrase`, the audio is takes of one short
        phrase: a recording each, or with pauses between. With `digits`, each recording is a count from 0 to 9. A
        voice that is already enrolled under another name is refused, unless that name is among `sounds_like`. So is
        audio that cannot give a safe model. With `add`, the audio joins the model of someone who is enrolled.
        """
        from vox54.storage.enrolling import Request, enroll

        request = Request(canonical(name), recipe, phrase, digits, replace, add, listed("sounds_like", sounds_like))
        return enroll(self.path, request, audio, rate)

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
    ) -> "Calibration":
        """Sets every threshold, to aim at the fraction `false_accepts`. What is not given stays as it was.

        `audio` is people who are not enrolled, recorded at the site. It replaces earlier site voices, and `forget`
        erases them. If the recordings lie in several folders, each folder is one voice; otherwise each recording is.
        An enrolled person's own voice is left out. Later enrolments use the same rate and site voices.
        """
        from vox54.storage.calibrating import calibrate

        return calibrate(self.path, audio, false_accepts, forget, rate)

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
