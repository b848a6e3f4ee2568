"""A model as dsp/link/model.c reads it, and a prompt as door.c does."""

from typing import NamedTuple

import numpy as np

from vox54.core.digits import DigitTemplates, digits_of
from vox54.core.structs import Struct
from vox54.systems.system import System
from vox54.verification.enrolment import KEPT_SEGMENTS


class Size(NamedTuple):
    """Counts of 16-bit words and of 32-bit longs."""

    words: int
    longs: int


def serialised(model: Struct) -> bytes:
    """A vox54_model as it is sent: its two counts, its words and its longs, all big-endian."""
    words, longs = model.words_and_longs()
    return (
        len(words).to_bytes(2) + len(longs).to_bytes(2) + words.astype(">i2").tobytes() + longs.astype(">i4").tobytes()
    )


def serialised_prompt(prompt: str, templates: DigitTemplates) -> bytes:
    """A prompt as it is sent: a count of words, which are its digits and then the templates of those alone."""
    words = np.r_[(digits := digits_of(prompt)), templates.words(digits)]
    return len(words).to_bytes(2) + words.astype(">i2").tobytes()


def room_for(system: System) -> Size:
    """The memory that holds any of its models. They grow by a word for each take of a phrase, or with the people."""
    words, longs = map(len, system.largest_model().words_and_longs())
    more_words, more_longs = system.matcher.joint_growth()
    return Size(words + KEPT_SEGMENTS + more_words, longs + more_longs)
