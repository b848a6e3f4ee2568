"""A store saved by a release opens whole in every later one. Add a file for each new format, and never remake one.

format-1.db.xz holds the synthetic demo voices: john under vq, ljspeech under vq-plain, and one clip of cori given to
`calibrate --false-accepts 0.02`. format-1-classic.db.xz holds john under small versions of the other matchers and
features. format-2.db.xz holds john under neural, with a level, a failure, a unit and a log. format-3.db.xz holds john
under vq-plain, and ljspeech under dtw. The figures below are what the release that wrote each gave.
"""

import lzma
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import vox54
from vox54.matchers import NAMES, matcher_named
from vox54.recipes.vad import Durations
from vox54.systems.system import System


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


def test_format_3(demo, tmp_path):
    store = opened("format-3.db", tmp_path)
    results = [store.verify(name, demo / "test" / name / "1.ogg") for name in ("john", "ljspeech")]
    assert [(r.score, r.needed_seconds) for r in results] == [
        (pytest.approx(1.338, abs=0.01), 1.5),
        (pytest.approx(0.451, abs=0.01), 0.15),
    ]
    assert store.calibrate().moved == []


@pytest.mark.parametrize("name", ["format-1.db", "format-2.db"])
def test_an_earlier_format_is_read_as_it_is_and_upgraded_by_the_first_write(demo, tmp_path, name):
    store = opened(name, tmp_path)
    kept = Path(shutil.copy(store.path, tmp_path / "kept.db"))
    before = store.speakers(), store.verify("john", demo / "test/john/1.ogg")
    assert (store.levels().locked, store.path.read_bytes() == kept.read_bytes()) == ({}, True)

    store.protect("roof", 1)
    with closing(sqlite3.connect(kept)) as old, closing(sqlite3.connect(store.path)) as new:
        assert set(old.iterdump()) <= set(new.iterdump())
        assert new.execute("SELECT * FROM pragma_user_version").fetchall() == [(3,)]
    store.grant("john", 1)
    assert (store.speakers(), store.access("roof", "john", demo / "test/john/1.ogg").score) == (
        before[0],
        before[1].score,
    )


@pytest.mark.parametrize("name", [path.stem for path in sorted(Path(__file__).parent.glob("released/*.xz"))])
def test_retuning_the_vad_changes_nothing_for_people_who_are_stored(demo, tmp_path, monkeypatch, name):
    store, clip, fingerprint = opened(name, tmp_path), demo / "test/john/1.ogg", System.named("vq").fingerprint
    before = {entry.name: store.verify(entry.name, clip) for entry in store.speakers()}
    retuned = {
        "contrast_db": 7,
        "grain": 1.2,
        "free_speech": Durations(2, 9, 1, 9),
        "phrase": Durations(0.2, 1, 0.2, 1),
    }
    for matcher in map(matcher_named, NAMES):
        monkeypatch.setattr(matcher, "vad_tuning", matcher.vad_tuning._replace(**retuned))
    assert System.named("vq").fingerprint != fingerprint

    assert {who: store.verify(who, clip) for who in before} == before
    first, *others = before
    Path(tmp_path / "new.toml").write_text('base = "vq"')
    store.enroll(first, demo / "enroll/john", replace=True, recipe=tmp_path / "new.toml")
    assert store.verify(first, clip).needed_seconds == 2
    for who in others:
        assert store.verify(who, clip).score == before[who].score
        store.remove(who)
