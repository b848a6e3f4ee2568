import shutil
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

import vox54
from vox54.recipes.files import DATA
from vox54.storage import enrolling
from vox54.storage.database import transaction
from vox54.thresholds import calibration, same_voice
from vox54.verification import groups


def execute(path, statement):
    with closing(sqlite3.connect(path)) as connection, connection:
        return connection.execute(statement).fetchall()


def thresholds(store):
    return {entry.name: entry.threshold for entry in store.speakers()}


def test_the_file_is_private_and_reading_creates_none(store, demo, tmp_path):
    assert store.path.stat().st_mode & 0o777 == 0o600
    absent = vox54.Store(tmp_path / "absent.db")
    assert absent.speakers() == []
    for call in (absent.calibrate, lambda: absent.remove("john"), lambda: absent.identify(demo / "test/john")):
        with pytest.raises(vox54.Vox54Error, match="nobody is enrolled"):
            call()
    assert not absent.path.exists()


def test_replacing_must_be_asked_for(store, demo):
    with pytest.raises(vox54.Vox54Error, match="--replace"):
        store.enroll("john", demo / "test/cori")
    assert store.verify("john", demo / "test/john/1.ogg")
    store.enroll("john", demo / "test/cori", replace=True)
    assert not store.verify("john", demo / "test/john/1.ogg")


def test_others_move_a_threshold_but_never_a_score(store, demo):
    before = store.verify("john", demo / "test/john/1.ogg")
    assert store.enroll("cori", demo / "test/cori").moved == ["john", "ljspeech"]
    after = store.verify("john", demo / "test/john/1.ogg")
    assert (after.score, after.threshold != before.threshold) == (before.score, True)
    assert store.remove("cori") == ["john", "ljspeech"]
    assert store.verify("john", demo / "test/john/1.ogg") == before


def test_past_the_cohort_an_enrolment_moves_nobody(store, demo, monkeypatch):
    monkeypatch.setattr(groups, "COHORT_SIZE", 2)
    assert store.enroll("cori", demo / "test/cori").moved == []
    assert store.calibrate().moved == []


def test_remove_leaves_no_trace_in_the_file(store):
    with transaction(store.path) as database:
        [john] = database.speakers(name="john")
        secrets = [
            b"john",
            john.parameters["offsets"][3].tobytes(),
            database.group(john.system).people["john"].kept["statistics"][0, :200].tobytes(),
        ]
    assert all(secret in store.path.read_bytes() for secret in secrets)
    store.remove("john")
    assert not any(secret in store.path.read_bytes() for secret in secrets)


def test_an_interrupted_enrolment_leaves_the_store_as_it_was(store, demo, cli, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    before = store.path.read_bytes()
    monkeypatch.setattr(calibration, "calibrated", interrupt)
    status, _, errors = cli("enroll", "john", demo / "test/cori", "--replace")
    assert (status, errors.strip(), store.path.read_bytes()) == (2, "vox54: interrupted", before)


def test_a_killed_enrolment_leaves_the_store_as_it_was(store, demo):
    before = store.speakers(), store.verify("john", demo / "test/john/1.ogg")
    script = (
        "import os, sys, vox54; vox54.thresholds.calibration.calibrated = lambda *_: os._exit(9);"
        "vox54.Store(sys.argv[1]).enroll('john', sys.argv[2], replace=True)"
    )
    assert subprocess.run([sys.executable, "-c", script, store.path, demo / "test/cori"], check=False).returncode == 9
    assert (store.speakers(), store.verify("john", demo / "test/john/1.ogg")) == before


def test_enrolments_at_once_all_land(readers, tmp_path):
    store, names = vox54.Store(tmp_path / "new.db"), list("abcd")
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda name: store.enroll(name, readers / "enroll" / name), names))
    assert sorted(thresholds(store)) == names
    assert store.calibrate().moved == []


