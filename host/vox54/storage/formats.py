"""The formats of a store, and the migrations from each to the next. docs/reference/store.md describes the tables.

What a released format holds is fixed here for good. A change to a store is a new format, with a migration.
"""

import json
import sqlite3
from contextlib import suppress
from dataclasses import fields
from pathlib import Path

from vox54.base.errors import MALFORMED, Vox54Error
from vox54.recipes.analysis import Analysis
from vox54.recipes.vad import Durations, Vad, VadLimits, VadTuning, derive_vad
from vox54.thresholds.calibration import DEFAULT_FALSE_ACCEPTS

APPLICATION_ID = int.from_bytes(b"vx54")
_FORMAT_1 = (
    "CREATE TABLE settings (false_accepts REAL NOT NULL)",
    "CREATE TABLE systems (fingerprint INTEGER PRIMARY KEY, name TEXT NOT NULL, recipe TEXT NOT NULL,"
    " background BLOB NOT NULL)",
    "CREATE TABLE speakers (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE,"
    " system INTEGER NOT NULL REFERENCES systems, speech_seconds REAL NOT NULL,"
    " prior_mean REAL NOT NULL, prior_spread REAL NOT NULL, mean REAL NOT NULL, spread REAL NOT NULL,"
    " threshold_q10 INTEGER NOT NULL, doubt_q10 INTEGER NOT NULL, voice BLOB NOT NULL, pieces BLOB NOT NULL)",
    "CREATE TABLE site_voices (id INTEGER PRIMARY KEY, system INTEGER NOT NULL REFERENCES systems,"
    " pieces BLOB NOT NULL)",
    f"INSERT INTO settings VALUES ({DEFAULT_FALSE_ACCEPTS})",
    f"PRAGMA application_id = {APPLICATION_ID}",
    "PRAGMA user_version = 1",
)
_TABLES_OF_FORMAT_2 = (
    "wideband (name TEXT PRIMARY KEY)",
    "people (name TEXT PRIMARY KEY, level INTEGER, failures INTEGER NOT NULL DEFAULT 0,"
    " locked_until REAL NOT NULL DEFAULT 0)",
    "resources (name TEXT PRIMARY KEY, level INTEGER NOT NULL)",
    "units (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, resource TEXT NOT NULL, key BLOB NOT NULL,"
    " counter INTEGER NOT NULL DEFAULT 0)",
    "invitations (unit TEXT PRIMARY KEY, name TEXT NOT NULL, recipe TEXT NOT NULL, phrase INTEGER NOT NULL,"
    " replacing INTEGER NOT NULL, expires REAL NOT NULL)",
    "log (id INTEGER PRIMARY KEY, time REAL NOT NULL, resource TEXT NOT NULL, name TEXT NOT NULL, unit TEXT,"
    " reason TEXT NOT NULL, score REAL)",
)

# Formats 1 and 2 did not keep the VAD's limits. Their models were made under these tunings, which must never change.
_EARLY_TUNING = VadTuning(
    silence_rms=0.6,
    contrast_db=10,
    breadth_db=3,
    variety=(4.8, 6.4),
    movement=(0.2, 0.24),
    grain=1.4,
    gains=(1, 1, 1),
    phrase_gain=0.75,
    free_speech=Durations(1.5, 3.5, 0.6, 8),
    phrase=Durations(0.15, 0.3, 0.15, 0.5),
)
_EARLY_TUNINGS = {"neural": _EARLY_TUNING._replace(gains=(0.95, 0.9, 1.17), free_speech=Durations(1, 3.5, 0.6, 8))}


def vad_as_text(vad: Vad) -> tuple[str, str]:
    """The `limits` and `durations` of the table `vad`, which are JSON objects."""
    return json.dumps(vad.limits._asdict()), json.dumps(vad.durations._asdict())


def vad_from_text(limits: str, durations: str) -> Vad:
    """The reverse of `vad_as_text`."""
    return Vad(VadLimits(**json.loads(limits)), Durations(**json.loads(durations)))


def _to_format_2(connection: sqlite3.Connection, create: str) -> None:
    for table in _TABLES_OF_FORMAT_2:
        connection.execute(f"{create} {table}")


def _to_format_3(connection: sqlite3.Connection, create: str) -> None:
    connection.execute(f"{create} vad (system INTEGER PRIMARY KEY, limits TEXT NOT NULL, durations TEXT NOT NULL)")
    for fingerprint, text in connection.execute("SELECT fingerprint, recipe FROM systems").fetchall():
        with suppress(Vox54Error, *MALFORMED):  # a damaged system is reported when it is used
            settings = json.loads(text)
            analysis = Analysis(**{f.name: settings[f.name] for f in fields(Analysis) if f.name in settings})
            tuning = _EARLY_TUNINGS.get(settings["matcher"], _EARLY_TUNING)
            vad = derive_vad(tuning, analysis, settings.get("phrase", False))
            connection.execute("INSERT INTO vad VALUES (?, ?, ?)", [fingerprint, *vad_as_text(vad)])


def _to_format_4(connection: sqlite3.Connection, create: str) -> None:
    """This only adds the tables. conversion.py then converts the segments, which takes too long for one transaction."""
    connection.execute(f"{create} kept (name TEXT PRIMARY KEY, site BLOB NOT NULL, speech BLOB NOT NULL)")
    connection.execute(
        f"{create} state (revision INTEGER NOT NULL, converting INTEGER NOT NULL, site_mean REAL, site_std REAL)"
    )
    connection.execute("INSERT INTO state VALUES (0, EXISTS (SELECT 1 FROM systems), NULL, NULL)")


def _to_format_5(connection: sqlite3.Connection, create: str) -> None:
    connection.execute(f"{create} digits (name TEXT PRIMARY KEY, templates BLOB NOT NULL)")
    connection.execute(f"{create} prompted (name TEXT PRIMARY KEY)")
    connection.execute(
        f"{create} prompts (name TEXT NOT NULL, entry INTEGER NOT NULL, digits TEXT NOT NULL, state TEXT NOT NULL,"
        " PRIMARY KEY (name, entry))"
    )


def _to_format_6(connection: sqlite3.Connection, create: str) -> None:
    """Earlier formats did not record exports, so anyone may be in one."""
    connection.execute(f"{create} exported (name TEXT PRIMARY KEY)")
    connection.execute("INSERT INTO exported SELECT name FROM speakers")


_MIGRATIONS = _to_format_2, _to_format_3, _to_format_4, _to_format_5, _to_format_6
FORMAT = 1 + len(_MIGRATIONS)


def prepare(connection: sqlite3.Connection, path: Path, write: bool) -> int:
    """Checks the format, lays out an empty file, and brings an earlier format up to date.

    It returns the format that it found, or 0 for an empty file. For a reader the new tables are temporary, so that the
    file stays as it is.
    """
    [(application, version, tables)] = connection.execute(
        "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
    )
    if not tables:
        for statement in _FORMAT_1:
            connection.execute(statement)
        version = 1
    elif application != APPLICATION_ID:
        raise Vox54Error(f"{path} is a database, but not a vox54 store; choose another with --db")
    elif not 1 <= version <= FORMAT:
        raise Vox54Error(f"{path} has store format {version}, and this vox54 reads up to {FORMAT}; upgrade vox54")
    for migrate in _MIGRATIONS[version - 1 :]:
        migrate(connection, "CREATE TABLE" if write else "CREATE TEMP TABLE")
    if write and version < FORMAT:
        connection.execute(f"PRAGMA user_version = {FORMAT}")
    return version if tables else 0
