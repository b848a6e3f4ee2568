"""A model as dsp/link/model.c reads it."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from vox54.arrays import Array
from vox54.speakers import KEPT_PIECES
from vox54.structs import Struct
from vox54.system import System


class Size(NamedTuple):
    words: int
    longs: int


def _values(struct: Struct) -> Iterator[Array]:
    for name, value, _ in struct.fields():
        if isinstance(value, Struct):
            yield from _values(value)
        else:
            yield np.ravel(np.asarray(value, np.int32 if struct.is_long(name) else getattr(value, "dtype", np.int16)))


def words_and_longs(model: Struct) -> list[Array]:
    return [np.concatenate([part for part in _values(model) if part.dtype == kind]) for kind in (np.int16, np.int32)]


def serialised(model: Struct) -> bytes:
    words, longs = words_and_longs(model)
    return (
        len(words).to_bytes(2) + len(longs).to_bytes(2) + words.astype(">i2").tobytes() + longs.astype(">i4").tobytes()
    )


def room_for(system: System) -> Size:
    """For any of its models. They grow by a word for each take of a phrase, or by a class for each person."""
    words, longs = map(len, words_and_longs(system.largest_model()))
    people = system.matcher.most_together
    return Size(words + KEPT_PIECES + people * system.recipe.hidden[1], longs + people)
