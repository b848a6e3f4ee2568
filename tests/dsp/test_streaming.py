from itertools import cycle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import vox54
from vox54.core import native
from vox54.storage.database import transaction
from vox54.systems.system import System


@pytest.fixture
def john(store):
    with transaction(store.path) as database:
        return database.speakers(name="john")[0]


@pytest.fixture(scope="module")
def clip(demo):
    return vox54.load(demo / "test/john/1.ogg", to_rate=12000)


@given(st.lists(st.integers(0, 3000), max_size=6), st.sampled_from(native.BACKENDS))
def test_chunks_of_any_size_give_the_same_totals(john, clip, sizes, backend):
    whole, chunked = (native.Session(john.system.struct, [john.model], name) for name in ("portable", backend))
    whole.listen(clip)
    for chunk in np.split(clip, np.cumsum([size for size, _ in zip(cycle([*sizes, 1, 119]), range(999))])):
        chunked.listen(chunk)
    assert chunked.outcomes() == whole.outcomes()


def test_a_stream_can_stop_once_there_is_enough(store, clip):
    verifier, heard = store.verifier("john"), 0
    assert verifier.result().verdict == "no-speech"
    while not verifier.heard_enough:
        verifier.listen(clip[heard : (heard := heard + 120)])
        assert heard < len(clip)
    assert verifier.result() == store.verify("john", clip[:heard], rate=verifier.rate)
    assert (verifier.result().verdict, verifier.result().speech_seconds) == ("accept", 3.5)


def test_a_stream_of_an_hour_keeps_its_score(store, clip):
    minute, hour = store.verifier("john"), store.verifier("john")
    for verifier, repeats in ((minute, 10), (hour, 600)):
        verifier.listen(np.tile(clip, repeats))
    assert hour.result().score == pytest.approx(minute.result().score, abs=0.5)


def test_a_constant_offset_changes_nothing(store, clip):
    assert store.verify("john", clip + 8000, rate=12000) == store.verify("john", clip, rate=12000)


def test_the_core_refuses_a_model_of_another_recipe(john):
    with pytest.raises(vox54.Vox54Error, match="another recipe"):
        native.Session(System.named("vq-plain").struct, [john.model])
