"""The kinds of file that users of similar tools have reported. formats/README.md gives the right result of each."""

import io
import os
import shutil
import subprocess
import sys
import threading
import tracemalloc
from pathlib import Path
from types import SimpleNamespace

import av
import numpy as np
import pytest
import soundfile

import vox54
from vox54.audio.layout import ENCODINGS
from vox54.recipes.analysis import Analysis

ACCEPTED = (
    "float.w64 vbr-piped.mp3 webm-named.wav m4a-named.wav clip.mov clip.mkv clip.wma ima4.caf stereo.wav"
    " hum-channel.flac unwired-channels.flac i2s-right-justified.wav ccs-format9.dat ccs-long.dat ccs-float.dat"
    " hum.flac faint-pop.flac"
)
DUMPS = {
    "stereo.raw": ["--channels", 2],
    "i2s32.raw": ["--encoding", "s32le"],
    "big-endian.raw": ["--encoding", "s16be"],
    "u8.raw": ["--encoding", "u8"],
}
PIPED = "reported/stereo.wav reported/clip.mov reported/vbr-piped.mp3 reported/hum-channel.flac reported/float.w64"
PIPED += " saved/size-zero.wav saved/browser.webm saved/clip.opus saved/clip.aiff saved/gsm-8k.wav"


@pytest.fixture(scope="module")
def reported(shared):
    return shared / "formats/reported"


@pytest.fixture(scope="module")
def stores(read, tmp_path_factory):
    found = {recipe: vox54.Store(tmp_path_factory.mktemp(recipe) / "voices.db") for recipe in ("vq", "neural")}
    for recipe, store in found.items():
        store.enroll("1255", read / "enroll/1255", recipe=recipe)
    return found


@pytest.fixture
def verify(cli, stores):
    return lambda *arguments: cli("verify", "1255", *arguments, "--rate", 16000, "--db", stores["vq"].path)


@pytest.fixture(scope="module")
def speech(demo):
    return vox54.load(demo / "test/john/1.ogg", to_rate=16000)


@pytest.mark.parametrize("name", ACCEPTED.split())
def test_it_is_accepted_with_nothing_to_say(stores, reported, name, capfd, caplog):
    assert [store.verify("1255", reported / name, rate=16000).verdict for store in stores.values()] == ["accept"] * 2
    assert (capfd.readouterr().err, caplog.text) == ("", "")


def test_neural_accepts_a_headsets_narrow_band(stores, reported):
    """Under vq it scores just below the threshold, as docs/reference/audio.md says."""
    assert stores["neural"].verify("1255", reported / "headset.flac")


def test_all_of_a_variable_rate_mp3_is_heard_under_any_name(reported, tmp_path):
    for name in ("a.mp3", "a.wav", "a"):
        assert len(vox54.load(shutil.copy(reported / "vbr-piped.mp3", tmp_path / name), to_rate=16000)) >= 80000


@pytest.mark.parametrize("kind", ["WAV", "WAVEX", "W64", "RF64", "AIFF", "CAF", "AU"])
def test_every_lossless_container_is_exact(speech, tmp_path, kind, subtests):
    """Big-endian WAV is among them, which FFmpeg takes for little-endian."""
    for subtype in ("PCM_16", "PCM_24", "PCM_32", "FLOAT", "DOUBLE"):
        for endian in [e for e in ("FILE", "BIG") if soundfile.check_format(kind, subtype, e)]:
            with subtests.test(f"{subtype} {endian}"):
                soundfile.write(path := tmp_path / "clip", speech / 32768, 16000, subtype, endian, kind)
                piped = vox54.Pipe(io.BytesIO(path.read_bytes())).hops(Analysis(rate=16000))
                np.testing.assert_array_equal(vox54.load(path, to_rate=16000), speech)
                np.testing.assert_array_equal(np.concatenate(list(piped)), speech)


@pytest.mark.parametrize(("suffix", "parts"), [(".mp3", 2), (".ogg", 1)])
def test_files_that_were_joined_end_to_end_are_not_cut_in_silence(speech, tmp_path, caplog, suffix, parts):
    for name in "ab":
        soundfile.write(tmp_path / f"{name}{suffix}", speech, 16000)
    (path := tmp_path / f"both{suffix}").write_bytes(b"".join((tmp_path / f"{n}{suffix}").read_bytes() for n in "ab"))
    assert len(vox54.load(path, to_rate=16000)) == pytest.approx(parts * len(speech), rel=0.03)
    assert ("the rest was not heard" in caplog.text) == (parts == 1)


