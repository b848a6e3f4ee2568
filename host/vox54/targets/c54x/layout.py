"""C's data as TI's compiler lays it out. Sizes and offsets count 16-bit words.

A short, an int or a pointer takes one word. A long takes two, and starts at an even address with its high word.
"""

from functools import cache
from typing import Any, NamedTuple

import numpy as np

from vox54.base.arrays import Array, Words
from vox54.core.structs import Field, Struct


class Layout(NamedTuple):
    """Where the parts of one C type lie."""

    words: int
    even: bool  # whether it holds a long, and so must start at an even address
    offsets: dict[str, int]  # of its own fields


@cache
def layout_of(ctype: Any) -> Layout:
    """Lays out a cffi type. This is the one statement of the rule."""
    if ctype.kind == "array":
        item = layout_of(ctype.item)
        return Layout(item.words * ctype.length, item.even, {})
    if ctype.kind not in ("struct", "union"):
        return Layout(2, True, {}) if ctype.cname in ("int32_t", "uint32_t") else Layout(1, False, {})
    end, even, offsets = 0, False, {}
    for name, field in ctype.fields:
        member = layout_of(field.type)
        offsets[name] = 0 if ctype.kind == "union" else _aligned(end, member.even)
        end, even = max(end, offsets[name] + member.words), even or member.even
    return Layout(_aligned(end, even), even, offsets)


def _aligned(address: int, even: bool) -> int:
    return address + (even and address % 2)


def nested_offsets(ctype: Any) -> dict[str, int]:
    """The offset of each field of a cffi struct, and of each field of the structs inside it, by its own name."""
    offsets = dict(layout_of(ctype).offsets)
    for name, field in ctype.fields:
        inner = nested_offsets(field.type) if field.type.kind == "struct" else {}
        if repeated := inner.keys() & offsets.keys():
            raise ValueError(f"{ctype.cname} has more than one field called {min(repeated)}")
        offsets |= {inner_name: offsets[name] + offset for inner_name, offset in inner.items()}
    return offsets


def split_longs(values: Array | int) -> Words:
    """Turns n 32-bit values into their 2n int16 words, each with its high word first."""
    return np.asarray(values, ">i4").reshape(-1).view(">i2").astype(np.int16)


def join_longs(words: Words) -> Array:
    """Turns 2n int16 words, each pair with its high word first, into n int32 values."""
    return words.astype(">i2").view(">i4").astype(np.int32)


class Constants:
    """Places structs and arrays one after another from the address `origin`, each after what it points to."""

    def __init__(self, origin: int = 0) -> None:
        self.origin = origin
        self.words: list[int] = []
        self._placed: dict[Struct, int] = {}

    def place(self, value: Field) -> int:
        """Appends a value to `words`, and returns its address. A struct is placed once, however many point to it."""
        if isinstance(value, Struct):
            if value not in self._placed:
                self._placed[value] = self._append(self._members(value), layout_of(value.declaration).even)
            return self._placed[value]
        if isinstance(value, np.ndarray):
            longs = value.dtype == np.int32
            return self._append((split_longs(value) if longs else value.ravel()).tolist(), longs)
        return 0

    def _append(self, words: list[int], even: bool) -> int:
        end = self.origin + len(self.words)
        address = _aligned(end, even)
        self.words += [0] * (address - end) + words
        return address

    def _members(self, struct: Struct) -> list[int]:
        layout = layout_of(struct.declaration)
        words = [0] * layout.words
        for name, value, pointed_to in struct.fields():
            if pointed_to:
                member = [self.place(value)]
            elif isinstance(value, Struct):
                member = self._members(value)
            else:
                member = split_longs(struct[name]).tolist() if struct.is_long(name) else [struct[name] or 0]
            words[layout.offsets[name] : layout.offsets[name] + len(member)] = member
        return words


def words_of(value: Field, after: Field = None) -> int:
    """Counts the words of a value and all that it points to, less what it shares with `after`."""
    constants = Constants()
    constants.place(after)
    before = len(constants.words)
    constants.place(value)
    return len(constants.words) - before
