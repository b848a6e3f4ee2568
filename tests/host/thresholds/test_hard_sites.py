"""With one person enrolled, strangers stay out at faulty sites. docs/results/hard-sites.md has the full figures."""

import numpy as np
import pytest

from tools.figures.hard_sites import one_at_a_time, other_channels, through
from tools.sets import PHRASES, import_shared
from vox54.systems.system import System

EVERY = 4  # readers, of whom one enrols


@pytest.fixture
def script(shared, monkeypatch):
    monkeypatch.setattr(script := import_shared("hard_sites"), "rng", np.random.default_rng(54))
    return script


def outcomes(read, channel, recipes=("vq", "neural")):
    people = [through(channel, read / part) for part in ("enroll", "test-5s")]
    return [one_at_a_time(System.named(recipe), *people, EVERY) for recipe in recipes]


@pytest.mark.parametrize("site", ["beep", "500-3000 Hz"])
def test_an_ordinary_site_works(script, read, site):
    for refused, false_accepts, misses in outcomes(read, script.ORDINARY[site]):
        assert (refused, false_accepts <= 0.025, misses <= 0.4) == (0, True, True), (false_accepts, misses)


@pytest.mark.parametrize("site", ["low-pass 1 kHz", "high-pass 800 Hz", "clipped 30 dB", "stereo as mono"])
def test_a_broken_site_is_refused_or_safe(script, read, site):
    for outcome in outcomes(read, script.BROKEN[site], ("vq", "neural", "gmm")):
        assert outcome.refused == 1 or outcome.false_accepts <= 0.03


def test_a_site_that_whines_is_refused_or_safe(script, read):
    for outcome in outcomes(read, other_channels()["a steady whine"]):
        assert outcome.refused == 1 or outcome.false_accepts <= 0.03


@pytest.mark.parametrize("recipe", ["vq", "dtw", "neural"])
def test_a_beep_before_a_phrase_changes_little(script, recipe):
    plain, beep = (
        one_at_a_time(
            System.named(recipe, phrase=True), *(through(script.ORDINARY[site], f) for f in PHRASES["zoom-in"])
        )
        for site in ("clean", "beep first")
    )
    assert beep.false_accepts <= 0.03
    assert beep.misses <= plain.misses + 0.1
