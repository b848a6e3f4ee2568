"""Past each stated limit, the refusal comes under a cap on memory and on processor time."""

import resource
import subprocess
import sys
import zipfile

import pytest
import soundfile

import vox54
from vox54.verification import groups


def sparse(path, size):
    with path.open("wb") as file:
        file.truncate(size)


def wav_that_claims(path, rate=8000, channels=1, seconds=1):
    soundfile.write(path, [[0.0] * channels], rate, "PCM_16", format="RF64")
    header, size = bytearray(path.read_bytes()), 2 * rate * channels * seconds
    header[20:44] = b"".join(value.to_bytes(8, "little") for value in (size + 96, size, rate * seconds))
    path.write_bytes(header)
    with path.open("ab") as file:
        file.truncate(len(header) + size)


def bomb(path):
    with zipfile.ZipFile(path.with_suffix(".npz"), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as file:
        file.writestr("settings.npy", bytes(80 << 20))
    path.write_text(f'background = "{path.stem}.npz"')


CASES = {
    "verify john long.wav": (lambda path: wav_that_claims(path, seconds=7201), "over 2 hours"),
    "features long.wav -o f.npy": (lambda path: wav_that_claims(path, seconds=86401), "over 24 hours"),
    "verify john long.raw --rate 8000": (lambda path: sparse(path, 2**36), "over 2 hours"),
    "verify john wide.wav": (lambda path: wav_that_claims(path, channels=1000, seconds=99), "channels must be"),
    "verify john fast.wav": (lambda path: wav_that_claims(path, rate=2**30), "sample rate must be"),
    "verify john long.dat": (lambda path: sparse(path, 2**36), "over 64 MB"),
    "profile --recipe long.toml": (lambda path: sparse(path, 2**36), "over 20,000 characters"),
    "profile --recipe deep.toml": (lambda path: path.write_text("hidden = " + "[" * 19000), "recipe deep.toml"),
    "profile --recipe big.toml": (lambda path: path.write_text("codebook_size = 1000000000"), "from 4 to 512"),
    "profile --recipe bomb.toml": (bomb, "is damaged"),
    "simulate --program long.out": (lambda path: sparse(path, 2**36), "cannot load"),
}


def capped():
    resource.setrlimit(resource.RLIMIT_DATA, (400 << 20,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (5, 5))


@pytest.mark.parametrize("line", CASES)
def test_a_quick_refusal(store, tmp_path, monkeypatch, line):
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")
    make, message = CASES[line]
    make(tmp_path / next(word for word in line.split() if "." in word))
    command = sys.executable, "-m", "vox54", *line.split()
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, preexec_fn=capped)
    assert (done.returncode, done.stderr.count("\n"), message in done.stderr) == (2, 1, True), done.stderr


def test_too_many_people_are_refused_before_any_audio_is_read(store, demo, monkeypatch):
    monkeypatch.setattr(groups, "MAX_PEOPLE", 2)
    with pytest.raises(vox54.Vox54Error, match="takes up to 2 people; use several stores"):
        store.enroll("third", "absent.wav")
    with pytest.raises(vox54.Vox54Error, match="takes up to 2 people"):
        vox54.evaluate(demo / "test", demo / "test")


def test_recordings_that_are_too_long_together(demo, monkeypatch):
    monkeypatch.setattr(vox54.audio.recordings, "MAX_SECONDS", 8)
    with pytest.raises(vox54.Vox54Error, match="together last over"):
        vox54.load(demo / "test")
