"""Adding recordings, backups, moving and renaming people, deleting resources, and filtering the log."""

import json
import sqlite3
import threading
from contextlib import closing
from datetime import UTC, date, datetime
from pathlib import Path

import numpy as np
import pytest

import vox54
from vox54.access import log


@pytest.fixture
def other(tmp_path):
    return vox54.Store(tmp_path / "other.db")


@pytest.mark.parametrize("recipe", ["vq", "neural", "gmm"])
def test_added_recordings_raise_the_scores_in_like_rooms_and_keep_the_level(read, other, recipe):
    name, clips = "1255", sorted(read.glob("test-room/1255/*"))
    before = other.enroll(name, read / "enroll" / name, recipe=recipe)
    other.grant(name, 3)
    margins = [[(r := other.verify(name, clip)).score - r.threshold for clip in clips[8:]]]
    after = other.enroll(name, clips[:8], add=True)
    margins.append([(r := other.verify(name, clip)).score - r.threshold for clip in clips[8:]])
    assert np.mean(margins[1]) > np.mean(margins[0])
    assert (after.speech_seconds > before.speech_seconds + 20, other.levels().people) == (True, {name: 3})
    assert other.verify(name, min(read.glob(f"test-15s/{name}/*")))


def test_what_cannot_be_added_leaves_the_model_alone(counted, demo):
    before = counted.path.read_bytes()
    for name, voice, options, message in [
        ("ljspeech", "test/cori", {}, "do not sound enough like 'ljspeech'"),
        ("ljspeech", "test/ljspeech/1.ogg", {}, "needs 8 s"),
        ("ljspeech", "test/ljspeech", {"recipe": "gmm"}, "keeps the person's recipe"),
        ("john", "test/john", {}, "does not go with digits"),
        ("nobody", "test/john", {}, "is not enrolled"),
    ]:
        with pytest.raises(vox54.Vox54Error, match=message):
            counted.enroll(name, demo / voice, add=True, **options)
    assert counted.path.read_bytes() == before


def test_a_backup_is_whole_while_a_door_writes(guarded, demo, tmp_path):
    stop, clip = threading.Event(), demo / "test/john/1.ogg"

    def door():
        while not stop.is_set():
            guarded.access("lab", "ljspeech", clip)

    (thread := threading.Thread(target=door)).start()
    try:
        for _ in range(3):
            guarded.backup(tmp_path / "copy.db", replace=True)
    finally:
        stop.set()
        thread.join()
    copy = vox54.Store(tmp_path / "copy.db")
    with closing(sqlite3.connect(copy.path)) as file:
        assert file.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    assert (copy.levels(), copy.verify("john", clip)) == (guarded.levels(), guarded.verify("john", clip))
    assert (copy.path.stat().st_mode & 0o777, list(tmp_path.glob(".*"))) == (0o600, [])


def test_no_file_is_overwritten_unasked(store, tmp_path):
    (precious := tmp_path / "precious").write_text("kept")
    (tmp_path / "link").symlink_to(store.path)
    for write in (store.backup, lambda *given, **options: store.export_person("john", *given, **options)):
        for file, replace, message in [
            (precious, False, "--replace"),
            (tmp_path / "link", True, "the store itself"),
            (tmp_path / "no/such", False, "cannot write"),
        ]:
            with pytest.raises(vox54.Vox54Error, match=message):
                write(file, replace=replace)
    assert precious.read_text() == "kept"


def test_a_person_moves_without_keys_or_other_people(counted, other, demo, say, tmp_path, speaker_in):
    counted.access("lab", "ljspeech", demo / "test/ljspeech/1.ogg")
    counted.export_person("john", file := tmp_path / "john.vox54")
    with closing(sqlite3.connect(counted.path)) as source:
        [(key,)] = source.execute("SELECT key FROM units")
    secrets = key, b"ljspeech", b"front", speaker_in(counted, "ljspeech").parameters["offsets"].tobytes()[:200]
    assert ([secret in file.read_bytes() for secret in secrets], file.stat().st_mode & 0o777) == ([False] * 4, 0o600)

    assert other.import_person(file).digits
    here, there = (store.verify("john", say("40729"), prompt="40729", rate=12000) for store in (counted, other))
    assert (there.verdict, there.score, other.levels().people) == ("accept", here.score, {"john": None})
    for options, message in [({}, "'john' is already enrolled"), ({"new_name": "jack"}, "already enrolled as 'john'")]:
        with pytest.raises(vox54.Vox54Error, match=message):
            other.import_person(file, **options)


def test_one_person_comes_back_from_a_backup(cli, guarded, demo):
    before = guarded.verify("john", demo / "test/john/1.ogg")
    assert [cli(*line.split())[0] for line in ("backup copy.db", "remove john", "import-person copy.db")] == [0, 0, 2]
    assert cli("import-person", "copy.db", "john")[0] == 0
    assert guarded.verify("john", demo / "test/john/1.ogg") == before
    assert cli("import-person", demo / "test/john/1.ogg")[2].count("\n") == 1


