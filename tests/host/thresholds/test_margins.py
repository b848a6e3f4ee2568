"""Where margins come from, and that they shape no model."""

import numpy as np
import pytest

from tools.sets import set_aside
from tools.training.margins import ZEROS, Trials, fit
from vox54.recipes.files import BUILT_IN
from vox54.systems.recipes import read_recipe
from vox54.systems.system import MARGINS, System
from vox54.thresholds.margins import built_in_margins, margins_of
from vox54.thresholds.prior import UNHEARD_QUANTILE, with_margins
from vox54.thresholds.terms import Terms


@pytest.mark.parametrize("name", BUILT_IN)
def test_each_built_in_recipe_has_margins_of_its_own(name):
    recipe = read_recipe(name)
    with np.load(recipe.background) as background:
        for phrase in {recipe.phrase, True}:
            assert np.array_equal(margins_of(System.named(name, phrase)), background[MARGINS[phrase]])
            assert background[MARGINS[phrase]].shape == (5, len(Terms._fields))


def test_a_background_from_before_margins_has_the_same_fingerprint_and_borrows_them():
    system = System.named("gmm")
    older = System(system.recipe, {k: v for k, v in system.background.items() if k not in MARGINS.values()})
    assert older.fingerprint == system.fingerprint
    assert np.array_equal(margins_of(older), margins_of(system))


def test_other_settings_take_the_margins_of_their_matcher(recipe_file):
    recipe = read_recipe(recipe_file('base = "gmm"', mixtures=16, bands=30))
    assert np.array_equal(built_in_margins(recipe)["margins"], margins_of(System.named("gmm")))


def test_no_margins_bring_a_threshold_into_the_cohort():
    mean, std = with_margins(ZEROS._replace(std=1.5, mean=5), np.zeros((2, len(Terms._fields))))
    assert mean + UNHEARD_QUANTILE * std == pytest.approx(5 + 2 * 1.5)


def test_the_fit_finds_margins_that_are_known():
    """Impostors are normal, and lie a fifth of the lead above the cohort. One in 100 is 2.33 deviations higher."""
    rng, trials = np.random.default_rng(54), []
    for std, lead in rng.uniform((0.5, 2), (2, 20), (200, 2)):
        impostors = rng.normal(lead / 5, std, 400)
        trials.append(Trials(ZEROS._replace(std=std, lead=lead), impostors, impostors[:0]))
    np.testing.assert_allclose(fit(trials)[:2, :2], [[1, 0], [2.33, 0.2]], atol=0.05)


def test_a_rare_fault_raises_only_its_own_threshold():
    rng, plain, noisy = np.random.default_rng(54), ZEROS._replace(std=1), ZEROS._replace(std=1, pauses=4)
    trials = [Trials(plain, rng.normal(0, 1, 400), np.zeros(0)) for _ in range(100)]
    trials += [Trials(noisy, rng.normal(6, 1, 400), np.zeros(0), rare=True) for _ in range(50)]
    priors = (with_margins(terms, fit(trials)) for terms in (plain, noisy))
    assert [mean + UNHEARD_QUANTILE * std for mean, std in priors] == pytest.approx([2.33, 8.33], abs=0.1)


def test_nobody_set_aside_is_a_trial_speaker(read):
    aside = {name.removeprefix("libri") for names in set_aside().values() for name in names}
    assert len(aside) == 99
    assert not aside & {folder.name for folder in (read / "enroll").iterdir()}
