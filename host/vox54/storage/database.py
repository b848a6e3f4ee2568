"""Transactions on the store's SQLite file, and its tables of systems, speakers and site voices."""

import difflib
import os
import sqlite3
import threading
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, nullcontext
from pathlib import Path

from vox54.base.arguments import PathLike
from vox54.base.arrays import pack, unpack
from vox54.base.errors import Vox54Error
from vox54.frontend.front_end import Segments
from vox54.matchers.base import ImpostorDistribution
from vox54.storage import formats
from vox54.storage.access_tables import AccessTables
from vox54.storage.system_tables import SystemTables
from vox54.systems.system import System
from vox54.verification.groups import Group, require_capacity
from vox54.verification.speakers import Enrolled, Speaker, canonical

_WRITING = threading.RLock()  # threads queue here, since SQLite would make them sleep and try again


def require_store(path: Path) -> None:
    """Refuses a path at which there is no file."""
    if not path.is_file():
        raise Vox54Error(f"there is no store at {path}; choose one with --db")


@contextmanager
def transaction(path: Path, *, write: bool = False, create: bool = False) -> Iterator["Database"]:
    """All that the block does is kept, or none of it. A missing or empty file reads as a store with nobody in it."""
    try:
        if create and not path.exists():
            os.close(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600))
        target = path.resolve() if path.exists() else ":memory:"
        turn = _WRITING if write else nullcontext()
        with turn, closing(sqlite3.connect(target, timeout=60, isolation_level=None)) as connection:
            connection.execute("PRAGMA secure_delete = ON")
            connection.execute("PRAGMA foreign_keys = ON")
            connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            if formats.prepare(connection, path, write) and create:
                path.chmod(0o600)
            yield Database(connection, path)
            connection.execute("COMMIT" if write else "ROLLBACK")
    except (sqlite3.Error, OSError) as error:
        raise Vox54Error(f"cannot use the store {path}: {getattr(error, 'strerror', error)}") from error


def _pack_segments(segments: Segments) -> bytes:
    return pack({str(n): vectors for n, vectors in enumerate(segments)})


def _unpack_segments(blob: bytes) -> Segments:
    return list(unpack(blob, "a person's features in the store").values())


