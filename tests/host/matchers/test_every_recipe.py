"""Every recipe works with every command, on free speech and on a phrase."""

import json
import re

import numpy as np
import pytest

import vox54
from tests.support.compiling import make, output_of
from tests.support.signals import extremes, not_speech
from tools.figures.floating import both_scores
from tools.sets import PHRASES, SPEECH
from vox54.cli.common import STATUS
from vox54.recipes.files import BUILT_IN
from vox54.systems.system import System
from vox54.thresholds.prior import measured_prior
from vox54.thresholds.probes import Probes
from vox54.thresholds.site import Site

IN_ASSEMBLY = "vq", "vq-plain", "neural"
FREE = [name for name in BUILT_IN if name != "dtw"]
CASES = [*((name, False) for name in FREE), *((name, True) for name in BUILT_IN)]
every_case = pytest.mark.parametrize(
    ("recipe", "phrase"), CASES, ids=[name + ", phrase" * phrase for name, phrase in CASES]
)


@pytest.fixture
def folders(readers, phrase):
    return (readers / "word/enroll", readers / "word/test") if phrase else (readers / "enroll", readers / "test-long")


@pytest.mark.parametrize(("recipe", "phrase"), [*((name, False) for name in FREE), ("vq", True), ("dtw", True)])
def test_from_enrolment_to_the_very_score_in_c(cli, tmp_path, folders, recipe, phrase):
    enroll, test = folders
    names = sorted(folder.name for folder in enroll.iterdir())[:4]
    for name in names[:2]:
        assert cli("enroll", name, enroll / name, "--recipe", recipe, *["--phrase"] * phrase)[0] == 0
    assert cli("calibrate", enroll / names[2])[0] == 0
    assert [(entry["recipe"], entry["phrase"]) for entry in json.loads(cli("list", "--json")[1])] == [
        (recipe, phrase)
    ] * 2

    own, other = (sorted((test / name).iterdir())[0] for name in (names[0], names[3]))
    assert json.loads(cli("identify", own, "--json")[1])["ranking"][0]["speaker"] == names[0]
    assert cli("verify", names[0], other)[0] == 1

    assert cli("export", "-o", "out", "--target", "c5416")[0] == 0
    assert "2 of 2 speakers agree" in make(tmp_path / "out", ["-O2", "-Werror"])
    output_of("make", "-s", "-C", "out", "-f", "c5416.mak", "firmware")
    for clip in (own, other):
        cli("samples", names[0], clip, "-o", "clip.raw")
        host = vox54.Store().verify(names[0], clip)
        output = output_of("out/example", names[0], "clip.raw", statuses=[STATUS[host.verdict]])
        assert [float(number) for number in re.findall(r"-?\d+\.\d+", output)] == [host.score, host.threshold]

    vox54.load(own, to_rate=12000)[:48000].tofile("short.raw")
    status, output, error = cli("simulate", names[0], "short.raw", "--rate", 12000, "--json")
    if recipe in IN_ASSEMBLY:
        assert json.loads(output)["mismatches"] == 0
    else:
        assert (status, "give it with --program" in error) == (2, True)
    assert cli("remove", names[1])[0] == 0
    assert vox54.Store().verify(names[0], own).score > vox54.Store().verify(names[0], other).score


@every_case
def test_the_c_equals_the_bit_true_model(readers, recipe, phrase):
    speech = vox54.load(readers / "test/b", to_rate=12000)[: 12000 * (1 if phrase else 8)]
    for samples in (speech, np.concatenate([speech, *extremes(3000).values()])):
        found = vox54.check(samples, recipe=recipe, phrase=phrase, rate=12000)
        assert (found.mismatches, found.stages[-1].name) == (0, "score")


@pytest.mark.parametrize("recipe", ["sdc-gamma", "mfcc-chmm", "dtw", "hybrid-nn", "neural"])
def test_and_on_speech_longer_than_an_accumulator(readers, recipe):
    assert vox54.check(readers / "minutes", recipe=recipe).mismatches == 0


