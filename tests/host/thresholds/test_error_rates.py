"""The targets, on real speech. docs/accuracy.md has the figures."""

import numpy as np
import pytest

import vox54
from tools.figures.trials import Site
from tools.sets import ONE_MICROPHONE, PHRASES, trial_sets
from vox54.evaluation.studies.runner import StudyRunner
from vox54.evaluation.studies.variants import variants_of
from vox54.recipes.files import BUILT_IN


def test_vq_on_clean_speech(read):
    summary = vox54.evaluate(read / "enroll", read / "test-5s").summary
    assert summary.equal_error_rate <= 0.055
    assert 0.005 <= summary.false_accept_rate <= 0.015
    assert summary.miss_rate <= 0.2


def test_vq_in_rooms(read):
    assert vox54.evaluate(read / "enroll", read / "test-room").summary.equal_error_rate <= 0.18


EQUAL_ERRORS = {
    "vq-plain": 15.5,
    "lpc-vq": 13,
    "lpcc-vq": 9,
    "mfcc-chmm": 9,
    "lpc-chmm": 15,
    "gmm": 4.5,
    "sdc-gamma": 13,
    "hybrid-nn": 9,
}


@pytest.fixture(scope="session")
def sets(shared, tmp_path_factory):
    return trial_sets(tmp_path_factory.mktemp("sets"))


@pytest.fixture(scope="session")
def summaries():
    runner = StudyRunner(None)

    def evaluate(recipe, folders, phrase=False):
        return runner.study([v for pair in folders for v in variants_of(*pair, recipe, phrase=phrase)]).rows

    return evaluate


@pytest.mark.parametrize("recipe", EQUAL_ERRORS)
def test_the_other_recipes(sets, summaries, recipe):
    clean, *shared = summaries(recipe, [sets[name] for name in ("test-5s", *ONE_MICROPHONE)])
    assert 100 * clean.equal_error_rate <= EQUAL_ERRORS[recipe]
    assert recipe != "hybrid-nn" or clean.top1_identification >= 0.85
    assert 0.003 <= clean.false_accept_rate <= 0.02
    assert max(row.false_accept_rate for row in shared) <= 0.03
    assert Site(*sets["door"], recipe).verify(1).false_accepts.mean() <= 3


def test_neural(sets, summaries):
    """Just above the measured rates, of which docs/neural.md has the table."""
    most = {"test-5s": 2.9, "test-15s": 2.4, "test-room": 9, "door": 8.1}
    rows = summaries("neural", [sets[name] for name in most])
    assert [name for name, row in zip(most, rows, strict=True) if 100 * row.equal_error_rate > most[name]] == []
    assert 0.003 <= rows[0].false_accept_rate <= 0.02


@pytest.mark.parametrize("channel", ONE_MICROPHONE)
def test_neural_at_one_microphone(sets, channel):
    site = Site(*sets[channel], "neural")
    for people in (1, 5):
        assert site.verify(people).false_accepts.mean() <= 2
        assert site.verify(people).misses.mean() <= (30 if channel == "door" else 20)
    if channel == "door":
        assert_no_way_in(site)


@pytest.mark.parametrize("recipe", BUILT_IN)
def test_phrases(shared, summaries, recipe):
    rows = summaries(recipe, PHRASES.values(), phrase=True)
    assert np.mean([row.false_accept_rate for row in rows]) <= 0.02
    if recipe == "dtw":
        assert np.mean([row.equal_error_rate for row in rows]) <= 0.05
        assert np.mean([row.false_accept_rate for row in rows]) >= 0.003


def assert_no_way_in(site):
    """Neither a short clip nor a crowd helps a stranger. A tenth of a point is half of one clip."""
    full = site.verify(5).false_accepts.mean()
    assert max(site.verify(5, seconds=seconds).false_accepts.mean() for seconds in (2, 3)) <= full + 0.1
    alone = site.identify(1).false_accepts.mean()
    assert max(site.identify(people).false_accepts.mean() for people in (5, 20)) <= alone + 0.1


def test_strangers_with_their_own_microphones(read):
    assert_no_way_in(Site(read / "enroll", read / "test-5s"))


def test_strangers_at_one_microphone(read, sets, subtests):
    elsewhere = Site(read / "enroll", read / "test-5s")
    for channel in ONE_MICROPHONE:
        with subtests.test(channel):
            folders = sets[channel]
            site = Site(*folders)
            assert site.verify(5).false_accepts.mean() <= 3
            assert site.verify(5).misses.mean() <= 40
            assert site.verify(5, site_voices=10).false_accepts.mean() <= 1.5
            assert site.verify(1).false_accepts.mean() <= 3
            assert site.verify(5, others_at=elsewhere).false_accepts.mean() <= 3
            assert_no_way_in(site)
            assert Site(*folders, "vq-plain").verify(5).false_accepts.mean() <= 3


@pytest.mark.parametrize("name", ["1255", "plain"])
def test_the_right_voice_outscores_the_wrong(people, read, name):
    own, other = (people.verify(name, next((read / "test-15s" / who).iterdir())) for who in ("1255", "2035"))
    assert own.score > other.score
    assert other.verdict == "reject"
