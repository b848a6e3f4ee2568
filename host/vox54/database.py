"""The store's SQLite file. docs/store.md describes the format."""

import difflib
import json
import os
import sqlite3
import threading
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, nullcontext
from dataclasses import astuple
from pathlib import Path

from vox54 import ledger
from vox54.arrays import pack, unpack
from vox54.calibration import DEFAULT_FALSE_ACCEPTS, Strangers
from vox54.errors import MALFORMED, Vox54Error
from vox54.frontend import Pieces
from vox54.recipe import Recipe
from vox54.speakers import Enrolled, Speaker, canonical, require_room
from vox54.system import System

APPLICATION_ID = int.from_bytes(b"vx54")
FORMAT = 2
FORMAT_1 = (
    "CREATE TABLE settings (false_accepts REAL NOT NULL)",
    "CREATE TABLE systems (fingerprint INTEGER PRIMARY KEY, name TEXT NOT NULL, recipe TEXT NOT NULL,"
    " background BLOB NOT NULL)",
    "CREATE TABLE speakers (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE,"
    " system INTEGER NOT NULL REFERENCES systems, speech_seconds REAL NOT NULL,"
    " prior_mean REAL NOT NULL, prior_spread REAL NOT NULL, mean REAL NOT NULL, spread REAL NOT NULL,"
    " threshold_q10 INTEGER NOT NULL, doubt_q10 INTEGER NOT NULL, voice BLOB NOT NULL, pieces BLOB NOT NULL)",
    "CREATE TABLE site_voices (id INTEGER PRIMARY KEY, system INTEGER NOT NULL REFERENCES systems,"
    " pieces BLOB NOT NULL)",
    f"INSERT INTO settings VALUES ({DEFAULT_FALSE_ACCEPTS})",
    f"PRAGMA application_id = {APPLICATION_ID}",
    "PRAGMA user_version = 1",
)
FORMAT_2 = "wideband (name TEXT PRIMARY KEY)", *ledger.SCHEMA  # the tables that it adds
_WRITING = threading.RLock()  # threads queue here, since SQLite would make them sleep and try again


def require_store(path: Path) -> None:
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
            if _prepare(connection, path, write) and create:
                path.chmod(0o600)
            yield Database(connection, path)
            connection.execute("COMMIT" if write else "ROLLBACK")
    except (sqlite3.Error, OSError) as error:
        raise Vox54Error(f"cannot use the store {path}: {getattr(error, 'strerror', error)}") from error


def _prepare(connection: sqlite3.Connection, path: Path, write: bool) -> bool:
    """Checks the format, lays out an empty file, and brings format 1 up to date. Returns whether it was empty."""
    [(application, version, tables)] = connection.execute(
        "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
    )
    if not tables:
        for statement in FORMAT_1:
            connection.execute(statement)
    elif application != APPLICATION_ID:
        raise Vox54Error(f"{path} is a database, but not a vox54 store; choose another with --db")
    elif not 1 <= version <= FORMAT:
        raise Vox54Error(f"{path} has store format {version}, and this vox54 reads up to {FORMAT}; upgrade vox54")
    if version < FORMAT:  # for a reader the new tables are temporary, so that the file stays as it is
        for table in FORMAT_2:
            connection.execute(f"CREATE {'' if write else 'TEMP'} TABLE {table}")
        if write:
            connection.execute(f"PRAGMA user_version = {FORMAT}")
    return not tables


def _pack_pieces(pieces: Pieces) -> bytes:
    return pack({str(n): rows for n, rows in enumerate(pieces)})


def _unpack_pieces(blob: bytes) -> Pieces:
    return list(unpack(blob, "a voice in the store").values())


