"""Fuzzes what vox54 reads of its own making: models, backgrounds and key files. Each works, or gets one clear line."""

import sqlite3
from contextlib import closing, suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import vox54
from vox54.access.keys import read_key_file
from vox54.base.arrays import pack, unpack
from vox54.systems.recipes import read_recipe
from vox54.systems.system import System

RECIPES = "vq", "vq-plain", "sdc-gamma", "lpc-chmm", "dtw", "hybrid-nn", "neural"
SIZES = {
    "half the vectors": lambda a: a[: len(a) // 2] if a.ndim else a[None],
    "no vectors": lambda a: np.atleast_1d(a)[:0],
    "fewer columns": lambda a: np.atleast_2d(a)[:, :-2],
    "twice": lambda a: np.repeat(a, 2, 0),
    "flat": lambda a: np.ravel(a)[::2],
    "missing": lambda a: None,
}
VALUES = {
    "floats": lambda a: np.full(a.shape, np.nan),
    "text": lambda a: a.astype(str),
    "zeros": np.zeros_like,
    "negative": lambda a: np.full_like(a, -7),
    "large": lambda a: np.full_like(a, 127),
}


@st.composite
def damaged(draw, arrays):
    name, change = draw(st.sampled_from(sorted(arrays))), draw(st.sampled_from(sorted(SIZES | VALUES)))
    changed = arrays | {name: (SIZES | VALUES)[change](arrays[name])}
    return pack({key: array for key, array in changed.items() if array is not None}), change in SIZES


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("recipe", RECIPES)
def test_models(tmp_path, voices, demo, recipe):
    store, speech = vox54.Store(tmp_path / "voices.db"), vox54.load(demo / "enroll/john", to_rate=12000)
    store.enroll("john", np.split(speech[:72000], 3) if recipe == "dtw" else speech, recipe=recipe, rate=12000)
    whole = store.verify("john", voices[0], rate=12000)

    with closing(sqlite3.connect(store.path, isolation_level=None)) as file:
        file.execute("PRAGMA synchronous = OFF")
        [(blob,)] = file.execute("SELECT voice FROM speakers")
        flipped = st.integers(0, len(blob) - 1).map(lambda n: (blob[:n] + bytes([blob[n] ^ 4]) + blob[n + 1 :], True))

        @given(damaged(unpack(blob, "")) | flipped)
        @settings(max_examples=80)
        def check(case):
            file.execute("UPDATE speakers SET voice = ?", case[:1])
            with suppress(vox54.Vox54Error):
                result = store.verify("john", voices[0], rate=12000)
                assert not case[1] or recipe == "vq-plain" or result == whole  # a smaller codebook is still one

        check()


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("recipe", [name for name in RECIPES if name != "vq-plain"])
def test_backgrounds(tmp_path, recipe_file, voices, recipe):
    whole, own = System.named(recipe), recipe_file(f'base = "{recipe}"\nbackground = "own.npz"')
    model = whole.largest_model()

    @given(damaged(unpack(read_recipe(recipe).background.read_bytes(), "")))
    @settings(max_examples=80)
    def check(case):
        (tmp_path / "own.npz").write_bytes(case[0])
        with suppress(vox54.Vox54Error):
            system = System.named(own)
            vectors = system.front_end.vectors(voices[0])
            assert vectors.shape[1] == whole.recipe.width
            model.pointer.fingerprint = system.fingerprint
            if vox54.core.native.is_model(system.struct, *system_of(model, system)):
                system.scores([model], vectors)

    def system_of(model, system):
        words, longs = model.words_and_longs()
        return words, np.r_[np.int32(system.fingerprint), longs[1:]]

    check()


@given(
    st.sampled_from([b'"id"', b'"key"', b"0", b"}", b'"']),
    st.binary(max_size=3) | st.sampled_from([b"1e999", b"-1", b"[" * 4000]),
)
def test_key_files(tmp_path, old, new):
    (tmp_path / "key").write_bytes((b'{"id": 10, "key": "%s", "counter": 0}' % (b"ab" * 32)).replace(old, new))
    with suppress(vox54.Vox54Error):
        assert len(read_key_file(tmp_path / "key").key) == 32
