"""The examples in Python, C and TOML run."""

import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

import vox54
from tests.docs.pages import MANUAL, blocks, text_of
from tests.support.compiling import CC, output_of
from vox54.recipes.files import DATA

CODEC = """#include <stdio.h>
static short read_codec(void) { short x = 0; return fread(&x, 2, 1, stdin) ? x : 0; }
"""
MAIN = "int main(void) { return is_speaker(0); }\n"


def pages_with(language):
    found = [page for page in MANUAL if blocks(page, language) and "/guide/" not in page]  # see test_walk_throughs
    assert found
    return found


@pytest.mark.parametrize("page", pages_with("python"))
def test_python(page, clone):
    exec(compile("\n".join(blocks(page, "python")), page, "exec"), {})


@pytest.mark.parametrize("library", ["librosa", "python_speech_features"])
def test_the_settings_for_another_library_agree_as_the_page_says(shared, library):
    page = "docs/reference/python.md"
    [code] = [block for block in blocks(page, "python") if "def by_" in block]
    exec(code, functions := {})
    snrs = []
    for clip in sorted(shared.glob("speech/lossless/*.flac")):
        ours, theirs = vox54.mfcc(samples := vox54.load(clip)) / 512, functions[f"by_{library}"](samples)
        snrs.append(10 * np.log10(np.sum(theirs**2) / np.sum((ours - theirs) ** 2)))
    stated = int(re.search(rf"\| {library} \| (\d+) \|", text_of(page))[1])
    assert (len(snrs), stated <= min(snrs) < stated + 2) == (44, True), min(snrs)


@pytest.mark.parametrize("page", pages_with("c"))
def test_c_accepts_only_the_speaker(page, clone, store, voices):
    store.export("door", speakers=["john"])
    [example] = blocks(page, "c")
    Path("door/board.c").write_text(CODEC + example + MAIN)
    output_of(CC, "-Idoor/vox54_core", "door/board.c", *Path("door/vox54_core").glob("*.c"), "-o", "board")
    john, stranger = (samples.tobytes() for samples in voices)
    answers = [subprocess.run(["./board"], input=heard, check=False).returncode for heard in (john, stranger, b"")]
    assert answers == [1, 0, 0]


@pytest.mark.parametrize("page", pages_with("toml"))
def test_toml(page, clone):
    shutil.copy(DATA / "vq-background.npz", "mine.npz")  # in place of one that the reader trains
    for recipe in blocks(page, "toml"):
        Path("mine.toml").write_text(recipe)
        assert vox54.check("demo/test/john/1.ogg", recipe="mine.toml").mismatches == 0
