"""Speech from a pipe, and from the virtual microphone of a real audio server."""

import io
import json
import os
import shutil
import subprocess
import sys

import numpy as np
import pytest
import soundfile

import vox54
from tools.benchmarks.wires import cable

VOX54 = sys.executable, "-m", "vox54"


def piped(samples, rate):
    return vox54.Pipe(io.BytesIO(samples.astype("<i2").tobytes()), rate)


@pytest.mark.parametrize("rate", [12000, 44100])
def test_an_attempt_stops_at_ample_speech(store, demo, rate):
    samples = vox54.load(demo / "test/john", to_rate=rate)
    result = store.verify("john", pipe := piped(samples, rate))
    assert (result.verdict, result.speech_seconds, pipe.file.tell() < len(samples)) == ("accept", 3.5, True)


def test_it_ends_with_the_input_or_its_patience(store, voices):
    assert store.verify("john", piped(voices[0][:36001], 12000)) == store.verify("john", voices[0][:36001], rate=12000)
    assert store.verify("john", vox54.Pipe(io.BytesIO(b"\0"), 8000)).verdict == "no-speech"
    assert store.verify("john", pipe := piped(np.zeros(99 * 8000), 8000)).verdict == "no-speech"
    assert pipe.file.tell() < 2 * 11 * 8000


def test_enrolment_stops_at_40_s_of_speech_or_five_takes(readers, tmp_path):
    store, speech = vox54.Store(tmp_path / "voices.db"), vox54.load(readers / "enroll/b", to_rate=16000)
    assert 37 < store.enroll("free", piped(np.tile(speech, 3), 16000)).speech_seconds < 42
    takes = [np.pad(vox54.load(take, to_rate=16000), 8000) for take in sorted((readers / "word/test/a").iterdir())]
    assert (len(takes), store.enroll("word", piped(np.concatenate(takes), 16000), phrase=True).takes) == (7, 5)


def test_standard_input_with_a_meter_on_the_terminal(store, voices):
    import termios

    with cable() as (screen, terminal), open(terminal, "w") as errors, open(screen, "rb", 0) as shown:  # noqa: PTH123
        termios.tcsetwinsize(errors, (24, 80))
        command = *VOX54, "verify", "john", "-", "--rate=12000", f"--db={store.path}"
        environment = os.environ | {"TQDM_MININTERVAL": "0.004"}
        done = subprocess.run(
            command, input=voices[0].tobytes(), stdout=subprocess.PIPE, stderr=errors, env=environment
        )
        text = shown.read(4096).decode(errors="replace")
    assert (done.returncode, done.stdout.startswith(b"accept")) == (0, True)
    assert ("Speak now" in text, "of 3.5 s, level" in text) == (True, True)


@pytest.fixture
def audio_server(needs, tmp_path):
    """The environment of a private PulseAudio, whose default source hears what is played to its default sink."""
    needs(shutil.which("pulseaudio"), "pulseaudio, pulseaudio-utils, libasound2-plugins and libportaudio2")
    home = {name: str(tmp_path) for name in ("HOME", "XDG_RUNTIME_DIR", "XDG_CONFIG_HOME")}
    environment = os.environ | home | {"PULSE_SERVER": f"unix:{tmp_path}/socket"}
    modules = f"module-native-protocol-unix socket={tmp_path}/socket auth-anonymous=1", "module-null-sink norewinds=1"
    command = (
        "pulseaudio",
        "-n",
        "--exit-idle-time=-1",
        "--use-pid-file=no",
        *(f"--load={module}" for module in modules),
    )
    with subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL) as server:
        while subprocess.run(["pactl", "info"], env=environment, capture_output=True).returncode:
            assert server.poll() is None
        yield environment
        server.terminate()


def test_the_microphone(audio_server, guarded, demo, tmp_path):
    def spoken(folder, *arguments):
        soundfile.write(tmp_path / "said.wav", np.tile(vox54.load(folder, to_rate=16000), 4), 16000)
        command = *VOX54, *arguments, "--mic", "--json", f"--db={guarded.path}"
        with subprocess.Popen(["paplay", tmp_path / "said.wav"], env=audio_server) as player:
            done = subprocess.run(command, env=audio_server, capture_output=True, text=True)
            assert (done.stderr, player.poll()) == ("", None)
            player.terminate()
        return json.loads(done.stdout)

    assert spoken(demo / "test/cori", "verify", "john")["verdict"] == "reject"
    assert spoken(demo / "test/john", "access", "lab", "john", "--device", "pulse")["granted"]
    assert spoken(demo / "enroll/john", "enroll", "john", "--replace")["speech_seconds"] > 35
    assert guarded.verify("john", demo / "test/john/1.ogg")

    done = subprocess.run([*VOX54, "enroll", "x", "--mic", "--device=absent"], env=audio_server, capture_output=True)
    assert (done.returncode, done.stderr.count(b"\n"), b"cannot use the microphone" in done.stderr) == (2, 1, True)
