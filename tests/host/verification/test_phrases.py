import numpy as np
import pytest

import vox54
from tools.sets import PHRASES
from vox54.core import native
from vox54.targets.c54x.boards import C5416
from vox54.targets.c54x.kernels import Kernels
from vox54.targets.c54x.memory import Plan

RATE = 12000


@pytest.fixture
def takes(shared):
    def load(word, part, name="ar08"):
        return [vox54.load(clip, to_rate=RATE) for clip in sorted((PHRASES[word][part] / name).iterdir())]

    return load


@pytest.fixture
def door(tmp_path):
    return vox54.Store(tmp_path / "door.db")


def with_pauses(clips):
    """As one recording, with half a second of each clip's quietest stretch on either side of it."""
    parts = []
    for clip in clips:
        quiet = np.resize(min(clip.reshape(10, -1), key=np.std), RATE // 2)
        parts += [quiet, clip, quiet]
    return np.concatenate(parts)


def test_dtw_wants_the_voice_and_the_word(door, takes):
    done = door.enroll("ar08", takes("zoom-in", 0), recipe="dtw", rate=RATE)
    assert (done.phrase, done.takes) == (True, 3)

    def accepted(*which):
        return sum(bool(door.verify("ar08", take, rate=RATE)) for take in takes(*which))

    assert accepted("zoom-in", 1) >= 6
    assert accepted("cancel", 1) == accepted("zoom-in", 1, "ar04") == 0


def test_takes_in_one_recording_are_told_apart(door, takes):
    assert door.enroll("ar08", with_pauses(takes("zoom-in", 0)), recipe="dtw", rate=RATE).takes == 3
    assert sum(bool(door.verify("ar08", take, rate=RATE)) for take in takes("zoom-in", 1)) >= 6


def test_a_take_of_another_length_is_left_out(door, takes, read):
    sentence = vox54.load(read / "test-5s/1272", to_rate=RATE)[RATE : 3 * RATE]
    assert door.enroll("ar08", [*takes("zoom-in", 0), sentence], phrase=True, rate=RATE).takes == 3


def test_many_tries_in_one_clip_do_not_help(door, takes):
    door.enroll("ar08", takes("zoom-in", 0), recipe="dtw", rate=RATE)
    tries = [take for name in ("ar04", "ar06", "ar10") for take in takes("zoom-in", 1, name)]
    best = max(door.verify("ar08", take, rate=RATE).score for take in tries)
    assert door.verify("ar08", with_pauses(tries), rate=RATE).score < best


def test_too_few_takes_and_long_speech_are_explained(door, takes, read, recipe_file):
    with pytest.raises(vox54.NotEnoughSpeechError, match="needs 2 takes of like length, and ar08 has 1"):
        door.enroll("ar08", takes("open", 0)[0], phrase=True, rate=RATE)
    with pytest.raises(vox54.NotEnoughSpeechError, match="enrolment needs 8 s"):
        door.enroll("ar08", takes("open", 0), rate=RATE)
    speech = vox54.load(read / "enroll/1272", to_rate=RATE)
    unbroken = speech[np.repeat(np.abs(speech.reshape(-1, 120)).max(1) > 500, 120)]
    with pytest.raises(vox54.Vox54Error, match="a phrase lasts up to 5 s"):
        door.enroll("1272", unbroken, recipe="dtw", rate=RATE)
    assert not door.path.exists()


@pytest.mark.parametrize("recipe", ["dtw", "vq"])
def test_a_stream_ends_at_the_pause_after_the_phrase(door, takes, speaker_in, recipe):
    door.enroll("ar08", takes("zoom-in", 0), recipe=recipe, phrase=True, rate=RATE)
    verifier, samples, heard = door.verifier("ar08"), with_pauses(takes("zoom-in", 1)), 0
    while not verifier.heard_enough:
        verifier.listen(samples[heard : (heard := heard + 120)])
    assert 1.3 * RATE < heard < 2.2 * RATE  # the first take lies within 0.5 to 1.5 s
    assert verifier.result()


def test_the_assembly_hears_the_same_pause(door, takes, speaker_in):
    door.enroll("ar08", takes("zoom-in", 0), phrase=True, rate=RATE)
    speaker, samples = speaker_in(door, "ar08"), with_pauses(takes("zoom-in", 1)[:2])
    kernels, session = (
        Kernels(Plan.of(C5416, speaker.system, {"": speaker.model})),
        native.Session(speaker.system.struct),
    )
    kernels.start()
    answers = set()
    for chunk in samples.reshape(-1, 120):
        kernels.listen(chunk)
        session.listen(chunk)
        answers.add((kernels.call("heard_enough", kernels.verifier), session.heard_enough))
    assert answers == {(0, False), (1, True)}
