"""Writes structs, arrays and text as C89."""

import math
import textwrap

import numpy as np

from vox54.base.arrays import Array
from vox54.core.structs import C_TYPES, Field, Struct

INDENT = "    "
LINE = 116


def string_literal(text: str) -> str:
    """Quotes text as UTF-8, with every byte escaped that could end the string, or make a comment or a trigraph."""
    return (
        '"' + "".join(chr(b) if chr(b) in " -._" or bytes([b]).isalnum() else f"\\{b:03o}" for b in text.encode()) + '"'
    )


def definition(name: str, value: Struct | Array, defined: dict[Struct, str] | None = None) -> str:
    """A static constant, after those that it points to, which are named after it and their fields.

    `defined` has the names of structs that earlier definitions wrote, and gains those that this one writes.
    """
    if isinstance(value, np.ndarray):
        return _array(name, value)
    before: list[str] = []
    body = _members(name, value, before, {} if defined is None else defined)
    return "\n\n".join([*before, f"static const {value.ctype} {name} = {body};"])


def _members(name: str, struct: Struct, before: list[str], defined: dict[Struct, str]) -> str:
    lines = [
        f"/* {field} */ {_value(f'{name}_{field}', value, pointed_to, before, defined)}"
        for field, value, pointed_to in struct.fields()
    ]
    return "{\n" + textwrap.indent(",\n".join(lines), INDENT) + "\n}"


def _value(name: str, value: Field, pointed_to: bool, before: list[str], defined: dict[Struct, str]) -> str:
    if isinstance(value, Struct) and not pointed_to:
        return _members(name, value, before, defined)
    if isinstance(value, Struct):
        if value not in defined:
            before.append(definition(name, value, defined))
        return f"&{defined.setdefault(value, name)}"
    if isinstance(value, np.ndarray):
        before.append(_array(name, value))
        return name
    return str(value or 0)


def _array(name: str, array: Array) -> str:
    return f"static const {C_TYPES[array.dtype]} {name}[{' * '.join(map(str, array.shape))}] = {initialiser(array)};"


def initialiser(array: Array) -> str:
    """Writes an integer array between braces, in aligned columns. Each row of a matrix starts a line."""
    digits, rows = max(len(str(array.min())), len(str(array.max()))), np.atleast_2d(array)
    per_line = math.ceil(rows.shape[1] / math.ceil(rows.shape[1] / (LINE // (digits + 2))))
    lines = [row[at : at + per_line] for row in rows.tolist() for at in range(0, len(row), per_line)]
    body = ",\n".join(INDENT + ", ".join(f"{value:{digits}}" for value in line) for line in lines)
    return f"{{\n{body}\n}}"
