"""The store's tables of who may open what, of units, and of attempts. docs/store.md describes them."""

import sqlite3
import time
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import NamedTuple

SCHEMA = (
    "people (name TEXT PRIMARY KEY, level INTEGER, failures INTEGER NOT NULL DEFAULT 0,"
    " locked_until REAL NOT NULL DEFAULT 0)",
    "resources (name TEXT PRIMARY KEY, level INTEGER NOT NULL)",
    "units (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, resource TEXT NOT NULL, key BLOB NOT NULL,"
    " counter INTEGER NOT NULL DEFAULT 0)",
    "invitations (unit TEXT PRIMARY KEY, name TEXT NOT NULL, recipe TEXT NOT NULL, phrase INTEGER NOT NULL,"
    " replacing INTEGER NOT NULL, expires REAL NOT NULL)",
    "log (id INTEGER PRIMARY KEY, time REAL NOT NULL, resource TEXT NOT NULL, name TEXT NOT NULL, unit TEXT,"
    " reason TEXT NOT NULL, score REAL)",
)
UNANSWERED, ENROLLING, GRANTED = "unanswered", "enrolling", "granted"  # the first two mark an entry as open
LONGEST_ATTEMPT = 3600  # seconds; no limit lets one last so long


@dataclass(frozen=True)
class Attempt:
    """A line of the log. It is true only if access was granted. docs/access.md lists the reasons."""

    time: str  # ISO 8601, in UTC
    resource: str
    name: str
    unit: str | None
    granted: bool
    reason: str
    score: float | None

    def __bool__(self) -> bool:
        return self.granted


class Person(NamedTuple):
    level: int | None = None
    failures: int = 0
    locked_until: float = 0


class Unit(NamedTuple):
    id: int
    name: str
    resource: str
    key: bytes
    counter: int = 0


class Invitation(NamedTuple):
    unit: str
    name: str
    recipe: str
    phrase: bool
    replacing: bool
    expires: float


def in_utc(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="seconds")


class Ledger:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._run = connection.execute

    def person(self, name: str) -> Person:
        query = "SELECT level, failures, locked_until FROM people WHERE name = ?"
        return Person(*self._run(query, [name]).fetchone() or ())

    def save_person(self, name: str, person: Person) -> None:
        self._run("REPLACE INTO people VALUES (?, ?, ?, ?)", [name, *person])

    def forget(self, name: str) -> None:
        self._run("DELETE FROM people WHERE name = ?", [name])
        self._run("DELETE FROM invitations WHERE name = ?", [name])

    def resources(self) -> dict[str, int]:
        return dict(self._run("SELECT name, level FROM resources ORDER BY name"))

    def save_resource(self, name: str, level: int) -> None:
        self._run("REPLACE INTO resources VALUES (?, ?)", [name, level])

    def units(self) -> list[Unit]:
        return [Unit(*row) for row in self._run("SELECT * FROM units ORDER BY name")]

    def unit(self, id_or_name: int | str) -> Unit | None:
        column = "id" if isinstance(id_or_name, int) else "name"
        row = self._run(f"SELECT * FROM units WHERE {column} = ?", [id_or_name]).fetchone()
        return Unit(*row) if row else None

    def add_unit(self, unit: Unit) -> None:
        self._run("INSERT INTO units VALUES (?, ?, ?, ?, ?)", unit)

    def advance(self, unit: Unit, counter: int) -> bool:
        """Whether the counter is new."""
        return bool(
            self._run("UPDATE units SET counter = ?1 WHERE id = ?2 AND counter < ?1", [counter, unit.id]).rowcount
        )

    def remove_unit(self, name: str) -> None:
        self._run("DELETE FROM units WHERE name = ?", [name])
        self._run("DELETE FROM invitations WHERE unit = ?", [name])

    def invite(self, invitation: Invitation) -> None:
        self._run("REPLACE INTO invitations VALUES (?, ?, ?, ?, ?, ?)", invitation)

    def invitation(self, unit: str, name: str, now: float) -> Invitation | None:
        query = "SELECT * FROM invitations WHERE unit = ? AND name = ? AND expires > ?"
        row = self._run(query, [unit, name, now]).fetchone()
        return Invitation(*row) if row else None

    def spend(self, invitation: Invitation) -> None:
        self._run("DELETE FROM invitations WHERE unit = ? AND name = ?", invitation[:2])

    def open_entry(self, resource: str, name: str, unit: str | None, reason: str = UNANSWERED) -> int:
        query = "INSERT INTO log VALUES (NULL, ?, ?, ?, ?, ?, NULL) RETURNING id"
        return self._run(query, [time.time(), resource, name, unit, reason]).fetchall()[0][0]

    def close_entry(self, entry: int, reason: str, score: float | None = None) -> Attempt:
        """An entry is closed once. Returns it as it then stands."""
        query = "UPDATE log SET reason = ?, score = ? WHERE id = ? AND reason IN (?, ?)"
        self._run(query, [reason, score, entry, UNANSWERED, ENROLLING])
        return self.entry(entry)

    def interrupt(self, name: str) -> None:
        """Closes the entries of attempts that may still be using a model that has gone."""
        query = "UPDATE log SET reason = 'model-changed' WHERE name = ? AND reason = ? AND time > ?"
        self._run(query, [name, UNANSWERED, time.time() - LONGEST_ATTEMPT])

    def entry(self, entry: int) -> Attempt:
        return _attempt(*self._run("SELECT * FROM log WHERE id = ?", [entry]).fetchone())

    def entries(self, last: int = -1) -> list[Attempt]:
        """Oldest first."""
        return [_attempt(*row) for row in self._run("SELECT * FROM log ORDER BY id DESC LIMIT ?", [last])][::-1]


def _attempt(
    _: int, seconds: float, resource: str, name: str, unit: str | None, reason: str, score: float | None
) -> Attempt:
    return Attempt(in_utc(seconds), resource, name, unit, reason == GRANTED, reason, score)
