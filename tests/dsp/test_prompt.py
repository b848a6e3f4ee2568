"""The C of prompted digits gives the same words as its bit-true model, everywhere that it runs."""

import re
import subprocess
from pathlib import Path

import numpy as np
import pytest

import vox54
from tests.support.compiling import build, make, output_of
from tests.support.signals import extremes
from vox54.cli.common import STATUS
from vox54.core import native
from vox54.core.digits import Observations
from vox54.reference import prompt as reference
from vox54.systems.system import System
from vox54.targets.c54x.boards import C5402, C5416
from vox54.targets.c54x.kernels import Kernels
from vox54.targets.c54x.memory import Plan

DIGITS = [4, 0, 7, 2, 9]


@pytest.fixture
def signals(say, voices):
    return [
        say("40729"),
        say("40829"),
        say("0123456789"),
        voices[1],
        *(np.r_[x, say("40729")] for x in extremes(9000).values()),
    ]


def test_every_back_end_equals_the_bit_true_model(counted, speaker_in, signals):
    john, verdicts = speaker_in(counted, "john"), set()
    for samples in signals:
        sessions = [native.Session(john.system.struct, [john.model], backend) for backend in native.BACKENDS]
        heard = [session.observe(samples) for session in sessions]
        found = reference.evidence(john.templates, DIGITS, Observations.of(heard[0]))
        expected = reference.score_q10(john.templates._replace(weight_q10=2048), found, sessions[0].outcomes()[0][0])
        for session, observations in zip(sessions, heard, strict=True):
            np.testing.assert_array_equal(observations, heard[0])
            session.start_prompt(DIGITS, john.templates._replace(weight_q10=2048).words())
            session.match_prompt(observations)
            assert session.prompt_outcome()[0] == expected
        verdicts.add((found.right_words, sessions[0].prompt_outcome()[1] == "accept"))
    assert {(True, True), (False, False)} <= verdicts <= {(True, True), (True, False), (False, False)}


def test_an_observation_is_the_mean_and_the_slope_of_its_frames(say):
    bare = System.named("neural").front_end.bare
    tapped = native.Session(bare).listen(say("40729"), ["cepstra_q9", "logs_q10"])
    frames = np.c_[(tapped["logs_q10"][:, -1] + 2) >> 2, tapped["cepstra_q9"]]
    spans = np.lib.stride_tricks.sliding_window_view(frames, 7, 0)[::2]
    sums = np.c_[spans[:, 1:17, 2:5].sum(2), spans[:, :8] @ np.arange(-3, 4)]
    np.testing.assert_array_equal(Observations.of(native.Session(bare).observe(say("40729"))).values, (sums + 2) >> 2)


def test_the_export_gives_the_pcs_score_under_the_sanitizers(counted, signals, tmp_path):
    counted.export(tmp_path / "out")
    assert "2 of 2" in make(tmp_path / "out")
    for samples in signals:
        samples.tofile(clip := tmp_path / "clip.raw")
        on_pc = counted.verify("john", clip, prompt="40729", rate=12000)
        printed = output_of(tmp_path / "out/example", "john", clip, "40729", statuses=[STATUS[on_pc.verdict]])
        assert [float(n) for n in re.findall(r"-?\d+\.\d+", printed)][:1] == [on_pc.score] * (on_pc.score is not None)
    assert subprocess.run([tmp_path / "out/example", "ljspeech", clip, "40729"], capture_output=True).returncode == 2


def test_a_stand_alone_firmware_is_refused_for_someone_with_digits(counted, tmp_path):
    with pytest.raises(vox54.Vox54Error, match="'john' must be prompted"):
        counted.export(tmp_path / "out", target="c5416")
    assert counted.export(tmp_path / "out", target="c5416", speakers=["ljspeech"]) == ["ljspeech"]


@pytest.mark.parametrize(("board", "recipe"), [(C5402, "vq"), (C5416, "neural")])
def test_it_finds_the_same_observations_in_the_assemblys_state(counted, say, tmp_path, board, recipe):
    """The C runs on the PC, and is given the simulated verifier's words after each frame."""
    system, samples = System.named(recipe), np.r_[say("47"), (5000 * np.sin(np.arange(3000))).astype(np.int16)]
    kernels, states = Kernels(plan := Plan.of(board, system, {}, rate=12000)), []
    kernels.start()
    for n, hop in enumerate(np.split(samples[: len(samples) // 120 * 120], len(samples) // 120)):
        kernels.listen(hop)
        states += [kernels.machine.read(kernels.verifier, plan.state["verifier"])] * (n >= 2)
    np.array(states).tofile(tmp_path / "states")

    counted.export_unit(out := tmp_path / "out", "front", target=board.name, recipe=recipe)
    sources = Path(__file__).with_name("beside_assembly.c"), out / "vox54_core/observer.c"
    program = build(tmp_path / "run", sources, f"-iquote{out}/vox54_core", "-DVOX54_ASSEMBLY")
    found = np.loadtxt(output_of(program, tmp_path / "states").splitlines())
    np.testing.assert_array_equal(found, native.Session(system.front_end.bare).observe(samples))


def test_a_unit_whose_prompt_code_is_wrong_never_starts(counted, tmp_path):
    counted.export_unit(tmp_path, "front", target="c5416")
    for right, status in (("token[EXTRA_Q7] + loudness_q7", 0), ("token[EXTRA_Q7] + 1", 2)):
        source = tmp_path / "vox54_core/prompt.c"
        source.write_text(source.read_text().replace("token[EXTRA_Q7] + loudness_q7", right))
        output_of("make", "-sBC", tmp_path, "-f", "c5416.mak", "firmware", "CFLAGS=-O0")
        assert subprocess.run([tmp_path / "firmware", "test"], capture_output=True).returncode == status
