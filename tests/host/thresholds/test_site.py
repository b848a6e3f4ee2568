"""The copy of a site finds what was done to real speech, and leaves out what was not."""

import numpy as np
import pytest
from scipy import signal

import vox54
from vox54.base.arrays import to_words
from vox54.systems.recipes import read_recipe
from vox54.thresholds.acoustics import acoustics_of
from vox54.thresholds.site import Site, cohort_at
from vox54.thresholds.site_estimation import estimate_site

RATE = 12000


def site_of(recipe, recordings):
    return estimate_site(recipe, recordings).site


def echoing(x, seconds=0.6):
    tail = np.random.default_rng(1).standard_normal(RATE) * 10 ** (-3 * np.arange(RATE) / RATE / seconds)
    return signal.oaconvolve(x, tail)[: len(x)]


CHANNELS = {
    "plain": lambda x: x,
    "echo": echoing,
    "narrow": lambda x: signal.sosfilt(signal.butter(4, (500, 3000), "band", fs=RATE, output="sos"), x),
    "noise": lambda x: x + np.random.default_rng(1).normal(0, x.std() / 6, len(x)),
    "clipped": lambda x: np.clip(x, -x.std(), x.std()),
    "gate": lambda x: x * np.minimum(np.sqrt(signal.lfilter([0.01], [1, -0.99], x**2)) / x.std() / 0.4, 1) ** 3,
}


@pytest.fixture(scope="module")
def recorded(readers):
    def record(channel, name="a"):
        heard = [
            CHANNELS[channel](vox54.load(c, to_rate=RATE) / 1) for c in sorted((readers / "enroll" / name).iterdir())
        ]
        return [to_words(1500 * samples / samples.std()) for samples in heard]

    return record


@pytest.mark.parametrize("recipe", ["vq", "neural"])
@pytest.mark.parametrize("channel", ["echo", "narrow", "noise", "clipped"])
def test_the_copy_sounds_like_the_site(recorded, recipe, channel):
    """By the measure that the channel changes, it is under half as far off as the plain cohort is."""
    recipe = read_recipe(recipe)
    sites = site_of(recipe, recorded(channel)), Site.plain(recipe.analysis.bands)
    wanted, copy, plain = (
        {
            "echo": found.fall_db.mean(),
            "narrow": found.speech_db - found.speech_db.max(),
            "noise": np.mean(found.speech_db - found.quiet_db),
            "clipped": found.crest,
        }[channel]
        for speech in (recorded(channel), *(cohort_at(recipe.analysis, site) for site in sites))
        for found in [acoustics_of(recipe, list(speech))]
    )
    assert np.mean(np.abs(copy - wanted)) < np.mean(np.abs(plain - wanted)) / 2


def test_echo_and_a_gate_are_told_apart(recorded):
    plain, echo, gate = (site_of(read_recipe("vq"), recorded(channel)) for channel in ("plain", "echo", "gate"))
    assert (echo.echo > 0.6, echo.gate) == (True, 0)
    assert (gate.echo, gate.gate > plain.gate + 0.3) == (0, True)
    assert plain.echo < 0.25


def test_a_poor_resampler_cannot_be_copied_and_is_refused(readers, tmp_path):
    store, clips = vox54.Store(tmp_path / "voices.db"), sorted((readers / "enroll/a").iterdir())
    narrow = [vox54.load(clip, to_rate=8000) for clip in clips]
    with pytest.raises(vox54.Vox54Error, match="repeating or dropping samples"):
        store.enroll("a", [np.repeat(samples, 2) for samples in narrow], rate=16000)
    assert store.enroll("a", narrow, rate=8000).name == "a"


def test_people_at_one_site_are_known_from_people_at_another(recorded):
    at = {channel: [site_of(read_recipe("vq"), recorded(channel, name)) for name in "abcd"] for channel in CHANNELS}
    for channel in ("echo", "narrow"):
        assert at[channel][0].is_among(at[channel][1:])
        assert not at[channel][0].is_among(at["plain"][1:])
    assert not at["plain"][0].is_among([])


def test_a_stored_site_comes_back_unless_it_is_damaged(recorded):
    site = site_of(recipe := read_recipe("vq"), recorded("echo"))
    arrays, bands = site.arrays(), recipe.analysis.bands
    assert np.array_equal(cohort_at(recipe.analysis, Site.of(arrays, bands)), cohort_at(recipe.analysis, site))
    for damaged in ({}, arrays | {"noise": np.zeros(3)}, arrays | {"echo": np.array(np.nan)}):
        assert Site.of(damaged, bands) is None
