"""Silence, noise, tones and too little speech are never accepted and never enrolled."""

import numpy as np
import pytest

import vox54
from tests.support.signals import extremes, not_speech
from vox54.base.arrays import to_words
from vox54.evaluation.studies.runner import with_noise
from vox54.systems.system import System

RECIPES = "vq", "vq-plain", "neural"


def heard_as_speech(recipe, sounds):
    front_end = System.named(recipe).front_end
    least = front_end.struct()["least_frames"]
    return [name for name, samples in sounds if len(front_end.vectors(samples)) >= least]


@pytest.mark.parametrize("recipe", RECIPES)
def test_synthetic_sounds_are_not_speech(recipe):
    rate = System.named(recipe).rate
    assert heard_as_speech(recipe, not_speech(rate)) == []
    assert heard_as_speech(recipe, extremes(20 * rate).items()) == []


@pytest.mark.parametrize(("name", "recipe"), [("a", "vq"), ("plain", "vq-plain")])
def test_real_noises_are_neither_accepted_nor_enrolled(shared, people, tmp_path, name, recipe):
    for path in sorted((shared / "speech/noise").iterdir()):
        noise = vox54.load(path, to_rate=16000)
        for samples in (noise, np.resize(noise, 300 * 16000), np.tile(np.pad(noise, 16000), 5)):
            assert not people.verify(name, samples, rate=16000), path.name
            with pytest.raises(vox54.NotEnoughSpeechError):
                vox54.Store(tmp_path / "new.db").enroll("noise", samples, recipe=recipe, rate=16000)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("recipe", RECIPES)
def test_other_people_and_languages_are_speech(shared, recipe):
    rate = System.named(recipe).rate
    sounds = [
        (folder.name, np.concatenate([vox54.load(folder / f"{digit}-1.ogg", to_rate=rate) for digit in range(10)]))
        for folder in sorted((shared / "speech/digits").iterdir())
    ]
    folders = sorted((shared / "speech/background").glob("[ao]*"))[::8]
    sounds += [(folder.name, vox54.load(folder, to_rate=rate)) for folder in folders]
    assert heard_as_speech(recipe, sounds) == [name for name, _ in sounds]


@pytest.mark.parametrize("seconds", [0, 0.01, 1.4])
def test_too_little_of_the_right_voice_gets_no_verdict(store, demo, seconds):
    samples = vox54.load(demo / "enroll/john/1.ogg", to_rate=12000)[: int(seconds * 12000)]
    result = store.verify("john", samples, rate=12000)
    assert (result.verdict, result.score, bool(result)) == ("no-speech", None, False)


def test_speech_is_found_in_a_long_wait(people, readers):
    speech = vox54.load(min((readers / "test/a").iterdir()), to_rate=12000)
    wait = np.random.default_rng(54).normal(0, 20, 65 * 12000).astype(np.int16)
    wait[30 * 12000 : 30 * 12000 + len(speech)] += speech
    result = people.verify("a", wait, rate=12000)
    assert result.verdict == "accept"
    assert 0.6 < result.speech_seconds / (len(speech) / 12000) < 1


@pytest.mark.parametrize("recipe", ["vq", "neural"])
def test_speech_is_heard_in_every_noise_at_10_db(shared, recipe):
    rate = System.named(recipe).rate
    clips = [vox54.load(path, to_rate=rate) for path in sorted(shared.glob("speech/read/test-5s/*/*"))[::13]]
    for path in sorted((shared / "speech/noise").iterdir()):
        noise = vox54.load(path, to_rate=rate)
        heard = heard_as_speech(recipe, enumerate(with_noise(clip, noise, 10) for clip in clips))
        assert len(heard) >= 0.9 * len(clips), path.name


@pytest.mark.parametrize("noise", ["street", "restaurant", "train"])
def test_a_minute_of_faint_noise_on_each_side_is_not_scored(shared, people, readers, noise):
    speech = vox54.load(min((readers / "test/a").iterdir()), to_rate=12000)
    wait = np.resize(vox54.load(shared / f"speech/noise/{noise}.ogg", to_rate=12000), 125 * 12000).astype(float)
    wait *= speech.std() / wait.std() / 30
    during = slice(60 * 12000, 60 * 12000 + len(speech))
    wait[during] += speech
    alone, padded = (people.verify("a", to_words(samples), rate=12000) for samples in (wait[during], wait))
    assert (padded.verdict, padded.speech_seconds) == ("accept", pytest.approx(alone.speech_seconds, rel=0.25))


@pytest.mark.parametrize("at", [0, 3000])
def test_a_pop_sets_no_peak(demo, at):
    faint = np.r_[np.zeros(6000), vox54.load(demo / "test/john/1.ogg", to_rate=12000) / 30]
    faint = to_words(faint + np.random.default_rng(54).normal(0, 1, len(faint)))
    popped, front_end = faint.copy(), System.named("neural").front_end
    popped[at + 20 : at + 30] = [30000, -30000] * 5
    plain, after = front_end.vectors(faint), front_end.vectors(popped)
    assert len(after) == pytest.approx(len(plain), abs=3)
    assert np.abs(after[-100:] - plain[-100:]).mean() < 1
