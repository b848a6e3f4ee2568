"""A store saved by a release opens whole in every later one. Add a file for each new format, and never remake one.

format-1.db.xz holds the synthetic demo voices: john under vq, ljspeech under vq-plain, and one clip of cori given to
`calibrate --false-accepts 0.02`. format-1-classic.db.xz holds john under small versions of the other
matchers and features. format-2.db.xz holds john under neural, with a level, a failure, a unit and a log.
The figures below are what the release that wrote each gave.
"""

import lzma
from pathlib import Path

import pytest

import vox54


def opened(name, folder):
    (folder / name).write_bytes(lzma.decompress((Path(__file__).parent / f"released/{name}.xz").read_bytes()))
    return vox54.Store(folder / name)


def test_format_1(demo, tmp_path):
    store = opened("format-1.db", tmp_path)
    for name, score, threshold in (("john", 10.383, 4.134765625), ("ljspeech", 0.853, 0.7958984375)):
        result = store.verify(name, demo / "test" / name / "1.ogg")
        assert result.score == pytest.approx(score, rel=0.005)  # decoders and resamplers differ in the last bit
        assert (result.verdict, result.threshold) == ("accept", threshold)
    calibration = store.calibrate()
    assert (calibration.false_accepts, calibration.site_voices, len(calibration.thresholds)) == (0.02, 1, 2)


def test_format_1_with_the_classic_matchers(demo, tmp_path):
    store = opened("format-1-classic.db", tmp_path)
    scores = {entry.name: store.verify(entry.name, demo / "test/john/1.ogg").score for entry in store.speakers()}
    expected = {"gmm": 0.306, "sdc-gamma": 0.021, "lpc-chmm": 0.929, "hybrid-nn": 6.117, "dtw": 0.792}
    assert scores == pytest.approx(expected, abs=0.01)
    assert store.calibrate().moved == []


def test_format_2(demo, tmp_path):
    store = opened("format-2.db", tmp_path)
    assert store.levels() == vox54.Levels({"john": 2}, {}, {"lab": 1}, {"front": "lab"})
    [failed] = store.log()
    attempt = store.access("lab", "john", demo / "test/john/1.ogg")
    assert (failed.reason, attempt.reason, attempt.score) == ("wrong-voice", "granted", pytest.approx(6.372, abs=0.02))
