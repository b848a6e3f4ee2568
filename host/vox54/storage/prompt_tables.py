"""The store's tables of prompts, and of the resources that need them. docs/reference/store.md describes them."""

import sqlite3
from typing import NamedTuple

KEPT_PROMPTS = 30  # of each person, both of those that they said and of the others

DRAWN, TAKEN, SAID, UNSAID = "drawn", "taken", "said", "unsaid"  # the first two are still open


class OpenPrompt(NamedTuple):
    """The prompt of an attempt that has not been judged."""

    entry: int  # of the log
    digits: str
    drawn_at: float  # seconds since 1970
    state: str


class PromptTables:
    """Those tables, within one transaction."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._run = connection.execute

    def prompted_resources(self) -> list[str]:
        """Those that refuse people who have no digits."""
        return [name for (name,) in self._run("SELECT name FROM prompted ORDER BY name")]

    def set_prompted(self, resource: str, prompted: bool) -> None:
        """Makes a resource one of those, or not."""
        self._run("REPLACE INTO prompted VALUES (?)" if prompted else "DELETE FROM prompted WHERE name = ?", [resource])

    def recent(self, name: str) -> list[str]:
        """The digits of all the person's prompts that are kept."""
        return [digits for (digits,) in self._run("SELECT digits FROM prompts WHERE name = ?", [name])]

    def add(self, entry: int, name: str, digits: str) -> None:
        """Keeps a new prompt. Old ones that were said give way only to others that were said."""
        self._run("INSERT INTO prompts VALUES (?, ?, ?, ?)", [name, entry, digits, DRAWN])
        older = "SELECT entry FROM prompts WHERE name = ?1 AND state = ?2 ORDER BY entry DESC LIMIT -1 OFFSET ?3"
        for state in (SAID, UNSAID):
            self._run(f"DELETE FROM prompts WHERE name = ?1 AND entry IN ({older})", [name, state, KEPT_PROMPTS])

    def open(self, name: str) -> OpenPrompt | None:
        """A person has at most one."""
        query = "SELECT entry, digits, time, state FROM prompts JOIN log ON id = entry WHERE prompts.name = ?"
        row = self._run(f"{query} AND state IN (?, ?)", [name, DRAWN, TAKEN]).fetchone()
        return OpenPrompt(*row) if row else None

    def mark(self, name: str, entry: int, state: str) -> None:
        """Moves a prompt on to another state."""
        self._run("UPDATE prompts SET state = ? WHERE name = ? AND entry = ?", [state, name, entry])

    def drop_open(self, name: str) -> None:
        """Ends any open prompt of a person."""
        self._run("UPDATE prompts SET state = ? WHERE name = ? AND state IN (?, ?)", [UNSAID, name, DRAWN, TAKEN])

    def forget(self, name: str) -> None:
        """Erases a person's prompts."""
        self._run("DELETE FROM prompts WHERE name = ?", [name])
