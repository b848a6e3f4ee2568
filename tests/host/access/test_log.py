"""A long log costs little memory, and a door no time."""

import csv
import io
import json
import sqlite3
import tracemalloc
from contextlib import closing, redirect_stdout
from dataclasses import asdict

import numpy as np
import pytest

from vox54.cli import run
from vox54.storage.access_tables import RECENT_ENTRIES, AccessTables


def fill(store, count):
    with closing(sqlite3.connect(store.path)) as file, file:
        rows = ((1.7e9 + n, f"person{n}", n / 1024) for n in range(count))
        file.executemany("INSERT INTO log VALUES (NULL, ?, 'lab', ?, NULL, 'wrong-voice', ?)", rows)


@pytest.mark.parametrize("count", [0, 1, 2500])
def test_each_format_has_every_attempt(cli, guarded, count):
    fill(guarded, count)
    names = [f"person{n}" for n in range(count)]
    assert cli("log", "--json")[1] == json.dumps([asdict(attempt) for attempt in guarded.log()]) + "\n"
    assert [row["name"] for row in csv.DictReader(io.StringIO(cli("log", "--csv")[1]))] == names
    assert [line.split()[2] for line in cli("log")[1].splitlines()[1:]] == names
    for last in 1, np.int64(1001), 9999:
        assert [attempt.name for attempt in guarded.log(last)] == names[-last:]


def test_a_claimed_name_stays_text_in_csv(cli, guarded):
    guarded.access("lab", '=1+2,"\u202e', "unread.wav")
    assert next(csv.DictReader(io.StringIO(cli("log", "--csv")[1])))["name"] == "'=1+2,\"\\u202e"


@pytest.mark.parametrize("options", [[], ["--csv"], ["--json"]])
def test_memory_does_not_grow_with_the_log(guarded, tmp_path, options):
    fill(guarded, 12_000)
    peaks = []
    for last in 1, 3000, 12_000:  # the first loads the modules
        with (tmp_path / "out").open("w") as file, redirect_stdout(file):
            tracemalloc.start()
            assert run(["log", "--db", str(guarded.path), "--last", str(last), *options]) == 0
            peaks.append(tracemalloc.get_traced_memory()[1])
            tracemalloc.stop()
    assert peaks[2] < 1.3 * peaks[1]


def test_a_door_opens_while_the_log_is_being_read(guarded, voices):
    fill(guarded, 2500)
    attempts = guarded.iter_log()
    next(attempts)
    assert guarded.access("lab", "john", voices[0], rate=12000)
    assert len(list(attempts)) == 2499


def test_no_query_of_a_door_or_an_enrolment_grows_with_the_log(guarded):
    def steps():
        counted = []
        with closing(sqlite3.connect(guarded.path)) as file:
            file.set_progress_handler(lambda: counted.append(1), 1000)
            tables = AccessTables(file)
            entry = tables.open_entry("lab", "john", None)
            assert (tables.unjudged("john", entry, 900), tables.in_time(entry)) == (0, True)
            tables.interrupt("john")
            assert tables.close_entry(entry, "granted").reason == "model-changed"
        return len(counted)

    fill(guarded, RECENT_ENTRIES)
    before = steps()
    fill(guarded, 4 * RECENT_ENTRIES)
    assert steps() <= before + 1
