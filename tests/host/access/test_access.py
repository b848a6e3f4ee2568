"""Levels, locks and the log."""

import io
import json
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, suppress
from functools import partial

import numpy as np
import pytest

import vox54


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
        ("verify john -", "if it is raw samples, give --rate"),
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
def test_bad_input_gets_one_line_and_changes_nothing(cli, guarded, monkeypatch, line, message):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(bytes(99999))))
    before = guarded.levels()
    status, _, error = cli(*line.split())
    assert (status, error.count("\n"), message in error, guarded.levels()) == (2, 1, True, before)


@pytest.fixture
def by_telephone(guarded, demo):
    """John, enrolled on wideband audio under a recipe that cannot know him at 8 kHz; and his voice at that rate."""
    guarded.enroll("john", demo / "enroll/john", recipe="vq-plain", replace=True)
    return vox54.load(demo / "test/john/1.ogg", to_rate=8000)


@pytest.mark.parametrize("live", [False, True], ids=["recorded", "piped"])
def test_telephone_band_audio_gets_the_error_of_verify_and_locks_nobody_out(guarded, by_telephone, attempt, live):
    for call in [partial(guarded.verify, "john"), *[partial(guarded.access, "lab", "john")] * 6]:
        with pytest.raises(vox54.Vox54Error, match="telephone-band"):
            call(vox54.Pipe(io.BytesIO(by_telephone.tobytes()), 8000) if live else by_telephone, rate=8000)
    assert [entry.reason for entry in guarded.log()] == ["error"] * 6
    assert (guarded.levels().locked, attempt()) == ({}, "granted")


def test_that_error_gives_an_impostor_no_more_tries_than_a_lock_would(guarded, by_telephone, demo, monkeypatch):
    """One scrap at 8 kHz makes a whole attempt count as telephone-band, so its rejection is no failure."""

    def opens(voice):
        with suppress(vox54.Vox54Error):
            return bool(guarded.access("lab", "john", [demo / "test" / voice / "1.ogg", by_telephone[:9]], rate=8000))
        return False

    assert [opens(voice) for voice in ["cori"] * 4 + ["john", "cori", "john"]] == [False] * 4 + [True, False, False]
    later = time.time() + 16 * 60
    monkeypatch.setattr(time, "time", lambda: later)
    assert opens("john")


@pytest.mark.parametrize("level", [np.int64(0), np.uint8(0), np.int32(2)])
def test_a_level_can_be_a_numpy_integer(guarded, attempt, level):
    guarded.grant("john", level)
    guarded.protect("lab", level)
    with closing(sqlite3.connect(guarded.path)) as file:
        stored = file.execute("SELECT level FROM people UNION ALL SELECT level FROM resources").fetchall()
    assert (stored, attempt()) == ([(int(level),)] * 2, "granted")


@pytest.mark.parametrize(("stored", "level", "reason"), [(bytes(8), 0, "low-level"), (b"\xff" * 8, None, "no-level")])
def test_a_level_that_was_stored_as_a_blob(guarded, attempt, stored, level, reason):
    with closing(sqlite3.connect(guarded.path)) as file, file:
        file.execute("UPDATE people SET level = ?", [stored])
    assert (guarded.levels().people["john"], attempt()) == (level, reason)


def test_a_claim_that_is_not_text_is_denied_and_logged(attempt):
    assert [attempt(name=7), attempt(resource=None)] == ["unknown-name", "unknown-resource"]


@pytest.mark.parametrize("twist", ["{} ", "\u200b{}", "{}\u202e"])
def test_no_resource_unit_or_invitation_takes_a_name_that_looks_like_another(guarded, twist):
    for call in (
        partial(guarded.protect, twist.format("lab"), 0),
        partial(guarded.issue_key, twist.format("front"), "lab"),
        partial(guarded.invite, twist.format("john"), "front"),
    ):
        with pytest.raises(vox54.Vox54Error, match="looks like"):
            call()


def test_such_names_in_an_older_store_still_work(guarded, attempt):
    with closing(sqlite3.connect(guarded.path)) as file, file:
        file.execute("INSERT INTO resources VALUES ('lab ', 0)")
        file.execute("UPDATE units SET name = 'front\u200b'")
    guarded.protect("lab ", 3)
    guarded.revoke_key("front\u200b")
    assert [attempt(resource="lab "), attempt(), guarded.levels().units] == ["low-level", "granted", {}]