@pytest.mark.parametrize(("recipe", "phrase"), [(name, name == "dtw") for name in BUILT_IN])
def test_fixed_point_scores_are_near_the_float_ones(read, recipe, phrase):
    """Noise of a fortieth of impostors' deviation widens it by a part in 3,000. docs/results/ has the error rates."""
    folders = PHRASES["zoom-in"] if phrase else (read / "enroll", read / "test-15s")
    fixed, floating, genuine = both_scores(System.named(recipe), *folders, people=4)
    wider = {"neural": 1 / 10, "sdc-gamma": 1 / 30}  # they measure 1/12, with weights of 4 and 5 bits, and 1/39
    scored, noise = np.isfinite(fixed), wider.get(recipe, 1 / 40)
    assert np.std(fixed[scored] - floating[scored]) < np.std(floating[scored & ~genuine]) * noise


@every_case
def test_no_noise_or_tone_is_accepted(tmp_path, folders, recipe, phrase):
    store, seconds = vox54.Store(tmp_path / "voices.db"), 1.2 if phrase else 6
    store.enroll("one", sorted(folders[0].iterdir())[0], recipe=recipe, phrase=phrase)
    noises = {path.name: vox54.load(path, to_rate=12000) for path in SPEECH.glob("noise/*")}
    accepted = []
    for name, samples in [*not_speech(12000, 6), *noises.items(), *extremes(72000).items()]:
        verifier = store.verifier("one")
        verifier.listen(samples[: int(12000 * seconds)])
        accepted += [name] * bool(verifier.result())
    assert accepted == []


@pytest.mark.parametrize("recipe", BUILT_IN)
def test_features_and_profile(demo, recipe):
    system, profile = System.named(recipe), vox54.profile(recipe=recipe)
    assert vox54.features(demo / "test/john/1.ogg", recipe=recipe).values.shape[1] == len(system.recipe.columns)
    assert profile.fits
    assert profile.basis == ("simulated" if recipe in IN_ASSEMBLY else "estimated")
    assert ("lpc" in [stage.name for stage in profile.stages]) == (system.recipe.order > 0)


@pytest.mark.parametrize("recipe", BUILT_IN)
@pytest.mark.parametrize("value", [0, 2047])
def test_vectors_that_never_change_give_a_defined_model(recipe, value):
    system = System.named(recipe)
    segments = [np.full((100, system.recipe.width), value, np.int16)] * 9
    trained = system.matcher.train(segments)
    [score] = system.scores([system.model(trained.parameters, 0, 0)], segments[0])
    assert score * 1024 == system.matcher.bit_true_score_q10(trained.parameters, segments[0])
    site, probes = Site.plain(system.recipe.analysis.bands), Probes.of({}, system.recipe.width)
    assert np.isfinite(measured_prior(system, trained.parameters, segments, site, probes)).all()


def test_an_export_has_only_its_own_matcher(demo, tmp_path):
    store = vox54.Store(tmp_path / "voices.db")
    for recipe, has, lacks in (("lpc-chmm", "lpc.c", "vq.c"), ("vq", "vq.c", "lpc.c")):
        store.enroll("john", demo / "enroll/john", recipe=recipe, replace=True)
        store.export(tmp_path)
        assert [(tmp_path / "vox54_core" / name).exists() for name in (has, lacks, "dtw.c")] == [True, False, False]
    assert "1 of 1 speakers agree" in make(tmp_path, ["-O0", "-Werror"])


def test_a_model_too_large_for_the_chip_names_the_cure(demo, tmp_path):
    store = vox54.Store(tmp_path / "voices.db")
    store.enroll("john", demo / "enroll/john", recipe="gmm")
    with pytest.raises(vox54.Vox54Error, match=r"mixtures = \d+ would fit one speaker; all of it fits --target c5416"):
        store.export(tmp_path / "out", target="c5402")
