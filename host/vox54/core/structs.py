"""The C structs of dsp/include/vox54_data.h as Python data. One description serves the native build and `export`."""

import hashlib
from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np

from vox54._native import ffi
from vox54.base.arrays import Array, Words

Field: TypeAlias = "int | Array | Struct | None"
C_TYPES = {np.dtype(np.int16): "fx_word", np.dtype(np.int32): "fx_long"}


class Struct:
    """A value of the C type `ctype`. An array field is a pointer to it, and None is a null pointer."""

    def __init__(self, ctype: str, **fields: Field) -> None:
        self.ctype = ctype
        self.declaration: Any = ffi.typeof(ctype)  # as cffi describes it
        self._fields = {name: np.ascontiguousarray(v) if isinstance(v, np.ndarray) else v for name, v in fields.items()}
        self.pointer: Any = ffi.new(f"{ctype} *")  # valid as long as this object lives
        for name, value, pointed_to in self.fields():
            if isinstance(value, Struct):
                setattr(self.pointer, name, value.pointer if pointed_to else value.pointer[0])
            elif isinstance(value, np.ndarray):
                setattr(self.pointer, name, ffi.from_buffer(f"{C_TYPES[value.dtype]}[]", value))
            elif value is not None:
                setattr(self.pointer, name, value)

    def __getitem__(self, name: str) -> Any:
        return self._fields[name]

    def replace(self, **fields: Field) -> "Struct":
        """A copy with these fields changed."""
        return Struct(self.ctype, **(self._fields | fields))

    def fields(self) -> Iterator[tuple[str, Field, bool]]:
        """Yields each field's name, its value, and whether C holds it through a pointer, in the declared order."""
        for name, declared in self.declaration.fields:
            yield name, self._fields[name], declared.type.kind == "pointer"

    def digest(self, *more: Field) -> bytes:
        """A SHA-256 of its values, and of any more."""
        return hashlib.sha256(b"".join(part for value in (self, *more) for part in _parts(value))).digest()

    def words_and_longs(self) -> tuple[Words, Array]:
        """Its int16 words and its int32 longs, each in the fields' order, with a pointer's target in its place."""
        parts = list(self._values())
        words, longs = (np.concatenate([part for part in parts if part.dtype == kind]) for kind in C_TYPES)
        return words, longs

    def _values(self) -> Iterator[Array]:
        for name, value, pointed_to in self.fields():
            if isinstance(value, Struct):
                yield from value._values()
            else:
                yield np.ravel(np.asarray(value, None if pointed_to else np.int32 if self.is_long(name) else np.int16))

    def is_long(self, name: str) -> bool:
        """Whether C declares this field as a 32-bit fx_long."""
        return dict(self.declaration.fields)[name].type is ffi.typeof("fx_long")


def _parts(value: Field) -> list[bytes]:
    """Null fields and structs of zeros have none, so a new option leaves the fingerprints of other recipes alone."""
    if isinstance(value, Struct):
        parts = [part for _, field, _ in value.fields() for part in _parts(field)]
        return parts if any(part != b"0;" for part in parts) else []
    if isinstance(value, np.ndarray):
        return [value.tobytes()]
    return [] if value is None else [b"%d;" % value]


def codebook_struct(words: Words) -> Struct:
    """The vox54_codebook of int16 codewords (size, width), which must be within the search's limits of length."""
    lengths = np.square(words, dtype=np.int32).sum(1, np.int32)
    return Struct("vox54_codebook", size=len(words), width=words.shape[1], words=words, squared_lengths=lengths)
