"""Transactions on the store, and its tables of speakers and site voices."""

import difflib
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from vox54.base.arguments import PathLike
from vox54.base.arrays import SCORE_ONE, Arrays, Packed, pack
from vox54.base.errors import Vox54Error
from vox54.base.names import canonical, new_name
from vox54.recipes.files import BUILT_IN
from vox54.storage.access_tables import AccessTables
from vox54.storage.connection import connect
from vox54.storage.conversion import convert
from vox54.storage.formats import FORMAT
from vox54.storage.prompt_tables import PromptTables
from vox54.storage.system_tables import SystemTables
from vox54.systems.system import System, require_digits
from vox54.thresholds.calibration import ImpostorDistribution
from vox54.verification.groups import COHORT_SIZE, Group, require_capacity
from vox54.verification.speakers import Enrolled, Speaker

_MODEL_TABLES = "speakers", "kept", "wideband", "digits"
FIRST_CONVERSION_SECONDS = 1  # the write that upgrades a store may be a door's, which can wait no longer


@dataclass(frozen=True)
class Entry:
    """One enrolled person, as `vox54 list` shows them. One whose model is `damaged` must enrol again."""

    name: str
    recipe: str
    speech_seconds: float
    threshold: float
    phrase: bool
    damaged: bool
    digits: bool  # whether their attempts at a door are prompted

    @classmethod
    def of(cls, speaker: Speaker) -> "Entry":
        """That of a speaker."""
        recipe, damaged, digits = speaker.system.recipe, not speaker.is_intact, speaker.digits is not None
        return cls(speaker.name, recipe.name, speaker.speech_seconds, speaker.threshold, recipe.phrase, damaged, digits)


def require_store(path: Path) -> None:
    """Refuses a path at which there is no file."""
    if not path.is_file():
        raise Vox54Error(f"there is no store at {path}; choose one with --db")


@contextmanager
def transaction(path: Path, *, write: bool = False, create: bool = False) -> Iterator["Database"]:
    """All that the block does is kept, or none of it. A missing or empty file reads as a store with nobody in it.

    Doors wait for the block, so it must be brief. Models are unpacked when they are used, which can be after it.
    """
    with connect(path, write=write, create=create) as (connection, found):
        yield Database(connection, path)
    if write and 0 < found < FORMAT:
        with suppress(Vox54Error):  # the block is committed, and the next revision resumes this and reports any fault
            convert(path, FIRST_CONVERSION_SECONDS)


def _held(blob: bytes, source: str) -> Packed:
    return Packed(lambda: blob, source)


def _read_kept(path: Path, name: str) -> bytes:
    with connect(path) as (connection, _):
        return (connection.execute("SELECT speech FROM kept WHERE name = ?", [name]).fetchone() or [b""])[0]


