"""The part of the store that guards resources: levels, locks, units' keys and the log. See docs/reference/access.md."""

import os
import time
from dataclasses import dataclass
from pathlib import Path

from vox54.access import admission
from vox54.access.keys import KEY_BYTES, write_key_file
from vox54.audio.live import AnyAudio
from vox54.base.arguments import PathLike, require_range
from vox54.base.errors import Vox54Error
from vox54.recipes.files import BUILT_IN, DEFAULT
from vox54.storage.access_tables import ERROR, UNANSWERED, Attempt, Invitation, Person, Unit, in_utc
from vox54.storage.database import Database, require_store, transaction
from vox54.storage.people import People
from vox54.systems.system import System
from vox54.verification.speakers import canonical
from vox54.verification.verifier import needs_wideband, verify

MOST_LEVEL = 1_000_000
INVITATION_SECONDS = 10 * 60


@dataclass(frozen=True)
class Levels:
    """Each person's and each resource's level, the locked names, and the units."""

    people: dict[str, int | None]
    locked: dict[str, str]  # until when
    resources: dict[str, int]
    units: dict[str, str]  # each one's resource


class AccessControl(People):
    """The people of a store, with what they may open."""

    def grant(self, name: str, level: int | None) -> None:
        """Gives an enrolled person a level; or with None, takes theirs away."""
        if level is not None:
            require_range("a level", level, 0, MOST_LEVEL)
        with transaction(self.path, write=True) as database:
            name = database.speaker(name).name
            database.access.save_person(name, database.access.person(name)._replace(level=level and int(level)))

    def protect(self, resource: str, level: int) -> None:
        """From now on, `resource` opens to people of this level or higher."""
        require_range("a level", level, 0, MOST_LEVEL)
        resource = canonical(resource)
        with transaction(self.path, write=True, create=True) as database:
            database.access.save_resource(resource, int(level))

    def unlock(self, name: str) -> None:
        """Ends a lock, and clears the count of failures."""
        with transaction(self.path, write=True) as database:
            name = database.speaker(name).name
            database.access.save_person(name, Person(database.access.person(name).level))

    def levels(self) -> Levels:
        """Who may open what, and who is locked out."""
        with transaction(self.path) as database:
            people = {name: database.access.person(name) for name in database.names()}
            return Levels(
                {name: person.level for name, person in people.items()},
                {name: in_utc(p.locked_until) for name, p in people.items() if p.locked_until > time.time()},
                database.access.resources(),
                {unit.name: unit.resource for unit in database.access.units()},
            )

    def access(self, resource: str, name: str, audio: AnyAudio, *, rate: int | None = None) -> Attempt:
        """Grants or denies, and logs the attempt first. An error is logged too, and then raised."""
        require_store(self.path)
        with transaction(self.path, write=True) as database:
            entry, attempt = admission.begin(database, resource, name)
        if attempt.reason != UNANSWERED:
            return attempt

        verdict, score = ERROR, None
        try:
            with transaction(self.path) as database:
                speaker = database.speaker(attempt.name)
                wideband_only = needs_wideband(speaker) and admission.has_used_free_tries(database, speaker.name, entry)
            result = verify(speaker, audio, rate, wideband_only=wideband_only)
            verdict, score = result.verdict, result.score
        finally:
            with transaction(self.path, write=True) as database:
                attempt = admission.conclude(database, entry, verdict, score)
        return attempt

    def log(self, last: int | None = None) -> list[Attempt]:
        """Every attempt, or the `last` so many, oldest first."""
        if last is not None:
            require_range("last", last, 1, 2**62)
        with transaction(self.path) as database:
            return database.access.entries(last or -1)

    def issue_key(self, unit: str, resource: str, file: PathLike | None = None) -> None:
        """Makes a unit, bound to one resource. `file` is for `Unit`; a board gets its key from `export_unit`."""
        unit, resource = canonical(unit), canonical(resource)
        with transaction(self.path, write=True) as database:
            if resource not in database.access.resources():
                raise Vox54Error(f"{resource!r} is not a resource in {self.path}; make it one with `vox54 protect`")
            if database.access.unit(unit):
                raise Vox54Error(f"the unit {unit!r} has a key already; revoke that first")
            issued = Unit(int.from_bytes(os.urandom(4)), unit, resource, os.urandom(KEY_BYTES))
            database.access.add_unit(issued)
            if file is not None:
                write_key_file(Path(file), issued)

    def revoke_key(self, unit: str) -> None:
        """Erases a unit and its key. That holds at once, even for an attempt under way."""
        with transaction(self.path, write=True) as database:
            database.access.remove_unit(self._unit(database, unit).name)

    def invite(
        self, name: str, unit: str, *, recipe: PathLike = DEFAULT, phrase: bool = False, replace: bool = False
    ) -> None:
        """For the next ten minutes, whoever claims `name` at `unit` is enrolled through its microphone, once."""
        name, system = canonical(name), System.named(recipe, phrase)
        located = str(recipe) if recipe in BUILT_IN else str(Path(recipe).resolve())
        with transaction(self.path, write=True) as database:
            database.require_vacancy(name, system, replace)
            expires = time.time() + INVITATION_SECONDS
            database.access.invite(Invitation(self._unit(database, unit).name, name, located, phrase, replace, expires))

    def _unit(self, database: Database, name: str) -> Unit:
        if unit := database.access.unit(canonical(name)):
            return unit
        raise Vox54Error(f"{name!r} is not a unit in {self.path}; `vox54 key issue` makes one")
