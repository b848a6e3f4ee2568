"""Where an int has 16 bits and statics start as junk, the core gives the host's words."""

import re
import shutil
from pathlib import Path

import numpy as np
import pytest

import vox54
from tests.support.compiling import CC, CORE, output_of
from tests.support.doors import Door
from tests.support.networks import small_recipe
from tests.support.signals import extremes
from tools.sets import ROOT
from vox54.core import native
from vox54.frontend.resampling import filter_struct
from vox54.systems.system import System
from vox54.targets.c54x.boards import C5402, C5416
from vox54.targets.c54x.declarations import state_words

HERE = Path(__file__).parent
AVR_GCC = "avr-gcc", "-mmcu=atmega1284p", "-O2", "-std=c89", "-Wall", "-Wextra", "-Wconversion", "-Werror"
ALL_THE_RAM = "-Wl,--defsym=__stack=0xFEFF,--defsym=__DATA_REGION_LENGTH__=0xFE00"
STAGES = "windowed", "power", "logs_q10", "cepstra_q9", "predicted_q11"


@pytest.fixture
def avr(needs):
    needs(shutil.which("avr-gcc") and Path("/usr/include/simavr").is_dir(), "gcc-avr, avr-libc and libsimavr-dev")


@pytest.mark.parametrize("recipe", ["vq", "vq-plain", "gmm", "sdc-gamma", "lpc-chmm", "hybrid-nn", "dtw", "neural"])
def test_every_stage_on_speech_and_extremes(avr, speaker_in, readers, tmp_path, recipe):
    store, chosen = vox54.Store(tmp_path / "voices.db"), small_recipe(tmp_path) if recipe == "neural" else recipe
    store.enroll("one", readers / ("word/enroll/a" if recipe == "dtw" else "enroll/a"), recipe=chosen)
    speaker = speaker_in(store, "one")
    board = C5402 if recipe.startswith("vq") else C5416  # the first resamples, and only the second holds the rest
    store.export(tmp_path, target=board.name)
    codec_rate = board.codec_rate(speaker.system.rate)
    sources = HERE / "on_avr.c", *tmp_path.glob("vox54_core/*.c")
    output_of(*AVR_GCC, ALL_THE_RAM, f"-I{tmp_path}", f"-I{tmp_path}/vox54_core", *sources, "-o", tmp_path / "core.elf")
    output_of(CC, "-O2", HERE / "run_avr.c", "-lsimavr", "-lelf", "-o", tmp_path / "run_avr")

    speech = vox54.load(readers / "test/a", to_rate=codec_rate)[: 9 * codec_rate // 4]
    samples = np.concatenate([speech, *(signal[-500:] for signal in extremes(2000).values())])
    np.r_[[len(samples)], samples].astype("<i2").tofile(tmp_path / "input")
    output_of(tmp_path / "run_avr", tmp_path / "core.elf", tmp_path / "input", tmp_path / "output")

    session = native.Session(speaker.system.struct, [speaker.model])
    tapped = session.listen(
        native.resample(filter_struct(codec_rate, speaker.system.rate), samples), [*STAGES, "voiced", "vectors"]
    )
    vectors = iter(tapped["vectors"])
    frames = [
        np.r_[*(tapped[stage][n] for stage in STAGES if tapped[stage].size), next(vectors) if voiced else []]
        for n, voiced in enumerate(tapped["voiced"])
    ]
    expected = np.r_[1, native.known_signal()[:3000], 1, 1, *frames, session.outcomes()[0].tolist()]
    assert len(tapped["vectors"]) > speaker.system.struct["least_frames"]
    np.testing.assert_array_equal(np.fromfile(tmp_path / "output", "<i4"), expected)


def test_a_units_attempt_gives_the_hosts_bytes(avr, guarded, demo, tmp_path):
    guarded.enroll("Zoë", demo / "enroll/john", recipe="vq-plain")
    guarded.grant("Zoë", 2)
    guarded.export_unit(tmp_path, "front", target="c5416", recipe="vq-plain")
    door, speech = Door(guarded, System.named("vq-plain")), vox54.load(demo / "enroll/john")[:28000]
    door.counter = iter([0xFEDCBA98])
    assert door.attempt("Zoë", speech) == "opened"

    sources = HERE / "door_on_avr.c", *tmp_path.glob("vox54_core/*.c")
    output_of(*AVR_GCC, ALL_THE_RAM, f"-I{tmp_path}", f"-I{tmp_path}/vox54_core", *sources, "-o", tmp_path / "core.elf")
    output_of(CC, "-O2", HERE / "run_avr.c", "-lsimavr", "-lelf", "-o", tmp_path / "run_avr")
    samples = np.r_[speech, -32768].astype("<i2").tobytes()
    (tmp_path / "input").write_bytes(b"".join([*door.answered[:-1], samples, door.answered[-1]]))
    output_of(tmp_path / "run_avr", tmp_path / "core.elf", tmp_path / "input", tmp_path / "output")
    assert (tmp_path / "output").read_bytes() == b"".join(door.sent) + b"\0"


def helpers_of(source, *flags):
    output_of(*AVR_GCC, *flags, "-c", source, "-o", source.with_suffix(".o"))
    needed = re.findall(r"U (\w+)", output_of("avr-nm", source.with_suffix(".o")))
    narrow = r"__(do_\w+|tablejump2__|[us]{0,2}mul\w{0,3}[hs]i3|u?divmod[hs]i4|neg[hs]i2)"  # integers of 16 and 32 bits
    return [name for name in needed if not re.fullmatch(narrow, name)]


def test_the_core_needs_no_heap_float_or_64_bit_helper(avr, tmp_path):
    limits = re.sub(
        r"MAX_MEMORY \d+", "MAX_MEMORY 999", (ROOT / "dsp/include/vox54_limits.h").read_text()
    )  # or it is too large
    (tmp_path / "core.c").write_text(limits + "".join(f'#include "{source}"\n' for source in CORE))
    assert helpers_of(tmp_path / "core.c", f"-I{ROOT}/fixedpoint", f"-I{ROOT}/dsp", f"-I{ROOT}/dsp/include") == []

    (tmp_path / "greedy.c").write_text(
        "#include <stdlib.h>\nvoid *f(float x, long long y) { return malloc((size_t)(x * x) + (size_t)(1 / y)); }"
    )
    assert {"malloc", "__mulsf3", "__divdi3"} <= set(helpers_of(tmp_path / "greedy.c"))


def test_the_counted_size_of_the_state_is_the_compilers(avr, store, tmp_path):
    """A pointer has 16 bits here too. The C54x adds a word of padding here and there."""
    store.export(tmp_path, speakers=["john"], target="c5402")
    (tmp_path / "sizes.c").write_text(
        '#include "vox54_core/vox54.h"\nvox54_verifier verifier;\nvox54_resampler resampler;\nvox54_claim claim;\n'
    )
    helpers_of(tmp_path / "sizes.c")
    sizes = re.findall(r"(\w+) C (\w+)", output_of("avr-nm", tmp_path / "sizes.o"))
    limits = re.findall(r"#define (VOX54_M\w+) (\d+)", (tmp_path / "vox54_core/vox54_limits.h").read_text())
    counted = state_words({name: int(value) for name, value in limits})
    assert {name: 0 <= counted[name] - int(size, 16) // 2 <= 12 for size, name in sizes} == dict.fromkeys(counted, True)
