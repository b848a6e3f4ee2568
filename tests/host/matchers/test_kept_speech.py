import numpy as np
import pytest

import vox54
from vox54.base.arrays import pack
from vox54.systems import kept_speech
from vox54.systems.system import System
from vox54.verification.enrolment import enrol, hear


def segments_of(system, folder):
    return system.front_end.segments(vox54.load(folder, to_rate=system.rate))


@pytest.mark.parametrize(
    ("recipe", "phrase"), [("vq", False), ("vq", True), ("lpc-vq", False), ("neural", False), ("gmm", False)]
)
def test_it_scores_as_the_speech_does_in_c(readers, recipe, phrase):
    system, folder = System.named(recipe, phrase), readers / ("word/enroll" if phrase else "enroll")
    voices = [[s for clip in sorted((folder / n).iterdir())[:3] for s in segments_of(system, clip)] for n in "abc"]
    speakers = [
        enrol(name, system, [hear(system, clip) for clip in sorted((folder / name).iterdir())[:3]]).speaker
        for name in "ab"
    ]
    voices[2].append(voices[2][0][: system.struct["least_frames"]])  # which bears a duration penalty

    kept = [kept_speech.keep(system, segments) for segments in voices]
    found = kept_speech.scores_of(system, kept, [(speaker.parameters, speaker.model) for speaker in speakers])
    exact = [system.scores([speaker.model for speaker in speakers], v) for segments in voices for v in segments]
    np.testing.assert_allclose(np.concatenate(found), exact, atol=speakers[0].prior.std / 10)


@pytest.mark.parametrize(("recipe", "most_bytes"), [("vq", 60_000), ("neural", 6_000)])
def test_it_is_small_however_long_the_segments(readers, recipe, most_bytes):
    system = System.named(recipe)
    [segment, *_] = segments_of(system, readers / "enroll/a")
    short, long = (len(pack(kept_speech.keep(system, [vectors] * 12))) for vectors in (segment[:200], segment))
    assert short == long < most_bytes


def test_under_vq_the_order_of_frames_is_lost(readers):
    system = System.named("vq")
    [segment, *_] = segments_of(system, readers / "enroll/a")
    shuffled = np.random.default_rng(54).permutation(segment)
    assert pack(kept_speech.keep(system, [segment])) == pack(kept_speech.keep(system, [shuffled]))
