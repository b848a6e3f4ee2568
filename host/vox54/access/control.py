"""The part of the store that guards resources: levels, locks, units' keys and the log. See docs/reference/access.md."""

import os
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Unpack

from vox54.access import admission
from vox54.access.clock import INVITATION_SECONDS, catch_up_store
from vox54.access.keys import KEY_BYTES, write_key_file
from vox54.access.log import Filters, read_log
from vox54.audio.live import AnyAudio, Live
from vox54.base.arguments import PathLike, path_of, whole_number
from vox54.base.errors import Vox54Error
from vox54.base.names import canonical, new_name
from vox54.recipes.files import BUILT_IN
from vox54.storage.access_tables import (
    COUNTS,
    ERROR,
    FREE_SPEECH,
    MOST_LEVEL,
    PHRASE,
    UNANSWERED,
    Attempt,
    Invitation,
    Unit,
    in_utc,
)
from vox54.storage.database import Database, require_store, transaction
from vox54.storage.people import People
from vox54.verification.listening import ask_for
from vox54.verification.verifier import needs_wideband, verify

__all__ = ["INVITATION_SECONDS", "AccessControl", "Invited", "Levels", "Prompt"]


@dataclass(frozen=True)
class Levels:
    """Each person's and each resource's level, the locked names, and the units."""

    people: dict[str, int | None]
    locked: dict[str, str]  # until when
    resources: dict[str, int]
    units: dict[str, str]  # each one's resource
    revoked: list[str] = field(default_factory=list)  # the people whose level was taken away
    prompted: list[str] = field(default_factory=list)  # the resources that refuse people who have no digits


@dataclass(frozen=True)
class Prompt:
    """The digits that one attempt must say. There are none, and it is false, if the rules deny the attempt."""

    digits: str | None
    expires: str | None  # ISO 8601, in UTC
    reason: str | None  # of a denial, as in the log

    def __bool__(self) -> bool:
        return self.digits is not None


@dataclass(frozen=True)
class Invited:
    """A name that a unit will enrol when it is next claimed there."""

    name: str
    unit: str
    replace: bool
    expires: str  # ISO 8601, in UTC


