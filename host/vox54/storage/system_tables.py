"""The store's tables of systems, and the choice of one for an enrolment or a unit."""

import json
import sqlite3
from contextlib import suppress

from vox54.base.arguments import PathLike
from vox54.base.arrays import pack, unpack
from vox54.base.errors import MALFORMED, Vox54Error
from vox54.recipes.files import BUILT_IN, DEFAULT
from vox54.storage import formats
from vox54.systems.recipes import read_recipe, recipe_from
from vox54.systems.system import System


class SystemTables:
    """The systems of a store, within one transaction."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._run, self._loaded = connection.execute, dict[int, System]()

    def system(self, fingerprint: int) -> System:
        """The system with this fingerprint. A damaged one is refused."""
        if fingerprint not in self._loaded:
            query = "SELECT recipe, background, limits, durations FROM systems LEFT JOIN vad ON system = fingerprint"
            name, cure = self.name(fingerprint), "enrol its people again with --replace"
            try:
                [(settings, background, *vad)] = self._run(f"{query} WHERE fingerprint = ?", [fingerprint])
                recipe = recipe_from(json.loads(settings), name, formats.vad_from_text(*vad))
                system = System(recipe, unpack(background, "a background"))
            except (Vox54Error, *MALFORMED) as error:
                raise Vox54Error(f"the store's recipe {name} is damaged; {cure}") from error
            if system.fingerprint != fingerprint:
                raise Vox54Error(f"the store's recipe {name} is not the one that made its models; {cure}")
            self._loaded[fingerprint] = system
        return self._loaded[fingerprint]

    def intact(self, fingerprint: int) -> System | None:
        """The system with this fingerprint, unless it is damaged."""
        with suppress(Vox54Error):
            return self.system(fingerprint)
        return None

    def name(self, fingerprint: int) -> str:
        """That of the system's recipe, even if the system is damaged."""
        row = self._run("SELECT name FROM systems WHERE fingerprint = ?", [fingerprint]).fetchone()
        return str(row[0]) if row else "?"

    def in_use(self) -> list[int]:
        """The fingerprints that people are enrolled under, with that of the latest enrolment first."""
        return [n for (n,) in self._run("SELECT system FROM speakers GROUP BY system ORDER BY max(id) DESC").fetchall()]

    def choose(self, own: int | None, recipe: PathLike | None, phrase: bool) -> System:
        """See `Database.system_for`. `own` is the fingerprint that the person is enrolled under, if they are."""
        if recipe is not None:
            return self._named(recipe, phrase, own)
        if not (fingerprints := self.in_use() if own is None else [own]):
            return self._named(DEFAULT, phrase)
        if not (systems := [system for n in fingerprints if (system := self.intact(n))]):
            if (name := self.name(fingerprints[0])) not in BUILT_IN:
                raise Vox54Error(f"the store's recipe {name} is damaged; give one with --recipe")
            return self._named(name, phrase)

        systems = [system for system in systems if system.recipe.phrase == phrase] or systems
        if len(names := sorted({system.recipe.name for system in systems})) > 1 or not _alike(systems):
            raise Vox54Error(f"the people have different recipes ({', '.join(names)}); choose one with --recipe")
        chosen = systems[0]
        if chosen.recipe.phrase or not phrase:
            return chosen
        if chosen.recipe.name in BUILT_IN:
            return self._named(chosen.recipe.name, phrase)
        return System(recipe_from(chosen.recipe.settings() | {"phrase": True}, chosen.recipe.name), chosen.background)

    def _named(self, recipe: PathLike, phrase: bool, own: int | None = None) -> System:
        if isinstance(recipe, str) and recipe in BUILT_IN:
            settings = read_recipe(recipe, {"phrase": True} if phrase else {}).settings()
            stored = [n for (n,) in self._run("SELECT fingerprint FROM systems WHERE name = ?", [recipe]).fetchall()]
            for fingerprint in [n for n in (own, *self.in_use(), *stored) if n is not None and n in stored]:
                if (found := self.intact(fingerprint)) and found.recipe.settings() == settings:
                    return found
        return System.named(recipe, phrase)

    def add(self, system: System) -> None:
        """Keeps a system, if the store lacks it or has only a damaged copy."""
        if not self.intact(system.fingerprint):
            recipe = system.recipe
            row = system.fingerprint, recipe.name, json.dumps(recipe.settings()), pack(system.background)
            self._run("REPLACE INTO systems VALUES (?, ?, ?, ?)", row)
            self._run("REPLACE INTO vad VALUES (?, ?, ?)", [system.fingerprint, *formats.vad_as_text(recipe.vad)])

    def drop_unused(self) -> None:
        """Erases those that have neither people nor site voices."""
        used = "SELECT system FROM speakers UNION SELECT system FROM site_voices"
        self._run(f"DELETE FROM systems WHERE fingerprint NOT IN ({used})")
        self._run("DELETE FROM vad WHERE system NOT IN (SELECT fingerprint FROM systems)")
        self._loaded.clear()


def _alike(systems: list[System]) -> bool:
    return all(system.recipe.settings() == systems[0].recipe.settings() for system in systems)
