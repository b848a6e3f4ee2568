"""Beeps, chimes, whines and clicks are neither learnt nor scored."""

import numpy as np
import pytest

import vox54
from tests.support.signals import INTRUDERS, with_intruder
from vox54.base.arrays import to_words
from vox54.core import native
from vox54.reference import ideal
from vox54.systems.system import System

RATE = 12000


@pytest.fixture(scope="module")
def voices(readers):
    """Four clips of 5 s to enrol on, and one to test, for each of three people."""
    return [np.split(vox54.load(readers / "enroll" / name, to_rate=RATE)[: 25 * RATE], 5) for name in "abc"]


def scores(system, voices):
    models = [system.model(system.matcher.train(list(map(system.front_end.vectors, v[:4]))).parameters) for v in voices]
    return np.array([system.scores(models, system.front_end.vectors(clips[4])) for clips in voices])


@pytest.mark.parametrize("recipe", ["vq", "neural"])
@pytest.mark.parametrize("name", INTRUDERS)
def test_a_sound_that_all_share_does_not_make_them_alike(voices, recipe, name):
    system, own = System.named(recipe), np.eye(len(voices), dtype=bool)
    clean = scores(system, voices)
    shared = scores(system, [[with_intruder(clip, RATE, name) for clip in clips] for clips in voices])
    lead = clean[own].mean() - clean[~own].mean()
    assert shared[~own].mean() - clean[~own].mean() < 0.4 * lead
    assert shared[own].mean() - shared[~own].mean() > 0.6 * lead


@pytest.mark.parametrize("recipe", ["vq", "dtw", "neural"])
@pytest.mark.parametrize("partials", [[1000], [440], [2500], [697, 1209], [500, 1500, 2500]], ids=str)
def test_a_prompt_changes_neither_a_take_nor_when_it_ends(demo, recipe, partials):
    front_end, rng = System.named(recipe, phrase=True).front_end, np.random.default_rng(54)
    take = np.r_[np.zeros(RATE // 5), vox54.load(demo / "test/john/1.ogg", to_rate=RATE)[:RATE], np.zeros(RATE)]
    take = np.r_[np.zeros(RATE // 2), take]
    take += rng.normal(0, 6, len(take))
    prompted, t = take.copy(), np.arange(RATE // 5) / RATE
    prompted[3000 : 3000 + len(t)] += sum(4000 * np.sin(2 * np.pi * hertz * t) for hertz in partials)

    def ends_at(samples):
        session = native.Session(front_end.bare)
        return next(
            n for n, hop in enumerate(samples.reshape(-1, 120)) if not session.listen(hop) and session.heard_enough
        )

    plain, after = (front_end.vectors(to_words(samples)).astype(float) for samples in (take, prompted))
    assert after.shape == plain.shape
    assert (after - plain).std() < 0.05 * plain.std()
    assert ends_at(to_words(prompted)) == ends_at(to_words(take))


@pytest.mark.parametrize("hertz", [700, 1900, 3000, 5000])
def test_speech_is_heard_under_a_whine(voices, hertz):
    front_end, speech = System.named("vq").front_end, voices[0][0]
    whine = speech.std() / 2 * np.sin(2 * np.pi * hertz * np.arange(len(speech)) / RATE)
    assert len(front_end.vectors(to_words((speech + whine) / 2))) > 0.7 * len(front_end.vectors(speech))


@pytest.mark.parametrize(("rate", "frame", "hop", "fft"), [(8000, 240, 80, 256), (16000, 400, 160, 1024)])
def test_a_beep_is_cut_at_other_rates(readers, recipe_file, rate, frame, hop, fft):
    front_end = System.named(recipe_file('base = "vq-plain"', rate=rate, frame=frame, hop=hop, fft=fft)).front_end
    speech = vox54.load(readers / "enroll/a", to_rate=rate)[: 10 * rate]
    plain, beeped = front_end.vectors(speech // 2), front_end.vectors(with_intruder(speech, rate, "beep"))
    assert 0.8 * len(plain) < len(beeped) <= len(plain)


def test_mfcc_keeps_a_tone():
    cepstra = vox54.mfcc(to_words(9000 * np.sin(2 * np.pi * 1002.27 * np.arange(11025) / 11025)))
    np.testing.assert_allclose(cepstra[-1], cepstra[1], atol=100)


@pytest.mark.parametrize("name", ["hum", "faint-pop", "headset"])
def test_the_reported_files_are_accepted(shared, tmp_path, name):
    store = vox54.Store(tmp_path / "voices.db")
    store.enroll("owner", shared / "speech/read/enroll/1255", recipe="neural")
    assert store.verify("owner", shared / f"formats/reported/{name}.flac")


def test_the_float_front_end_needs_no_tone_removal_for_speech_without_tones(demo):
    front_end, samples = System.named("vq").front_end, vox54.load(demo / "test/john/1.ogg", to_rate=12000)
    voiced = native.Session(front_end.bare).listen(samples, ["voiced"])["voiced"]
    whole, quick = (ideal.trace(front_end, samples, voiced, remove_tones=remove).vectors for remove in (True, False))
    assert (np.median(np.abs(whole - quick), 0) < whole.std(0) / 20).all()
