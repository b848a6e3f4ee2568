"""The rules by which an attempt opens a resource, at the command line and at a unit alike.

An attempt is logged as it begins, and judged as it ends, each within a transaction that the caller commits before it
answers. The rules are applied both times, so attempts that overlap gain nothing.

A person with digits gets a prompt as the attempt begins. It counts as a failure unless it opens the door, so nobody can
draw one prompt after another in search of one that they have recorded.
"""

import time
from contextlib import suppress

from vox54.access.clock import LOCK_SECONDS, SLACK_SECONDS, catch_up
from vox54.access.prompts import draw
from vox54.base.errors import Vox54Error
from vox54.base.names import MAX_NAME, canonical
from vox54.storage.access_tables import GRANTED, UNANSWERED, Attempt, Person
from vox54.storage.database import Database
from vox54.storage.prompt_tables import DRAWN, SAID, TAKEN, UNSAID, OpenPrompt

MOST_FAILURES = 5
PROMPT_SECONDS = 60
WRONG_WORDS = "wrong-words"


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
    if resource in database.prompts.prompted_resources() and not database.has_digits(name):
        return "no-digits"
    return "locked" if person.locked_until > time.time() else None


def begin(
    database: Database, resource: str, name: str, unit: str | None = None, refusal: str | None = None
) -> tuple[int, Attempt]:
    """Logs an attempt. Returns its entry's number, and the attempt, which is denied unless it is UNANSWERED.

    Such an attempt then has a prompt, if the person has digits.
    """
    resource, name = as_logged(resource), as_logged(name)
    catch_up(database.access)
    refusal = refusal or _refusal(database, resource, name)
    if not refusal and (dropped := database.prompts.open(name)):
        conclude(database, dropped.entry, "dropped")
    entry = database.access.open_entry(resource, name, unit)
    attempt = database.access.close_entry(entry, refusal or _refusal(database, resource, name) or UNANSWERED)
    if attempt.reason == UNANSWERED and database.has_digits(name):
        database.prompts.add(entry, name, draw(database.prompts.recent(name)))
    return entry, attempt


def take_prompt(database: Database, resource: str, name: str, unit: str | None = None) -> OpenPrompt | None:
    """The prompt that was drawn for this very claim, if there is one. Nothing else can take it after this."""
    resource, name = as_logged(resource), as_logged(name)
    if not (prompt := database.prompts.open(name)) or prompt.state != DRAWN:
        return None
    begun = database.access.entry(prompt.entry)
    if (begun.reason, begun.resource, begun.unit) != (UNANSWERED, resource, unit):
        return None
    database.prompts.mark(name, prompt.entry, TAKEN)
    return prompt


def has_expired(prompt: OpenPrompt) -> bool:
    """Whether its time is up, or the clock now shows a time before it was drawn."""
    return not -SLACK_SECONDS <= time.time() - prompt.drawn_at <= PROMPT_SECONDS


def has_used_free_tries(database: Database, name: str, entry: int) -> bool:
    """Whether so many attempts before `entry` went unjudged that a lock would now hold, had they been rejections.

    An error counts towards no lock. So audio that ends in an error where it would be rejected, as telephone-band audio
    can, must not be able to open the door once this is true, or an impostor could try it without end.
    """
    return database.access.unjudged(name, entry, LOCK_SECONDS) >= MOST_FAILURES


def conclude(database: Database, entry: int, verdict: str, score: float | None = None) -> Attempt:
    """Closes an entry, and counts a failure or clears them. `verdict` is the verifier's, or why it has none."""
    tables, begun = database.access, database.access.entry(entry)
    prompt = database.prompts.open(begun.name)
    if prompt := prompt if prompt and prompt.entry == entry else None:
        database.prompts.mark(begun.name, entry, SAID if verdict == "accept" else UNSAID)
        verdict = "expired" if has_expired(prompt) and verdict != "dropped" else verdict
    if begun.reason != UNANSWERED:
        return begun
    if refusal := _refusal(database, begun.resource, begun.name) or (None if tables.in_time(entry) else "timed-out"):
        return tables.close_entry(entry, refusal)

    person = tables.person(begun.name)
    if verdict == "accept":
        tables.save_person(begun.name, Person(person.level))
    elif (verdict == "reject" or prompt) and person.failures + 1 < MOST_FAILURES:
        tables.save_person(begun.name, Person(person.level, person.failures + 1))
    elif verdict == "reject" or prompt:
        tables.save_person(begun.name, Person(person.level, 0, time.time() + LOCK_SECONDS))
    return tables.close_entry(entry, {"accept": GRANTED, "reject": "wrong-voice"}.get(verdict, verdict), score)
