"""Error rates on real speech, in percent. Each may exceed its figure in docs/results/ by the same margin."""

from functools import cache

import numpy as np
import pytest

from tools.figures.trials import SiteTrials
from tools.sets import ONE_MICROPHONE, PHRASES, trial_sets
from vox54.evaluation.studies.runner import StudyRunner
from vox54.evaluation.studies.variants import variants_of
from vox54.recipes.files import BUILT_IN

SETS = "test-5s", "test-room", "door"

# For each recipe: on each of SETS, with everyone enrolled; and then on `phrase`. These are as measured.
EQUAL_ERRORS = {
    "neural": (2.7, 8.8, 2.9, 3.4, 3.8, 7.8, 4.5),
    "vq": (3.6, 11.4, 3.6, 5.3, 4.7, 8.8, 5.0),
    "gmm": (3.3, 12.8, 4.0, 4.4, 4.6, 9.5, 5.0),
    "lpcc-vq": (3.4, 14.9, 3.7, 5.0, 4.6, 10.5, 5.2),
    "mfcc-chmm": (4.6, 14.9, 5.1, 5.8, 6.1, 10.5, 4.7),
    "hybrid-nn": (4.2, 18.1, 3.4, 5.6, 4.2, 6.1, 5.1),
    "sdc-gamma": (6.8, 20.5, 7.4, 13.1, 8.0, 12.6, 9.3),
    "lpc-vq": (10.1, 28.6, 13.9, 15.7, 13.4, 22.1, 14.8),
    "lpc-chmm": (10.8, 35.9, 12.6, 15.5, 10.3, 16.8, 16.7),
    "vq-plain": (11.5, 24.0, 13.5, 12.6, 9.8, 11.6, 8.8),
    "dtw": (4.0,),
}
FALSE_ACCEPTS = {
    "neural": (1.3, 0.8, 1.3, 1.1, 1.3, 0.7, 0.6),
    "vq": (0.9, 0.1, 0.7, 1.0, 0.8, 1.1, 0.8),
    "gmm": (0.9, 0.3, 0.8, 0.9, 0.8, 0.8, 0.6),
    "lpcc-vq": (1.0, 0.1, 1.0, 1.0, 0.9, 1.0, 1.2),
    "mfcc-chmm": (0.7, 0.1, 0.6, 0.9, 0.7, 0.6, 0.3),
    "hybrid-nn": (0.6, 0.8, 0.4, 0.6, 0.4, 0.6, 0.1),
    "sdc-gamma": (0.5, 0.2, 0.4, 0.8, 0.4, 0.5, 0.3),
    "lpc-vq": (0.7, 0.0, 1.1, 1.1, 0.5, 0.3, 0.7),
    "lpc-chmm": (0.7, 0.0, 0.5, 0.8, 0.2, 0.4, 0.2),
    "vq-plain": (0.4, 0.7, 0.5, 0.4, 0.4, 0.6, 0.3),
    "dtw": (0.9,),
}
MISSES = {
    "neural": (5, 41, 8, 9, 9, 23, 16),
    "vq": (8, 66, 12, 12, 16, 36, 17),
    "gmm": (11, 54, 13, 16, 18, 36, 23),
    "lpcc-vq": (7, 64, 10, 16, 18, 40, 15),
    "mfcc-chmm": (12, 77, 16, 17, 24, 43, 18),
    "hybrid-nn": (14, 57, 14, 16, 16, 27, 23),
    "sdc-gamma": (25, 72, 35, 54, 36, 66, 59),
    "lpc-vq": (38, 99, 40, 51, 62, 87, 65),
    "lpc-chmm": (39, 98, 44, 57, 52, 72, 88),
    "vq-plain": (50, 86, 52, 49, 45, 46, 58),
    "dtw": (14,),
}
MEASURED = {"equal_error_rate": EQUAL_ERRORS, "false_accept_rate": FALSE_ACCEPTS, "miss_rate": MISSES}

# False accepts and misses on each of ONE_MICROPHONE, by the recipe, the people enrolled and the site voices.
FEW_ENROLLED = {
    ("neural", 1, 0): ((0.6, 13), (0.6, 16), (1.1, 18), (1.3, 28)),
    ("neural", 5, 0): ((1.2, 12), (1.1, 13), (1.5, 14), (1.9, 25)),
    ("vq", 1, 0): ((0.1, 28), (0.9, 22), (0.1, 37), (1.0, 39)),
    ("vq", 5, 0): ((0.5, 18), (1.3, 14), (0.6, 22), (1.6, 34)),
    ("vq", 5, 10): ((0.3, 18), (0.8, 18), (0.4, 25), (0.8, 42)),
}
COHORT_ELSEWHERE = {"thin": (0.5, 20), "phone": (2.1, 17), "office": (0.7, 24), "door": (1.0, 39)}  # vq, five people

