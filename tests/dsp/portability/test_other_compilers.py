"""Clang, 64-bit Arm, RISC-V and Windows build the C. Those that can run give our words."""

import platform
import shutil
from pathlib import Path

import pytest

import vox54
from tests.support.compiling import OTHER_COMPILERS, export_of_the_largest_model, other_compiler, output_of
from tests.support.signals import extremes
from tools.sets import ROOT
from vox54.core import native

WARNINGS = "-std=c11", "-O2", "-Wall", "-Wextra", "-Wshadow", "-Werror"
FOLDERS = [f"-I{ROOT / folder}" for folder in ("fixedpoint", "dsp", "dsp/include", "bindings")]
BINDINGS = sorted((ROOT / "bindings").glob("*.c"))
RECIPES = "vq", "vq-plain", "gmm", "sdc-gamma", "lpc-chmm", "hybrid-nn", "dtw", "neural"
MINGW = "x86_64-w64-mingw32-gcc"


@pytest.mark.parametrize("name", OTHER_COMPILERS)
def test_every_matcher_gives_the_same_scores(needs, speaker_in, demo, tmp_path, name):
    compiler, emulator = other_compiler(needs, name)
    objects = [tmp_path / f"{source.stem}.o" for source in BINDINGS]
    for source, made in zip(BINDINGS, objects, strict=True):
        output_of(*compiler, *WARNINGS, *FOLDERS, "-c", source, "-o", made)

    store, speech = vox54.Store(tmp_path / "voices.db"), vox54.load(demo / "enroll/john", to_rate=12000)
    signals = [speech[-40000:], *(signal for key, signal in extremes(9000).items() if "bursts" in key)]
    paths = [tmp_path / f"{n}.raw" for n in range(len(signals))]
    for samples, path in zip(signals, paths, strict=True):
        samples.tofile(path)
    for recipe in RECIPES:
        takes = [speech[:24000], speech[24000:48000]] if recipe == "dtw" else speech
        store.enroll("john", takes, recipe=recipe, rate=12000, replace=True)
        store.export(tmp_path / recipe)
        harness = ROOT / "tests/bindings/sanitized.c"
        output_of(*compiler, "-std=c11", *FOLDERS, f"-I{tmp_path / recipe}", harness, *objects, "-o", tmp_path / "run")

        john, found = speaker_in(store, "john"), output_of(*emulator, tmp_path / "run", *paths).splitlines()
        for samples, line in zip(signals, found, strict=True):
            session = native.Session(john.system.struct, [john.model])
            session.listen(samples)
            backends = 2 if name == "arm" else len(native.BACKENDS)
            assert line.split() == [str(session.outcomes()["score_q10"][0])] * backends, recipe


@pytest.mark.parametrize("recipe", ["vq", "neural"])
def test_the_plain_export_gives_the_known_answer_on_32_bit_risc_v(needs, tmp_path, recipe):
    needs(all(map(shutil.which, ["clang", "ld.lld", "qemu-riscv32"])), "clang, lld and qemu-user")
    export_of_the_largest_model(tmp_path, recipe)
    flags = "--target=riscv32", "-march=rv32imac", "-mno-relax", "-O2", "-ffreestanding", "-nostdlib", "-fuse-ld=lld"
    flags += "-Werror", f"-I{Path(__file__).with_name('riscv')}", f"-I{tmp_path}/vox54_core"
    sources, tables = [tmp_path / "vox54_known_answer.c", *tmp_path.glob("vox54_core/*.c")], tmp_path / "vox54_tables.h"
    for status in (0, 1):
        output_of("clang", *flags, *sources, "-o", tmp_path / "run")
        output_of("qemu-riscv32", tmp_path / "run", statuses=[status])
        tables.write_text(tables.read_text().replace("5793", "5700"))


def test_the_branch_for_msvc_finds_avx2(needs, tmp_path):
    """Clang stands in for it, without GNU's macros."""
    needs(shutil.which("clang") and platform.machine() == "x86_64", "clang on x86-64")
    names = "{ for (int n = 0; vox54_usable_backend(n); n++) puts(vox54_usable_backend(n)->name); }"
    (tmp_path / "names.c").write_text(f'#include <stdio.h>\n#include "backend.h"\nint main(void) {names}')
    flags = "-fgnuc-version=0", "-D_M_X64", "-mavx2", "-mxsave", f"-I{Path(__file__).with_name('msvc')}"
    output_of("clang", *flags, *FOLDERS, *BINDINGS, tmp_path / "names.c", "-o", tmp_path / "names")
    assert output_of(tmp_path / "names").split() == list(native.BACKENDS[:3])


def test_mingw_builds_all_the_c(needs, guarded, tmp_path):
    needs(shutil.which(MINGW), "gcc-mingw-w64-x86-64-win32")
    output_of(
        MINGW, *WARNINGS, *FOLDERS, "-shared", *BINDINGS, ROOT / "dsp/c54x/simulator/c54x.c", "-o", tmp_path / "all.dll"
    )
    guarded.export(tmp_path / "plain")
    guarded.export_unit(tmp_path / "unit", "front", target="c5416")
    for folder, *goal in (("plain", "example"), ("unit", "-f", "c5416.mak", "firmware")):
        output_of("make", "-s", "-C", tmp_path / folder, f"CC={MINGW}", "CFLAGS=-O1 -Werror", *goal)
    assert [path.read_bytes()[:2] for path in tmp_path.glob("*/*.exe")] == [b"MZ"] * 2
