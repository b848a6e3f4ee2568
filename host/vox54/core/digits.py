"""A prompt, and a person's templates of the ten digits, as dsp/prompt/prompt.c reads them."""

import unicodedata
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from vox54.base.arrays import Words
from vox54.base.errors import Vox54Error
from vox54.core.native import CONSTANTS, PROMPT_WIDTH

DIGITS = range(10)
PROMPT_DIGITS: int = CONSTANTS.PROMPT_DIGITS
CODEWORDS: int = CONSTANTS.PROMPT_CODEWORDS


def digits_of(prompt: str) -> list[int]:
    """The numbers in a prompt such as "40729". It may have spaces, and be in any script."""
    characters = "".join(prompt.split()) if isinstance(prompt, str) else ""
    if len(characters) != PROMPT_DIGITS or not characters.isdecimal():
        raise Vox54Error(f"a prompt is a string of {PROMPT_DIGITS} digits, such as '40729', not {prompt!r}")
    return [unicodedata.decimal(character) for character in characters]


class Observations(NamedTuple):
    """The fields of vox54_observation, with a first axis that counts steps of two frames."""

    values: Words
    loudness_q7: Words
    level_q8: Words
    onset: Words

    @classmethod
    def of(cls, rows: Words) -> "Observations":
        """From what `Session.observe` returns."""
        return cls(rows[:, :PROMPT_WIDTH], *rows[:, PROMPT_WIDTH:].T)


class DigitTemplates(NamedTuple):
    """`states` has a (length, PROMPT_WIDTH) array for each digit. They and the codebook are scaled observations."""

    reference_q10: int
    weight_q10: int
    scales_q12: Words
    codebook: Words
    states: Sequence[Words]

    @classmethod
    def of(cls, words: Words) -> "DigitTemplates":
        """The reverse of `words`."""
        head, scales, lengths, rest = np.split(words, np.cumsum([2, PROMPT_WIDTH, len(DIGITS)]))
        codebook, *states = np.split(rest.reshape(-1, PROMPT_WIDTH), np.cumsum([CODEWORDS, *lengths[:-1]]))
        return cls(int(head[0]), int(head[1]), scales, codebook, states)

    def words(self, digits: Collection[int] = DIGITS) -> Words:
        """All in one int16 array, with the states of only these digits."""
        states = [states if digit in digits else states[:0] for digit, states in enumerate(self.states)]
        head = np.r_[self.reference_q10, self.weight_q10, self.scales_q12, list(map(len, states))]
        return np.concatenate([head, self.codebook, *states], None).astype(np.int16)
