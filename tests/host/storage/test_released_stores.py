"""A store saved by a release opens whole in every later one. Add a file for each new format, and never remake one.

format-1.db.xz holds the synthetic demo voices: john under vq, ljspeech under vq-plain, and one clip of cori given to
`calibrate --false-accepts 0.02`. format-1-classic.db.xz holds john under small versions of the other matchers and
features. format-2.db.xz holds john under neural, with a level, a failure, a unit and a log. format-3.db.xz holds john
under vq-plain, and ljspeech under dtw. format-4.db.xz holds both under neural, with one clip of cori given to
`calibrate`. format-5.db.xz holds john's digits under vq, a prompted resource, and a prompt that he never answered.
format-6.db.xz holds john, who was exported, and ljspeech, who has added recordings, both under vq-plain. The
figures below are what the release that wrote each gave.
"""

import hashlib
import lzma
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import vox54
from vox54.base.arrays import unpack
from vox54.matchers import NAMES, matcher_named
from vox54.recipes.vad import Durations
from vox54.storage import database
from vox54.storage.formats import FORMAT
from vox54.systems.system import System


def opened(name, folder):
    (folder / name).write_bytes(lzma.decompress((Path(__file__).parent / f"released/{name}.xz").read_bytes()))
    return vox54.Store(folder / name)


# A hash of each person's model, their threshold in Q10, and the verdict and score on a clip of their own.
RELEASED = {
    "format-1.db": {"john": ("02dcd560", 4234, "accept", 10.383), "ljspeech": ("3a8ed43a", 815, "accept", 0.853)},
    "format-1-classic.db": {
        "gmm": ("4ba77066", 228, "accept", 0.306),
        "sdc-gamma": ("c3e2b45d", 364, "reject", 0.021),
        "lpc-chmm": ("894b216e", 1538, "reject", 0.929),
        "hybrid-nn": ("1fc7eb02", 5949, "accept", 6.117),
        "dtw": ("2d779c6e", 957, "reject", 0.792),
    },
    "format-2.db": {"john": ("6fd74e7e", 3358, "accept", 6.372)},
    "format-3.db": {"john": ("a3bf17f5", 1400, "reject", 1.338), "ljspeech": ("2255ac42", 957, "reject", 0.451)},
    "format-4.db": {"john": ("6fd74e7e", 3148, "accept", 6.372), "ljspeech": ("4ac59122", 3116, "accept", 5.827)},
    "format-5.db": {"john": ("54d79aa7", 11789, "reject", 9.988)},
    "format-6.db": {"john": ("1be34392", 1049, "accept", 1.318), "ljspeech": ("0d42f1f7", 888, "accept", 1.347)},
}


def stored(path, query):
    with closing(sqlite3.connect(path)) as file:
        return file.execute(query).fetchall()


@pytest.mark.parametrize("upgraded", [False, True])
@pytest.mark.parametrize("name", RELEASED)
def test_models_thresholds_and_verdicts_are_as_released(demo, tmp_path, speaker_in, name, upgraded):
    """Scores may move by a fraction of the impostors' deviation, since a release can change which frames are voice."""
    store = opened(name, tmp_path)
    released = store.path.read_bytes()
    if upgraded:
        store.protect("roof", 1)
        assert stored(store.path, "PRAGMA user_version") == [(FORMAT,)]
    assert [(entry.name, entry.damaged) for entry in store.speakers()] == [(who, False) for who in RELEASED[name]]
    for who, (digest, threshold_q10, verdict, score) in RELEASED[name].items():
        speaker = speaker_in(store, who)
        model = b"".join(speaker.parameters[key].tobytes() for key in sorted(speaker.parameters))
        assert (hashlib.sha256(model).hexdigest()[:8], speaker.threshold_q10) == (digest, threshold_q10)
        result = store.verify(who, demo / "test" / ("ljspeech" if who == "ljspeech" else "john") / "1.ogg")
        assert (result.verdict, result.score) == (verdict, pytest.approx(score, abs=speaker.prior.std / 2))
        assert not store.verify(who, demo / "test/cori/2.ogg")
    assert (store.levels().locked, store.path.read_bytes() == released) == ({}, not upgraded)


@pytest.mark.parametrize("name", RELEASED)
def test_what_is_kept_gives_the_thresholds_again(tmp_path, name):
    store = opened(name, tmp_path)
    expected = {who: threshold_q10 / 1024 for who, (_, threshold_q10, *_) in RELEASED[name].items()}
    calibration = store.calibrate()
    assert calibration.thresholds == pytest.approx(expected, abs=0.01 if name == "format-1.db" else 0)
    assert calibration.false_accepts == (0.02 if name == "format-1.db" else 0.01)
    assert calibration.site_voices == (name in ("format-1.db", "format-4.db"))


