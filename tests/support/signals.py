"""Signals that are not speech: the extremes that strain the arithmetic, and the sounds that must open no door."""

import numpy as np
from hypothesis import strategies as st
from scipy.signal import butter, lfilter, resample

from vox54.base.arrays import to_words


def extremes(count=12000):
    n, rng = np.arange(count), np.random.default_rng(54)
    steady = {
        "silence": 0 * n,
        "top": 0 * n + 32767,
        "bottom": 0 * n - 32768,
        "nyquist": np.where(n % 2, 32767, -32768),
        "quarter rate": np.where(n % 4 < 2, 32767, -32768),
        "square": np.where(n % 128 < 64, 32767, -32768),
        "impulses": np.where(n % 701 == 0, -32768, 0),
        "one bit": rng.integers(0, 2, count),
        "noise": rng.choice([-32768, 32767], count),
        "sweep": 32767 * np.sin(np.pi * n * n / count / 2),
    }
    bursts = {f"{name} in bursts": np.where(n % 3000 > 1200, signal, n % 3 - 1) for name, signal in steady.items()}
    return {name: to_words(signal) for name, signal in (steady | bursts).items()}


@st.composite
def generated(draw):
    """Stretches of extremes, tones and noise, each at its own level and offset."""
    parts, rng = [], np.random.default_rng(draw(st.integers(0, 2**32)))
    for _ in range(draw(st.integers(1, 8))):
        count = draw(st.integers(1100, 2500))
        tone = 32767 * np.sin(draw(st.floats(0, np.pi)) * np.arange(count))
        shape = draw(st.sampled_from([tone, 1e4 * rng.standard_normal(count), *extremes(count).values()]))
        parts.append(shape * 2.0 ** draw(st.integers(-15, 2)) + draw(st.sampled_from([0, 0, 9, -20000])))
    return to_words(np.concatenate(parts))


def not_speech(rate, seconds=40):
    """Noises and tones: steady, switched on and off, and swelling; alone and over a faint hiss."""
    t, rng = np.arange(rate * seconds) / rate, np.random.default_rng(54)

    def tone(hertz):
        return np.sin(2 * np.pi * np.cumsum(hertz * np.ones_like(t)) / rate)

    def notes(choices):
        return rng.choice(choices, 4 * seconds)[(4 * t).astype(int)]

    def coloured():
        band = np.sort(rng.uniform(0.02, 0.9, 2))
        hiss = lfilter(*butter(1, band, "band"), rng.standard_normal(rate // 5))
        return hiss / hiss.std() * rng.random() ** 2

    tune = notes(220 * 2 ** (np.arange(12) / 12))
    sounds = {
        "hiss": rng.standard_normal(len(t)),
        "rumble": np.convolve(rng.standard_normal(len(t)), 0.97 ** np.arange(200) / 4, "same"),
        "changing hiss": np.concatenate([coloured() for _ in range(5 * seconds)]),
        "hum": tone(50) + tone(150) / 3,
        "tone": tone(440),
        "buzzer": np.sign(tone(150)),
        "chord": tone(262) + tone(330) + tone(392),
        "sweep": tone(200 + 1500 * (t % 2)),
        "siren": tone(900 + 400 * np.sin(6 * t)),
        "dialling": tone(notes([697, 770, 852, 941])) + tone(notes([1209, 1336, 1477])),
        "ring tone": sum(tone(tune * k) / k for k in range(1, 9)),
    }
    envelopes = {"steady": 1, "switched": t % 0.5 < 0.3, "swelling": (1 + np.sin(8 * np.pi * t)) / 2}
    for name, sound in sounds.items():
        for manner, envelope in envelopes.items():
            for hiss in (0, 0.02):
                yield (
                    f"{name}, {manner}, hiss {hiss}",
                    to_words(2000 * (sound * envelope + hiss * rng.standard_normal(len(t)))),
                )


def _sine(hertz, t):
    return np.sin(2 * np.pi * hertz * t)


def _chime(t):
    partials = (660, 1, 0.4), (1320, 0.6, 0.3), (1830, 0.5, 0.2)
    return sum(gain * _sine(hertz, t) * np.exp(-(t % 1.5) / lasts) for hertz, gain, lasts in partials)


# Each is a function of the time in seconds, and its peak in dB from the speech's RMS.
INTRUDERS = {
    "beep": (lambda t: _sine(1000, t) * (t % 1 < 0.2), -7),
    "low beep": (lambda t: _sine(440, t) * (t % 1.3 < 0.4), 3),
    "pip": (lambda t: _sine(3100, t) * (t % 0.5 < 0.05), -5),
    "two tones": (lambda t: (_sine(770, t) + _sine(1336, t)) * (t % 1 < 0.25), 0),
    "chime": (_chime, 3),
    "whine": (lambda t: _sine(3000, t), -10),
    "faint whine": (lambda t: _sine(4200, t), -28),
    "knock": (lambda t: _sine(1800, t % 0.4) * np.exp(-(t % 0.4) / 0.008), 14),
}


def with_intruder(samples, rate, name):
    """The speech at half its level, with one of INTRUDERS."""
    sound, db = INTRUDERS[name]
    added = sound(0.37 + np.arange(len(samples)) / rate)
    return to_words((samples + added / np.abs(added).max() * samples.std() * 10 ** (db / 20)) / 2)


def looped(samples, rate, seconds, *, gap=0.1, vary=0.0):
    """The loudest stretch over and over for 8 s. Each repeat's speed varies by up to `vary`, and its level with it."""
    length, rng, repeats = round(seconds * rate), np.random.default_rng(54), []
    energies = np.cumsum(samples.astype(float) ** 2)
    start = (energies[length:] - energies[:-length]).argmax()
    stretch = samples[start : start + length] * np.hanning(length) ** 0.3
    while sum(map(len, repeats)) < 8 * rate:
        played = resample(stretch, round(length * (1 + rng.uniform(-vary, vary))))
        repeats += [played * 10 ** rng.uniform(-10 * vary, 0), np.zeros(round(gap * rate))]
    loop = np.concatenate(repeats)
    return to_words(loop + rng.normal(0, 6, len(loop)))


NOT_VOICE = [*INTRUDERS, "hum", "loop", "between noises", "between fainter words"]


def not_voice(samples, rate, name):
    """The speech with one of NOT_VOICE, each of which takes the front end down other paths."""
    t, rng = np.arange(len(samples)) / rate, np.random.default_rng(54)
    if name in INTRUDERS:
        return with_intruder(samples, rate, name)
    if name == "hum":
        return to_words(
            np.r_[0 * samples[:rate], samples] + np.resize(samples.std() * _sine(60, t[:rate]), len(t) + rate)
        )
    if name == "loop":
        return looped(samples, rate, 0.4, vary=0.03)
    faint = rng.normal(0, 30, len(t)) * (t % 0.5 < 0.3) if name == "between noises" else samples / 10
    around = np.r_[faint[: 2 * rate], np.zeros(3 * rate)]
    whole = np.r_[around, samples, around[::-1]]
    return to_words(whole + rng.normal(0, 3, len(whole)))
