"""Changes to the people of a store. Each is worked out in memory, outside any lock, and then committed briefly."""

import shlex
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TypeVar

from vox54.base.arrays import Arrays
from vox54.base.errors import Vox54Error
from vox54.storage.conversion import convert
from vox54.storage.database import Database, transaction
from vox54.systems.system import System
from vox54.thresholds.calibration import typical_excess
from vox54.verification.groups import Group
from vox54.verification.speakers import Enrolled, Speaker

Outcome = TypeVar("Outcome")


def revise(path: Path, check: Callable[[Database], object], plan: Callable[["Revision"], Outcome]) -> Outcome:
    """Commits what `plan` does, unless `check` refuses the store. If another revision came first, both run again."""
    with transaction(path) as database:
        check(database)
    convert(path)
    while True:
        with transaction(path) as database:
            check(database)
            revision = Revision(path, database)
        outcome = plan(revision)
        if revision.commit():
            return outcome


class Revision:
    """A store's people, site voices and thresholds as they will be. `systems` has the intact ones with people."""

    def __init__(self, path: Path, database: Database) -> None:
        self._path, self._number = path, database.revision
        self.false_accepts, self.site_excess = database.false_accepts, database.site_excess
        self.systems, self._system_of = database.systems(), database.systems_by_name()
        self._has_site_voices = database.has_site_voices()

        self._groups: dict[int, Group] = {}
        self._stored: dict[str, Speaker] = {}  # as they were read
        self._outdated: list[Group] = []
        self._added: list[str] = []
        self._removed: list[str] = []
        self._site_voices: Mapping[System, Sequence[Arrays]] | None = None

    def group(self, system: System) -> Group:
        """The people of one system, with the changes so far."""
        if system.fingerprint not in self._groups:
            with transaction(self._path) as database:
                self._groups[system.fingerprint] = group = database.group(system)
            self._stored |= {speaker.name: speaker for speaker in group.speakers()}
        group = self._groups[system.fingerprint]
        group.false_accepts, group.site_excess = self.false_accepts, self.site_excess
        return group

    def take_out(self, name: str, new_system: System | None = None) -> None:
        """Takes away a person's model, if any. `new_system` stands in for theirs, if that is a damaged copy of it."""
        self._keep_site_excess()
        known = {system.fingerprint: system for system in (new_system, *self.systems) if system}
        if system := known.get(self._system_of.get(name, -1)):
            self._note_change(group := self.group(system), name)
            group.people.pop(name, None)

    def add(self, person: Enrolled) -> None:
        """Adds a person, whose name has been taken out."""
        name, group = person.speaker.name, self.group(person.speaker.system)
        group.people[name] = person
        self._added.append(name)
        self._note_change(group, name)
        if group not in self._outdated:
            group.calibrate(name)

    def place(self, person: Enrolled, allowed: Sequence[str] = ()) -> tuple[list[str], list[str]]:
        """Puts a person in place of any with their name. Returns whom they sound like, and who else was changed by it.

        They are refused if they sound like anyone who is not `allowed`.
        """
        name, system = person.speaker.name, person.speaker.system
        self.take_out(name, system)
        [alike] = self.group(system).owners_of([person.kept])
        _refuse_same_voice(name, [other for other in alike if other not in allowed])
        self.add(person)
        return alike, [other for other in self.update() if other != name]

    def remove(self, name: str) -> None:
        """Erases a person, and their level."""
        self.take_out(name)
        self._removed.append(name)

    def _note_change(self, group: Group, name: str) -> None:
        if group.bears_on_others(name) and group not in self._outdated:
            self._outdated.append(group)

    def update(self) -> list[str]:
        """Trains and calibrates as needed after people have come or gone. Returns those who were changed by it."""
        return [name for group in self._outdated for name in group.update()]

    def replace_site_voices(self, voices: Mapping[System, Sequence[Arrays]]) -> None:
        """Erases all the site voices, and keeps these. Every group must then be calibrated."""
        self._site_voices, self._has_site_voices, self.site_excess = voices, bool(voices), None
        by_fingerprint = {system.fingerprint: kept for system, kept in voices.items()}
        for system in self.systems:
            self.group(system).site_voices = by_fingerprint.get(system.fingerprint, ())

    def calibrate(self) -> list[str]:
        """Sets every threshold. Returns the names whose thresholds changed."""
        self._keep_site_excess()
        return [name for system in self.systems for name in self.group(system).calibrate()]

    def _keep_site_excess(self) -> None:
        """It is measured while there are people to measure it on, for the systems that have no site voices."""
        if self._has_site_voices and self.site_excess is None:
            self.site_excess = typical_excess([self.group(system).measure_site_excess() for system in self.systems])

    def commit(self) -> bool:
        """Stores the changes, unless another revision has been committed since this one began."""
        with transaction(self._path, write=True, create=bool(self._added)) as database:
            if database.revision != self._number:
                return False
            database.set_exported(self._removed, False)
            for name in self._removed:
                database.access.forget(name)
                database.prompts.forget(name)
            for name in (*self._removed, *self._added):
                database.remove(name)
            for group in self._groups.values():
                for name, person in group.people.items():
                    if name in self._added:
                        database.add(person)
                    else:
                        database.save(person.speaker, self._stored[name])
            if self._site_voices is not None:
                database.replace_site_voices(self._site_voices)
            database.end_revision(self.false_accepts, self.site_excess)
        return True


def _refuse_same_voice(name: str, owners: Sequence[str]) -> None:
    if owners:
        options = " ".join(f"--sounds-like {shlex.quote(owner)}" for owner in owners)
        raise Vox54Error(
            f"the voice given for {name!r} is already enrolled as {' and '.join(map(repr, owners))}; use that name or"
            f" remove it, or if this is another person, add {options}"
        )