def test_calibration_lasts_until_it_is_changed(store, demo, monkeypatch):
    monkeypatch.setattr(same_voice, "LEAST_STDS", 99)  # so that john can stand in for a visitor who is much like him
    default = thresholds(store)
    strict = store.calibrate(false_accepts=0.001).thresholds
    assert all(strict[name] > default[name] + 1 for name in default)
    assert store.calibrate(false_accepts=0.01).thresholds == default

    lookalike = store.calibrate(demo / "test/john")
    assert lookalike.site_voices == 2
    assert lookalike.thresholds["john"] > default["john"] + 2
    store.enroll("john", demo / "enroll/john", replace=True)
    assert thresholds(store) == lookalike.thresholds
    assert store.calibrate(demo / "test").site_voices == 3
    assert store.calibrate(forget=True).thresholds == default


def test_calibrating_on_silence_changes_nothing(store, tmp_path):
    (tmp_path / "silence.raw").write_bytes(bytes(99999))
    before = store.path.read_bytes()
    with pytest.raises(vox54.NotEnoughSpeechError):
        store.calibrate(tmp_path / "silence.raw", false_accepts=0.1, rate=8000)
    assert store.path.read_bytes() == before


def test_a_store_needs_neither_its_recipe_nor_its_background_file(demo, tmp_path, recipe_file):
    background = Path(shutil.copy(DATA / "vq-background.npz", tmp_path / "mine.npz"))
    store, recipe = vox54.Store(tmp_path / "new.db"), recipe_file('background = "mine.npz"')
    store.enroll("john", demo / "enroll/john", recipe=recipe)
    before = store.verify("john", demo / "test/john/1.ogg")
    background.unlink()
    recipe.unlink()
    assert store.verify("john", demo / "test/john/1.ogg") == before


def test_identify_spans_recipes(store, demo):
    store.enroll("cori", demo / "test/cori", recipe="vq-plain")
    for voice in ("john", "cori"):
        found = store.identify(demo / "test" / voice / "1.ogg")
        assert (found.speaker, len(found.ranking)) == (voice, 3)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        ("PRAGMA user_version = 99", "has store format 99"),
        ("PRAGMA application_id = 0", "not a vox54 store"),
    ],
)
def test_a_foreign_store_is_refused_and_left_alone(store, demo, damage, message):
    execute(store.path, damage)
    before = store.path.read_bytes()
    for call in (store.verify, lambda *arguments: store.enroll(*arguments, replace=True)):
        with pytest.raises(vox54.Vox54Error, match=message):
            call("john", demo / "enroll/john")
    assert store.path.read_bytes() == before


@pytest.mark.parametrize("name", ["john ", "jo\u200bhn", "j\u043ehn"])
def test_a_name_that_looks_like_an_enrolled_one_is_refused(store, demo, name):
    with pytest.raises(vox54.Vox54Error, match="looks like 'john'"):
        store.enroll(name, demo / "test/cori")


def test_such_a_name_in_an_older_store_stays_usable(store, demo):
    for table in ("speakers", "kept"):
        execute(store.path, f"UPDATE {table} SET name = 'john ' WHERE name = 'ljspeech'")
    store.enroll("john ", demo / "enroll/ljspeech", replace=True)
    assert store.verify("john ", demo / "test/ljspeech/1.ogg")
    store.remove("john ")
    assert list(thresholds(store)) == ["john"]


def test_a_description_of_the_site_is_kept_with_the_person(store, demo, monkeypatch):
    enrol = enrolling.enrol
    monkeypatch.setattr(enrolling, "enrol", lambda *a, **k: enrol(*a, **k)._replace(site={"echo": np.arange(3)}))
    store.enroll("cori", demo / "test/cori")
    store.remove("john")
    with transaction(store.path) as database:
        group = database.group(database.speaker("cori").system)
    assert group.people["cori"].site["echo"].tolist() == [0, 1, 2]