class Database:
    """A store within one transaction. `access` has its tables of levels, units and attempts."""

    def __init__(self, connection: sqlite3.Connection, path: Path) -> None:
        self._connection, self._run, self._path = connection, connection.execute, path
        self._systems = SystemTables(connection)
        self.access = AccessTables(connection)

    @property
    def false_accepts(self) -> float:
        """The fraction of impostors that the thresholds aim to let in."""
        return self._run("SELECT false_accepts FROM settings").fetchone()[0]

    @false_accepts.setter
    def false_accepts(self, rate: float) -> None:
        self._run("UPDATE settings SET false_accepts = ?", [rate])

    def systems(self) -> list[System]:
        """Those that have speakers."""
        return [self._systems.system(n) for n in sorted(self._systems.in_use())]

    def system_for(self, name: str | None, recipe: PathLike | None = None, phrase: bool = False) -> System:
        """The system to enrol `name` under; or with None, that of a unit.

        With no `recipe` it is the person's own, or else the store's, or the default in an empty store; `phrase` then
        only turns free speech into a phrase. If the store's people differ, it is refused. A built-in recipe means the
        store's own copy if there is one, so that its people stay one group and their units keep working.
        """
        own = self._run("SELECT system FROM speakers WHERE name = ?", [name]).fetchone()
        return self._systems.choose(own and own[0], recipe, phrase)

    def group(self, system: System) -> Group:
        """The people of one system."""
        return _StoredGroup(self, self._connection, system)

    def require_people(self, advice: str = "") -> list[System]:
        """Refuses a store with nobody in it, and otherwise returns their systems."""
        if not (systems := self.systems()):
            raise Vox54Error(
                f"nobody is enrolled in {self._path}; {advice}use `vox54 enroll`, or choose a store with --db"
            )
        return systems

    def names(self) -> list[str]:
        """Everyone's, in order of enrolment."""
        return [name for (name,) in self._run("SELECT name FROM speakers ORDER BY id")]

    def has(self, name: str) -> bool:
        """Whether someone of exactly this name is enrolled."""
        return self._run("SELECT 1 FROM speakers WHERE name = ?", [name]).fetchone() is not None

    def speaker(self, name: str) -> Speaker:
        """The speaker of that name. If there is none, the error suggests the nearest."""
        if found := self.speakers(name=canonical(name)):
            return found[0]
        self.require_people()
        near = difflib.get_close_matches(name, self.names(), 1)
        hint = f"did you mean {near[0]!r}?" if near else "`vox54 list` shows who is"
        raise Vox54Error(f"{name!r} is not enrolled in {self._path}; {hint}")

    def speakers(self, *, name: str | None = None, system: System | None = None) -> list[Speaker]:
        """Everyone in order of enrolment, or only those with this name or system."""
        # A condition that also allowed for a null name would make SQLite scan the table, and not use its index.
        conditions = ["name = :name"] * (name is not None) + ["system = :system"] * (system is not None)
        rows = self._run(
            "SELECT name, system, voice, speech_seconds, name IN wideband, prior_mean, prior_spread, mean, spread,"
            f" threshold_q10, doubt_q10 FROM speakers WHERE {' AND '.join(conditions) or 1} ORDER BY id",
            {"name": name, "system": system and system.fingerprint},
        )
        return [
            Speaker(
                who,
                self._systems.system(fingerprint),
                unpack(parameters, f"the model of {who}"),
                seconds,
                ImpostorDistribution(*numbers[:2]),
                ImpostorDistribution(*numbers[2:4]),
                threshold_q10,
                penalty_q10,
                bool(wideband),
            )
            for who, fingerprint, parameters, seconds, wideband, *numbers, threshold_q10, penalty_q10 in rows.fetchall()
        ]

    def replaced(self, name: str, allowed: bool) -> list[Speaker]:
        """Whom an enrolment of this name would replace. Unless that is `allowed`, it is refused."""
        if (existing := self.speakers(name=name)) and not allowed:
            raise Vox54Error(f"{name!r} is already enrolled; add --replace to enrol them again")
        return existing

    def require_vacancy(self, name: str, system: System, replace: bool) -> None:
        """Refuses, before any audio is read, an enrolment that could not be stored."""
        self.replaced(name, replace)
        query = "SELECT count(*) FROM speakers WHERE system = ? AND name != ?"
        [(others,)] = self._run(query, [system.fingerprint, name])
        require_capacity(system, others + 1)

    def add(self, person: Enrolled) -> None:
        """Adds a person, and their system if it is new. Their group must then be updated."""
        speaker, system = person.speaker, person.speaker.system
        self._systems.add(system)
        numbers = speaker.speech_seconds, *speaker.prior, *speaker.impostors
        numbers_q10 = speaker.threshold_q10, speaker.duration_penalty_q10
        blobs = pack(speaker.parameters), _pack_segments(person.segments)
        self._run(
            "INSERT INTO speakers VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            [speaker.name, system.fingerprint, *numbers, *numbers_q10, *blobs],
        )
        if speaker.wideband:
            self._run("INSERT INTO wideband VALUES (?)", [speaker.name])

    def remove(self, name: str) -> None:
        """Erases a person's model and segments, if there are any. Their group must then be updated."""
        self._run("DELETE FROM speakers WHERE name = ?", [name])
        self._run("DELETE FROM wideband WHERE name = ?", [name])
        self.access.interrupt(name)
        self._systems.drop_unused()

    def replace_site_voices(self, voices: Iterable[tuple[System, Segments]]) -> None:
        """Erases all the site voices, and keeps these. Every group must then be calibrated."""
        self._run("DELETE FROM site_voices")
        for system, segments in voices:
            self._run("INSERT INTO site_voices VALUES (NULL, ?, ?)", [system.fingerprint, _pack_segments(segments)])
        self._systems.drop_unused()


class _StoredGroup(Group):
    def __init__(self, database: Database, connection: sqlite3.Connection, system: System) -> None:
        super().__init__(system, database.false_accepts)
        self._database, self._run = database, connection.execute

    def speakers(self, name: str | None = None) -> list[Speaker]:
        return self._database.speakers(name=name, system=self.system)

    def enrolled(self, count: int | None = None) -> list[Enrolled]:
        query = "SELECT name, pieces FROM speakers WHERE system = ? ORDER BY id LIMIT ?"
        rows = self._run(query, [self.system.fingerprint, -1 if count is None else count]).fetchall()
        return [Enrolled(self.speakers(name)[0], _unpack_segments(blob)) for name, blob in rows]

    def site_voices(self) -> list[Segments]:
        query = "SELECT pieces FROM site_voices WHERE system = ? ORDER BY id"
        return [_unpack_segments(blob) for (blob,) in self._run(query, [self.system.fingerprint])]

    def save(self, speaker: Speaker, *, retrained: bool) -> None:
        if retrained:
            self._run(
                "UPDATE speakers SET prior_mean = ?, prior_spread = ?, doubt_q10 = ?, voice = ? WHERE name = ?",
                [*speaker.prior, speaker.duration_penalty_q10, pack(speaker.parameters), speaker.name],
            )
        else:
            self._run(
                "UPDATE speakers SET mean = ?, spread = ?, threshold_q10 = ? WHERE name = ?",
                [*speaker.impostors, speaker.threshold_q10, speaker.name],
            )