class Database:
    """A store within one transaction. `access` and `prompts` have its tables for doors."""

    def __init__(self, connection: sqlite3.Connection, path: Path) -> None:
        self._run, self._path = connection.execute, path
        self._systems = SystemTables(connection)
        self.access, self.prompts = AccessTables(connection), PromptTables(connection)

    @property
    def false_accepts(self) -> float:
        """The fraction of impostors that the thresholds aim to let in."""
        return self._run("SELECT false_accepts FROM settings").fetchone()[0]

    @property
    def site_excess(self) -> ImpostorDistribution | None:
        """What the site voices score, in units of a person's prior, if that has been measured."""
        mean, std = self._run("SELECT site_mean, site_std FROM state").fetchone()
        return None if std is None else ImpostorDistribution(mean, std)

    @property
    def revision(self) -> int:
        """How many times the people, the site voices or the thresholds have been changed."""
        return self._run("SELECT revision FROM state").fetchone()[0]

    def has_site_voices(self) -> bool:
        """Whether it has any, under any system."""
        return self._run("SELECT 1 FROM site_voices").fetchone() is not None

    def systems(self) -> list[System]:
        """Those that have speakers, and are not damaged."""
        return [system for n in sorted(self._systems.in_use()) if (system := self._systems.intact(n))]

    def system_for(self, name: str | None, recipe: PathLike | None = None, phrase: bool = False) -> System:
        """The system to enrol `name` under; or with None, that of a unit.

        With no `recipe` it is the person's own, or else the store's, or the default in an empty store; `phrase` then
        only turns free speech into a phrase. If the store's people differ, it is refused. A built-in recipe means the
        store's own copy if there is one, so that its people stay one group and their units keep working.
        """
        own = self._run("SELECT system FROM speakers WHERE name = ?", [name]).fetchone()
        return self._systems.choose(own and own[0], recipe, phrase)

    def enrolment_of(self, name: str, recipe: PathLike | None, phrase: bool, digits: bool) -> tuple[System, bool]:
        """The system to enrol `name` under, and whether on digits. Unless something else is asked, digits stay."""
        if digits or (recipe is None and not phrase and self.has_digits(name)):
            system = self.system_for(name, recipe, phrase)
            if system.recipe.phrase and not phrase and recipe is None and system.recipe.name in BUILT_IN:
                system = self.system_for(name, system.recipe.name)
            require_digits(system)
            return system, True
        return self.system_for(name, recipe, phrase), False

    def systems_by_name(self) -> dict[str, int]:
        """The fingerprint of each person's system."""
        return dict(self._run("SELECT name, system FROM speakers"))

    def group(self, system: System) -> Group:
        """The people of one system, to work on after the transaction.

        The kept speech of those who bear on the others, or will once one has left, is read now. The rest is read if
        it is needed.
        """
        query = "SELECT name, site FROM speakers JOIN kept USING (name) WHERE system = ?"
        sites = dict(self._run(query, [system.fingerprint]))
        people = []
        for n, speaker in enumerate(self.speakers(system=system)):
            name, source = speaker.name, f"what is kept of {speaker.name!r}"
            if n <= max(COHORT_SIZE, system.matcher.joint_limit):
                kept = _held(
                    (self._run("SELECT speech FROM kept WHERE name = ?", [name]).fetchone() or [b""])[0], source
                )
            else:
                kept = Packed(partial(_read_kept, self._path, name), source)
            people.append(Enrolled(speaker, kept, _held(sites[name], source) if name in sites else {}))
        rows = self._run("SELECT pieces FROM site_voices WHERE system = ? ORDER BY id", [system.fingerprint])
        site_voices = [_held(blob, "a site voice") for (blob,) in rows]
        return Group(system, people, site_voices, self.false_accepts, self.site_excess)

    def person(self, name: str) -> Enrolled:
        """The speaker of that name, with what is kept of their enrolment."""
        speaker, source = self.speaker(name), f"what is kept of {name!r}"
        site, kept = self._run("SELECT site, speech FROM kept WHERE name = ?", [speaker.name]).fetchone() or (b"", b"")
        return Enrolled(speaker, _held(kept, source), _held(site, source))

    def require_people(self, advice: str = "") -> list[System]:
        """Refuses a store with nobody in it, or only damaged systems, and otherwise returns the intact systems."""
        if not (fingerprints := self._systems.in_use()):
            raise Vox54Error(
                f"nobody is enrolled in {self._path}; {advice}use `vox54 enroll`, or choose a store with --db"
            )
        return self.systems() or [self._systems.system(fingerprints[0])]

    def names(self) -> list[str]:
        """Everyone's, in order of enrolment."""
        return [name for (name,) in self._run("SELECT name FROM speakers ORDER BY id")]

    def has(self, name: str) -> bool:
        """Whether someone of exactly this name is enrolled."""
        return self._run("SELECT 1 FROM speakers WHERE name = ?", [name]).fetchone() is not None

    def has_digits(self, name: str) -> bool:
        """Whether someone of exactly this name enrolled their digits."""
        return self._run("SELECT 1 FROM digits WHERE name = ?", [name]).fetchone() is not None

    def enrolled_name(self, name: str) -> str:
        """The name as it is stored, however damaged the person's model. If nobody has it, the error suggests one."""
        if self.has(stored := canonical(name)):
            return stored
        if not (names := self.names()):
            self.require_people()
        near = difflib.get_close_matches(name, names, 1)
        hint = f"did you mean {near[0]!r}?" if near else "`vox54 list` shows who is"
        raise Vox54Error(f"{name!r} is not enrolled in {self._path}; {hint}")

    def speaker(self, name: str) -> Speaker:
        """The speaker of that name. If there is none, the error suggests the nearest."""
        return self.speakers(name=self.enrolled_name(name))[0]

    def speakers(self, *, name: str | None = None, system: System | None = None) -> list[Speaker]:
        """Everyone in order of enrolment, or only those with this name or system. A damaged system is refused."""
        # A condition that also allowed for a null name would make SQLite scan the table, and not use its index.
        conditions = ["name = :name"] * (name is not None) + ["system = :system"] * (system is not None)
        rows = self._run(
            "SELECT name, system, voice, templates, speech_seconds, name IN wideband, prior_mean, prior_spread, mean,"
            " spread, threshold_q10, doubt_q10 FROM speakers LEFT JOIN digits USING (name)"
            f" WHERE {' AND '.join(conditions) or 1} ORDER BY id",
            {"name": name, "system": system and system.fingerprint},
        ).fetchall()
        return [
            Speaker(
                who,
                system or self._systems.system(fingerprint),
                _held(parameters, f"the model of {who!r}"),
                seconds,
                ImpostorDistribution(*numbers[:2]),
                ImpostorDistribution(*numbers[2:4]),
                threshold_q10,
                penalty_q10,
                bool(wideband),
                None if digits is None else _held(digits, f"the digits of {who!r}"),
            )
            for who, fingerprint, parameters, digits, seconds, wideband, *numbers, threshold_q10, penalty_q10 in rows
        ]

    def everyone(self) -> list[Speaker | Entry]:
        """In order of enrolment. Of a person whose system is damaged, there is only an entry."""
        speakers = {speaker.name: speaker for system in self.systems() for speaker in self.speakers(system=system)}
        rows = self._run("SELECT name, system, speech_seconds, threshold_q10 FROM speakers ORDER BY id").fetchall()
        return [
            speakers.get(name)
            or Entry(
                name, self._systems.name(n), seconds, threshold_q10 / SCORE_ONE, False, True, self.has_digits(name)
            )
            for name, n, seconds, threshold_q10 in rows
        ]

    def require_vacancy(self, name: str, system: System, replace: bool) -> None:
        """Refuses, before any audio is read, an enrolment that could not be stored."""
        if self.has(new_name(name, self.names())) and not replace:
            raise Vox54Error(f"{name!r} is already enrolled; add --replace to enrol them again, or use --add")
        query = "SELECT count(*) FROM speakers WHERE system = ? AND name != ?"
        [(others,)] = self._run(query, [system.fingerprint, name])
        require_capacity(system, others + 1)

    def exported(self) -> list[str]:
        """The people whose models have been exported, in order of name."""
        return [name for (name,) in self._run("SELECT name FROM exported ORDER BY name")]

    def set_exported(self, names: Sequence[str], exported: bool) -> None:
        """Makes these names be among those, or not."""
        query = "REPLACE INTO exported VALUES (?)" if exported else "DELETE FROM exported WHERE name = ?"
        for name in names:
            self._run(query, [name])

    def rename(self, old: str, new: str) -> None:
        """Moves all that is kept of a person to a name that is free. The log keeps the old one."""
        self.access.interrupt(old)
        self.access.forget(new)
        self.prompts.drop_open(old)
        for table in (*_MODEL_TABLES, "people", "prompts", "exported"):
            self._run(f"UPDATE OR REPLACE {table} SET name = ? WHERE name = ?", [new, old])
        self._run("UPDATE state SET revision = revision + 1")

    # The parts of a revision. See revision.py.

    def add(self, person: Enrolled) -> None:
        """Adds a person, and their system if it is new."""
        speaker, system = person.speaker, person.speaker.system
        self._systems.add(system)
        numbers = speaker.speech_seconds, *speaker.prior, *speaker.impostors
        numbers_q10 = speaker.threshold_q10, speaker.duration_penalty_q10
        self._run(
            "INSERT INTO speakers VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, x'')",
            [speaker.name, system.fingerprint, *numbers, *numbers_q10, pack(speaker.parameters)],
        )
        self._run("REPLACE INTO kept VALUES (?, ?, ?)", [speaker.name, pack(person.site), pack(person.kept)])
        if speaker.wideband:
            self._run("INSERT INTO wideband VALUES (?)", [speaker.name])
        if speaker.digits is not None:
            self._run("INSERT INTO digits VALUES (?, ?)", [speaker.name, pack(speaker.digits)])

    def save(self, speaker: Speaker, stored: Speaker) -> None:
        """Keeps whatever has changed of a speaker's model and threshold since they were read, as `stored`."""
        if speaker.parameters is not stored.parameters:
            self._run(
                "UPDATE speakers SET prior_mean = ?, prior_spread = ?, doubt_q10 = ?, voice = ? WHERE name = ?",
                [*speaker.prior, speaker.duration_penalty_q10, pack(speaker.parameters), speaker.name],
            )
        if (speaker.impostors, speaker.threshold_q10) != (stored.impostors, stored.threshold_q10):
            self._run(
                "UPDATE speakers SET mean = ?, spread = ?, threshold_q10 = ? WHERE name = ?",
                [*speaker.impostors, speaker.threshold_q10, speaker.name],
            )

    def remove(self, name: str) -> None:
        """Erases a person's model and what is kept of their speech, if there are any."""
        for table in _MODEL_TABLES:
            self._run(f"DELETE FROM {table} WHERE name = ?", [name])
        self.access.interrupt(name)

    def replace_site_voices(self, voices: Mapping[System, Sequence[Arrays]]) -> None:
        """Erases all the site voices, and keeps these."""
        self._run("DELETE FROM site_voices")
        for system, kept_voices in voices.items():
            self._systems.add(system)
            for kept in kept_voices:
                self._run("INSERT INTO site_voices VALUES (NULL, ?, ?)", [system.fingerprint, pack(kept)])

    def end_revision(self, false_accepts: float, site_excess: ImpostorDistribution | None) -> None:
        """Keeps these two, erases the systems that nothing uses, and counts the revision."""
        self._run("UPDATE settings SET false_accepts = ?", [false_accepts])
        self._run("UPDATE state SET revision = revision + 1, site_mean = ?, site_std = ?", site_excess or (None, None))
        self._systems.drop_unused()
