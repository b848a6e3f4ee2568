"""The assembly gives the native build's words, and keeps to the rules of TI's C."""

import re
import subprocess
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, reject, settings
from hypothesis import strategies as st

import vox54
from tests.support.signals import NOT_VOICE, extremes, generated, not_voice
from tools.assets.assemble import assemble_image
from vox54.core import native
from vox54.systems.system import System
from vox54.targets.c54x.boards import BOARDS, C5402, C5416
from vox54.targets.c54x.image import IMAGES
from vox54.targets.c54x.includes import sizes_header
from vox54.targets.c54x.kernels import Kernels
from vox54.targets.c54x.layout import split_longs
from vox54.targets.c54x.memory import Plan
from vox54.targets.c54x.simulation import STAGES, compare

each_board = pytest.mark.parametrize("board", BOARDS.values(), ids=BOARDS)


@pytest.fixture
def plan_of(people, speaker_in):
    def plan(board, *names):
        speakers = [speaker_in(people, name) for name in names]
        return Plan.of(board, speakers[0].system, {speaker.name: speaker.model for speaker in speakers})

    return plan


def invented(board, system, count=1):
    """Models of the test signal, with a duration penalty and a threshold."""
    vectors = native.Session(system.struct).listen(native.known_signal(), ["vectors"])["vectors"]
    trained = [
        system.matcher.train([np.resize(vectors[n::count], (400, system.recipe.width))]).parameters
        for n in range(count)
    ]
    return Plan.of(board, system, {str(n): system.model(parameters, 500, 700) for n, parameters in enumerate(trained)})


@pytest.fixture(scope="module")
def plans():
    return [invented(board, System.named(recipe)) for board in BOARDS.values() for recipe in ("vq", "vq-plain")]


@pytest.mark.parametrize("image", IMAGES, ids=lambda image: image.path.stem)
def test_the_shipped_image_is_current(binutils, tmp_path, image):
    assert assemble_image(image, tmp_path / "new.out").read_bytes() == image.path.read_bytes(), "make images"


@pytest.mark.parametrize("image", IMAGES, ids=lambda image: image.path.stem)
def test_the_header_has_the_sizes_of_the_assembly(image):
    arrays = re.findall(r"(fx_word|fx_long) \w+\[(\d+)\]", sizes_header(image.variant))
    sizes = [int(length) * (2 if kind == "fx_long" else 1) for kind, length in arrays]
    assert sizes == [image.program.symbols[name] for name in ("VERIFIER_WORDS", "RESAMPLER_WORDS")]


def test_the_assembler_stops_at_a_constant_that_the_code_cannot_take(binutils, tmp_path, monkeypatch, capfd):
    monkeypatch.setattr(native.CONSTANTS, "MASK_SLOPE_Q3", 6)
    with pytest.raises(subprocess.CalledProcessError):
        assemble_image(IMAGES[0], tmp_path / "new.out")
    assert "must be rewritten" in capfd.readouterr().err


@each_board
@pytest.mark.parametrize("name", ["a", "plain"])
def test_on_speech(plan_of, attempts, board, name):
    plan, verdicts = plan_of(board, name), set()
    for clip in attempts[::4]:
        found = compare(Kernels(plan), vox54.load(clip, to_rate=plan.codec_rate))
        assert found.mismatches == {}
        assert min(found.words[stage] for stage in STAGES) > 0
        verdicts.add(found.outcomes[0]["verdict"])
    assert verdicts >= {0, 1}


def test_on_several_claims_and_speech_longer_than_an_accumulator(plan_of, readers):
    found = compare(Kernels(plan_of(C5416, "a", "b", "c")), vox54.load(readers / "minutes", to_rate=12000))
    assert found.mismatches == {}
    assert found.words["features"] > 8192 * 38


@pytest.mark.parametrize("name", extremes())
def test_on_silence_and_full_scale(plans, name):
    assert [compare(Kernels(plan), extremes(16000)[name]).mismatches for plan in plans] == [{}] * 4


@pytest.mark.parametrize("name", NOT_VOICE)
@pytest.mark.parametrize("phrase", [False, True])
def test_on_what_is_not_voice(demo, name, phrase):
    samples = not_voice(vox54.load(demo / "test/john/1.ogg", to_rate=12000), 12000, name)
    assert compare(Kernels(invented(C5416, System.named("vq", phrase), 2)), samples).mismatches == {}


