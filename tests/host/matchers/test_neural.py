"""The network in C, in assembly and in its bit-true model; and what it costs."""

import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import vox54
from tests.support.networks import SMALL, background_with, shapes
from tests.support.signals import extremes, generated
from vox54.core import native
from vox54.matchers.neural import SHIPPED
from vox54.systems.recipes import read_recipe
from vox54.systems.system import System
from vox54.targets.c54x.boards import C5416
from vox54.targets.c54x.kernels import Kernels
from vox54.targets.c54x.memory import Plan
from vox54.targets.c54x.simulation import compare


def plan_of(system, *voices):
    models = [system.model(system.matcher.train([vectors]).parameters, 500, 0) for vectors in voices]
    return Plan.of(C5416, system, {str(n): model for n, model in enumerate(models)})


@pytest.fixture(scope="module")
def speech(demo):
    return vox54.load(demo / "test/john/1.ogg", to_rate=12000)[:24000]


@given(shapes(), st.tuples(*[st.sampled_from([0, 1, 6, 8, 16])] * 3), st.integers(0, 99), generated())
@settings(max_examples=25)
def test_any_network_gives_the_same_words_everywhere(speech, shapes, shifts, seed, signal):
    system, samples = System(read_recipe("neural"), background_with(shapes, shifts, seed)), np.r_[speech, signal]
    vectors = native.Session(system.struct).listen(samples, ["vectors"])["vectors"]
    voice = system.matcher.train([vectors[:50]]).parameters
    for backend in native.BACKENDS:
        session = native.Session(system.struct, [system.model(voice, 0, 0)], backend)
        session.listen(samples)
        assert session.outcomes()["score_q10"][0] == system.matcher.bit_true_score_q10(voice, vectors)
    assert compare(Kernels(plan_of(system, vectors[:50], vectors[50:]), seed), samples).mismatches == {}


def test_the_assembly_on_speech_longer_than_an_accumulator(readers, speech):
    system = System(read_recipe("neural"), background_with(SMALL))
    plan = plan_of(system, system.front_end.vectors(speech))
    found = compare(Kernels(plan), vox54.load(readers / "minutes", to_rate=12000))
    assert (found.mismatches, found.words["features"] > 8192 * 64) == ({}, True)


def test_the_assembly_of_the_shipped_network_on_extremes(speech):
    system = System.named("neural")
    samples = np.concatenate([speech[:12000], *extremes(2400).values()])
    assert compare(Kernels(plan_of(system, system.front_end.vectors(speech))), samples).mismatches == {}


@pytest.mark.parametrize("change", [{"running_mean": True}, {"loudness": True}, {"matcher": "vq-plain"}])
def test_the_assembly_refuses_other_vectors_and_matchers(speech, change):
    usual = System.named("neural")
    kernels = Kernels(plan_of(usual, usual.front_end.vectors(speech)))
    without_cmn = {name: array for name, array in background_with(SMALL[:1]).items() if name != "usual"}
    other = Kernels(Plan(C5416, System(read_recipe("neural", change), without_cmn), {}, True))
    recipe = other.machine.read(other.recipe, 50)
    assert kernels.call("start", kernels.verifier, kernels.recipe, kernels.claims, 0) == 1
    kernels.machine.write(kernels.recipe, recipe)
    assert kernels.call("start", kernels.verifier, kernels.recipe, kernels.claims, 0) == 0


def test_it_fits_the_c5416_in_80_mips_with_under_300_words_a_speaker():
    profile = vox54.profile(recipe="neural")
    assert (profile.fits, profile.basis, profile.mips <= 80) == (True, "simulated", True)
    assert {item.memory for item in profile.memory} == {"data", "program"}
    assert next(item.words for item in profile.memory if item.name == "speakers") < 300
    assert SHIPPED.stat().st_size < 10**6


def test_the_time_delay_branch_hardly_hears_the_microphone(readers):
    """The microphone here tilts the spectrum by 12 dB from end to end."""
    system = System.named("neural")
    vectors = system.front_end.vectors(vox54.load(min((readers / "enroll/a").iterdir()), to_rate=12000))
    moved = []
    for branch in system.matcher.network:
        plain, tilted = (
            branch.frame_embeddings(system.matcher.inputs(branch, heard), whole=True).mean(0)
            for heard in (vectors, vectors + np.linspace(64, -64, 64).round())
        )
        moved.append(np.linalg.norm(tilted - plain) / np.linalg.norm(plain))
    assert moved[1] < min(0.2, moved[0])


@pytest.mark.parametrize(
    "shapes",
    [
        [SMALL[1], SMALL[1]],
        [(SMALL[1][0]._replace(taps=8), SMALL[1][1])],
        [(SMALL[1][0], SMALL[1][1]._replace(period=6))],
        [(SMALL[1][0], SMALL[1][1]._replace(outputs=208))],
    ],
    ids=["two means", "a window that could overflow", "an odd period", "too large"],
)
def test_a_table_that_the_c_cannot_run_is_refused(tmp_path, recipe_file, shapes):
    np.savez(tmp_path / "bad.npz", **background_with(shapes))
    with pytest.raises(vox54.Vox54Error, match="is damaged, or was not made by vox54"):
        System.named(recipe_file('base = "neural"\nbackground = "bad.npz"'))


def test_a_c5402_is_refused_with_the_cure(cli, demo):
    cli("enroll", "john", demo / "enroll/john", "--recipe", "neural")
    for command in (["export", "-o", "door"], ["simulate", "john", demo / "test/john/1.ogg"]):
        status, _, error = cli(*command, "--target", "c5402")
        assert (status, "all of it fits --target c5416" in error) == (2, True)


def test_users_need_no_torch(demo, tmp_path):
    script = (
        "import sys, vox54; vox54.Store(sys.argv[1]).enroll('a', sys.argv[2], recipe='neural'); print(*sys.modules)"
    )
    modules = subprocess.check_output([sys.executable, "-c", script, tmp_path / "db", demo / "enroll/john"], text=True)
    assert {"vox54.training.site_compensation", "torch"} & set(modules.split()) == {"vox54.training.site_compensation"}


def test_a_background_of_ones_own_keeps_the_network(shared, tmp_path, recipe_file, monkeypatch):
    monkeypatch.setattr("vox54.training.site_compensation.SITES", 30)
    (speech := tmp_path / "speech").mkdir()
    for folder in sorted((shared / "speech/background").glob("ocean*"))[:22]:
        (speech / folder.name).symlink_to(folder)
    recipe = recipe_file('base = "neural"\nbackground = "mine.npz"')
    vox54.build_background(speech, tmp_path / "mine.npz", recipe=recipe)
    mine, shipped = System.named(recipe).background, System.named("neural").background
    changed = {name for name in shipped if not np.array_equal(mine[name], shipped[name])}
    assert changed == {"mean_voice", "covariance", "to_site"}

    with pytest.raises(vox54.Vox54Error, match="trained for the built-in settings"):
        vox54.build_background(speech, tmp_path / "mine.npz", recipe=recipe_file('base = "neural"', bands=48))
