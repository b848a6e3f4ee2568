"""The rules by which an attempt opens a resource, at the command line and at a unit alike.

An attempt is logged as it begins, and judged as it ends, each within a transaction that the caller commits before it
answers. The rules are applied both times, so attempts that overlap gain nothing.
"""

import time
from contextlib import suppress

from vox54.access.clock import LOCK_SECONDS, catch_up
from vox54.base.errors import Vox54Error
from vox54.base.names import MAX_NAME, canonical
from vox54.storage.access_tables import GRANTED, UNANSWERED, Attempt, Person
from vox54.storage.database import Database

MOST_FAILURES = 5


def as_logged(name: str) -> str:
    """A claimed name as the log keeps it, even if nobody could have that name."""
    with suppress(Vox54Error):
        return canonical(name)
    return ascii(str(name)[:MAX_NAME])


def _refusal(database: Database, resource: str, name: str) -> str | None:
    needed, person = database.access.resources().get(resource), database.access.person(name)
    if needed is None:
        return "unknown-resource"
    if not database.has(name):
        return "unknown-name"
    if person.level is None:
        return "no-level"
    if person.level < needed:
        return "low-level"
    return "locked" if person.locked_until > time.time() else None


def begin(
    database: Database, resource: str, name: str, unit: str | None = None, refusal: str | None = None
) -> tuple[int, Attempt]:
    """Logs an attempt. Returns its entry's number, and the attempt, which is denied unless it is UNANSWERED."""
    resource, name = as_logged(resource), as_logged(name)
    catch_up(database.access)
    entry = database.access.open_entry(resource, name, unit)
    return entry, database.access.close_entry(entry, refusal or _refusal(database, resource, name) or UNANSWERED)


def has_used_free_tries(database: Database, name: str, entry: int) -> bool:
    """Whether so many attempts before `entry` went unjudged that a lock would now hold, had they been rejections.

    An error counts towards no lock. So audio that ends in an error where it would be rejected, as telephone-band audio
    can, must not be able to open the door once this is true, or an impostor could try it without end.
    """
    return database.access.unjudged(name, entry, LOCK_SECONDS) >= MOST_FAILURES


def conclude(database: Database, entry: int, verdict: str, score: float | None = None) -> Attempt:
    """Closes an entry, and counts a failure or clears them. `verdict` is the verifier's, or why it has none."""
    tables = database.access
    if (begun := tables.entry(entry)).reason != UNANSWERED:
        return begun
    if refusal := _refusal(database, begun.resource, begun.name) or (None if tables.in_time(entry) else "timed-out"):
        return tables.close_entry(entry, refusal)

    person = tables.person(begun.name)
    if verdict == "accept":
        tables.save_person(begun.name, Person(person.level))
    elif verdict == "reject" and person.failures + 1 < MOST_FAILURES:
        tables.save_person(begun.name, Person(person.level, person.failures + 1))
    elif verdict == "reject":
        tables.save_person(begun.name, Person(person.level, 0, time.time() + LOCK_SECONDS))
    return tables.close_entry(entry, {"accept": GRANTED, "reject": "wrong-voice"}.get(verdict, verdict), score)
