"""Error rates on real speech, in percent. Each may exceed its figure in docs/results/ by the same margin."""

from functools import cache

import numpy as np
import pytest

from tools.figures.trials import SiteTrials
from tools.sets import PHRASES, trial_sets
from vox54.evaluation.studies.runner import StudyRunner
from vox54.evaluation.studies.variants import variants_of

RATES = "equal_error_rate", "false_accept_rate", "miss_rate"

# All these are as measured. To keep CI short, they are a sample of what `make error-rates` measures.
# RATES with everyone enrolled, by the set. There is a recipe for each matcher, and one for linear prediction.
FREE_SPEECH = {
    "neural": {"test-5s": (2.2, 1.3, 5), "test-room": (5.5, 0.7, 32)},
    "vq": {"test-5s": (3.2, 0.7, 11), "test-room": (9.0, 0.1, 68)},
    "gmm": {"test-5s": (3.3, 0.7, 13)},
    "lpcc-vq": {"test-5s": (3.4, 0.7, 12)},
    "mfcc-chmm": {"test-5s": (4.7, 0.7, 14)},
    "hybrid-nn": {"test-5s": (3.8, 0.1, 30)},
    "sdc-gamma": {"test-5s": (6.9, 0.4, 30)},
    "vq-plain": {"test-5s": (11.3, 0.6, 38)},
}
TOP_1 = {  # on test-5s
    "neural": 97, "vq": 96, "gmm": 96, "lpcc-vq": 96, "mfcc-chmm": 94, "hybrid-nn": 90, "sdc-gamma": 87, "vq-plain": 87,
}  # fmt: skip
PHRASE = {"neural": (3.7, 0.4, 17), "vq": (5.2, 0.9, 13), "dtw": (4.3, 1.0, 13)}

# False accepts and misses at one microphone, by the people enrolled and the site voices.
FEW_ENROLLED = {
    ("door", "neural"): {(1, 0): (1.7, 23), (5, 0): (2.1, 22)},
    ("door", "vq"): {(1, 0): (1.5, 37), (5, 0): (1.6, 35), (5, 10): (1.0, 41)},
    ("door", "gmm"): {(1, 0): (1.7, 33)},
}
COHORT_ELSEWHERE = 1.5, 37  # at the door under vq, with five people


def bound(measured):
    """A tenth of the way to the nearer of 0 and 100 %, and 0.3 points more. So rejecting everyone never passes."""
    return measured + min(measured, 100 - measured) / 10 + 0.3


def assert_within_bounds(found, measured):
    pairs = zip(found.items(), measured, strict=True)
    assert {name: rate for (name, rate), earlier in pairs if rate > bound(earlier)} == {}


def assert_rates(rates, measured):
    assert_within_bounds({"false accepts": rates.false_accepts.mean(), "misses": rates.misses.mean()}, measured)


@pytest.fixture(scope="session")
def site(shared, tmp_path_factory):
    sets = trial_sets(tmp_path_factory.mktemp("sets"))
    return cache(lambda name, recipe: SiteTrials(*sets[name], recipe))


@pytest.fixture(scope="session")
def summaries(shared):
    runner = StudyRunner(None)

    def evaluate(recipe, folders, phrase=False):
        return runner.study([v for pair in folders for v in variants_of(*pair, recipe, phrase=phrase)]).rows

    return evaluate


@pytest.mark.parametrize("recipe", FREE_SPEECH)
def test_free_speech(read, summaries, recipe):
    rows = summaries(recipe, [(read / "enroll", read / name) for name in FREE_SPEECH[recipe]])
    for row, measured in zip(rows, FREE_SPEECH[recipe].values(), strict=True):
        assert_within_bounds({rate: 100 * getattr(row, rate) for rate in RATES}, measured)
    assert 100 - 100 * rows[0].top1_identification <= bound(100 - TOP_1[recipe])


@pytest.mark.parametrize("recipe", PHRASE)
def test_phrases(summaries, recipe):
    rows = summaries(recipe, PHRASES.values(), phrase=True)
    assert_within_bounds({rate: 100 * np.mean([getattr(row, rate) for row in rows]) for rate in RATES}, PHRASE[recipe])


@pytest.mark.parametrize(("name", "recipe"), FEW_ENROLLED)
def test_a_few_people_at_one_microphone(site, name, recipe):
    for (people, site_voices), measured in FEW_ENROLLED[name, recipe].items():
        assert_rates(site(name, recipe).verify(people, site_voices), measured)


def test_people_enrolled_elsewhere_do_not_open_the_door(site):
    assert_rates(site("door", "vq").verify(5, others_at=site("test-5s", "vq")), COHORT_ELSEWHERE)


@pytest.mark.parametrize("recipe", ["vq", "neural"])
def test_neither_a_short_clip_nor_a_crowd_helps_an_impostor(site, recipe):
    """A tenth of a point is half of one clip."""
    trials = site("door", recipe)
    full = trials.verify(5).false_accepts.mean()
    assert max(trials.verify(5, seconds=seconds).false_accepts.mean() for seconds in (2, 3)) <= full + 0.1
    alone = trials.identify(1).false_accepts.mean()
    assert max(trials.identify(people).false_accepts.mean() for people in (5, 20)) <= alone + 0.1


@pytest.mark.parametrize("name", ["a", "plain"])
def test_the_right_voice_outscores_the_wrong(people, readers, name):
    own, other = (people.verify(name, min((readers / "test-long" / who).iterdir())) for who in "ad")
    assert own.score > other.score
    assert other.verdict == "reject"
