"""What reaches the terminal, and what a closed pipe does."""

import json
import logging
import os
import shutil
import subprocess
import sys

import numpy as np
import pytest
import soundfile

from vox54.base.names import printable
from vox54.cli.terminal import LogHandler

NAME, SHOWN = "a\x1b]0;b\x07\x9b2J\u202e", r"a\x1b]0;b\x07\x9b2J\u202e"


@pytest.mark.parametrize(
    "line",
    [
        "verify john {}.raw",
        "verify john {}.ogg --db {}.db",
        "verify john {}.ogg {}",
        "enroll new cori {}.wav",
        "samples john {}.ogg -o {}.pcm",
        "features {}.ogg -o {}.npy",
        "features {}.ogg -o {}.txt",
        "export -o {}",
        "key issue back --resource lab -o {}.key",
    ],
)
def test_a_files_name_is_spelt_out(cli, guarded, demo, tmp_path, line):
    shutil.copy(demo / "test/john/1.ogg", f"{NAME}.ogg")
    (tmp_path / "cori").symlink_to(demo / "test/cori")
    (tmp_path / f"{NAME}.raw").write_bytes(bytes(99))
    soundfile.write(f"{NAME}.wav", np.zeros(50000), 16000)
    printed = "".join(cli(*(word.format(NAME) for word in line.split()))[1:])
    assert SHOWN in printed
    assert printed.replace("\n", "").isprintable()


def test_json_is_exact(cli, store):
    assert json.loads(cli("export", "-o", NAME, "--json")[1])["folder"] == NAME


def test_a_servers_log_is_spelt_out(capsys):
    LogHandler("%(message)s").handle(logging.makeLogRecord({"msg": f"{NAME}\nforged"}))
    assert capsys.readouterr().err == f"{SHOWN}\\nforged\n"


def test_real_scripts_are_printed_as_they_are():
    name = "\u0639\u0644\u06cc\u200c\u0631\u0636\u0627 \u674e"
    assert [printable(text) for text in (name, "john\u200d", "\udcff")] == [name, r"john\u200d", r"\udcff"]


@pytest.mark.parametrize(
    ("line", "status"),
    [
        ("verify john john/1.ogg", 0),
        ("verify john cori/1.ogg --json", 1),
        ("verify john absent.wav", 2),
        ("access lab john john/1.ogg", 0),
        ("log --json", 0),
        ("verify --help", 0),
    ],
)
def test_a_closed_pipe_changes_no_status(guarded, demo, line, status):
    reading, writing = os.pipe()
    os.close(reading)
    command = sys.executable, "-m", "vox54", *line.split(), "--db", guarded.path
    done = subprocess.run(command, cwd=demo / "test", stdout=writing, stderr=writing)
    os.close(writing)
    assert done.returncode == status


@pytest.mark.parametrize("line", ["log", "log --csv", "list --json", "levels", "invitations", "export -o out"])
def test_a_mistyped_store_is_an_error(cli, store, tmp_path, line):
    status, output, errors = cli(*line.split(), "--db", "typo.db")
    assert (status, output, "typo.db" in errors, (tmp_path / "typo.db").exists()) == (2, "", True, False)
