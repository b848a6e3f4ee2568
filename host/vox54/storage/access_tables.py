"""The store's tables of who may open what, of units, and of attempts. docs/reference/store.md describes them."""

import sqlite3
import time
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import NamedTuple

UNANSWERED, ENROLLING = "unanswered", "enrolling"  # the reasons of an entry that is still open
GRANTED, ERROR = "granted", "error"
LONGEST_ATTEMPT = 3600  # seconds; no limit lets one last so long


@dataclass(frozen=True)
class Attempt:
    """A line of the log. It is true only if access was granted. docs/reference/access.md lists the reasons."""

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
    """A person's level, their wrong voices in a row, and when any lock ends, in seconds since 1970."""

    level: int | None = None
    failures: int = 0
    locked_until: float = 0


class Unit(NamedTuple):
    """A door unit, with its key and the last counter that it used."""

    id: int
    name: str
    resource: str
    key: bytes
    counter: int = 0


class Invitation(NamedTuple):
    """An enrolment that is awaited at a unit. It expires at so many seconds since 1970."""

    unit: str
    name: str
    recipe: str
    phrase: bool
    replacing: bool
    expires: float


def in_utc(seconds: float) -> str:
    """Seconds since 1970, as ISO 8601 text."""
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="seconds")


class AccessTables:
    """The access tables of a store, within one transaction."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._run = connection.execute

    def person(self, name: str) -> Person:
        """A name that has never had a level gets the defaults."""
        query = "SELECT level, failures, locked_until FROM people WHERE name = ?"
        return Person(*self._run(query, [name]).fetchone() or ())

    def save_person(self, name: str, person: Person) -> None:
        """Replaces what is kept for the name."""
        self._run("REPLACE INTO people VALUES (?, ?, ?, ?)", [name, *person])

    def forget(self, name: str) -> None:
        """Erases a name's level, failures, lock and invitations. The log keeps it."""
        self._run("DELETE FROM people WHERE name = ?", [name])
        self._run("DELETE FROM invitations WHERE name = ?", [name])

    def resources(self) -> dict[str, int]:
        """The level that each resource needs, by its name."""
        return dict(self._run("SELECT name, level FROM resources ORDER BY name"))

    def save_resource(self, name: str, level: int) -> None:
        """Adds a resource, or changes its level."""
        self._run("REPLACE INTO resources VALUES (?, ?)", [name, level])

    def units(self) -> list[Unit]:
        """Every unit, in order of name."""
        return [Unit(*row) for row in self._run("SELECT * FROM units ORDER BY name")]

    def unit(self, id_or_name: int | str) -> Unit | None:
        """The unit with that number or name, if there is one."""
        column = "id" if isinstance(id_or_name, int) else "name"
        row = self._run(f"SELECT * FROM units WHERE {column} = ?", [id_or_name]).fetchone()
        return Unit(*row) if row else None

    def add_unit(self, unit: Unit) -> None:
        """Adds a unit whose number and name are new."""
        self._run("INSERT INTO units VALUES (?, ?, ?, ?, ?)", unit)

    def advance(self, unit: Unit, counter: int) -> bool:
        """Records a unit's counter, and returns whether it is higher than any before."""
        return bool(
            self._run("UPDATE units SET counter = ?1 WHERE id = ?2 AND counter < ?1", [counter, unit.id]).rowcount
        )

    def remove_unit(self, name: str) -> None:
        """Erases a unit, with its key and its invitation."""
        self._run("DELETE FROM units WHERE name = ?", [name])
        self._run("DELETE FROM invitations WHERE unit = ?", [name])

    def invite(self, invitation: Invitation) -> None:
        """Replaces any invitation at the same unit."""
        self._run("REPLACE INTO invitations VALUES (?, ?, ?, ?, ?, ?)", invitation)

    def invitation(self, unit: str, name: str, now: float) -> Invitation | None:
        """The invitation to `name` at `unit`, if it still holds at `now` seconds since 1970."""
        query = "SELECT * FROM invitations WHERE unit = ? AND name = ? AND expires > ?"
        row = self._run(query, [unit, name, now]).fetchone()
        return Invitation(*row) if row else None

    def spend(self, invitation: Invitation) -> None:
        """Erases an invitation that has been used."""
        self._run("DELETE FROM invitations WHERE unit = ? AND name = ?", invitation[:2])

    def open_entry(self, resource: str, name: str, unit: str | None, reason: str = UNANSWERED) -> int:
        """Logs the start of an attempt, and returns the entry's number."""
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

    def unjudged(self, name: str, before: int, seconds: float) -> int:
        """How many attempts by `name` in the last `seconds`, up to the entry `before`, ended in an error or not yet."""
        query = "SELECT count(*) FROM log WHERE name = ? AND id < ? AND reason IN (?, ?) AND time > ?"
        return self._run(query, [name, before, ERROR, UNANSWERED, time.time() - seconds]).fetchone()[0]

    def entry(self, entry: int) -> Attempt:
        """The entry with that number, as it stands."""
        return _attempt(*self._run("SELECT * FROM log WHERE id = ?", [entry]).fetchone())

    def entries(self, last: int = -1) -> list[Attempt]:
        """The `last` so many entries, or by default all of them, oldest first."""
        return [_attempt(*row) for row in self._run("SELECT * FROM log ORDER BY id DESC LIMIT ?", [last])][::-1]


def _attempt(
    _: int, seconds: float, resource: str, name: str, unit: str | None, reason: str, score: float | None
) -> Attempt:
    return Attempt(in_utc(seconds), resource, name, unit, reason == GRANTED, reason, score)
