"""The store's tables of who may open what, of units, and of attempts. docs/reference/store.md describes them."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import NamedTuple

from vox54.base.errors import Vox54Error

UNANSWERED, ENROLLING = "unanswered", "enrolling"  # the reasons of an entry that is still open
GRANTED, ERROR = "granted", "error"
LONGEST_ATTEMPT = 3600  # seconds
RECENT_ENTRIES = 10_000  # no door reads further back in the log, whose only index is the entry's number
MOST_LEVEL = 1_000_000
FREE_SPEECH, PHRASE, COUNTS = range(3)
LAPSED = 0  # in place of the time at which an invitation expires

_IN_TIME = f"id > (SELECT max(id) FROM log) - {RECENT_ENTRIES} AND time > ? - {LONGEST_ATTEMPT}"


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


class LogFilter(NamedTuple):
    """Which entries of the log are wanted. The times are in seconds since 1970, and `before` is not included."""

    name: str | None
    resource: str | None
    since: float
    before: float


_WANTED = (
    "id >= ?1 AND id < ?2 AND name = coalesce(?3, name) AND resource = coalesce(?4, resource)"
    " AND time >= ?5 AND time < ?6 ORDER BY id"
)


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
    recipe: str  # empty for the person's own, or the store's
    speech: int  # FREE_SPEECH, PHRASE or COUNTS; its column is `phrase`
    replacing: bool
    expires: float


_ENROLLING_UNDER = ContextVar[Invitation | None]("invitation", default=None)


@contextmanager
def enrolling_under(invitation: Invitation) -> Iterator[None]:
    """An enrolment in this block is stored only if the invitation still stands in the transaction that stores it."""
    token = _ENROLLING_UNDER.set(invitation)
    try:
        yield
    finally:
        _ENROLLING_UNDER.reset(token)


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
        level, *rest = self._run(query, [name]).fetchone() or Person()
        if isinstance(level, bytes):  # 0.4.0 stored a NumPy zero as its bytes
            level = int.from_bytes(level, "little")
        return Person(level if isinstance(level, int) and level <= MOST_LEVEL else None, *rest)

    def revoked(self) -> set[str]:
        """The names whose level was taken away. A name that never had one has no row."""
        return {name for (name,) in self._run("SELECT name FROM people WHERE level IS NULL")}

    def locked_after(self, seconds: float) -> list[str]:
        """The names whose locks end later than so many seconds since 1970."""
        return [name for (name,) in self._run("SELECT name FROM people WHERE locked_until > ?", [seconds])]

    def unlock(self, name: str) -> None:
        """Clears any failures and lock."""
        self._run("UPDATE people SET failures = 0, locked_until = 0 WHERE name = ?", [name])

    def save_person(self, name: str, person: Person) -> None:
        """Replaces what is kept for the name."""
        self._run("REPLACE INTO people VALUES (?, ?, ?, ?)", [name, *person])

    def forget(self, name: str) -> None:
        """Erases a name's level, failures, lock and invitations. The log keeps it."""
        self._run("DELETE FROM people WHERE name = ?", [name])
        self.withdraw(name)

    def resources(self) -> dict[str, int]:
        """The level that each resource needs, by its name."""
        return dict(self._run("SELECT name, level FROM resources ORDER BY name"))

    def save_resource(self, name: str, level: int) -> None:
        """Adds a resource, or changes its level."""
        self._run("REPLACE INTO resources VALUES (?, ?)", [name, level])

    def remove_resource(self, name: str) -> None:
        """Erases a resource. The log keeps it."""
        self._run("DELETE FROM resources WHERE name = ?", [name])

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

    def invitations(self) -> list[Invitation]:
        """Those that have not been marked as lapsed, in order of unit."""
        rows = self._run("SELECT * FROM invitations WHERE expires != ? ORDER BY unit", [LAPSED])
        return [Invitation(*row) for row in rows]

    def lapse(self, invitation: Invitation) -> None:
        """Marks an invitation, so that no enrolment can begin under it whatever the clock shows."""
        self._run("UPDATE invitations SET expires = ? WHERE unit = ?", [LAPSED, invitation.unit])

    def _stands(self, invitation: Invitation) -> bool:
        """Whether an enrolment that began under this invitation may end. It may if the invitation has only lapsed."""
        row = self._run("SELECT * FROM invitations WHERE unit = ?", [invitation.unit]).fetchone()
        return row in (invitation, invitation._replace(expires=LAPSED))

    def withdraw(self, name: str) -> list[str]:
        """Erases every invitation to a name, and returns their units."""
        return sorted(unit for (unit,) in self._run("DELETE FROM invitations WHERE name = ? RETURNING unit", [name]))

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
        """Ends what rested on a name as it was: its invitations, and the attempts that may be using its model."""
        if (invitation := _ENROLLING_UNDER.get()) and not self._stands(invitation):
            raise Vox54Error(f"the invitation to {invitation.name!r} was withdrawn, or used")
        self.withdraw(name)
        query = f"UPDATE log SET reason = 'model-changed' WHERE name = ? AND reason = ? AND {_IN_TIME}"
        self._run(query, [name, UNANSWERED, time.time()])

    def in_time(self, entry: int) -> bool:
        """Whether an attempt began so lately that `interrupt` would reach it."""
        return bool(self._run(f"SELECT 1 FROM log WHERE id = ? AND {_IN_TIME}", [entry, time.time()]).fetchone())

    def unjudged(self, name: str, before: int, seconds: float) -> int:
        """How many attempts by `name` in the last `seconds`, up to the entry `before`, ended in an error or not yet.

        Time is counted from each entry to the next, and stands still where the clock went back. If there are more
        entries in that time than a door reads, all of them count.
        """
        query = "SELECT time, name = ? AND reason IN (?, ?) FROM log WHERE id < ? ORDER BY id DESC LIMIT ?"
        rows = self._run(query, [name, ERROR, UNANSWERED, before, RECENT_ENTRIES]).fetchall()
        count, later = 0, time.time()
        for logged, counts in rows:
            seconds, later = seconds - max(later - logged, 0), logged
            if seconds <= 0:
                return count
            count += counts
        return count if len(rows) < RECENT_ENTRIES else RECENT_ENTRIES

    def entry(self, entry: int) -> Attempt:
        """The entry with that number, as it stands."""
        return _attempt(*self._run("SELECT * FROM log WHERE id = ?", [entry]).fetchone())

    def span(self) -> range:
        """The numbers between which the entries lie."""
        [(first, newest)] = self._run("SELECT (SELECT min(id) FROM log), (SELECT max(id) FROM log)")
        return range(0) if newest is None else range(first, newest + 1)

    def numbers(self, span: range, wanted: LogFilter) -> list[int]:
        """Those of the wanted entries in a span, in order."""
        return [n for (n,) in self._run(f"SELECT id FROM log WHERE {_WANTED}", [span.start, span.stop, *wanted])]

    def entries(self, span: range, wanted: LogFilter) -> list[Attempt]:
        """The wanted entries in a span, in order."""
        rows = self._run(f"SELECT * FROM log WHERE {_WANTED}", [span.start, span.stop, *wanted])
        return [_attempt(*row) for row in rows]


def _attempt(
    _: int, seconds: float, resource: str, name: str, unit: str | None, reason: str, score: float | None
) -> Attempt:
    return Attempt(in_utc(seconds), resource, name, unit, reason == GRANTED, reason, score)
