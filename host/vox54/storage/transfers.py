"""The part of a store that copies it, or one person of it, to another file. A person's file is a store of one."""

import dataclasses
import os
import sqlite3
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from vox54.base.arguments import PathLike, listed, path_of
from vox54.base.errors import Vox54Error
from vox54.base.names import canonical
from vox54.storage.connection import connect
from vox54.storage.conversion import convert
from vox54.storage.database import Database, Entry, require_store, transaction
from vox54.storage.people import People
from vox54.storage.revision import Revision, revise
from vox54.systems import kept_speech
from vox54.verification.speakers import Enrolled


@dataclass(frozen=True)
class Import(Entry):
    """What `import_person` did."""

    moved: list[str]  # other people whose thresholds or models changed
    sounds_like: list[str]  # people whom this person may pass as, and who may pass as them


class Transfers(People):
    """The people of a store, who can be copied to other files. Only its owner can read such a file."""

    def backup(self, file: PathLike, *, replace: bool = False) -> None:
        """Copies the whole store as it is at one moment, while doors and other commands go on using it."""
        require_store(self.path)
        with self._draft(file, replace) as draft, closing(sqlite3.connect(draft)) as copy:
            copy.executescript("PRAGMA synchronous = OFF; PRAGMA journal_mode = OFF")  # since doors wait for the copy
            with connect(self.path) as (connection, _):
                connection.backup(copy)

    def export_person(self, name: str, file: PathLike, *, replace: bool = False) -> None:
        """Writes one person's model for another site. The file has no level, key or log, and nothing of anyone else."""
        convert(self.path)
        with transaction(self.path) as database:
            person = _whole(database.person(name))
        with self._draft(file, replace) as draft:
            revise(draft, lambda _: None, lambda revision: revision.place(person))

    def import_person(
        self,
        file: PathLike,
        name: str | None = None,
        *,
        new_name: str | None = None,
        replace: bool = False,
        sounds_like: Sequence[str] = (),
    ) -> Import:
        """Enrols the person of a file, or the one with this `name` in a backup, under any `new_name`.

        A newcomer has no level. Their threshold is set for this store, and they are refused as `enroll` would refuse.
        """
        if not (source := path_of("a person's file", file)).is_file():
            raise Vox54Error(f"no such file: {source}")
        with transaction(source) as database:
            if name is None and len(names := database.names()) != 1:
                raise Vox54Error(f"{source} holds {len(names)} people; name the one to import")
            person = _whole(database.person(names[0] if name is None else name))
        speaker = dataclasses.replace(
            person.speaker, name=canonical(person.speaker.name if new_name is None else new_name)
        )

        def check(database: Database) -> None:
            if database.has(speaker.name) and not replace:
                raise Vox54Error(f"{speaker.name!r} is already enrolled; give --replace, or another name with --as")
            database.require_vacancy(speaker.name, speaker.system, replace)

        def plan(revision: Revision) -> Import:
            allowed = list(map(canonical, listed("sounds_like", sounds_like)))
            alike, moved = revision.place(person._replace(speaker=speaker), allowed)
            stored = revision.group(speaker.system).people[speaker.name].speaker
            return Import(**vars(Entry.of(stored)), moved=moved, sounds_like=alike)

        return revise(self.path, check, plan)

    @contextmanager
    def _draft(self, file: PathLike, replace: bool) -> Iterator[Path]:
        """Yields an empty private file, which takes the place of `file` once it is whole and on the disk."""
        path = path_of("a file", file)
        if path.exists() and path.samefile(self.path):
            raise Vox54Error(f"{path} is the store itself; choose another file")
        if path.is_dir() or (path.exists() and not replace):
            raise Vox54Error(f"{path} exists; choose another file" + ", or give --replace" * (not path.is_dir()))
        try:
            with tempfile.TemporaryDirectory(prefix=".vox54-", dir=path.parent) as folder:
                (draft := Path(folder, path.name)).touch(0o600)
                yield draft
                with draft.open("r+b") as written:
                    os.fsync(written.fileno())
                draft.replace(path)
        except OSError as error:
            raise Vox54Error(f"cannot write {path}: {error.strerror}") from error


def _whole(person: Enrolled) -> Enrolled:
    speaker = person.speaker
    if not (speaker.is_intact and kept_speech.is_intact(speaker.system, person.kept)):
        raise Vox54Error(f"the data of {speaker.name!r} is damaged, or of a store that has not been upgraded")
    return person
