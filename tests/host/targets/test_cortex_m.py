"""The project for a Cortex-M, built by Arm's GCC and run in qemu."""

import json
import re
import shutil
import subprocess
import sys

import pytest

import vox54
from tests.support.compiling import export_of_the_largest_model, output_of
from vox54.cli.common import STATUS
from vox54.targets.cortex_m.profiling import TOOLS

AGREES = "ready\nKnown answer: the firmware agrees with the PC.\n"
PRODUCTS = 237_248  # of the network, in the mean frame


@pytest.fixture(autouse=True)
def _tools(needs):
    needs(
        all(map(shutil.which, (*TOOLS, "cmake"))), "gcc-arm-none-eabi, libnewlib-arm-none-eabi, qemu-system-arm, cmake"
    )


def emulate(folder, *settings):
    """Make fails if the firmware's status is not 0, and then says so."""
    done = subprocess.run(
        ["make", "-s", "-C", folder, "emulate", *settings], capture_output=True, text=True, timeout=200
    )
    assert "warning" not in done.stderr
    return int(re.search(r"Error (\d+)", done.stderr)[1]) if done.returncode else 0, done.stdout


@pytest.mark.parametrize("cpu", ["cortex-m7", "cortex-m33"])
def test_the_same_code_serves_the_other_processors_with_their_fpu_on(store, tmp_path, cpu):
    store.export(tmp_path, target="cortex-m4", codec_rate=44100 if cpu == "cortex-m7" else 8000)
    arch = f"ARCH=-mcpu={cpu} -mthumb -mfloat-abi=hard"
    assert emulate(tmp_path, f"CPU={cpu}", arch) == (0, AGREES)
    assert "score" in emulate(tmp_path, f"CPU={cpu}", arch, "ARGS=replay 0 test_clip.dat")[1]


def test_it_gives_the_very_score_of_the_pc_and_stops_if_it_would_not(cli, store, demo, tmp_path):
    assert "`make emulate`" in cli("export", "-o", ".", "--target", "cortex-m4")[1]
    assert emulate(tmp_path) == (0, AGREES)
    for voice in ("john", "cori"):
        cli("samples", "john", demo / f"test/{voice}/1.ogg", "-o", "clip.raw")
        on_pc = store.verify("john", "clip.raw", rate=12000)
        line = f"{on_pc.verdict}: score {on_pc.score:.10f}, threshold {on_pc.threshold:.10f}\n"
        assert emulate(tmp_path, "PROGRAM=example", "ARGS=john clip.raw") == (STATUS[on_pc.verdict], line)
        assert ("unlocked" in emulate(tmp_path, "ARGS=verify 0 12000 clip.raw")[1]) == (voice == "john")
    assert {path.stat().st_mode & 0o077 for path in tmp_path.glob("build/*/*.elf")} == {0}

    tables = tmp_path / "vox54_tables.h"
    tables.write_text(tables.read_text().replace("5793", "5792"))
    assert emulate(tmp_path, "CFLAGS=-O0") == (2, "wrong-answer\n")
    store.export(tmp_path, speakers=["john"], target="cortex-m4")
    assert list(tmp_path.glob("build/*/*.elf")) == []


@pytest.mark.parametrize("recipe", ["vq-plain", "sdc-gamma", "lpc-chmm", "hybrid-nn", "dtw"])
def test_the_other_matchers_give_the_known_answers(tmp_path, recipe):
    export_of_the_largest_model(tmp_path, recipe, "cortex-m4")
    assert emulate(tmp_path, "CFLAGS=-Os -Werror") == (0, AGREES)


def test_a_plain_export_builds_with_cmake_and_links_from_cpp(tmp_path):
    """Its network's weights are not interleaved."""
    export_of_the_largest_model(project := tmp_path / "project", "neural", "cortex-m4")
    export_of_the_largest_model(plain := tmp_path / "plain", "neural")
    shutil.copytree(plain, project, dirs_exist_ok=True, ignore=shutil.ignore_patterns("Makefile"))
    toolchain = "SYSTEM_NAME=Generic", "C_COMPILER=arm-none-eabi-gcc", "TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY"
    settings = [f"-DCMAKE_{setting}" for setting in (*toolchain, "C_FLAGS=-mcpu=cortex-m4 -mthumb")]
    output_of("cmake", "-S", project, "-B", out := project / "build/cortex-m4", *settings)
    output_of("cmake", "--build", out)
    assert "smlad" in output_of("arm-none-eabi-objdump", "-d", out / "libvox54.a")

    as_cpp = "arm-none-eabi-g++", "-mcpu=cortex-m4", "-fno-exceptions", "-Wall", f"-I{project}/vox54_core", "-c"
    output_of(*as_cpp, project / "vox54_known_answer.c", "-o", out / "vox54_known_answer.o")
    found = emulate(project, "PROGRAM=vox54_known_answer", "--old-file=build/cortex-m4/libvox54.a")
    assert found == (0, "Known answer: 1 of 1 speakers agree with the PC.\n")


def test_a_unit_opens_a_door_against_a_real_server_and_denies_a_stranger(cli, guarded, demo, tmp_path):
    cli("export", "-o", "unit", "--target", "cortex-m4", "--unit", "front", "--codec-rate", 16000)
    assert emulate(tmp_path / "unit") == (0, AGREES)
    command = sys.executable, "-u", "-m", "vox54", "serve", "--listen", "127.0.0.1:0"
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = re.search(r"127\.0\.0\.1:\d+", server.stdout.readline())[0]
            for voice, status, ending in [("john", 0, "unlocked\naccept\n"), ("cori", 1, "listening\nreject\n")]:
                vox54.load(demo / "test" / voice, to_rate=16000).tofile(tmp_path / "unit/codec.raw")
                found = emulate(
                    tmp_path / "unit", "ARGS=door john 16000 uart counter codec.raw", f"SERIAL=tcp:{address}"
                )
                assert (found[0], found[1][-len(ending) :]) == (status, ending)
        finally:
            server.terminate()
    assert sorted(attempt.granted for attempt in guarded.log()) == [False, True]


def test_the_profile_of_vq_is_within_its_budget(cli):
    found = json.loads(cli("profile", "--target", "cortex-m4", "--json")[1])
    assert (found["basis"], [key for key in found if "cycles" in key]) == ("counted under emulation", [])
    assert min(found["stages"].values()) > 0
    assert 40_000 < sum(found["stages"].values()) == found["instructions_per_frame"] <= 50_000


def test_neural_is_within_its_budget_and_its_memory():
    found = vox54.profile(target="cortex-m4", recipe="neural")
    assert PRODUCTS < found.mean_instructions <= 1.5 * PRODUCTS
    assert 255_808 < found.flash_bytes <= 512 * 1024
    assert found.recording_bytes < found.ram_bytes < found.ram_bytes + found.stack_bytes <= 64 * 1024


def test_what_cannot_be_done_for_it_is_explained(cli, store, demo, monkeypatch):
    cli("export", "-o", "plain")
    assert "Makefile was written for another target" in cli("export", "-o", "plain", "--target", "cortex-m4")[2]
    cli("export", "-o", "arm", "--target", "cortex-m4")
    assert "add --target cortex-m4" in cli("export", "-o", "arm")[2]
    assert "`make emulate`" in cli("simulate", "john", demo / "test/john/1.ogg", "--target", "cortex-m4")[2]
    monkeypatch.setenv("PATH", "")
    assert "on Debian, install" in cli("profile", "--target", "cortex-m4")[2]