@pytest.mark.parametrize(("claimed", "is_whole"), [(0, True), (0x7FFFFFFF, True), (0xFFFFFFFF, True), (32000, False)])
def test_a_wav_whose_recorder_was_cut_off_is_whole_or_says_so(speech, tmp_path, caplog, claimed, is_whole):
    soundfile.write(path := tmp_path / "cut.wav", speech, 16000)
    wav, sizes = path.read_bytes(), [min(size, 2**32 - 1).to_bytes(4, "little") for size in (claimed + 36, claimed)]
    path.write_bytes(wav[:4] + sizes[0] + wav[8:40] + sizes[1] + wav[44:])
    heard = vox54.load(path, to_rate=16000)
    assert (np.array_equal(heard, speech), "the rest was not heard" in caplog.text) == (is_whole, not is_whole)


@pytest.mark.parametrize(
    ("container", "codec", "options"), [("wav", "pcm_s16le", {"rf64": "always"}), ("aiff", "pcm_s16be", {})]
)
def test_what_ffmpeg_wrote_to_a_pipe_is_whole(speech, container, codec, options):
    frame, written = av.AudioFrame.from_ndarray(speech[None], "s16", "mono"), io.BytesIO()
    frame.sample_rate = 16000
    with av.open(SimpleNamespace(write=written.write), "w", container, container_options=options) as output:
        output.mux(output.add_stream(codec, 16000, layout="mono").encode(frame))
    np.testing.assert_array_equal(vox54.load(io.BytesIO(written.getvalue()), to_rate=16000), speech)


def test_only_faint_audio_with_more_than_16_bits_is_raised(speech):
    faint = speech // 256
    np.testing.assert_array_equal(vox54.load(faint / 32768, rate=16000, to_rate=16000), faint)
    assert np.abs(vox54.load(speech / 2**31, rate=16000, to_rate=16000)).max() == 8192


def test_a_playlist_opens_no_other_file(demo, tmp_path):
    shutil.copy(demo / "test/john/1.ogg", tmp_path)
    (tmp_path / "list.wav").write_text(f"ffconcat version 1.0\nfile {tmp_path}/1.ogg\n")
    with pytest.raises(vox54.Vox54Error, match="no known audio format"):
        vox54.load(tmp_path / "list.wav")


def test_a_video_with_no_sound_is_named(tmp_path):
    with av.open(tmp_path / "silent.mkv", "w") as container:
        stream = container.add_stream("ffv1", 1, width=16, height=16)
        container.mux([*stream.encode(av.VideoFrame(16, 16)), *stream.encode()])
    with pytest.raises(vox54.Vox54Error, match="no audio track"):
        vox54.load(tmp_path / "silent.mkv")


def test_a_folder_is_used_whole_and_what_is_left_out_is_named(cli, reported, tmp_path):
    shutil.copytree(reported / "mixed", "mixed", copy_function=shutil.copyfile)
    Path("mixed").chmod(0o700)
    shutil.copy(reported / "no-samples.wav", "mixed")
    Path("mixed/take.xyz").touch()
    status, output, errors = cli("enroll", "1255", "mixed")
    assert (status, output.count("Left out"), "Left out mixed/no-samples.wav" in output) == (0, 1, True)
    assert errors == "vox54: note: in mixed, not taken for audio files and so not read: take.xyz\n"
    assert cli("verify", "1255", reported / "no-samples.wav")[0] == 3


def test_of_two_parties_the_user_is_told_and_can_choose(verify, reported):
    status, _, errors = verify(reported / "call.flac")
    assert (status, "heard channel 2 of" in errors, "--channel" in errors) == (1, True, True)
    assert verify(reported / "call.flac", "--channel", 1)[::2] == (0, "")
    assert verify(reported / "call.flac", "--channel", 3)[2].endswith("it has no channel 3, but only 2\n")


