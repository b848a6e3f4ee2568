"""A connection to the store's SQLite file, for one transaction."""

import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext
from pathlib import Path

from vox54.base.errors import Vox54Error
from vox54.storage import formats

_WRITING = threading.RLock()  # threads queue here, since SQLite would make them sleep and try again


@contextmanager
def connect(path: Path, *, write: bool = False, create: bool = False) -> Iterator[tuple[sqlite3.Connection, int]]:
    """Yields a connection to the present format's tables, and the format that the file had: 0 if it was empty.

    A writer holds up every other writer, and a reader holds up their commits. Doors write, so the block must be brief.
    """
    try:
        if create and not path.exists():
            os.close(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600))
        # A reader must not lay out an empty file: two that tried at once would each wait for the other.
        target = path.resolve() if path.exists() and (write or path.stat().st_size) else ":memory:"
        turn = _WRITING if write else nullcontext()
        with turn, closing(sqlite3.connect(target, timeout=60, isolation_level=None)) as connection:
            connection.execute("PRAGMA secure_delete = ON")
            connection.execute("PRAGMA foreign_keys = ON")
            connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            if not (found := formats.prepare(connection, path, write)) and create:
                path.chmod(0o600)
            yield connection, found
            connection.execute("COMMIT" if write else "ROLLBACK")
    except (sqlite3.Error, OSError) as error:
        raise Vox54Error(f"cannot use the store {path}: {getattr(error, 'strerror', error)}") from error