# The one-microphone set with the most false accepts for one person, and both rates there.
WORST_ALONE = {
    "gmm": ("phone", 0.5, 27),
    "lpcc-vq": ("door", 2.4, 31),
    "mfcc-chmm": ("phone", 1.1, 21),
    "hybrid-nn": ("phone", 1.9, 23),
    "sdc-gamma": ("phone", 0.6, 72),
    "lpc-vq": ("phone", 1.2, 53),
    "lpc-chmm": ("phone", 0.6, 76),
    "vq-plain": ("thin", 0.8, 77),
}
TOP_1 = {  # on test-5s
    "neural": 94, "vq": 96, "gmm": 95, "lpcc-vq": 96, "mfcc-chmm": 95, "hybrid-nn": 89, "sdc-gamma": 87, "lpc-vq": 78,
    "lpc-chmm": 82, "vq-plain": 87,
}  # fmt: skip


def bound(measured):
    """A tenth of the way to the nearer of 0 and 100 %, and 0.3 points more. So rejecting everyone never passes."""
    return measured + min(measured, 100 - measured) / 10 + 0.3


def assert_within_bounds(found, measured):
    assert {key: rate for key, rate in found.items() if rate > bound(measured[key])} == {}


def assert_rates(rates, false_accepts, misses):
    found = {"false accepts": rates.false_accepts.mean(), "misses": rates.misses.mean()}
    assert_within_bounds(found, {"false accepts": false_accepts, "misses": misses})


@pytest.fixture(scope="session")
def sets(shared, tmp_path_factory):
    return trial_sets(tmp_path_factory.mktemp("sets"))


@pytest.fixture(scope="session")
def site(sets):
    return cache(lambda name, recipe="vq": SiteTrials(*sets[name], recipe))


@pytest.fixture(scope="session")
def summaries(shared):
    runner = StudyRunner(None)

    def evaluate(recipe, folders, phrase=False):
        return runner.study([v for pair in folders for v in variants_of(*pair, recipe, phrase=phrase)]).rows

    return evaluate


@pytest.mark.parametrize("recipe", [name for name in BUILT_IN if name != "dtw"])
def test_free_speech(sets, summaries, recipe):
    """To save time, the other sets are left to the tests with few people."""
    names = SETS if recipe in ("vq", "neural") else SETS[:2]
    rows = dict(zip(names, summaries(recipe, [sets[name] for name in names]), strict=True))
    assert_within_bounds(
        {(name, rate): 100 * getattr(row, rate) for name, row in rows.items() for rate in MEASURED},
        {(name, rate): table[recipe][n] for n, name in enumerate(SETS) for rate, table in MEASURED.items()},
    )
    assert 100 - 100 * rows["test-5s"].top1_identification <= bound(100 - TOP_1[recipe])


@pytest.mark.parametrize("recipe", BUILT_IN)
def test_phrases(summaries, recipe):
    rows = summaries(recipe, PHRASES.values(), phrase=True)
    assert_within_bounds(
        {rate: 100 * np.mean([getattr(row, rate) for row in rows]) for rate in MEASURED},
        {rate: table[recipe][-1] for rate, table in MEASURED.items()},
    )


@pytest.mark.parametrize(("recipe", "people", "site_voices"), FEW_ENROLLED)
def test_a_few_people_at_one_microphone(site, recipe, people, site_voices):
    for name, measured in zip(ONE_MICROPHONE, FEW_ENROLLED[recipe, people, site_voices], strict=True):
        assert_rates(site(name, recipe).verify(people, site_voices), *measured)


@pytest.mark.parametrize("recipe", WORST_ALONE)
def test_one_person_at_the_worst_microphone(sets, recipe):
    name, *measured = WORST_ALONE[recipe]
    assert_rates(SiteTrials(*sets[name], recipe).verify(1), *measured)


@pytest.mark.parametrize("name", ONE_MICROPHONE)
def test_people_enrolled_elsewhere_do_not_open_the_door(site, name):
    assert_rates(site(name).verify(5, others_at=site("test-5s")), *COHORT_ELSEWHERE[name])


@pytest.mark.parametrize(
    ("name", "recipe"), [*((name, "vq") for name in ("test-5s", *ONE_MICROPHONE)), ("door", "neural")]
)
def test_neither_a_short_clip_nor_a_crowd_helps_an_impostor(site, name, recipe):
    """A tenth of a point is half of one clip."""
    trials = site(name, recipe)
    full = trials.verify(5).false_accepts.mean()
    assert max(trials.verify(5, seconds=seconds).false_accepts.mean() for seconds in (2, 3)) <= full + 0.1
    alone = trials.identify(1).false_accepts.mean()
    assert max(trials.identify(people).false_accepts.mean() for people in (5, 20)) <= alone + 0.1


@pytest.mark.parametrize("name", ["a", "plain"])
def test_the_right_voice_outscores_the_wrong(people, readers, name):
    own, other = (people.verify(name, min((readers / "test-long" / who).iterdir())) for who in "ad")
    assert own.score > other.score
    assert other.verdict == "reject"
