import re
import shutil

import numpy as np
import pytest
import soundfile
from hypothesis import given
from hypothesis import strategies as st

import vox54
from vox54.audio import finding, recordings

EXACT = "s24.wav s32.wav extensible.wav f32.wav f64.wav piped.wav chunks-first.wav rf64.wav clip.aiff clip.au clip.caf"
EXACT += " clip.sph clip.flac s16le-16k.raw ccs-16k.dat stereo-right-only.flac stereo-antiphase.flac"
EXACT += " size-zero.wav piped.flac"
DAT_FRAGMENTS = st.binary(max_size=4) | st.sampled_from([b"\n", b"\r\n", b"0x", b"-", b"12", b"8000\n", b"9" * 5000])
REFUSED = {"f32-int16-scale.wav": "far past full scale"}


TELEPHONE = dict.fromkeys(
    ["ulaw-8k.wav", "alaw-8k.wav", "gsm-8k.wav", "UPPER.WAV"], "telephone-band.*record at 11025 Hz"
)


@pytest.mark.parametrize("recipe", ["vq", "neural", "vq-plain"])
def test_one_clip_saved_forty_ways(shared, read, tmp_path, subtests, capfd, recipe):
    saved, people = shared / "formats/saved", vox54.Store(tmp_path / "voices.db")
    people.enroll("1255", read / "enroll/1255", recipe=recipe)
    refused = REFUSED | (TELEPHONE if recipe == "vq-plain" else {})
    clean = people.verify("1255", saved / "clean.wav")
    for path in sorted(saved.iterdir()):
        with subtests.test(path.name):
            if path.name in refused:
                with pytest.raises(vox54.Vox54Error, match=refused[path.name]):
                    people.verify("1255", path)
            else:
                result = people.verify("1255", path, rate=16000)
                assert result.verdict == clean.verdict == "accept"
                assert result == clean or path.name not in EXACT.split()
    assert capfd.readouterr().err == ""
    with pytest.raises(vox54.Vox54Error, match="give it with --rate"):
        people.verify("1255", saved / "s16le-16k.raw")


def test_someone_enrolled_by_telephone_gets_verdicts_there(store, demo):
    own, other = (vox54.load(demo / name, to_rate=8000) for name in ("enroll/john", "test/cori"))
    store.enroll("caller", own, recipe="vq-plain", rate=8000)
    assert store.verify("caller", other, rate=8000).verdict == "reject"


def test_an_mp3_is_whole_across_blocks(demo, tmp_path):
    soundfile.write(path := tmp_path / "clip.mp3", *soundfile.read(demo / "enroll/john/1.ogg"))
    assert np.abs(vox54.load(path, to_rate=16000) - soundfile.read(path)[0] * 32768).max() <= 1


@pytest.mark.parametrize("kept", [0, 128])
def test_a_stream_has_the_samples_of_load(demo, tmp_path, monkeypatch, kept):
    monkeypatch.setattr(recordings, "KEPT_BLOCKS", kept)
    speech, rate = soundfile.read(demo / "test/john/1.ogg")
    soundfile.write(tmp_path / "right-only.flac", np.c_[0 * speech, speech], rate)
    soundfile.write(tmp_path / "hot.wav", 4 * speech, 44100, "FLOAT")
    clips = [tmp_path, demo / "test/cori"]
    np.testing.assert_array_equal(vox54.features(clips).values, vox54.mfcc(vox54.load(clips)))


def test_odd_headers_give_no_speech_or_one_line(shared, store, cli):
    for path in sorted((shared / "formats/public").glob("*/*.wav")):
        status, _, errors = cli("verify", "john", path)
        assert (status, errors.count("\n")) in ((3, 0), (2, 1)), path.name


def test_samples_at_the_recipes_rate_are_untouched(tmp_path):
    samples = np.arange(-32768, 32768).astype(np.int16)
    soundfile.write(tmp_path / "all.wav", samples, 11025)
    np.testing.assert_array_equal(vox54.load(tmp_path / "all.wav"), samples)
    np.testing.assert_array_equal(vox54.load(samples, rate=11025), samples)


def test_float_overshoot_is_scaled_not_clipped(tmp_path):
    soundfile.write(tmp_path / "hot.wav", [-2.0, 1.0, 0.5], 11025, "FLOAT")
    assert vox54.load(tmp_path / "hot.wav").tolist() == [-32768, 16384, 8192]


@pytest.mark.parametrize(
    "text", ["1651 1 80 1 3\r\n0x0001\r\n0xFFFF\r\n8000\r\n\r\n", "\ufeff1651 2 0 0 0\n1\n-1\n-32768"]
)
def test_code_composer_dumps(tmp_path, text):
    (tmp_path / "dump.DAT").write_bytes(text.encode())
    assert vox54.load(tmp_path / "dump.DAT", rate=11025).tolist() == [1, -1, -32768]


def test_folders_as_users_have_them(demo, tmp_path):
    for name in ("a/1.ogg", "b/c/1.OGG", "b/録音.ogg", "._1.ogg", ".trash/1.ogg", "notes.txt"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(demo / "test/john/1.ogg", tmp_path / name)
    found = finding.find([tmp_path, tmp_path / "b/../a/1.ogg"])
    assert [path.resolve() for path in found] == [tmp_path / name for name in ("a/1.ogg", "b/c/1.OGG", "b/録音.ogg")]


@pytest.mark.parametrize(
    ("samples", "rate", "message"),
    [([0.0, np.nan], 8000, "not numbers"), (np.zeros((9, 9)), 8000, "channels"), ([0.0], 100, "sample rate")],
)
def test_impossible_audio_is_named(tmp_path, samples, rate, message):
    soundfile.write(tmp_path / "odd.wav", samples, rate, "FLOAT")
    with pytest.raises(vox54.Vox54Error, match=message):
        vox54.load(tmp_path / "odd.wav")


@given(st.sampled_from([b"", b"1651 1 0 0 0\n", b"1651 2 \r\n30319\n30773\n"]), st.lists(DAT_FRAGMENTS, max_size=12))
def test_any_dat_file_gives_samples_or_one_line(tmp_path, head, fragments):
    (tmp_path / "any.dat").write_bytes(head + b"".join(fragments))
    try:
        outcome = vox54.load(tmp_path / "any.dat", rate=8000).dtype == np.int16
    except vox54.Vox54Error as error:
        outcome = re.fullmatch(r"cannot read \S+: (it|line \d+|the sample rate) .{9,150}", str(error))
    assert outcome
