"""The C equals the bit-true model in every word, at every stage, on every back end that this CPU has."""

import re

import numpy as np
import pytest
from hypothesis import given, reject
from hypothesis import strategies as st

import vox54
from tests.support.signals import NOT_VOICE, extremes, generated, not_voice
from vox54.recipes.analysis import WINDOWS
from vox54.recipes.recipe import STREAMS
from vox54.reference import bit_true

RATES = {"vq": 12000, "vq-plain": 11025}
STAGES = ["dc", "window", "fft", "mel", "cepstrum", "speech", "features", "score"]


def assert_exact(found):
    assert {stage.name: stage.mismatches for stage in found.stages if stage.mismatches} == {}


@pytest.mark.parametrize("recipe", RATES)
def test_on_speech_longer_than_an_accumulator(readers, recipe):
    found = vox54.check(readers / "minutes", recipe=recipe)
    assert_exact(found)
    assert [stage.name for stage in found.stages] == STAGES
    assert found.stages[-2].words > bit_true.ACCUMULATOR_FRAMES * (38 if recipe == "vq" else 18)
    least = {"dc": 70, "window": 66, "fft": 68, "mel": 56, "cepstrum": 55, "features": 35}
    assert [stage for stage in found.stages if stage.name in least and stage.snr_db < least[stage.name]] == []


@pytest.mark.parametrize("recipe", RATES)
def test_the_score_is_near_the_ideal_one(demo, recipe):
    """On one voice: over several, the score is near zero, where an SNR says nothing."""
    assert vox54.check(demo / "test/john/1.ogg", recipe=recipe).stages[-1].snr_db > 30


@pytest.mark.parametrize("recipe", RATES)
@pytest.mark.parametrize("name", extremes())
def test_on_silence_and_full_scale(recipe, name):
    assert_exact(vox54.check(extremes(48000)[name], recipe=recipe, rate=RATES[recipe]))


@pytest.mark.parametrize("name", NOT_VOICE)
@pytest.mark.parametrize("phrase", [False, True])
def test_on_what_is_not_voice(demo, name, phrase):
    samples = not_voice(vox54.load(demo / "test/john/1.ogg", to_rate=12000), 12000, name)
    assert_exact(vox54.check(samples, phrase=phrase, rate=12000))


@given(generated(), st.sampled_from(list(RATES)))
def test_on_generated_signals(samples, recipe):
    assert_exact(vox54.check(samples, recipe=recipe, rate=RATES[recipe]))


@given(st.data())
def test_on_generated_recipes(demo, recipe_file, data):
    draw = data.draw
    rate, fft = draw(st.sampled_from([8000, 11025, 12000, 16000])), draw(st.sampled_from([128, 256, 512, 1024]))
    frame, bands = draw(st.integers(rate // 200, fft)), draw(st.integers(12, 64))
    streams = draw(st.lists(st.sampled_from(STREAMS), min_size=1, unique=True))
    sdc = "-".join(str(draw(st.integers(1, most))) for most in (8, 3, 8, 7))
    recipe = recipe_file(
        f'base = "vq-plain"\nstreams = {streams}\nsdc = "{sdc}"\nwindow = "{draw(st.sampled_from(list(WINDOWS)))}"',
        lpc_order=draw(st.integers(4, 31)),
        rate=rate,
        fft=fft,
        frame=frame,
        hop=draw(st.integers(rate // 200, min(frame, rate // 40))),
        bands=bands,
        cepstra=draw(st.integers(8, min(bands - 1, 31))),
        pre_emphasis=draw(st.sampled_from([0, 0.95, 0.99])),
        floor_db=draw(st.sampled_from([35, 96])),
        codebook_size=draw(st.sampled_from([4, 12, 32])),
        **{
            key: draw(st.booleans())
            for key in ("dc_removal", "masking", "loudness", "deltas", "double_deltas", "running_mean")
        },
    )
    samples = np.r_[vox54.load(demo / "test/john/1.ogg", to_rate=rate)[: 4 * rate], draw(generated())]
    try:
        assert_exact(vox54.check(samples, recipe=recipe, rate=rate))
    except vox54.Vox54Error as error:
        if not re.search("holds no FFT bin|the number of", str(error)):
            raise
        reject()


@pytest.mark.parametrize(("function", "stage"), [("dc", "dc"), ("log2_q10", "mel"), ("decision", "score")])
def test_check_names_the_first_stage_that_differs(demo, cli, monkeypatch, function, stage):
    right = getattr(bit_true, function)
    monkeypatch.setattr(bit_true, function, lambda *arguments: right(*arguments) + 1)
    status, output, _ = cli("check", demo / "test/john/1.ogg")
    assert status == 1
    assert output.endswith(f"The first stage that differs is {stage}.\n")