def test_format_2_keeps_its_levels_and_its_log(demo, tmp_path):
    store = opened("format-2.db", tmp_path)
    assert store.levels() == vox54.Levels({"john": 2}, {}, {"lab": 1}, {"front": "lab"})
    [failed] = store.log()
    attempt = store.access("lab", "john", demo / "test/john/1.ogg")
    assert (failed.reason, attempt.reason) == ("wrong-voice", "granted")


def test_an_earlier_network_runs_in_the_assembly_until_its_people_are_moved(demo, tmp_path, speaker_in, recipe_file):
    store, clip = opened("format-2.db", tmp_path), demo / "test/john/1.ogg"
    store.enroll("ljspeech", demo / "enroll/ljspeech")
    assert [len(speaker_in(store, who).system.matcher.network) for who in ("john", "ljspeech")] == [1, 1]
    simulated = store.simulate("john", clip)
    assert (simulated.mismatches, simulated.score) == (0, store.verify("john", clip).score)

    for who in ("john", "ljspeech"):
        store.enroll(who, demo / "enroll" / who, recipe=recipe_file('base = "neural"'), replace=True)
    assert speaker_in(store, "john").system.fingerprint == System.named("neural").fingerprint
    assert (bool(store.verify("john", clip)), store.levels().people["john"]) == (True, 2)


def test_format_3_keeps_its_durations(demo, tmp_path):
    store = opened("format-3.db", tmp_path)
    assert [store.verify(who, demo / "test/john/1.ogg").needed_seconds for who in ("john", "ljspeech")] == [1.5, 0.15]


def test_format_5_keeps_its_digits(tmp_path, speaker_in, say):
    store = opened("format-5.db", tmp_path)
    assert hashlib.sha256(speaker_in(store, "john").templates.words().tobytes()).hexdigest()[:8] == "4dc07e2e"
    assert [bool(store.verify("john", say(said), prompt="40729", rate=12000)) for said in ("40729", "40129")] == [1, 0]
    assert store.levels().prompted == ["lab"]


@pytest.mark.parametrize("name", ["format-4.db", "format-6.db"])
def test_anyone_may_have_been_exported_until_format_6(tmp_path, name):
    store, expected = opened(name, tmp_path), ["john"] if name == "format-6.db" else ["john", "ljspeech"]
    before = store.exported()
    store.protect("roof", 1)
    assert (before, store.exported()) == (expected, expected)


@pytest.mark.parametrize("first_seconds", [60, 0])
@pytest.mark.parametrize(("name", "recipe"), [("format-1.db", "vq"), ("format-2.db", "neural")])
def test_no_frame_outlives_the_upgrade(tmp_path, monkeypatch, name, recipe, first_seconds):
    """With no time for it in the first write, as in a large store, the next revision converts the rest."""
    monkeypatch.setattr(database, "FIRST_CONVERSION_SECONDS", first_seconds)
    store = opened(name, tmp_path)
    voices = "SELECT system, pieces FROM speakers UNION ALL SELECT system, pieces FROM site_voices"
    blobs = stored(
        store.path, f"SELECT pieces FROM ({voices}) JOIN systems ON system = fingerprint WHERE name = '{recipe}'"
    )
    frames = [frame.tobytes() for (blob,) in blobs for vectors in unpack(blob, "").values() for frame in vectors[::9]]

    def share_left():
        file = store.path.read_bytes()
        return sum(frame in file for frame in frames) / len(frames)

    assert share_left() > 0.9
    store.protect("roof", 1)
    if not first_seconds:
        assert share_left() > 0.9
        store.calibrate()
    assert share_left() == 0
    with database.transaction(store.path) as tables:
        assert tables.group(tables.speaker("john").system).people["john"].site == {}


def test_the_calibration_of_an_earlier_format_is_carried_to_another_recipe(demo, tmp_path):
    assert (
        opened("format-1.db", tmp_path).enroll("john", demo / "enroll/john", recipe="neural", replace=True).carried_over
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
    (tmp_path / "new.toml").write_text('base = "vq"')
    store.enroll(first, demo / "enroll/john", replace=True, recipe=tmp_path / "new.toml")
    assert store.verify(first, clip).needed_seconds == 2
    for who in others:
        assert store.verify(who, clip).score == before[who].score
        store.remove(who)
