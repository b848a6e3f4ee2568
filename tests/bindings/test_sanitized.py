"""No input overflows the core or strays outside an array, on any back end."""

from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings

import vox54
from tests.support.compiling import build, make, output_of
from tests.support.signals import extremes, generated
from tools.sets import ROOT
from vox54.core import native
from vox54.storage.database import transaction

LARGEST = """
base = "vq-plain"
rate = 16000
frame = 1024
hop = 400
fft = 1024
bands = 64
cepstra = 31
pre_emphasis = 0.99
floor_db = 96
dc_removal = false
loudness = true
deltas = true
running_mean = true
codebook_size = 16
streams = ["mfcc", "lpcc"]
lpc_order = 31
"""
FULL_AND_ODD = 'base = "vq-plain"\nrate = 8000\nframe = 127\nhop = 127\nfft = 128\nbands = 15\ncepstra = 13'

SHIFTED = 'base = "vq-plain"\nstreams = ["lpc", "lpcc", "sdc"]\nsdc = "10-3-7-10"\nlpc_order = 4\ndouble_deltas = true'
CUSTOM = {"largest": LARGEST, "odd": FULL_AND_ODD, "shifted": SHIFTED}
EXCERPTS = 8


@pytest.fixture(scope="session")
def backends(tmp_path_factory):
    folder = tmp_path_factory.mktemp("backends")
    return [build(folder / f"{source.stem}.o", [source], "-c") for source in (ROOT / "bindings").glob("*.c")]


@pytest.mark.parametrize("recipe", ["vq", "gmm", "sdc-gamma", "lpc-chmm", "hybrid-nn", "dtw", "neural", *CUSTOM])
def test_extremes_and_generated_signals_raise_no_finding(backends, demo, tmp_path, recipe_file, recipe):
    store, export = vox54.Store(tmp_path / "voices.db"), tmp_path / "export"
    speech = vox54.load(demo / "enroll/john")
    takes = np.split(speech[:66000], 3) if recipe == "dtw" else speech
    store.enroll("john", takes, recipe=recipe_file(CUSTOM[recipe]) if recipe in CUSTOM else recipe, rate=11025)
    store.export(export)
    with transaction(store.path) as database:
        [john] = database.speakers()

    voices = vox54.load(demo / "enroll", to_rate=john.system.rate)
    excerpts = [part[: 2 * john.system.rate] for part in np.array_split(voices, EXCERPTS)]
    signals = [*extremes(12001).values(), voices[: 12 * john.system.rate], *excerpts]
    settings(max_examples=20)(given(generated())(lambda samples: signals.append(samples)))()
    paths, expected = [tmp_path / f"{n}.raw" for n in range(len(signals))], []
    for samples, path in zip(signals, paths, strict=True):
        samples.tofile(path)
        session = native.Session(john.system.struct, [john.model])
        session.listen(samples)
        expected.append([str(session.outcomes()["score_q10"][0])] * len(native.BACKENDS))
    # Only real speech is sure to be scored. What hypothesis generates varies with the modules that have been imported.
    assert len({scores[0] for scores in expected[len(extremes()) + 1 :][:EXCERPTS]}) > EXCERPTS / 2

    program = build(tmp_path / "sanitized", [Path(__file__).with_name("sanitized.c"), *backends], f"-I{export}")
    assert [line.split() for line in output_of(program, *paths).splitlines()] == expected

    make(export)  # here the state is cut to the recipe's own sizes
    for path in paths[: len(extremes()) + 1]:
        output_of(export / "example", "john", path, statuses=(0, 1, 3))