class Database:
    def __init__(self, connection: sqlite3.Connection, path: Path) -> None:
        self._run, self._path, self.ledger = connection.execute, path, ledger.Ledger(connection)
        self._systems: dict[int, System] = {}

    @property
    def false_accepts(self) -> float:
        return self._run("SELECT false_accepts FROM settings").fetchone()[0]

    @false_accepts.setter
    def false_accepts(self, rate: float) -> None:
        self._run("UPDATE settings SET false_accepts = ?", [rate])

    def _system(self, fingerprint: int) -> System:
        if fingerprint not in self._systems:
            [(name, settings, background)] = self._run(
                "SELECT name, recipe, background FROM systems WHERE fingerprint = ?", [fingerprint]
            )
            try:
                system = System(Recipe.from_settings(json.loads(settings), name), unpack(background, "a background"))
            except MALFORMED as error:
                raise Vox54Error(f"the store's recipe {name} is damaged; enrol again into a new store") from error
            if system.fingerprint != fingerprint:
                raise Vox54Error(f"the store's recipe {name} is not the one that made its models; enrol them again")
            self._systems[fingerprint] = system
        return self._systems[fingerprint]

    def systems(self) -> list[System]:
        """Those that have speakers."""
        return [self._system(n) for (n,) in self._run("SELECT DISTINCT system FROM speakers ORDER BY 1").fetchall()]

    def require_people(self, advice: str = "") -> list[System]:
        """Their systems."""
        if not (systems := self.systems()):
            raise Vox54Error(
                f"nobody is enrolled in {self._path}; {advice}use `vox54 enroll`, or choose a store with --db"
            )
        return systems

    def names(self) -> list[str]:
        return [name for (name,) in self._run("SELECT name FROM speakers ORDER BY id")]

    def has(self, name: str) -> bool:
        return self._run("SELECT 1 FROM speakers WHERE name = ?", [name]).fetchone() is not None

    def speaker(self, name: str) -> Speaker:
        if found := self.speakers(name=canonical(name)):
            return found[0]
        self.require_people()
        near = difflib.get_close_matches(name, self.names(), 1)
        hint = f"did you mean {near[0]!r}?" if near else "`vox54 list` shows who is"
        raise Vox54Error(f"{name!r} is not enrolled in {self._path}; {hint}")

    def replaced(self, name: str, allowed: bool) -> list[Speaker]:
        """Whom an enrolment of this name would replace."""
        if (existing := self.speakers(name=name)) and not allowed:
            raise Vox54Error(f"{name!r} is already enrolled; add --replace to enrol them again")
        return existing

    def require_vacancy(self, name: str, system: System, replace: bool) -> None:
        """Refuses, before any audio is heard, an enrolment that could not be stored."""
        self.replaced(name, replace)
        query = "SELECT count(*) FROM speakers WHERE system = ? AND name != ?"
        [(others,)] = self._run(query, [system.fingerprint, name])
        require_room(system, others + 1)

    def speakers(self, *, name: str | None = None, system: System | None = None) -> list[Speaker]:
        """In order of enrolment."""
        # A condition that also allowed for a null name would make SQLite scan the table, and not use its index.
        conditions = ["name = :name"] * (name is not None) + ["system = :system"] * (system is not None)
        rows = self._run(
            "SELECT name, system, voice, speech_seconds, prior_mean, prior_spread, mean, spread, threshold_q10,"
            f" doubt_q10 FROM speakers WHERE {' AND '.join(conditions) or 1} ORDER BY id",
            {"name": name, "system": system and system.fingerprint},
        )
        return [
            Speaker(
                who,
                self._system(fingerprint),
                unpack(voice, f"the model of {who}"),
                seconds,
                Strangers(*numbers[:2]),
                Strangers(*numbers[2:4]),
                *numbers[4:],
            )
            for who, fingerprint, voice, seconds, *numbers in rows.fetchall()
        ]

    def panel(self, system: System, size: int = -1) -> list[Enrolled]:
        """The first people enrolled, or all."""
        query = "SELECT name, pieces FROM speakers WHERE system = ? ORDER BY id LIMIT ?"
        rows = self._run(query, [system.fingerprint, size]).fetchall()
        return [(self.speakers(name=name)[0], _unpack_pieces(blob)) for name, blob in rows]

    def site_voices(self, system: System) -> list[Pieces]:
        query = "SELECT pieces FROM site_voices WHERE system = ? ORDER BY id"
        return [_unpack_pieces(blob) for (blob,) in self._run(query, [system.fingerprint])]

    def replace_site_voices(self, voices: Iterable[tuple[System, Pieces]]) -> None:
        self._run("DELETE FROM site_voices")
        for system, pieces in voices:
            self._run("INSERT INTO site_voices VALUES (NULL, ?, ?)", [system.fingerprint, _pack_pieces(pieces)])
        self._drop_unused_systems()

    def is_wideband(self, name: str) -> bool:
        """Whether they are known to have enrolled on more than telephone-band audio."""
        return self._run("SELECT 1 FROM wideband WHERE name = ?", [name]).fetchone() is not None

    def add(self, speaker: Speaker, pieces: Pieces, wideband: bool) -> None:
        if wideband:
            self._run("INSERT INTO wideband VALUES (?)", [speaker.name])
        system = speaker.system
        self._run(
            "INSERT OR IGNORE INTO systems VALUES (?, ?, ?, ?)",
            [system.fingerprint, system.recipe.name, json.dumps(system.recipe.settings()), pack(system.background)],
        )
        numbers = speaker.speech_seconds, *astuple(speaker.prior), *astuple(speaker.strangers)
        blobs = pack(speaker.voice), _pack_pieces(pieces)
        self._run(
            "INSERT INTO speakers VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            [speaker.name, system.fingerprint, *numbers, speaker.threshold_q10, speaker.doubt_q10, *blobs],
        )

    def save_voice(self, speaker: Speaker) -> None:
        self._run(
            "UPDATE speakers SET prior_mean = ?, prior_spread = ?, doubt_q10 = ?, voice = ? WHERE name = ?",
            [*astuple(speaker.prior), speaker.doubt_q10, pack(speaker.voice), speaker.name],
        )

    def save_threshold(self, speaker: Speaker) -> None:
        self._run(
            "UPDATE speakers SET mean = ?, spread = ?, threshold_q10 = ? WHERE name = ?",
            [*astuple(speaker.strangers), speaker.threshold_q10, speaker.name],
        )

    def remove(self, name: str) -> None:
        self._run("DELETE FROM speakers WHERE name = ?", [name])
        self._run("DELETE FROM wideband WHERE name = ?", [name])
        self.ledger.interrupt(name)
        self._drop_unused_systems()

    def _drop_unused_systems(self) -> None:
        self._run(
            "DELETE FROM systems"
            " WHERE fingerprint NOT IN (SELECT system FROM speakers UNION SELECT system FROM site_voices)"
        )
