"""One voice under two names, or among the site voices, would count as its own impostor."""

import json

import numpy as np
import pytest

import vox54
from tests.host.storage.test_store import thresholds
from vox54.systems.system import System
from vox54.thresholds import same_voice
from vox54.verification.enrolment import enrol, hear
from vox54.verification.groups import Group


@pytest.fixture
def first(readers):
    """Half of each reader's enrolment."""
    return {folder.name: sorted(folder.iterdir())[::2] for folder in (readers / "enroll").iterdir()}


@pytest.fixture
def second(readers):
    """The other half."""
    return {folder.name: sorted(folder.iterdir())[1::2] for folder in (readers / "enroll").iterdir()}


@pytest.fixture(params=["vq", "neural"])
def two(request, first, tmp_path):
    store = vox54.Store(tmp_path / "voices.db")
    for name in "ab":
        store.enroll(name, first[name], recipe=request.param)
    return store


def test_other_speech_of_an_enrolled_voice_is_refused(two, second):
    before = two.path.read_bytes()
    with pytest.raises(vox54.Vox54Error, match=r"already enrolled as 'b'.* add --sounds-like b$"):
        two.enroll("twin", second["b"], sounds_like="a")
    assert two.path.read_bytes() == before
    assert two.enroll("b", second["b"], replace=True).sounds_like == []


def test_a_look_alike_is_let_in_and_leaves_the_threshold_alone(two, first, second, cli):
    before = thresholds(two)
    status, output, _ = cli("enroll", "twin", *second["b"], "--sounds-like", "b")
    assert (status, "twin and b sound alike, and may pass as each other" in output) == (0, True)
    assert thresholds(two)["b"] == before["b"]
    assert two.verify("twin", first["b"])


def test_a_store_that_holds_a_voice_twice_recovers(two, second, monkeypatch):
    before = thresholds(two)
    with monkeypatch.context() as earlier:
        earlier.setattr(same_voice, "LEAST_STDS", 99)
        two.enroll("twin", second["b"])
    assert thresholds(two)["b"] > before["b"] + 0.5
    assert two.calibrate().thresholds["b"] == before["b"]


def test_calibrate_leaves_out_a_member(two, first, second, cli):
    expected = two.calibrate([*first["c"], *first["d"]]).thresholds
    visitors, folder = [*second["b"], *first["c"], *first["d"]], str(second["b"][0].parent)
    assert f"Left out {folder}: it is the voice of b" in cli("calibrate", *visitors)[1]
    done = json.loads(cli("calibrate", *visitors, "--json")[1])
    assert (done["members"], done["site_voices"], done["thresholds"]) == ({folder: "b"}, 2, expected)

    only_the_member = two.calibrate(folder)
    assert (list(only_the_member.members.values()), only_the_member.thresholds) == (["b"] * 4, expected)


def test_a_visitor_who_enrols_is_not_their_own_impostor(two, first, second):
    two.calibrate([*second["c"], *second["d"]])
    threshold = two.enroll("c", first["c"]).threshold
    assert threshold == two.calibrate([*second["d"], np.zeros(9, np.int16)], rate=8000).thresholds["c"]


def test_where_everyone_scores_high_it_is_the_site_and_they_all_count():
    everyone = np.array([7.0, 8, 9, 7, 8, 15])
    assert same_voice.Baseline.of([everyone], lambda: 20).may_be_own(everyone, 6).tolist() == [False] * 5 + [True]


def test_a_voice_that_matches_others_nearly_as_well_is_a_type_of_voice():
    voices, runners_up = np.array([6.0, 6, 12]), np.array([2.0, 5, 11])
    assert same_voice.Baseline(0, lambda: 20).is_own(voices, runners_up, 50).tolist() == [True, False, True]


@pytest.mark.parametrize("recipe", ["vq", "neural"])
def test_no_reader_is_taken_for_another(read, recipe):
    system = System.named(recipe)
    group = Group(system, [])
    for folder in sorted((read / "enroll").iterdir())[::2]:
        person = enrol(folder.name, system, [hear(system, clip) for clip in sorted(folder.iterdir())[:2]])
        assert group.owners_of([person.kept]) == [[]]
        group.people[folder.name] = person
        assert group.owners_of([person.kept]) == [[folder.name]]
