import json
from dataclasses import asdict
from functools import cache
from io import BytesIO

import numpy as np
import pytest
import soundfile
import soxr
from scipy.signal import butter, fftconvolve, sosfilt

import vox54
from vox54.audio import recordings
from vox54.base.arrays import to_words
from vox54.recipes.files import BUILT_IN
from vox54.systems.system import System
from vox54.verification.validation import validate

RATE = 16000
PEOPLE = "1272", "1462", "1630"
named = cache(System.named)


@cache
def clips(folder):
    return [soundfile.read(path)[0] for path in sorted(folder.iterdir())]


def checked(audio, recipe="vq", phrase=False, rate=RATE):
    system = named(recipe, phrase)
    samples = [x if x.dtype == np.int16 else to_words(x / max(1, np.abs(x).max()) * 32767) for x in audio]
    return validate([recordings.read(x, system.rate, rate) for x in samples], system)


def filtered(order, edges, kind):
    return lambda x: sosfilt(butter(order, edges, kind, fs=RATE, output="sos"), x)


def peaking(x, peak=0.5):
    return x / np.abs(x).max() * peak


def noisy(x, snr_db=10, seed=54):
    return x + np.random.default_rng(seed).normal(0, x.std() * 10 ** (-snr_db / 20), len(x))


def echoing(x):
    tail = np.random.default_rng(54).normal(0, 0.03, RATE // 2) * np.exp(-np.arange(RATE // 2) / 1200)
    return fftconvolve(x, np.r_[1, tail])[: len(x)]


def beep(count):
    return np.sin(np.arange(count) * 2 * np.pi * 1400 / RATE)


def opus(x):
    soundfile.write(file := BytesIO(), x, RATE, "OPUS", format="OGG", compression_level=0.95)
    return soundfile.read(BytesIO(file.getvalue()))[0]


def words(x):
    return to_words(peaking(x) * 32767)


ORDINARY = {
    "clean": lambda x: x,
    "faint": lambda x: peaking(x, 0.01),
    "intercom": filtered(6, (350, 3200), "band"),
    "telephone": lambda x: soxr.resample(soxr.resample(x, 2, 1), 1, 2),
    "lightly clipped": lambda x: np.clip(peaking(x, 1), -0.3, 0.3),
    "eight full bits": lambda x: np.round(peaking(x, 127)) / 128,
    "noise": lambda x: noisy(x, 12),
    "echo": echoing,
    "beep first": lambda x: np.r_[beep(RATE // 4) * np.abs(x).max() / 2, x],
    "higher voice": lambda x: soxr.resample(x, 1.1, 1),
    "lower voice": lambda x: soxr.resample(x, 0.92, 1),
}
BROKEN = {
    "low-pass": (filtered(6, 1200, "low"), "muffled"),
    "high-pass": (filtered(3, 1400, "high"), "too narrow"),
    "band-pass": (filtered(8, (800, 1600), "band"), "too narrow"),
    "clipped below full scale": (lambda x: np.clip(peaking(x, 1), -0.015, 0.015), "clipped"),
    "overdriven": (lambda x: filtered(1, 80, "high")(np.tanh(peaking(x, 90))) / 3, "clipped"),
    "rectified": (lambda x: np.maximum(x, 0), "clipped"),
    "four bits": (lambda x: np.round(peaking(x, 8)) / 8, "levels"),
    "nearly silent": (lambda x: peaking(x, 12 / 32768), "levels"),
    "stereo": (lambda x: np.c_[x, np.roll(x, 5) / 2].ravel(), "too slowly"),
    "32 bits": (lambda x: (words(x).astype("<i4") << 16).view("<i2"), "too slowly"),
    "8 bits": (lambda x: (words(x)[: len(x) // 2 * 2] >> 8).astype("i1").view("<i2"), "too fast"),
    "swapped bytes": (lambda x: words(x).byteswap(), "bytes are swapped"),
    "floats": (lambda x: x.astype("<f4").view("<i2"), "not of 16 bits"),
    "rate too low": (lambda x: soxr.resample(x, 1, 1.6), "too slowly"),
    "rate far too high": (lambda x: soxr.resample(x, 44100, 16000), "too fast"),
}


@pytest.mark.parametrize("channel", ORDINARY)
def test_ordinary_channels_pass(read, channel):
    for name in PEOPLE:
        assert checked(map(ORDINARY[channel], clips(read / "enroll" / name)[:2])).snr_db > 10


@pytest.mark.parametrize("channel", ORDINARY)
def test_real_takes_of_a_phrase_pass(shared, channel):
    for word, name in (("cancel", "ar04"), ("zoom-in", "ar10"), ("open", "ar08")):
        takes = clips(shared / "speech/phrase" / word / "enroll" / name)
        assert checked(map(ORDINARY[channel], takes), "dtw", phrase=True).snr_db > 10


@pytest.mark.parametrize("channel", BROKEN)
def test_broken_channels_are_refused_with_the_cause_and_a_cure(read, channel):
    through, cause = BROKEN[channel]
    for name in PEOPLE:
        with pytest.raises(vox54.Vox54Error, match=f"^[^\n]*{cause}[^\n]*; [^\n]+$"):
            checked(map(through, clips(read / "enroll" / name)[:2]))


@pytest.mark.parametrize("recipe", BUILT_IN)
def test_every_recipe_passes_the_demo_voices_and_refuses_them_as_stereo(demo, recipe):
    for name in ("john", "ljspeech"):
        assert checked(clips(demo / "enroll" / name), recipe).clipped == 0
        with pytest.raises(vox54.Vox54Error, match="too slowly"):
            checked([np.repeat(clips(demo / "enroll" / name)[0], 2)], recipe)


@pytest.mark.parametrize("rate", [4000, 8000, 48000])
def test_a_recipe_of_any_rate_is_judged_by_what_that_rate_can_hold(demo, recipe_file, rate):
    frame = min(rate // 100 * 3, 512)
    recipe = recipe_file('base = "vq-plain"', rate=rate, frame=frame, hop=rate // 100, fft=512)
    speech = clips(demo / "enroll/john")
    assert checked(speech, recipe).high_hz <= rate / 2
    with pytest.raises(vox54.Vox54Error, match="clipped"):
        checked([np.clip(peaking(x, 1), -0.005, 0.005) for x in speech], recipe)


def test_two_people_are_refused_in_separate_recordings_and_in_turns(read):
    first, second, third = (clips(read / "enroll" / name) for name in PEOPLE)
    turns = [x[start : start + 4 * RATE] for start in range(0, 12 * RATE, 4 * RATE) for x in (first[0], third[0])]
    for audio in (first[:3] + second[:1], first[:2] + third[:2], [np.concatenate(turns)]):
        with pytest.raises(vox54.Vox54Error, match="more than one person"):
            checked(audio)


def test_one_person_passes_on_two_days_and_at_two_microphones(read):
    for name in PEOPLE:
        later = [ORDINARY["intercom"](x) for x in clips(read / "test-15s" / name)[:2]]
        assert checked(clips(read / "enroll" / name)[:2] + later).snr_db > 10


def test_a_short_take_is_refused_however_it_is_repeated(demo):
    take = clips(demo / "enroll/john")[0][: 4 * RATE]
    varied = [take, noisy(take, 15, 1) / 3, opus(take), noisy(take, 20, 2), filtered(2, 200, "high")(take)]
    for audio in (
        [np.tile(take, 8)],
        [np.tile(take[: 2 * RATE], 15)],
        [noisy(np.tile(take, 150), 20)],
        [take] * 5,
        varied,
    ):
        with pytest.raises(vox54.Vox54Error, match=r"repeats the same [0-6]\.\d s"):
            checked(audio)


def test_ample_speech_given_twice_only_gets_advice(demo):
    assert "given twice" in checked(clips(demo / "enroll/john") * 2).summary()


def test_the_same_take_of_a_phrase_twice_is_refused(shared):
    first, second, _ = clips(shared / "speech/phrase/cancel/enroll/ar04")
    for audio in ([first, second, noisy(first, 20) / 2], [np.concatenate([first, second, opus(first)])]):
        with pytest.raises(vox54.Vox54Error, match="same take"):
            checked(audio, phrase=True)


@pytest.mark.parametrize("phrase", [False, True])
def test_no_speech_or_too_little_is_left_to_the_caller(shared, demo, phrase):
    count = 6 * RATE
    sounds = [np.zeros(count), np.full(count, 0.5), np.zeros(10), beep(count), np.sign(beep(count)) / 2]
    sounds += [beep(count) * (np.arange(count) % RATE < 3000), clips(demo / "enroll/john")[0][:RATE]]
    loops = 1 if phrase else 3  # the VAD of a phrase takes the restaurant's voices for speech
    for sound in sounds + [np.tile(peaking(noise[:count], 1), loops) for noise in clips(shared / "speech/noise")]:
        json.dumps(asdict(checked([sound], phrase=phrase)), allow_nan=False)


def test_the_report_is_plain_data_and_advises_only_where_it_would_help(demo):
    speech = clips(demo / "enroll/ljspeech")
    assert checked(speech).advice == []
    poor = checked([np.clip(peaking(noisy(x, 14), 0.01), -0.0025, 0.0025) for x in speech])
    assert json.loads(json.dumps(asdict(poor)))["clipped"] == poor.clipped > 0.01
    for words_of_advice in ("Raise the gain", "quieter place", "do not clip"):
        assert words_of_advice in poor.summary()
    assert poor.summary().startswith(f"Speech at {poor.level_dbfs:.0f} dBFS, {poor.snr_db:.0f} dB above the noise")