def test_a_new_name_takes_everything_with_it(counted, say):
    drawn, before = counted.prompt("lab", "john"), counted.speakers()[0].threshold
    counted.invite("jack", "front", replace=True)
    counted.rename("john", "jack")
    assert (counted.levels().people, counted.invitations()) == ({"jack": 1, "ljspeech": 1}, [])
    assert (counted.speakers()[0].threshold, counted.log()[0].name) == (before, "john")
    reasons = [counted.access("lab", name, say(drawn.digits), rate=12000).reason for name in ("john", "jack")]
    assert reasons == ["unknown-name", "no-prompt"]
    assert counted.access("lab", "jack", say(counted.prompt("lab", "jack").digits), rate=12000)
    for new, message in [("ljspeech", "already enrolled"), ("ljsp\u0435ech", "looks like"), ("", "1 to 120")]:
        with pytest.raises(vox54.Vox54Error, match=message):
            counted.rename("jack", new)


def test_a_resource_is_deleted_once_no_unit_guards_it(cli, guarded, demo):
    guarded.protect("lab", 2, prompted=True)
    assert "guarded by 'front'" in cli("unprotect", "lab")[2]
    assert [cli(*line.split())[0] for line in ("key revoke front", "unprotect lab", "unprotect lab")] == [0, 0, 2]
    assert (guarded.access("lab", "john", demo / "test/john/1.ogg").reason, guarded.levels().prompted) == (
        "unknown-resource",
        [],
    )


def test_the_log_is_filtered(cli, store, monkeypatch):
    monkeypatch.setattr(log, "ENTRIES_AT_ONCE", 7)
    start = datetime(2027, 1, 1, tzinfo=UTC).timestamp()
    rows = [(start + 6 * 3600 * n, "ab"[n % 2], "xyz"[n % 3], n) for n in range(40)]
    with closing(sqlite3.connect(store.path)) as file, file:
        file.executemany("INSERT INTO log VALUES (NULL, ?, ?, ?, NULL, 'granted', ?)", rows)

    def scores(*last, **filters):
        return [attempt.score for attempt in store.log(*last, **filters)]

    assert scores(name="x", resource="b") == [3, 9, 15, 21, 27, 33, 39]
    assert (scores(4, name="x", resource="b"), scores(99, name="y")[0], scores(name="%")) == ([21, 27, 33, 39], 1, [])
    assert scores(since=date(2027, 1, 2), until="2027-01-02") == [4, 5, 6, 7]
    assert scores(since="2027-01-02T08:00+02:00", until="2027-01-02 12:00") == [5, 6]
    assert [row["score"] for row in json.loads(cli("log", "--name=z", "--until=2027-01-02", "--json")[1])] == [2, 5]
    assert "must be a date or a time" in cli("log", "--since", "yesterday")[2]


def test_exports_are_said_to_be_out_of_date_only_if_there_was_one(cli, store):
    lines = "calibrate --false-accepts {}%", "rename {1} {2}", "revoke {2}", "grant {2} --level 1"
    assert "export" not in "".join(cli(*line.format(2, "john", "jack").split())[1] for line in lines)
    cli("export", "-o", "out", "--speaker", "jack")
    assert ["export" in cli(*line.format(3, "jack", "jim").split())[1] for line in lines] == [True, True, True, False]
    assert "out of date" in cli("remove", "jim")[1]
    assert (store.exported(), "export" in cli("remove", "ljspeech")[1], Path("out").is_dir()) == ([], False, True)


def test_identify_is_not_sure_of_someone_whom_verify_accepts(cli, store, demo):
    score = store.verify("john", clip := demo / "test/john/1.ogg").score
    with closing(sqlite3.connect(store.path)) as file, file:
        file.execute("UPDATE speakers SET threshold_q10 = ? WHERE name = 'john'", [round(1024 * score) - 1])
    found, (status, output, _) = store.identify(clip), cli("identify", clip)
    assert (found.speaker, found.possible, status, output.startswith("Not sure. It may be john")) == (
        None,
        ["john"],
        1,
        True,
    )
    assert cli("identify", demo / "test/cori/1.ogg")[1].startswith("This is a stranger.")


def test_messages_name_the_true_cause(cli, guarded, demo):
    clip = demo / "test/cori/1.ogg"
    assert "--unit writes a firmware, so it needs --target" in cli("export", "-o", "out", "--unit", "front")[2]
    assert "1.ogg is a file; give a folder" in cli("evaluate", "--enroll", demo / "enroll", "--test", clip)[2]
    with vox54.Server(guarded, listen=":0") as server:
        outputs = [cli("unit", "john", clip, "--key", "front.key", "--server", server.address)[1] for _ in range(6)]
    assert (outputs[4], "the name is locked" in outputs[5]) == ("denied\n", True)
