import numpy as np
import pytest

import vox54
from vox54.base.arrays import to_words
from vox54.core import native
from vox54.frontend.resampling import SPAN, filter_struct
from vox54.targets.c54x.variants import MOST_TAPS

RATES = [(16000, 12000), (16000, 11025), (12000, 11025), (16000, 8000), (48000, 44100)]
RATES += [(8000, 12000), (11025, 12000), (22050, 12000), (44100, 12000), (48000, 12000), (44100, 11025)]


def through(rates, hertz):
    """A tone's gain, and what else comes out, in dB."""
    made = native.resample(
        filter_struct(*rates), to_words(30000 * np.sin(2 * np.pi * hertz / rates[0] * np.arange(8000)))
    )
    assert abs(len(made) + SPAN / 2 * rates[1] / min(rates) - 8000 * rates[1] / rates[0]) <= 1.5
    angles = 2 * np.pi * hertz / rates[1] * np.arange(200, len(made))
    basis = np.c_[np.sin(angles), np.cos(angles)]
    tone = basis @ np.linalg.lstsq(basis, made[200:])[0]
    return [20 * np.log10(part.std() * 2**0.5 / 30000 + 1e-9) for part in (tone, made[200:] - tone)]


@pytest.mark.parametrize("rates", RATES)
def test_it_passes_the_band_and_stops_what_would_alias(rates):
    for share in np.linspace(0.02, 0.87, 12):
        gain, rest = through(rates, share * min(rates) / 2)
        assert abs(gain) < 0.05
        assert rest < -50
    for hertz in np.linspace(1.04 * rates[1] / 2, 0.99 * rates[0] / 2, 8 * (rates[0] > rates[1])):
        assert max(through(rates, hertz)) < -48


@pytest.mark.parametrize("rates", [*RATES, (16000, 4000), (48000, 24001), (6000, 5999), (8000, 16000), (47999, 4000)])
def test_no_sum_can_overflow(rates):
    assert np.abs(filter_struct(*rates)["weights_q14"].astype(int)).sum(1).max() < 4 * 2**14 - 1


@pytest.mark.parametrize(
    ("name", "rate", "codec"), [("a", 12000, (16000,)), ("plain", 11025, (16000,)), ("a", 12000, (48000, MOST_TAPS))]
)
def test_it_scores_speech_much_as_the_pc_does(people, readers, name, rate, codec):
    pairs = []
    for clip in [clip for person in readers.glob("test/*") for clip in person.iterdir()]:
        on_chip = native.resample(filter_struct(codec[0], rate, *codec[1:]), vox54.load(clip, to_rate=codec[0]))
        pairs.append((people.verify(name, clip).score, people.verify(name, on_chip, rate=rate).score))
    on_pc, on_chip = np.array([pair for pair in pairs if None not in pair]).T
    assert np.std(on_chip - on_pc) < 0.02 * np.std(on_pc)