def test_the_network_forgets_a_false_start(demo):
    samples = not_voice(vox54.load(demo / "test/john/1.ogg", to_rate=12000)[:24000], 12000, "between noises")
    found = compare(Kernels(invented(C5416, System.named("neural"))), samples[:72000])
    assert (found.mismatches, found.words["score"]) == ({}, 4)


def test_the_worst_frame_of_vq_is_within_its_budget(plan_of, attempts):
    found = compare(Kernels(plan_of(C5416, "a")), vox54.load(attempts[0], to_rate=12000))
    assert sum(found.worst_frame.values()) <= 33_000


@given(generated(), st.integers(0, 3), st.integers(0, 99))
def test_on_generated_signals_whatever_junk_is_in_memory(plans, samples, which, junk):
    assert compare(Kernels(plans[which], junk), samples).mismatches == {}


@given(st.data())
@settings(max_examples=25)
def test_on_generated_recipes(demo, recipe_file, data):
    draw = data.draw
    rate, bands = draw(st.sampled_from([4000, 7919, 8000, 12000, 16000])), draw(st.integers(12, 32))
    frame = draw(st.one_of(st.just(384), st.integers(max(32, rate // 200), 384)))
    recipe = recipe_file(
        'base = "vq-plain"',
        rate=rate,
        frame=frame,
        hop=draw(st.integers(rate // 200, min(frame, rate // 40))),
        bands=bands,
        cepstra=draw(st.integers(8, min(bands - 1, 20))),
        pre_emphasis=draw(st.sampled_from([0, 0.95, 0.99])),
        floor_db=draw(st.sampled_from([35, 96])),
        codebook_size=draw(st.sampled_from([4, 12, 32])),
        **{key: draw(st.booleans()) for key in ("dc_removal", "masking", "loudness", "deltas", "running_mean")},
    )
    try:
        plan = invented(draw(st.sampled_from([C5402, C5416])), System.named(recipe), 2)
    except vox54.Vox54Error:
        reject()
    samples = np.r_[
        vox54.load(demo / "test/john/1.ogg", to_rate=plan.codec_rate)[: 2 * plan.codec_rate], draw(generated())
    ]
    assert compare(Kernels(plan), samples).mismatches == {}


def test_it_refuses_what_only_the_c_has(recipe_file):
    system = System.named(recipe_file('base = "vq-plain"\nstreams = ["lpc"]'))
    with pytest.raises(vox54.Vox54Error, match="refused the recipe"):
        Kernels(replace(invented(C5416, system), assembly=True)).start()


def test_a_tie_goes_to_the_earlier_codeword():
    background = dict(System.named("vq").background)
    background["codebook"] = np.tile(background["codebook"][:16], (8, 1))
    system = System(System.named("vq").recipe, background)
    assert compare(Kernels(invented(C5416, system)), native.known_signal()[:20000]).mismatches == {}


@given(
    st.integers(1 - 2**31, 2**31 - 1),
    st.integers(1, 2**31 - 1),
    st.integers(0, 30),
    st.integers(1, 8192),
    st.integers(0, 3),
)
@settings(max_examples=300)
def test_any_accumulator_gives_the_score_of_exact_arithmetic(plans, total, weight, smaller, frames, which):
    kernels, [model] = Kernels(plans[which]), plans[which].models.values()
    kernels.start()
    total >>= smaller
    kernels.machine.write(kernels.claim_field(0, "sum"), [*split_longs([total, weight]), frames])

    def divided(top, bottom):
        return np.sign(top) * (abs(top) // bottom)

    if which % 2:
        raw = min(divided(weight << 14, max(total, 1)), 32767)
    else:
        ratio = np.clip(divided(total << 16, weight), -32767, 32767)
        raw = np.clip((ratio - model["voice"]["centre_q16"]) * model["voice"]["scale_q10"] + 512 >> 10, -32768, 32767)
    missing = max(0, plans[which].system.struct["ample_frames"] - frames)
    assert kernels.outcome(0)["score_q10"] == max(raw - 700 * missing // frames, -32768)


def test_chunks_of_any_size_give_the_same_result(plans):
    whole, kernels, rng = (
        compare(Kernels(plans[0]), native.known_signal()),
        Kernels(plans[0]),
        np.random.default_rng(54),
    )
    kernels.start()
    for chunk in np.split(native.known_signal(), np.cumsum(rng.integers(0, 400, 300))):
        kernels.listen(chunk[:400])
    assert [kernels.outcome(0)] == whole.outcomes


@pytest.mark.parametrize(("board", "recipe"), [(C5402, "vq"), (C5416, "vq"), (C5416, "neural")])
@pytest.mark.parametrize("sxm", [0, 0x100])
def test_calls_keep_what_c_expects_and_write_only_their_own_memory(board, recipe, sxm):
    kernels = Kernels(invented(board, System.named(recipe)))
    machine, kept = kernels.machine, {"ar1": 0x1111, "ar6": 0x6666, "ar7": 0x7777, "st0": 0x1A5, "st1": 0x6800 | sxm}
    for name, value in (kept | {"bk": 77, "brc": 9}).items():
        machine[name] = value
    before = machine.data.copy()
    kernels.start()
    for chunk in np.split(native.known_signal()[:12000], 100):
        kernels.listen(chunk)
    assert kernels.outcome(0)["weight"] > 0

    assert {name: machine[name] for name in kept} == kept
    assert kernels.stack_top - machine.cpu.lowest_sp <= 16
    stack = slice(machine.cpu.lowest_sp, kernels.stack_top)
    own = np.r_[:0x20, stack, kernels.claims : kernels.chunk + 120, kernels.verifier : kernels.resampler + 128]
    assert np.setdiff1d(np.flatnonzero(machine.data != before), own).tolist() == []


@each_board
@pytest.mark.parametrize("fault", ["misaligned", "another model", "fft", "frame", "bands", "cepstra"])
def test_a_refused_start_lets_nobody_in(recipe_file, board, fault):
    larger = {"fft": 1024, "frame": 385, "bands": 33, "cepstra": 21}
    system = System.named(recipe_file('base = "vq-plain"', **{key: larger[key] for key in larger if key == fault}))
    plan = replace(invented(board, system), assembly=True)
    if fault == "another model":
        plan = replace(plan, system=System.named("vq"))
    kernels = Kernels(plan)
    verifier = kernels.verifier - 128 * (fault == "misaligned")
    assert kernels.call("start", verifier, kernels.recipe, kernels.claims, 1) == 0

    all_but_the_stack = slice(kernels.claims, kernels.resampler + 128)
    before = kernels.machine.data[all_but_the_stack].copy()
    kernels.call("listen", verifier, kernels.chunk, 1000)
    results = [
        kernels.call(name, verifier, kernels.claims)
        for name in ("decide", "score_q10", "speech_frames", "heard_enough")
    ]
    assert results == [1, -32768, 0, 0]
    np.testing.assert_array_equal(kernels.machine.data[all_but_the_stack], before)


@each_board
def test_the_resampler_passes_nothing_at_a_wrong_rate(board):
    kernels = Kernels(invented(board, System.named("vq")))
    for codec_rate, recipe_rate in [
        (8000, 12000),
        (kernels.plan.codec_rate, 11025),
        (kernels.plan.codec_rate + 2**16, 12000),
    ]:
        kernels.machine.write(kernels.recipe + 2, split_longs(recipe_rate))
        assert not kernels.call(
            "start_resampler", kernels.resampler, kernels.filter, kernels.recipe, *split_longs(codec_rate)
        )
        assert kernels.call("resample", kernels.resampler, kernels.chunk, 100) == 0


@pytest.mark.parametrize(
    ("board", "rate"), [(C5402, 8000), (C5402, 16000), (C5402, 44100), (C5416, 11025), (C5416, 16000), (C5416, 48000)]
)
def test_the_resampler_gives_the_words_of_the_c_from_any_codec_in_any_chunks(board, rate):
    kernels, rng = Kernels(replace(invented(board, System.named("vq")), chosen_rate=rate)), np.random.default_rng(54)
    samples = np.r_[rng.choice([-32768, 32767], 2000), native.known_signal()[:2000]].astype(np.int16)
    kernels.start()
    for chunk in np.split(samples, np.cumsum(rng.integers(0, kernels.plan.chunk + 1, 200))):
        kernels.listen(chunk)
    expected = native.resample(kernels.plan.resampling_filter, samples)
    np.testing.assert_array_equal(kernels.take_taps()["resampler"], expected)


def test_the_c5402s_resampler_is_within_its_budget(plans):
    assert compare(Kernels(plans[0]), native.known_signal()[:4000]).worst_frame["resampler"] <= 7000
