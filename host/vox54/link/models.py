"""A model as dsp/link/model.c reads it."""

from typing import NamedTuple

from vox54.speakers import KEPT_PIECES
from vox54.structs import Struct
from vox54.system import System


class Size(NamedTuple):
    words: int
    longs: int


def serialised(model: Struct) -> bytes:
    words, longs = model.words_and_longs()
    return (
        len(words).to_bytes(2) + len(longs).to_bytes(2) + words.astype(">i2").tobytes() + longs.astype(">i4").tobytes()
    )


def room_for(system: System) -> Size:
    """For any of its models. They grow by a word for each take of a phrase, or by a class for each person."""
    words, longs = map(len, system.largest_model().words_and_longs())
    people = system.matcher.most_together
    return Size(words + KEPT_PIECES + people * system.recipe.hidden[1], longs + people)
