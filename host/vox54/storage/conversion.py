"""The long part of the migration to format 4, which turns the segments of earlier formats into what is kept now.

It takes a few voices at a time and works outside any lock, so doors go on working. It can stop and resume anywhere.
"""

import math
import time
from pathlib import Path

from vox54.base.arrays import Packed, pack
from vox54.base.parallel import progress
from vox54.storage.connection import connect
from vox54.storage.system_tables import SystemTables
from vox54.systems import kept_speech
from vox54.systems.system import System

BATCH = 16  # voices


def convert(path: Path, seconds: float = math.inf) -> None:
    """Converts whatever is left to convert, or starts no further batch after so many `seconds`."""
    deadline = time.monotonic() + seconds
    with connect(path) as (connection, _):
        if not connection.execute("SELECT converting FROM state").fetchone()[0]:
            return
        tables = SystemTables(connection)
        systems = {n: tables.intact(n) for (n,) in connection.execute("SELECT fingerprint FROM systems").fetchall()}
        batches = []
        for table in ("speakers", "site_voices"):
            ids = [n for (n,) in connection.execute(f"SELECT id FROM {table} WHERE length(pieces) ORDER BY id")]
            batches += [(table, ids[start : start + BATCH]) for start in range(0, len(ids), BATCH)]
    for table, ids in progress(batches, "Upgrading the store"):
        if time.monotonic() > deadline:
            return
        _convert_batch(path, table, ids, systems)
    _finish(path)


def _convert_batch(path: Path, table: str, ids: list[int], systems: dict[int, System | None]) -> None:
    with connect(path) as (connection, _):
        query = f"SELECT id, system, pieces FROM {table} WHERE id BETWEEN ? AND ? AND length(pieces)"
        rows = connection.execute(query, [ids[0], ids[-1]]).fetchall()
    # A system that is not among them came later, with site voices that need no converting.
    converted = [(n, old, _converted(systems[system], old)) for n, system, old in rows if system in systems]
    with connect(path, write=True) as (connection, _):
        for n, old, new in converted:
            query = f"UPDATE {table} SET pieces = ? WHERE id = ? AND pieces = ?"
            if (
                connection.execute(query, [b"" if table == "speakers" else new, n, old]).rowcount
                and table == "speakers"
            ):
                connection.execute("REPLACE INTO kept SELECT name, ?, ? FROM speakers WHERE id = ?", [pack({}), new, n])


def _converted(system: System | None, blob: bytes) -> bytes:
    """What is damaged, or belongs to a damaged system, can never be scored again, and is erased."""
    arrays = Packed(lambda: blob, "a voice")
    if system and kept_speech.is_intact(system, arrays):
        return blob
    if system and kept_speech.holds_segments(system, arrays):
        return pack(kept_speech.keep(system, kept_speech.segments_in(arrays)))
    return b""


def _finish(path: Path) -> None:
    """Writes both tables afresh, because SQLite can leave scraps of a row that it has moved in a page's spare room."""
    with connect(path, write=True) as (connection, _):
        for table in ("speakers", "site_voices"):
            if rows := connection.execute(f"SELECT * FROM {table}").fetchall():
                connection.execute(f"DELETE FROM {table}")
                connection.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * len(rows[0]))})", rows)
        connection.execute("UPDATE state SET converting = 0")
