"""The rules by which an attempt opens a resource, at the command line and at a unit alike.

An attempt is logged as it begins, and judged as it ends, each within a transaction that the caller commits before it
answers. The rules are applied both times, so attempts that overlap gain nothing.
"""

import time
from contextlib import suppress

from vox54.database import Database
from vox54.errors import Vox54Error
from vox54.ledger import GRANTED, UNANSWERED, Attempt, Person
from vox54.speakers import MAX_NAME, canonical

MOST_FAILURES = 5
LOCK_SECONDS = 15 * 60


def as_logged(name: str) -> str:
    """Whatever is claimed, even if nobody could have that name."""
    with suppress(Vox54Error):
        return canonical(name)
    return ascii(name[:MAX_NAME])


def _refusal(database: Database, resource: str, name: str) -> str | None:
    needed, person = database.ledger.resources().get(resource), database.ledger.person(name)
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
    """The log's entry. Unless its reason is UNANSWERED, the attempt is already denied."""
    resource, name = as_logged(resource), as_logged(name)
    entry = database.ledger.open_entry(resource, name, unit)
    return entry, database.ledger.close_entry(entry, refusal or _refusal(database, resource, name) or UNANSWERED)


def conclude(database: Database, entry: int, verdict: str, score: float | None = None) -> Attempt:
    """`verdict` is the verifier's, or else a reason why there is none."""
    ledger = database.ledger
    if (begun := ledger.entry(entry)).reason != UNANSWERED:
        return begun
    if refusal := _refusal(database, begun.resource, begun.name):
        return ledger.close_entry(entry, refusal)

    person = ledger.person(begun.name)
    if verdict == "accept":
        ledger.save_person(begun.name, Person(person.level))
    elif verdict == "reject" and person.failures + 1 < MOST_FAILURES:
        ledger.save_person(begun.name, Person(person.level, person.failures + 1))
    elif verdict == "reject":
        ledger.save_person(begun.name, Person(person.level, 0, time.time() + LOCK_SECONDS))
    return ledger.close_entry(entry, {"accept": GRANTED, "reject": "wrong-voice"}.get(verdict, verdict), score)
