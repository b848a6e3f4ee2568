"""The unit's parser under libFuzzer, ASan and UBSan. Set FUZZ_RUNS for a longer campaign."""

import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

from tests.support.compiling import output_of
from vox54.access.link.frames import BODY_BYTES, Type, framed
from vox54.access.link.models import serialised, serialised_prompt
from vox54.core.digits import CODEWORDS, DigitTemplates
from vox54.core.native import PROMPT_WIDTH
from vox54.systems.system import System
from vox54.targets.sources import core_sources, prompt_sources

FLAGS = "-O1", "-g", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"
RUNS = os.environ.get("FUZZ_RUNS", "2000")
SMALL = {"vq-plain": "codebook_size = 8", "mfcc-chmm": "iterations = 1", "hybrid-nn": "iterations = 1"}


def replies(kind, whole):
    parts = (whole[start : start + BODY_BYTES] for start in range(0, len(whole), BODY_BYTES))
    return b"".join(bytes([kind, len(part)]) + part for part in parts)


@pytest.mark.parametrize("recipe", ["vq", "vq-plain", "mfcc-chmm", "dtw", "hybrid-nn", "neural"])
def test_no_input_raises_a_finding(needs, guarded, tmp_path, recipe_file, recipe):
    needs(shutil.which("clang"), "clang and libclang-rt-dev")
    chosen = recipe_file(f'base = "{recipe}"\n{SMALL.get(recipe, "")}')
    guarded.export_unit(tmp_path, "front", target="c5416", recipe=chosen)
    folders, system = (f"-I{tmp_path}", f"-I{tmp_path}/vox54_core"), System.named(chosen)
    core = (path.name for path in core_sources(system.recipe) + prompt_sources() if path.suffix == ".c")
    (tmp_path / "core.c").write_text("".join(f'#include "{name}"\n' for name in core))
    # A matcher's sums are bounded only for weights that the host made, so there they may wrap.
    output_of(
        "clang",
        *FLAGS,
        "-fwrapv",
        "-fno-sanitize=shift",
        *folders,
        "-c",
        tmp_path / "core.c",
        "-o",
        tmp_path / "core.o",
    )
    sources = Path(__file__).with_name("fuzz.c"), tmp_path / "core.o"
    output_of("clang", *FLAGS, "-fsanitize=fuzzer", *folders, *sources, "-o", tmp_path / "fuzz")

    vectors = np.random.default_rng(54).integers(-300, 300, (20, system.recipe.width), np.int16)
    model = serialised(system.model(system.matcher.train([vectors]).parameters, 0, 0))
    states = np.resize(vectors, (CODEWORDS, PROMPT_WIDTH))
    prompt = serialised_prompt("40729", DigitTemplates(1600, 4000, np.abs(states[0]), states, [states[:4]] * 10))
    seeds = {
        "model": b"\1" + replies(Type.MODEL, model) + bytes([Type.GRANT, 0]),
        "prompt": b"\1" + replies(Type.PROMPT, prompt) + replies(Type.MODEL, model) + bytes([Type.DENY, 0]),
        "enrolment": bytes([1, Type.RECORD, 0, Type.RECORD, 1, 7, Type.ENROLLED, 0]),
        "line": b"\0" + framed(bytes(range(256))) + framed(bytes(600)),
    }
    (corpus := tmp_path / "corpus").mkdir()
    for name, seed in seeds.items():
        (corpus / name).write_bytes(seed)

    def fuzz(*arguments, **environment):
        command = tmp_path / "fuzz", "-seed=54", "-timeout=10", *arguments
        return subprocess.run(command, cwd=tmp_path, env=os.environ | environment, capture_output=True, text=True)

    for name in ("model", "prompt"):
        assert "fuzz target exited" in fuzz(corpus / name, STOP_AT_A_MODEL="1").stderr
    done = fuzz(corpus, f"-runs={RUNS}")
    assert (done.returncode, f"Done {RUNS} runs" in done.stderr) == (0, True), done.stderr[-3000:]
