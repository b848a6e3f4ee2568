"""Error rates on real speech, in percent. Each may exceed its figure in docs/results/ by the same margin."""

from functools import cache

import numpy as np
import pytest

from tools.figures.trials import SiteTrials
from tools.sets import ONE_MICROPHONE, PHRASES, trial_sets
from vox54.evaluation.studies.runner import StudyRunner
from vox54.evaluation.studies.variants import variants_of
from vox54.recipes.files import BUILT_IN
from vox54.verification import enrolment

SETS = "test-5s", "test-room", "door"

# For each recipe: on the first of SETS, or on each, with everyone enrolled; and then on `phrase`. All are as measured.
EQUAL_ERRORS = {
    "neural": (2.2, 5.5, 6.7, 3.7),
    "vq": (3.2, 9.0, 9.0, 5.2),
    "gmm": (3.3, 5.6),
    "lpcc-vq": (3.4, 5.2),
    "mfcc-chmm": (4.7, 5.3),
    "hybrid-nn": (3.8, 5.1),
    "sdc-gamma": (6.9, 9.8),
    "lpc-vq": (10.3, 15.0),
    "lpc-chmm": (11.1, 17.3),
    "vq-plain": (11.3, 8.9),
    "dtw": (4.3,),
}
FALSE_ACCEPTS = {
    "neural": (1.3, 0.7, 0.8, 0.4),
    "vq": (0.7, 0.1, 1.0, 0.9),
    "gmm": (0.7, 1.0),
    "lpcc-vq": (0.7, 0.7),
    "mfcc-chmm": (0.7, 0.5),
    "hybrid-nn": (0.1, 0.0),
    "sdc-gamma": (0.4, 0.3),
    "lpc-vq": (0.5, 0.5),
    "lpc-chmm": (0.6, 0.1),
    "vq-plain": (0.6, 0.2),
    "dtw": (1.0,),
}
MISSES = {
    "neural": (5, 32, 22, 17),
    "vq": (11, 68, 36, 13),
    "gmm": (13, 13),
    "lpcc-vq": (12, 21),
    "mfcc-chmm": (14, 15),
    "hybrid-nn": (30, 26),
    "sdc-gamma": (30, 56),
    "lpc-vq": (43, 74),
    "lpc-chmm": (42, 77),
    "vq-plain": (38, 42),
    "dtw": (13,),
}
MEASURED = {"equal_error_rate": EQUAL_ERRORS, "false_accept_rate": FALSE_ACCEPTS, "miss_rate": MISSES}

# False accepts and misses on each of ONE_MICROPHONE, by the recipe, the people enrolled and the site voices.
FEW_ENROLLED = {
    ("neural", 1, 0): ((0.2, 12), (0.3, 14), (0.7, 13), (1.7, 23)),
    ("neural", 5, 0): ((0.9, 8), (1.1, 10), (1.5, 10), (2.1, 22)),
    ("vq", 1, 0): ((0.2, 24), (0.3, 26), (0.2, 36), (1.5, 37)),
    ("vq", 5, 0): ((0.6, 17), (0.8, 19), (0.6, 25), (1.6, 35)),
    ("vq", 5, 10): ((0.4, 17), (0.5, 19), (0.5, 25), (1.0, 41)),
}
COHORT_ELSEWHERE = {"thin": (0.7, 17), "phone": (1.3, 19), "office": (0.4, 34), "door": (1.5, 37)}  # vq, five people

# For some other recipes: the one-microphone set with the most false accepts for one person, and both rates there.
WORST_ALONE = {
    "gmm": ("door", 1.7, 33),
    "lpcc-vq": ("door", 2.2, 33),
    "hybrid-nn": ("door", 4.2, 20),
    "vq-plain": ("phone", 0.6, 54),
}
TOP_1 = {  # on test-5s
    "neural": 97, "vq": 96, "gmm": 96, "lpcc-vq": 96, "mfcc-chmm": 94, "hybrid-nn": 90, "sdc-gamma": 87, "lpc-vq": 79,
    "lpc-chmm": 81, "vq-plain": 87,
}  # fmt: skip


def bound(measured):
    """A tenth of the way to the nearer of 0 and 100 %, and 0.3 points more. So rejecting everyone never passes."""
    return measured + min(measured, 100 - measured) / 10 + 0.3


def assert_within_bounds(found, measured):
    assert {key: rate for key, rate in found.items() if rate > bound(measured[key])} == {}


def assert_rates(rates, false_accepts, misses):
    found = {"false accepts": rates.false_accepts.mean(), "misses": rates.misses.mean()}
    assert_within_bounds(found, {"false accepts": false_accepts, "misses": misses})


@pytest.fixture(scope="module", autouse=True)
def _each_site_estimated_once():
    """Eight recipes hear alike, and would each make the same estimate of every person's site."""
    estimate_site, estimates = enrolment.estimate_site, {}

    def once(recipe, recordings):
        key = recipe.analysis, recipe.vad, recipe.phrase, *(hash(samples.tobytes()) for samples in recordings)
        if key not in estimates:
            estimates[key] = estimate_site(recipe, recordings)
        return estimates[key]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(enrolment, "estimate_site", once)
        yield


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
    """To save time, only `vq` and `neural` are tried on more than one set."""
    names = SETS[: len(EQUAL_ERRORS[recipe]) - 1]
    rows = dict(zip(names, summaries(recipe, [sets[name] for name in names]), strict=True))
    assert_within_bounds(
        {(name, rate): 100 * getattr(row, rate) for name, row in rows.items() for rate in MEASURED},
        {(name, rate): table[recipe][n] for n, name in enumerate(names) for rate, table in MEASURED.items()},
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
