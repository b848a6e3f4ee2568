"""Levels, locks and the log."""

import json
import lzma
import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import numpy as np
import pytest

import vox54
from tools.sets import ROOT


@pytest.fixture
def attempt(guarded, voices):
    def reason(voice=0, name="john", resource="lab"):
        found = guarded.access(resource, name, [*voices, np.zeros(9999, np.int16)][voice], rate=12000)
        assert (guarded.log()[-1], bool(found)) == (found, found.reason == "granted")
        return found.reason

    return reason


def test_only_the_right_voice_with_the_level_gets_in(guarded, attempt):
    guarded.protect("vault", 3)
    assert [attempt(), attempt(1), attempt(2)] == ["granted", "wrong-voice", "no-speech"]
    assert [attempt(resource=name) for name in ("vault", "Lab", "")] == ["low-level", *["unknown-resource"] * 2]
    assert [attempt(name=name) for name in ("ljspeech", "cori", "a\nb\udcff")] == ["no-level", *["unknown-name"] * 2]
    assert guarded.log(1)[0].name == r"'a\nb\udcff'"
    guarded.protect("lab", 0)
    assert attempt(name="ljspeech") == "no-level"
    guarded.grant("john", None)
    assert attempt() == "no-level"
    guarded.grant("john", 0)
    assert attempt() == "granted"


def test_an_error_is_logged_and_raised(guarded):
    with pytest.raises(vox54.Vox54Error, match="no such file"):
        guarded.access("lab", "john", "absent.wav")
    assert [(entry.reason, entry.granted) for entry in guarded.log()] == [("error", False)]


def test_five_failures_in_a_row_lock_a_name_for_a_while(guarded, attempt, monkeypatch):
    assert [attempt(voice) for voice in (1, 1, 1, 1, 0, 1, 1, 2, 1, 1, 2)].count("locked") == 0
    assert [attempt(1), attempt(0)] == ["wrong-voice", "locked"]
    assert list(guarded.levels().locked) == ["john"]
    guarded.grant("john", 9)
    now = time.time()
    for minutes, reason in ((14, "locked"), (16, "granted")):
        monkeypatch.setattr(time, "time", lambda minutes=minutes: now + 60 * minutes)
        assert attempt() == reason


def test_processes_that_race_get_five_tries_between_them_until_unlocked(cli, guarded, demo):
    command = sys.executable, "-m", "vox54", "access", "lab", "john", demo / "test/cori/1.ogg", "--db", guarded.path
    processes = [subprocess.Popen(command, stdout=subprocess.DEVNULL) for _ in range(12)]
    assert [process.wait() for process in processes] == [1] * 12
    assert sorted(entry.reason for entry in guarded.log()) == ["locked"] * 7 + ["wrong-voice"] * 5
    own = "access", "lab", "john", demo / "test/john/1.ogg"
    assert cli(*own)[:2] == (1, "denied: the name is locked, after too many failures\n")
    assert [cli("unlock", "john")[0], cli(*own)[:2]] == [0, (0, "granted\n")]


def test_a_level_outlives_a_new_model_but_not_the_person(guarded, attempt, demo):
    guarded.enroll("john", demo / "enroll/john", replace=True)
    assert attempt() == "granted"
    guarded.remove("john")
    guarded.enroll("john", demo / "enroll/john")
    assert attempt() == "no-level"


def test_the_commands(cli, store, demo, tmp_path):
    np.zeros(9999, np.int16).tofile(tmp_path / "quiet.raw")
    for line in ("grant john --level 1", "protect lab --level 1", "key issue front --resource lab", "levels", "log"):
        assert cli(*line.split())[0] == 0
    assert cli("access", "lab", "john", "quiet.raw", "--rate", 12000)[0] == 3
    assert json.loads(cli("access", "lab", "john", demo / "test/john", "--json")[1])["granted"] is True
    assert [cli("revoke", "john")[0], cli("access", "lab", "john", demo / "test/john")[0]] == [0, 1]
    assert [entry["reason"] for entry in json.loads(cli("log", "--json", "--last", 2)[1])] == ["granted", "no-level"]
    found = json.loads(cli("levels", "--json")[1])
    assert (found["people"], found["units"]) == ({"john": None, "ljspeech": None}, {"front": "lab"})


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("grant jon --level 1", "did you mean 'john'"),
        ("grant john --level -1", "a level must be a whole number from 0"),
        ("access lab john x.wav --db absent.db", "there is no store at"),
        ("access lab john", "give AUDIO"),
        ("verify john -", "needs --rate"),
        ("key issue back --resource roof", "not a resource"),
        ("key issue front --resource lab", "has a key already"),
        ("key issue back --resource lab -o voices.db", "cannot write voices.db"),
        ("key revoke back", "not a unit"),
        ("enroll john --unit front", "add --replace"),
        ("unit john x.wav --key voices.db", "not a unit's key file"),
        ("unit john x.wav --key front.key --server here:there", "an address is HOST"),
        ("serve --listen :0 --serial absent", "cannot serve"),
        ("export -o out --unit front", "needs --target"),
    ],
)
def test_bad_input_gets_one_line_and_changes_nothing(cli, guarded, line, message):
    before = guarded.levels()
    status, _, error = cli(*line.split())
    assert (status, error.count("\n"), message in error, guarded.levels()) == (2, 1, True, before)


def test_a_store_of_format_1_is_read_as_it_is_and_upgraded_by_the_first_write(demo, tmp_path):
    released = lzma.decompress((ROOT / "tests/host/storage/released/format-1.db.xz").read_bytes())
    (store := vox54.Store(tmp_path / "old.db")).path.write_bytes(released)
    before = store.speakers(), store.verify("john", demo / "test/john/1.ogg")
    assert (store.log(), store.levels().resources, store.path.read_bytes() == released) == ([], {}, True)

    kept = shutil.copy(store.path, tmp_path / "kept.db")
    store.grant("john", 1)
    store.protect("lab", 1)
    assert store.access("lab", "john", demo / "test/john/1.ogg").score == before[1].score
    assert store.speakers() == before[0]
    with closing(sqlite3.connect(kept)) as old, closing(sqlite3.connect(store.path)) as new:
        assert set(old.iterdump()) <= set(new.iterdump())