class AccessControl(People):
    """The people of a store, with what they may open."""

    def grant(self, name: str, level: int | None) -> None:
        """Gives an enrolled person a level; or with None, takes theirs away."""
        if level is not None:
            level = whole_number("a level", level, 0, MOST_LEVEL)
        with transaction(self.path, write=True) as database:
            name = database.enrolled_name(name)
            database.access.save_person(name, database.access.person(name)._replace(level=level))

    def protect(self, resource: str, level: int, *, prompted: bool | None = None) -> None:
        """From now on, `resource` opens to people of this level or higher.

        If it is `prompted`, it refuses those who have no digits. With None, that stays as it was.
        """
        level = whole_number("a level", level, 0, MOST_LEVEL)
        with transaction(self.path) as database:
            new_name(resource, database.access.resources())  # so that a bad name makes no store
        with transaction(self.path, write=True, create=True) as database:
            database.access.save_resource(resource := new_name(resource, database.access.resources()), level)
            if prompted is not None:
                database.prompts.set_prompted(resource, prompted)

    def unprotect(self, resource: str) -> None:
        """Deletes a resource. It is refused while a unit guards it, or that key would open a later one of its name."""
        with transaction(self.path, write=True) as database:
            if (resource := canonical(resource)) not in database.access.resources():
                raise Vox54Error(f"{resource!r} is not a resource in {self.path}; `vox54 levels` shows which are")
            if units := [repr(unit.name) for unit in database.access.units() if unit.resource == resource]:
                raise Vox54Error(f"{resource!r} is guarded by {', '.join(units)}; first use `vox54 key revoke`")
            database.access.remove_resource(resource)
            database.prompts.set_prompted(resource, False)

    def unlock(self, name: str) -> None:
        """Ends a lock, and clears the count of failures."""
        with transaction(self.path, write=True) as database:
            database.access.unlock(database.enrolled_name(name))

    def levels(self) -> Levels:
        """Who may open what, and who is locked out."""
        require_store(self.path)
        catch_up_store(self.path, invitations=False)
        with transaction(self.path) as database:
            people = {name: database.access.person(name) for name in database.names()}
            return Levels(
                {name: person.level for name, person in people.items()},
                {name: in_utc(p.locked_until) for name, p in people.items() if p.locked_until > time.time()},
                database.access.resources(),
                {unit.name: unit.resource for unit in database.access.units()},
                sorted(database.access.revoked() & people.keys()),
                database.prompts.prompted_resources(),
            )

    def prompt(self, resource: str, name: str) -> Prompt:
        """Begins an attempt by a person with digits, and draws what they must say in the audio given to `access`."""
        require_store(self.path)
        with transaction(self.path, write=True) as database:
            if database.has(admission.as_logged(name)) and not database.has_digits(canonical(name)):
                raise Vox54Error(f"{name!r} has no digits to be prompted for; enrol them with --digits --replace")
            _, attempt = admission.begin(database, resource, name)
            if attempt.reason != UNANSWERED or not (drawn := database.prompts.open(attempt.name)):
                return Prompt(None, None, attempt.reason)
            return Prompt(drawn.digits, in_utc(drawn.drawn_at + admission.PROMPT_SECONDS), None)

    def access(self, resource: str, name: str, audio: AnyAudio, *, rate: int | None = None) -> Attempt:
        """Grants or denies, and logs the attempt first. An error is logged too, and then raised.

        A person with digits must say what `prompt` drew. If nothing was, live audio gets a prompt on standard error.
        """
        require_store(self.path)
        with transaction(self.path, write=True) as database:
            if prompt := admission.take_prompt(database, resource, name):
                entry, attempt = prompt.entry, database.access.entry(prompt.entry)
            else:
                undrawn = database.has_digits(admission.as_logged(name)) and not isinstance(audio, Live)
                entry, attempt = admission.begin(database, resource, name, refusal="no-prompt" if undrawn else None)
                prompt = admission.take_prompt(database, resource, name)
        if attempt.reason != UNANSWERED:
            return attempt
        if prompt and isinstance(audio, Live):
            ask_for(prompt.digits)

        verdict, score = ERROR, None
        try:
            with transaction(self.path) as database:
                speaker = database.speaker(attempt.name)
                wideband_only = needs_wideband(speaker) and admission.has_used_free_tries(database, speaker.name, entry)
            result = verify(speaker, audio, rate, prompt=prompt.digits if prompt else None, wideband_only=wideband_only)
            verdict, score = admission.WRONG_WORDS if result.wrong_words else result.verdict, result.score
        finally:
            with transaction(self.path, write=True) as database:
                attempt = admission.conclude(database, entry, verdict, score)
        return attempt

    def log(self, last: int | None = None, **filters: Unpack[Filters]) -> list[Attempt]:
        """Every attempt, oldest first; or those of one `name` or `resource`, `since` or `until` a date or a time.

        Both ends are included, and are in UTC unless they have a zone. With `last`, it gives only the latest so many.
        """
        return list(self.iter_log(last, **filters))

    def iter_log(self, last: int | None = None, **filters: Unpack[Filters]) -> Iterator[Attempt]:
        """The attempts that `log` would give now, read a few at a time. The store is free between readings."""
        return read_log(self.path, last, **filters)

    def issue_key(self, unit: str, resource: str, file: PathLike | None = None) -> None:
        """Makes a unit, bound to one resource. `file` is for `Unit`; a board gets its key from `export_unit`."""
        with transaction(self.path, write=True) as database:
            unit, resource = new_name(unit, [other.name for other in database.access.units()]), canonical(resource)
            if resource not in database.access.resources():
                raise Vox54Error(f"{resource!r} is not a resource in {self.path}; make it one with `vox54 protect`")
            if database.access.unit(unit):
                raise Vox54Error(f"the unit {unit!r} has a key already; revoke that first")
            issued = Unit(int.from_bytes(os.urandom(4)), unit, resource, os.urandom(KEY_BYTES))
            database.access.add_unit(issued)
            if file is not None:
                write_key_file(path_of("a key file", file), issued)

    def revoke_key(self, unit: str) -> None:
        """Erases a unit and its key. That holds at once, even for an attempt under way."""
        with transaction(self.path, write=True) as database:
            database.access.remove_unit(self._unit(database, unit).name)

    def invite(
        self,
        name: str,
        unit: str,
        *,
        recipe: PathLike | None = None,
        phrase: bool = False,
        digits: bool = False,
        replace: bool = False,
    ) -> None:
        """For the next ten minutes, whoever claims `name` at `unit` is enrolled through its microphone, once.

        The recipe is chosen as `enroll` chooses it.
        """
        located = (
            ""
            if recipe is None
            else str(
                recipe if isinstance(recipe, str) and recipe in BUILT_IN else path_of("a recipe", recipe).resolve()
            )
        )
        catch_up_store(self.path)
        with transaction(self.path, write=True) as database:
            unit = self._unit(database, unit).name
            invited = [other.name for other in database.access.invitations() if other.unit != unit]
            name = new_name(name, [*database.names(), *invited])
            system, digits = database.enrolment_of(name, recipe, phrase, digits)
            database.require_vacancy(name, system, replace)
            speech, expires = COUNTS if digits else PHRASE if phrase else FREE_SPEECH, time.time() + INVITATION_SECONDS
            database.access.invite(Invitation(unit, name, located, speech, bool(replace), expires))

    def invitations(self) -> list[Invited]:
        """Those that still hold, in order of unit."""
        require_store(self.path)
        catch_up_store(self.path)
        with transaction(self.path) as database:
            return [
                Invited(i.name, i.unit, bool(i.replacing), in_utc(i.expires)) for i in database.access.invitations()
            ]

    def withdraw(self, name: str) -> list[str]:
        """Ends every invitation to `name`, even one whose enrolment has begun. Returns their units."""
        with transaction(self.path, write=True) as database:
            if units := database.access.withdraw(canonical(name)):
                return units
        raise Vox54Error(f"{name!r} has no invitation in {self.path}; `vox54 invitations` shows who has")

    def remove(self, name: str) -> list[str]:
        """Erases a person, or the invitations of one who is not yet enrolled. Returns the people who moved."""
        with transaction(self.path) as database:
            invited = canonical(name) in (invitation.name for invitation in database.access.invitations())
            enrolled = database.has(canonical(name))
        if invited and not enrolled:
            self.withdraw(name)
            return []
        return super().remove(name)

    def _unit(self, database: Database, name: str) -> Unit:
        if unit := database.access.unit(canonical(name)):
            return unit
        raise Vox54Error(f"{name!r} is not a unit in {self.path}; `vox54 key issue` makes one")
