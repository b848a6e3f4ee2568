import numpy as np
import pytest
import soxr
from scipy.signal import butter, sosfilt

import vox54
from vox54.audio.quality import measure
from vox54.audio.repetition import copies
from vox54.base.arrays import to_words

SOURCE_RATE = 16000


@pytest.fixture(scope="module")
def speech(readers):
    """Fifteen seconds that peak at 1."""
    samples = vox54.load(readers / "enroll/b", to_rate=SOURCE_RATE)[: 15 * SOURCE_RATE].astype(float)
    return samples / np.abs(samples).max()


def segments(samples, rate=12000):
    return np.array_split(to_words(soxr.resample(samples, SOURCE_RATE, rate) * 2**14), 3)


def measured(samples, rate=12000):
    return measure(segments(samples, rate), rate)


def hiss(samples, snr_db, seed=54):
    return samples + np.random.default_rng(seed).normal(0, samples.std() * 10 ** (-snr_db / 20), len(samples))


def test_the_level_follows_the_gain_and_the_snr_does_not(speech):
    loud, faint = measured(hiss(speech, 20)), measured(hiss(speech, 20) / 10)
    assert loud.level_dbfs == pytest.approx(20 * np.log10(speech.std() / 2), abs=4)
    assert faint.level_dbfs == pytest.approx(loud.level_dbfs - 20, abs=0.2)
    assert faint.snr_db == pytest.approx(loud.snr_db, abs=0.2)


@pytest.mark.parametrize("snr_db", [5, 10, 15])
def test_the_snr_is_that_of_added_noise(speech, snr_db):
    assert snr_db < measured(hiss(speech, snr_db), SOURCE_RATE).snr_db < snr_db + 5  # pauses do not count as speech


@pytest.mark.parametrize("rate", [8000, 11025, 48000])
@pytest.mark.parametrize("edges", [(400, 2500), (700, 2000)])
def test_the_edges_are_those_of_the_filter(speech, rate, edges):
    found = measured(sosfilt(butter(6, edges, "band", fs=SOURCE_RATE, output="sos"), speech), rate)
    assert (found.low_hz, found.high_hz) == pytest.approx(edges, rel=0.25)


def test_clipping_shows_after_resampling_and_below_full_scale(speech):
    light, heavy = (measured(np.clip(speech, -ceiling, ceiling)) for ceiling in (0.2, 0.03))
    assert measured(speech).clipped == 0
    assert 0 < light.clipped < 0.25 < 0.35 < heavy.clipped
    assert heavy.kurtosis < 2 < light.kurtosis


@pytest.mark.parametrize("rate", [11025, 12000, 32000])
def test_a_coarse_quantiser_shows_after_resampling(speech, rate):
    coarse, finer = (measured(np.round(speech * steps) / steps, rate).steps for steps in (14, 28))
    assert finer == pytest.approx(2 * coarse, rel=0.1)
    assert measured(speech, rate).steps == np.inf


def test_a_beep_is_taken_for_neither_clipping_nor_a_quantiser(speech):
    beep = np.sign(np.sin(np.arange(SOURCE_RATE // 2) * np.pi / 8 + 0.1)) / 2
    found = measure(segments(np.tile(np.r_[beep, speech[SOURCE_RATE : 3 * SOURCE_RATE]], 3)), 12000)
    assert (found.clipped, found.steps) == (0, np.inf)


@pytest.mark.parametrize("times", [1, 2, 5])
def test_copies_are_counted_through_fresh_noise(speech, times):
    assert np.median(copies(segments(hiss(np.tile(speech[: 3 * SOURCE_RATE + 7], times), 15)), 12000)) == times


def test_a_repeated_chime_is_no_copy(speech):
    time = np.arange(SOURCE_RATE // 2) / SOURCE_RATE
    chime = sum(np.sin(2 * np.pi * hz * time) for hz in (523, 659, 784, 1047, 1568)) * np.exp(-4 * time) / 5
    takes = [np.r_[chime, speech[n * SOURCE_RATE : (n + 1) * SOURCE_RATE]] for n in (1, 3, 5)]
    assert copies(segments(np.concatenate(takes)), 12000).max() == 1
