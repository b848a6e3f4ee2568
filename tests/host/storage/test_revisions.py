"""Administration works outside the store's locks, and starts again if the store has changed meanwhile."""

import sqlite3
from contextlib import closing

import pytest

import vox54
from tests.host.storage.test_released_stores import opened
from tests.host.storage.test_store import thresholds
from vox54.base import arrays
from vox54.matchers.hybrid_nn import HybridNn
from vox54.systems import kept_speech
from vox54.thresholds import calibration


@pytest.fixture
def during(monkeypatch):
    """Calls `action` before each call of a function, and returns a list that counts them."""

    def spy(owner, name, action):
        work, calls = getattr(owner, name), []

        def spied(*arguments):
            calls.append(name)
            action(len(calls))
            return work(*arguments)

        monkeypatch.setattr(owner, name, spied)
        return calls

    return spy


def require_no_lock(store):
    with closing(sqlite3.connect(store.path, timeout=0, isolation_level=None)) as file:
        file.execute("BEGIN EXCLUSIVE")


@pytest.mark.parametrize("recipe", ["vq", "hybrid-nn"])
def test_nothing_is_unpacked_scored_or_trained_under_a_lock(demo, tmp_path, during, recipe):
    store = vox54.Store(tmp_path / "voices.db")
    store.enroll("john", demo / "enroll/john", recipe=recipe)
    work = [(kept_speech, "scores_of"), (calibration, "calibrated"), (arrays, "unpack"), (HybridNn, "train_jointly")]
    calls = [during(*step, lambda _: require_no_lock(store)) for step in work]
    store.enroll("ljspeech", demo / "enroll/ljspeech")
    store.calibrate(demo / "test/cori")
    store.speakers()
    store.identify(demo / "test/john/1.ogg")
    store.remove("john")
    assert [bool(made) for made in calls] == [True, True, True, recipe == "hybrid-nn"]


def test_a_door_opens_in_the_middle_of_an_upgrade(demo, tmp_path, during):
    store, attempts = opened("format-2.db", tmp_path), []

    def knock(call):
        require_no_lock(store)
        if call == 1:
            attempts.append(store.access("lab", "john", demo / "test/john/1.ogg").reason)

    during(kept_speech, "keep", knock)
    assert (store.calibrate().moved, attempts) == ([], ["granted"])


@pytest.mark.parametrize(
    "other_change",
    [
        lambda store, _: store.remove("ljspeech"),
        lambda store, _: store.calibrate(false_accepts=0.001),
        lambda store, readers: store.enroll("d", readers / "enroll/b"),
        lambda store, readers: store.calibrate(readers / "test-long/b"),
    ],
)
def test_a_change_that_lands_meanwhile_is_taken_in(store, demo, readers, during, shared, other_change):
    during(calibration, "calibrated", lambda call: call == 1 and other_change(store, readers))
    store.enroll("cori", demo / "test/cori")
    settled = thresholds(store)
    assert ("cori" in settled, store.calibrate().thresholds) == (True, settled)


@pytest.mark.parametrize(("name", "message"), [("cori", "add --replace"), ("other", "already enrolled as 'other'")])
def test_a_name_or_a_voice_that_is_taken_meanwhile_is_refused(store, demo, during, name, message):
    during(calibration, "calibrated", lambda call: call == 1 and store.enroll(name, demo / "test/cori"))
    with pytest.raises(vox54.Vox54Error, match=message):
        store.enroll("cori", demo / "test/cori")
