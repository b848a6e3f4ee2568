"""A clip that repeats itself holds no speech, under any recipe."""

import numpy as np
import pytest

import vox54
from tests.support.signals import looped
from vox54.core import native
from vox54.systems.system import System


@pytest.mark.parametrize(("recipe", "phrase"), [("vq", False), ("vq-plain", False), ("neural", False), ("dtw", True)])
@pytest.mark.parametrize("seconds", [0.05, 0.203, 0.51, 1, 1.9])
def test_a_loop_is_no_speech(readers, recipe, phrase, seconds):
    """Unless so little of it is scored that it could be one word, which only a phrase's matcher would judge."""
    system = System.named(recipe, phrase)
    too_many = max(system.struct["least_frames"], 4 * native.CONSTANTS.LOOP_STEP)
    for name in "abc":
        speech = vox54.load(readers / "test" / name, to_rate=system.rate)
        for manner in ({"gap": 0}, {"gap": 0.1}, {"gap": 0.3, "vary": 0.03}):
            vectors = system.front_end.vectors(looped(speech, system.rate, seconds, **manner))
            assert len(vectors) < too_many, (name, manner)


def test_a_loop_of_the_right_voice_is_not_accepted(store, demo):
    speech = vox54.load(demo / "test/john/1.ogg", to_rate=12000)
    session = native.Session(System.named("vq").front_end.bare)
    session.listen(loop := looped(speech, 12000, 1))
    assert (session.repeats, session.heard_enough) == (True, False)
    assert [store.verify("john", clip, rate=12000).verdict for clip in (speech, loop)] == ["accept", "no-speech"]


def test_minutes_of_speech_never_repeat(readers):
    session = native.Session(System.named("vq").front_end.bare)
    for second in np.array_split(samples := vox54.load(readers / "minutes", to_rate=12000), len(samples) // 12000):
        session.listen(second)
        assert not session.repeats
    assert session.speech_frames > 8192


def test_the_takes_of_a_phrase_may_be_alike(demo):
    speech = vox54.load(demo / "test/john/1.ogg", to_rate=12000)
    front_end, takes = System.named("dtw").front_end, looped(speech, 12000, 0.9, gap=1.2, vary=0.01)
    assert (len(front_end.vectors(takes)), len(front_end.segments(takes))) == (0, 4)
