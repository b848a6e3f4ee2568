"""Frama-C finds that no samples can make the core overflow, or stray outside an array. proof.c gives the argument."""

import re
import shutil
from pathlib import Path

import pytest

from tests.support.compiling import output_of

PROOF = Path(__file__).with_name("proof.c")
EVA = (
    *("-machdep", "x86_16", "-warn-signed-downcast", "-eva", "-eva-no-show-progress", "-eva-no-print"),
    *("-eva-msg-key=-initial-state", "-eva-min-loop-unroll", "600", "-eva-plevel", "6000"),
    *("-eva-slevel-function", "fx_norm:64,fx_log2_q10:64,wide_log_q10:64,vox54_step:8,hear_frame:8"),
    *("-eva-split-return-function", "fx_norm:full,hear_frame:full"),
)


@pytest.fixture
def alarms(needs, store, tmp_path):
    """Runs one part of the proof, and returns what Frama-C could not rule out."""
    needs(shutil.which("frama-c"), "Frama-C")
    store.export(tmp_path, speakers=["john"], target="c5402")

    def analyse(part):
        folders = f"-cpp-extra-args=-I{tmp_path} -I{tmp_path}/vox54_core"
        report = output_of("frama-c", folders, PROOF, "-main", part, *EVA)
        reached, statements = re.search(r"(\d+) statements reached \(out of (\d+)\)", report).groups()
        assert int(reached) > 0.7 * int(statements)
        return re.findall(r"\[eva:alarm\] \S*?([\w.]+):\d+: Warning:\s+(.*)|(NON TERMINATING)", report)

    return analyse


@pytest.mark.parametrize("part", re.findall(r"^void (prove_\w+)", PROOF.read_text(), re.MULTILINE))
def test_there_is_no_alarm(alarms, part):
    assert alarms(part) == []


@pytest.mark.parametrize(
    ("file", "right", "wrong", "part", "alarm"),
    [
        ("resampler.c", "+ filter->taps] =", "+ filter->taps + 1] =", "prove_resampler", "out of bounds"),
        ("decision.c", "return fx_saturate(", "return (fx_word)(", "prove_decision", "signed downcast"),
        ("fx_scalar.h", "((fx_long)value - mean)", "(value - mean)", "prove_means", "signed overflow"),
    ],
)
def test_a_planted_fault_raises_one(alarms, tmp_path, file, right, wrong, part, alarm):
    source = tmp_path / "vox54_core" / file
    source.write_text(source.read_text().replace(right, wrong))
    assert any(alarm in text for _, text, _ in alarms(part))
