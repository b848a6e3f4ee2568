import json
import shlex
from pathlib import Path

import numpy as np
import pytest
import soundfile

import vox54
from vox54.cli import cli as group


@pytest.fixture
def run(cli, store, demo):
    """A command line, in a folder with the store, the demo clips and some bad files."""
    for part in ("enroll", "test"):
        Path(part).symlink_to(demo / part)
    soundfile.write("silence.wav", np.zeros(50000), 16000)
    for name in ("text.wav", "text.m4a", "text.dat", "text.raw"):
        Path(name).write_text("not audio\n" * 99)
    Path("empty").mkdir()
    return lambda line: cli(*shlex.split(line))


@pytest.mark.parametrize("command", group.commands)
def test_every_command_has_help(cli, command):
    status, output, _ = cli(command, "--help")
    assert (status, output.startswith(f"Usage: vox54 {command} ")) == (0, True)


@pytest.mark.parametrize(
    ("line", "status", "fields", "text"),
    [
        ("verify john test/john/1.ogg", 0, {"verdict": "accept"}, "accept: score"),
        ("verify john test/john", 0, {"verdict": "accept"}, "accept: score"),
        ("verify john test/cori/1.ogg", 1, {"verdict": "reject"}, "reject: score"),
        ("verify john silence.wav", 3, {"verdict": "no-speech", "score": None}, "found 0.0 s of speech"),
        ("identify test/ljspeech/1.ogg", 0, {"speaker": "ljspeech"}, "This is ljspeech."),
        ("identify test/cori/1.ogg", 1, {"speaker": None}, "This is a stranger."),
        ("identify silence.wav", 3, {"speaker": None}, "no-speech"),
        ("enroll c test/cori silence.wav --replace", 0, {"without_speech": ["silence.wav"]}, "(8 s needed"),
        ("calibrate test/cori --false-accepts 0.5%", 0, {"false_accepts": 0.005}, "0.5 % false accepts"),
        ("check test/john/1.ogg", 0, {"mismatches": 0, "first_mismatch": None}, "Every word equals"),
        ("evaluate --enroll enroll --test test", 0, {"equal_error_rate": 0, "strangers": 1}, "Equal error rate"),
        ("export -o out --speaker john", 0, {"speakers": ["john"]}, "Exported john"),
    ],
)
def test_reports_and_statuses(run, line, status, fields, text):
    plain, as_json = run(line), run(f"{line} --json")
    assert (plain[0], as_json[0], plain[2], as_json[2]) == (status, status, "", "")
    assert text in plain[1]
    assert {key: json.loads(as_json[1])[key] for key in fields} == fields


def test_list_and_remove(run):
    run("export -o door")
    assert "earlier exports are out of date" in run("remove john")[1]
    assert [entry["name"] for entry in json.loads(run("list --json")[1])] == ["ljspeech"]
    assert run("list")[1].splitlines()[1].startswith("ljspeech  vq")


def test_accents_match_however_they_are_typed(run):
    run("enroll Zoe\u0308 test/cori")
    assert run("remove Zo\u00eb")[0] == 0


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ("verify jon test/john/1.ogg", 2, "did you mean 'john'?"),
        ("verify john absent.wav", 2, "no such file or folder: 'absent.wav'"),
        ("verify john ''", 2, "no such file or folder: ''"),
        ("verify john empty", 2, "holds no audio files"),
        ("verify john text.wav", 2, "cannot read text.wav"),
        ("verify john text.m4a", 2, "cannot read text.m4a"),
        ("verify john text.dat --rate 8000", 2, "not a Code Composer data file"),
        ("verify john text.raw", 2, "--rate"),
        ("verify john text.raw --rate 0", 2, "sample rate must be"),
        ("verify john silence.wav --db text.wav", 2, "not a database"),
        ("verify john silence.wav --db empty", 2, "cannot use the store empty"),
        ("verify john", 2, "give AUDIO"),
        ("enroll new silence.wav", 3, "found 0.0 s of speech for new, and enrolment needs 8 s"),
        ("enroll new test/cori/1.ogg", 3, "enrolment needs 8 s"),
        ("enroll new enroll/john text.wav", 2, "cannot read text.wav"),
        ("enroll new enroll/john --recipe svm", 2, "no recipe 'svm'"),
        ("enroll new enroll/john --db absent/voices.db", 2, "No such file or directory"),
        ("enroll new enroll/john", 2, "already enrolled as 'john'"),
        ("enroll new enroll/john --sounds-like jon", 2, "did you mean 'john'?"),
        ("enroll new --unit front --sounds-like john", 2, "no --sounds-like"),
        ("enroll ' ' enroll/john", 2, "a name needs"),
        ("enroll 'a\x1b[2Jb' enroll/john", 2, "no control codes"),
        ("calibrate --false-accepts 1", 2, "0.01 is 1 %"),
        ("calibrate --false-accepts nan", 2, "0.01 is 1 %"),
        ("calibrate --false-accepts few", 2, "--false-accepts"),
        ("features silence.wav -o out.txt", 2, ".npy or .csv or .png"),
        ("features silence.wav -o out.npy --recipe vq", 3, "holds no speech"),
        ("samples john silence.wav -o silence.wav", 2, "must end in .raw"),
        ("samples john text.raw -o text.raw --rate 8000", 2, "overwrite"),
        ("export -o text.wav", 2, "cannot write"),
        ("evaluate --enroll enroll --test empty", 2, "one subfolder of audio files for each speaker"),
        ("evaluate --enroll enroll --test test --report absent/r.html", 2, "a folder that exists"),
        ("evaluate --enroll enroll --test test --scores voices.db", 2, "must end in .csv"),
    ],
)
def test_bad_input_gets_one_line_and_changes_nothing(run, line, status, message):
    def files():
        return {path: path.is_file() and path.read_bytes() for path in Path().iterdir()}

    before = files()
    got_status, output, errors = run(line)
    assert (got_status, output, errors.count("\n")) == (status, "", 1)
    assert message in errors
    assert files() == before


def test_features_in_each_format(run):
    for suffix in ("npy", "csv", "png"):
        assert run(f"features test/john/1.ogg -o out.{suffix}")[0] == 0
    expected = vox54.mfcc(vox54.load("test/john/1.ogg"))
    np.testing.assert_array_equal(np.load("out.npy"), expected)
    np.testing.assert_array_equal(np.loadtxt("out.csv", delimiter=",", skiprows=1), expected)
    assert Path("out.png").read_bytes().startswith(b"\x89PNG")
    run("features test/john/1.ogg -o rows.csv --recipe vq")
    assert Path("rows.csv").read_text().split()[0].split(",")[17:20] == ["c18", "loudness", "delta_c1"]


def test_samples_are_what_verify_hears(run):
    run("samples john test/john/1.ogg -o clip.raw")
    assert run("verify john clip.raw --rate 12000 --json") == run("verify john test/john/1.ogg --json")
