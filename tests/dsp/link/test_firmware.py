"""A unit's exported firmware: on a PC in the board's place, and against mock kits."""

import subprocess
from pathlib import Path

import numpy as np
import pytest

import vox54
from tests.support.compiling import CC, SANITIZED, build, output_of
from tests.support.kits import syntax_check
from tools.benchmarks.wires import cable
from vox54.targets.c54x.boards import BOARDS


def firmware_in(folder, target):
    output_of("make", "-s", "-C", folder, "-f", f"{target}.mak", "firmware", "CFLAGS=" + " ".join(SANITIZED))

    def attempt(name, audio, port):
        subprocess.run(["stty", "-F", port, "raw", "-echo", "min", "0", "time", "10"], check=True)
        rate = BOARDS[target].codec_rate(12000)
        command = folder / "firmware", "door", name, str(rate), port, folder / "counter"
        done = subprocess.run(command, input=vox54.load(audio, to_rate=rate).tobytes(), capture_output=True)
        assert done.stderr == b""
        return done.stdout.decode().split()

    return attempt


@pytest.mark.parametrize(("target", "recipe"), [*((target, "vq") for target in BOARDS), ("c5416", "neural")])
def test_it_enrols_and_admits_people_with_no_rebuild(cli, guarded, readers, demo, tmp_path, target, recipe):
    guarded.remove("ljspeech")
    guarded.enroll("john", demo / "enroll/john", recipe=recipe, replace=True)
    assert cli("export", "-o", "unit", "--target", target, "--unit", "front")[0] == 0
    assert (tmp_path / "unit/vox54_unit.h").stat().st_mode & 0o777 == 0o600
    attempt = firmware_in(tmp_path / "unit", target)
    with cable() as (near, far), vox54.Server(guarded, ":0", [far]):
        assert attempt("john", demo / "test/john", near)[-3:] == ["listening", "unlocked", "accept"]
        assert attempt("john", demo / "test/cori", near)[-2:] == ["listening", "reject"]
        guarded.invite("Zoë", "front")
        assert attempt("Zoë", readers / "enroll/c", near)[-1] == "recorded"
        guarded.grant("Zoë", 2)
        assert attempt("Zoë", readers / "test-long/c", near)[-2:] == ["unlocked", "accept"]


def test_a_build_whose_matcher_is_wrong_never_starts(guarded, demo, tmp_path):
    guarded.export_unit(tmp_path, "front", target="c5416", recipe="neural")
    source = tmp_path / "vox54_core/neural.c"
    source.write_text(source.read_text().replace("+= in[j]", "-= in[j]"))
    with cable() as (near, _):
        assert firmware_in(tmp_path, "c5416")("john", demo / "test/john", near) == ["wrong-answer"]


@pytest.mark.parametrize("target", BOARDS)
def test_the_kits_code_is_c89_and_has_every_hook(guarded, tmp_path, target):
    guarded.export_unit(tmp_path, "front", target=target)
    sources, flags = (tmp_path / "dsk.c", tmp_path / f"board_{target}.c"), syntax_check(tmp_path)
    output_of(CC, *flags, *sources)

    compiled = [flag for flag in flags if flag != "-fsyntax-only"]
    output_of(CC, *compiled, "-r", *sources, tmp_path / "firmware.c", "-o", tmp_path / "all.o")
    assert "board_" not in output_of("nm", "--undefined-only", tmp_path / "all.o")


@pytest.mark.parametrize("baud", [112900, 115200, 117500])
def test_the_c5416s_pins_keep_time_as_a_uart(guarded, tmp_path, baud):
    guarded.export_unit(tmp_path, "front", target="c5416")
    mock = build(tmp_path / "mock", [Path(__file__).with_name("mock_pins.c")], f"-I{tmp_path}")
    np.testing.assert_array_equal(np.loadtxt(output_of(mock, str(baud)).splitlines()), [range(256)] * 2)
