import numpy as np
import pytest

import vox54
from tests.support.readers import NAMES
from vox54.core import native
from vox54.recipes.files import BUILT_IN
from vox54.targets.c54x.boards import C5416
from vox54.targets.c54x.kernels import Kernels
from vox54.targets.c54x.memory import Plan

RATE = 12000


@pytest.fixture
def takes(readers):
    def load(word, part, name="a"):
        return [
            vox54.load(clip, to_rate=RATE)
            for clip in sorted((readers / word / ("enroll", "test")[part] / name).iterdir())
        ]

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
    done = door.enroll("a", takes("word", 0), recipe="dtw", rate=RATE)
    assert (done.phrase, done.takes) == (True, 3)

    def accepted(*which):
        return sum(bool(door.verify("a", take, rate=RATE)) for take in takes(*which))

    assert accepted("word", 1) >= 6
    assert accepted("other-word", 1) == accepted("word", 1, "b") == 0


@pytest.mark.parametrize("recipe", BUILT_IN)
def test_the_right_person_passes_under_every_recipe(readers, door, takes, recipe):
    """tests/host/thresholds has each recipe's rate of misses."""
    for name in NAMES:
        door.enroll(name, readers / "word/enroll" / name, recipe=recipe, phrase=True)
    accepted = np.array(
        [
            [[bool(door.verify(name, take, rate=RATE)) for take in takes("word", 1, who)] for who in NAMES]
            for name in NAMES
        ]
    )
    own = np.eye(len(NAMES), dtype=bool)
    assert accepted[own].sum() > 2 * accepted[~own].sum()


def test_takes_in_one_recording_are_told_apart(door, takes):
    assert door.enroll("a", with_pauses(takes("word", 0)), recipe="dtw", rate=RATE).takes == 3
    assert sum(bool(door.verify("a", take, rate=RATE)) for take in takes("word", 1)) >= 6


def test_a_take_of_another_length_is_left_out(door, takes, readers):
    sentence = vox54.load(readers / "test/b", to_rate=RATE)[RATE : 3 * RATE]
    assert door.enroll("a", [*takes("word", 0), sentence], phrase=True, rate=RATE).takes == 3


def test_many_tries_in_one_clip_do_not_help(door, takes):
    door.enroll("a", takes("word", 0), recipe="dtw", rate=RATE)
    tries = [take for name in ("b", "c", "d") for take in takes("word", 1, name)]
    best = max(door.verify("a", take, rate=RATE).score for take in tries)
    assert door.verify("a", with_pauses(tries), rate=RATE).score < best


def test_too_few_takes_and_long_speech_are_explained(door, takes, readers, recipe_file):
    with pytest.raises(vox54.NotEnoughSpeechError, match="needs 2 takes of like length, and a has 1"):
        door.enroll("a", takes("word", 0)[0], phrase=True, rate=RATE)
    with pytest.raises(vox54.NotEnoughSpeechError, match="enrolment needs 8 s"):
        door.enroll("a", takes("word", 0), rate=RATE)
    speech = vox54.load(readers / "enroll/b", to_rate=RATE)[: 50 * RATE]
    unbroken = speech[np.repeat(np.abs(speech.reshape(-1, 120)).max(1) > 500, 120)]
    with pytest.raises(vox54.Vox54Error, match="a phrase lasts up to 5 s"):
        door.enroll("b", unbroken, recipe="dtw", rate=RATE)
    assert not door.path.exists()


@pytest.mark.parametrize("recipe", ["dtw", "vq"])
def test_a_stream_ends_at_the_pause_after_the_phrase(door, takes, speaker_in, recipe):
    door.enroll("a", takes("word", 0), recipe=recipe, phrase=True, rate=RATE)
    verifier, samples, heard = door.verifier("a"), with_pauses(takes("word", 1)), 0
    while not verifier.heard_enough:
        verifier.listen(samples[heard : (heard := heard + 120)])
    assert 1.3 * RATE < heard < 2.2 * RATE  # the first take lies within 0.5 to 1.5 s
    assert verifier.result()


def test_the_assembly_hears_the_same_pause(door, takes, speaker_in):
    door.enroll("a", takes("word", 0), phrase=True, rate=RATE)
    speaker, samples = speaker_in(door, "a"), with_pauses(takes("word", 1)[:2])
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