@pytest.mark.parametrize("name", DUMPS)
def test_a_dump_passes_once_its_layout_is_stated(verify, reported, name):
    status, _, errors = verify(reported / name)
    assert (status in (1, 3), "layout is the likely cause" in errors) == (True, True)
    assert verify(reported / name, *DUMPS[name])[::2] == (0, "")


def test_a_stray_byte_is_named(verify, reported):
    assert "stray byte" in verify(reported / "stray-byte.raw")[2]


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_each_encoding_means_what_it_does_in_ffmpeg(speech, tmp_path, encoding):
    frame = av.AudioFrame.from_ndarray(np.c_[0 * speech, speech].reshape(1, -1), "s16", "stereo")
    frame.sample_rate = 16000
    with av.open(tmp_path / "dump.bin", "w", encoding) as container:
        container.mux(container.add_stream(f"pcm_{encoding}", 16000, layout="stereo").encode(frame))
    dump = vox54.Recording(tmp_path / "dump.bin", encoding=encoding, channels=2)
    error = vox54.load(dump, rate=16000, to_rate=16000) - speech.astype(int)
    assert np.abs(error).max() <= (600 if ENCODINGS[encoding][0] == 1 else 0)


@pytest.mark.parametrize("name", PIPED.split())
@pytest.mark.parametrize("rate", [None, 48000])
def test_a_pipe_takes_any_format_with_a_header(stores, shared, name, rate):
    file = io.BytesIO((shared / "formats" / name).read_bytes())
    assert stores["vq"].verify("1255", vox54.Pipe(file, rate))


def test_an_endless_wav_ends_with_the_attempt(stores, shared):
    """The sizes are those that arecord writes."""
    wav = (shared / "formats/saved/clean.wav").read_bytes()
    file = io.BytesIO(wav[:4] + b"\x24\0\0\x80" + wav[8:40] + b"\0\0\0\x80" + wav[44:] + bytes(10**7))
    assert (bool(stores["vq"].verify("1255", vox54.Pipe(file))), file.tell() < 2 * 11 * 16000) == (True, True)


def test_standard_input_and_a_named_pipe(stores, reported, tmp_path):
    store, clip = stores["vq"], reported / "stereo.wav"
    for command in (["verify", "1255"], ["identify"]):
        line = sys.executable, "-m", "vox54", *command, "-", "--db", store.path
        assert subprocess.run(line, input=clip.read_bytes(), capture_output=True).returncode == 0
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=pipe.write_bytes, args=[clip.read_bytes()]).start()
    assert store.verify("1255", pipe) == store.verify("1255", clip)


def test_float_arrays_are_as_their_file(store, demo):
    samples, rate = soundfile.read(clip := demo / "test/john/1.ogg", dtype="float32")
    stereo, expected = np.c_[0 * samples, samples], store.verify("john", clip)
    for array in (samples, samples.astype(float), stereo, stereo.T):
        assert store.verify("john", array, rate=rate) == expected
    words, verifier = vox54.load(clip, to_rate=12000), store.verifier("john")
    verifier.listen(words / 32768)
    assert verifier.result() == expected
    np.testing.assert_array_equal(vox54.mfcc(words / 32768), vox54.mfcc(words))
    for call in (vox54.mfcc, verifier.listen, lambda floats: vox54.load(floats, rate=rate)):
        with pytest.raises(vox54.Vox54Error, match=r"scale them to -1\.\.1"):
            call(words.astype(float))


@pytest.mark.parametrize(
    "text",
    [
        "1651 9 0 0 3 1\n0001\nFFFF\n8000",
        "1651 9 0 0 3 5\n1.0\n-1.0\n-3.2768e+04",
        "1651 4 0 0 3\n3.05e-5\n-3.05e-5\n-1.",
    ],
)
def test_code_composers_other_formats(tmp_path, text):
    (tmp_path / "dump.dat").write_text(text)
    assert vox54.load(tmp_path / "dump.dat", rate=11025).tolist() == [1, -1, -32768]


def test_memory_follows_the_one_channel_that_is_heard(tmp_path):
    soundfile.write(tmp_path / "wide.flac", np.zeros((count := 4_000_000, 8), np.int16), 11025)
    tracemalloc.start()
    try:
        assert len(vox54.load(tmp_path / "wide.flac")) == count
        assert tracemalloc.get_traced_memory()[1] < 8 * count
    finally:
        tracemalloc.stop()
