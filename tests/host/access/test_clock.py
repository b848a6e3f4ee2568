"""Invitations and locks, as people change and as the clock is set wrong."""

import json
import threading
import time
from contextlib import suppress

import numpy as np
import pytest

import vox54
from tests.support.doors import Door
from vox54.access.link import server
from vox54.audio import finding
from vox54.systems.system import System

MINUTE, YEAR = 60, 365 * 86400


@pytest.fixture
def set_clock(monkeypatch):
    start = time.time()
    return lambda ahead: monkeypatch.setattr(time, "time", lambda: start + ahead)


@pytest.fixture(scope="module")
def speech(readers):
    return vox54.load(readers / "enroll/c", to_rate=12000)


@pytest.fixture
def claim(guarded, speech):
    """A stranger, with speech enough to enrol, claims a name at the unit."""
    door = Door(guarded, System.named("vq"))
    return lambda name, **hooks: door.attempt(name, speech, **hooks)


@pytest.mark.parametrize("begun", [False, True], ids=["before the claim", "during the takes"])
@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("john", lambda store, demo: store.enroll("john", demo / "enroll/john", replace=True)),
        ("john", lambda store, _: store.remove("john")),
        ("john", lambda store, _: store.withdraw("john")),
        ("new", lambda store, _: store.remove("new")),
    ],
)
def test_an_invitation_ends_with_any_change_to_its_name(guarded, claim, demo, name, change, begun):
    guarded.invite(name, "front", replace=True)
    pending = [lambda: change(guarded, demo)]
    if not begun:
        pending.pop()()
    assert claim(name, on_prompt=lambda: pending and pending.pop()()) == "denied"
    assert (pending, guarded.invitations()) == ([], [])


def test_an_invitation_that_is_withdrawn_while_the_model_is_trained_enrols_nobody(guarded, claim, monkeypatch):
    guarded.invite("new", "front")
    find = finding.find
    monkeypatch.setattr(finding, "find", lambda audio: guarded.withdraw("new") and find(audio))
    assert (claim("new"), list(guarded.levels().people)) == ("denied", ["john", "ljspeech"])


def test_a_unit_and_those_who_enrol_at_it_take_the_stores_recipe(demo, speech, speaker_in, recipe_file, tmp_path):
    store, recipe = vox54.Store(tmp_path / "own.db"), recipe_file('base = "vq-plain"', codebook_size=32)
    store.enroll("john", demo / "enroll/john", recipe=recipe)
    recipe.unlink()
    store.protect("lab", 0)
    store.issue_key("front", "lab")
    store.export_unit(tmp_path / "unit", "front", target="c5416")
    store.invite("new", "front")
    system = speaker_in(store, "john").system
    assert Door(store, system).attempt("new", speech) == "enrolled"
    assert speaker_in(store, "new").system.fingerprint == system.fingerprint
    assert str(system.fingerprint) in (tmp_path / "unit/vox54_tables.h").read_text()


def test_an_enrolment_at_one_unit_ends_the_invitations_at_others(guarded, claim):
    guarded.issue_key("back", "lab")
    for unit in "front", "back":
        guarded.invite("new", unit, replace=True)
    assert (claim("new"), guarded.invitations()) == ("enrolled", [])


def test_invitations_are_listed_and_withdrawn(cli, guarded, monkeypatch):
    monkeypatch.setattr(time, "time", lambda: 86400.0)
    guarded.invite("new", "front", phrase=np.False_, replace=np.False_)
    listed = {"name": "new", "unit": "front", "replace": False, "expires": "1970-01-02T00:10:00+00:00"}
    assert json.loads(cli("invitations", "--json")[1]) == [listed]
    assert cli("invitations")[1].splitlines()[1].split() == ["new", "front", "no", listed["expires"]]
    assert cli("withdraw", "new")[:2] == (0, "new is no longer invited at front.\n")
    assert (cli("withdraw", "new")[0], cli("invitations")[1]) == (2, "voices.db has no invitations.\n")


@pytest.mark.parametrize("look", [vox54.Store.invitations, lambda store: store.access("roof", "john", "unread.wav")])
def test_an_expired_invitation_stays_expired(guarded, claim, set_clock, look):
    guarded.invite("new", "front")
    set_clock(11 * MINUTE)
    look(guarded)
    set_clock(5 * MINUTE)
    assert claim("new") == "denied"


def test_a_server_sees_an_invitation_expire_though_nobody_comes(guarded, claim, set_clock, monkeypatch):
    guarded.invite("new", "front")
    looked, look = threading.Event(), server.catch_up_store
    monkeypatch.setattr(server, "CLOCK_SECONDS", 0.01)
    monkeypatch.setattr(server, "catch_up_store", lambda path: (look(path), looked.set()))
    set_clock(11 * MINUTE)
    with vox54.Server(guarded, ":0"):
        assert looked.wait(60)
    set_clock(5 * MINUTE)
    assert claim("new") == "denied"


def test_an_invitation_from_a_fast_clock_is_void(guarded, claim, set_clock):
    set_clock(YEAR)
    guarded.invite("new", "front")
    set_clock(0)
    assert claim("new") == "denied"


def test_an_enrolment_that_began_in_time_may_end(guarded, claim, set_clock):
    guarded.invite("new", "front")
    assert claim("new", on_prompt=lambda: (set_clock(11 * MINUTE), guarded.invitations())) == "enrolled"


@pytest.mark.parametrize("look", [vox54.Store.levels, lambda store: store.access("roof", "john", "unread.wav")])
def test_a_lock_from_a_fast_clock_lasts_no_longer_than_any(guarded, voices, set_clock, look):
    set_clock(YEAR)
    for _ in range(5):
        guarded.access("lab", "john", voices[1], rate=12000)
    set_clock(0)
    look(guarded)
    for minutes, reason in (14, "locked"), (16, "granted"):
        set_clock(minutes * MINUTE)
        assert guarded.access("lab", "john", voices[0], rate=12000).reason == reason


def test_errors_under_a_fast_clock_count_no_longer_than_any(guarded, demo, set_clock):
    def opens(audio):
        with suppress(vox54.Vox54Error):
            return bool(guarded.access("lab", "john", audio, rate=8000))
        return False

    guarded.enroll("john", demo / "enroll/john", recipe="vq-plain", replace=True)
    narrow = [demo / "test/john/1.ogg", np.zeros(9, np.int16)]
    set_clock(YEAR)
    assert [opens("absent.wav") for _ in range(5)] == [False] * 5
    set_clock(0)
    assert not opens(narrow)
    set_clock(16 * MINUTE)
    assert opens(narrow)


def test_a_clock_that_leaps_ahead_saves_no_attempt_from_a_change_of_model(guarded, voices, demo, set_clock):
    def change():
        set_clock(YEAR)
        guarded.enroll("john", demo / "test/cori", replace=True)

    assert Door(guarded, System.named("vq")).attempt("john", voices[0], on_prompt=change) == "denied"
    assert guarded.log()[-1].reason == "timed-out"
