"""C's data as TI's compiler lays it out: a word for each short, int or pointer, and two for a long, which starts at an
even address with its high word.
"""

import re
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from vox54.base.arrays import Array, Words
from vox54.core.structs import Field, Struct

HEADERS = "vox54_data.h", "vox54_state.h", "vox54.h"
BASIC_TYPES = "typedef short fx_word; typedef int32_t fx_long, fx_ulong, fx_longs; typedef fx_word fx_pairs[2];"


def split_longs(values: Array | int) -> Words:
    return np.asarray(values, ">i4").reshape(-1).view(">i2").astype(np.int16)


def join_longs(words: Words) -> Array:
    return words.astype(">i2").view(">i4").astype(np.int32)


class Constants:
    """Structs and arrays placed one after another from `origin`, each after what it points to."""

    def __init__(self, origin: int = 0) -> None:
        self.origin = origin
        self.words: list[int] = []
        self._placed: dict[Struct, int] = {}

    def place(self, value: Field) -> int:
        """Returns its address. A struct is placed once, however many point to it."""
        if isinstance(value, Struct):
            if value in self._placed:
                return self._placed[value]
            words, even = self._members(value)
        elif isinstance(value, np.ndarray):
            even = value.dtype == np.int32
            words = (split_longs(value) if even else value.ravel()).tolist()
        else:
            return 0
        self.words += [0] * (even and (self.origin + len(self.words)) % 2) + words
        address = self.origin + len(self.words) - len(words)
        return self._placed.setdefault(value, address) if isinstance(value, Struct) else address

    def _members(self, struct: Struct) -> tuple[list[int], bool]:
        """Its words, and whether they hold a long."""
        words: list[int] = []
        any_long = False
        for name, value, pointed_to in struct.fields():
            if pointed_to:
                member, even = [self.place(value)], False
            elif isinstance(value, Struct):
                member, even = self._members(value)
            else:
                even = struct.is_long(name)
                member = split_longs(struct[name]).tolist() if even else [struct[name] or 0]
            words += [0] * (even and len(words) % 2) + member
            any_long |= even
        return words + [0] * (any_long and len(words) % 2), any_long


def words_of(value: Field, after: Field = None) -> int:
    """With all that it points to, less what it shares with something placed before it."""
    constants = Constants()
    constants.place(after)
    before = len(constants.words)
    constants.place(value)
    return len(constants.words) - before


def state_words(limits: str) -> dict[str, int]:
    """The size of the C's verifier, resampler and claim, from the headers and the text of a vox54_limits.h."""
    from cffi import FFI

    folder = Path(import_module("vox54.dsp").__path__[0], "include")
    text = "#define FX_LANES 1\n" + limits + "".join((folder / name).read_text(encoding="utf-8") for name in HEADERS)
    text = re.sub(r"/\*.*?\*/", "", text, flags=re.DOTALL)
    for name, value in reversed(re.findall(r"^#define (\w+) ?(.*)", text, re.MULTILINE)):
        text = re.sub(rf"\b{name}\b", value, text)
    ffi = FFI()
    ffi.cdef(BASIC_TYPES + re.sub(r"\bint\b", "fx_word", re.sub(r"^#.*", "", text, flags=re.MULTILINE)))
    return {name: _size(ffi.typeof(f"vox54_{name}"))[0] for name in ("verifier", "resampler", "claim")}


def _size(ctype: Any) -> tuple[int, bool]:
    """Words, and whether they hold a long."""
    if ctype.kind == "array":
        words, even = _size(ctype.item)
        return words * ctype.length, even
    if ctype.kind == "union":
        return max(_size(field.type) for _, field in ctype.fields)
    if ctype.kind != "struct":
        return (2, True) if ctype.cname == "int32_t" else (1, False)
    total, any_long = 0, False
    for _, field in ctype.fields:
        words, even = _size(field.type)
        total, any_long = total + (even and total % 2) + words, any_long or even
    return total + (any_long and total % 2), any_long
