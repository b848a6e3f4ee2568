"""The store: the Python face of most commands."""

from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from vox54.access.control import AccessControl
from vox54.audio import recordings
from vox54.audio.finding import Audio
from vox54.base.arguments import PathLike, listed, path_of
from vox54.base.arrays import Words
from vox54.base.errors import Vox54Error
from vox54.base.names import canonical
from vox54.storage.database import transaction
from vox54.storage.transfers import Transfers
from vox54.targets import DEFAULT as DEFAULT_TARGET
from vox54.targets import simulated_target

if TYPE_CHECKING:
    from vox54.targets.results import Simulation


class Store(AccessControl, Transfers):
    """The speakers in one SQLite file, which the first enrolment creates. Each change is one transaction.

    `audio` is a file, a folder, an array of int16 or of floats from -1 to 1, a `Recording`, or a list of those. To
    enrol, verify or access, it can also be a `Microphone` or a `Pipe`. `rate` is the sample rate, in Hz, of arrays and
    of files with no header.
    """

    def export(
        self,
        folder: PathLike,
        *,
        speakers: Sequence[str] = (),
        target: str | None = None,
        assembly: bool = True,
        codec_rate: int | None = None,
        ccs: str | None = None,
    ) -> list[str]:
        """Writes C for the named speakers, or for everyone whose level has not been revoked.

        Returns their names, in the order of `vox54_speakers`. With a `target`, which is "c5402", "c5416" or
        "cortex-m4", it is a project for that chip too. `codec_rate`, in Hz, adds the filter that leads from that rate
        to the recipe's. `ccs` is the release of Code Composer Studio: "3.1", or by default "3.3".
        """
        from vox54.targets.base import Options
        from vox54.targets.export import write_project

        names = listed("speakers", speakers)
        with transaction(self.path) as database:
            database.require_people("" if target is None else "export a --recorder, ")
            revoked = database.access.revoked()
            wanted = dict.fromkeys(map(canonical, names)) or [n for n in database.names() if n not in revoked]
            if not wanted:
                raise Vox54Error("everyone's level was revoked, so there is nobody to export; use `vox54 grant`")
            if barred := [name for name in wanted if name in revoked]:
                raise Vox54Error(f"the level of {barred[0]!r} was revoked; use `vox54 grant` before you export them")
            chosen = [database.speaker(name) for name in wanted]
            recorded = set(database.exported())
        write_project(path_of("a folder", folder), chosen, target, Options(assembly, codec_rate, ccs))
        if unrecorded := [name for name in wanted if name not in recorded]:
            with suppress(Vox54Error), transaction(self.path, write=True) as database:  # the store may be read-only
                database.set_exported(unrecorded, True)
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
        codec_rate: int | None = None,
        ccs: str | None = None,
    ) -> None:
        """Writes a chip's project for a door unit, with its key. Its recipe is chosen as `enroll` chooses."""
        from vox54.targets.base import Options
        from vox54.targets.export import write_unit

        with transaction(self.path) as database:
            found, system = self._unit(database, unit), database.system_for(None, recipe, phrase)
        write_unit(path_of("a folder", folder), system, found, target, Options(assembly, codec_rate, ccs))

    def simulate(
        self,
        name: str,
        audio: Audio,
        *,
        target: str = DEFAULT_TARGET,
        program: PathLike | None = None,
        cycle_limit: int | None = None,
        rate: int | None = None,
    ) -> "Simulation":
        """Verifies on the simulated chip, and compares with the native build. `audio` is taken to the codec's rate.

        It runs the assembly that ships with vox54, or else `program`: an exported firmware as its linker wrote it.
        """
        with transaction(self.path) as database:
            chip, speaker = simulated_target(target), database.speaker(name)

        def load(codec_rate: int) -> Words:
            return recordings.load(audio, to_rate=codec_rate, rate=rate)

        return chip.simulate(speaker, load, None if program is None else path_of("a program", program), cycle_limit)
