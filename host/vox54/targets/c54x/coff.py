"""Reads a linked C54x program in TI's COFF, version 1 or 2."""

import struct
from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from vox54._simulator import lib
from vox54.base.arrays import Array
from vox54.base.errors import Vox54Error

MAX_BYTES = 64 << 20
C54X = 0x98
EXECUTABLE = 2
GNU_PAGE = 1 << 24  # GNU's linker adds the page to each address, times this
NOT_LOADED, NOT_PLACED = 0x13, 0x11  # the flags of dummy, no-load and copy sections; and of the first and last
EXTERNAL, STATIC = 2, 3  # classes of symbol
PAGE_WORDS = lib.C54X_PROGRAM_WORDS, lib.C54X_DATA_WORDS, lib.C54X_DATA_WORDS  # program, data, I/O

FILE_HEADER = struct.Struct("<HH4xIIHHH")
ENTRY = struct.Struct("<16xI")
SECTION_HEADERS = {0xC1: struct.Struct("<8sIIII12xHxB"), 0xC2: struct.Struct("<8sIIII16xI2xH")}
SYMBOL = struct.Struct("<8sIh2xBB")


@dataclass(frozen=True)
class Section:
    """A run of 16-bit words that is loaded at one address."""

    name: str
    page: int  # 0 is program memory, 1 data, 2 I/O
    address: int
    words: Array


@dataclass(frozen=True)
class Program:
    """A linked program: the address at which it starts, what it loads, and the value of each symbol."""

    entry: int
    sections: list[Section]
    symbols: dict[str, int]
    functions: dict[int, str]  # by address: the global symbols in code, and C's static functions
    data_ranges: list[range]  # of data memory that its sections take, loaded or not

    def holds_code_at(self, address: int) -> bool:
        """Whether it loads a word at this address of program memory."""
        return any(_holds(section, address) for section in self.sections)

    def allows_overlay(self, low_ram: range) -> bool:
        """Whether the low RAM can hold both its code and its data. If not, it was linked for OVLY = 0."""
        return not any(
            max(code.address, data.start, low_ram.start) < min(code.address + len(code.words), data.stop, low_ram.stop)
            for code in self.sections
            if code.page == 0
            for data in self.data_ranges
        )

    @cached_property
    def _starts(self) -> list[int]:
        return sorted(self.functions)

    def function_at(self, address: int) -> str | None:
        """The name of the last function that starts at or before an address, or None if there is none."""
        place = bisect_right(self._starts, address)
        return self.functions[self._starts[place - 1]] if place else None


def read_program(path: Path) -> Program:
    """Reads a linked COFF file. One that is damaged, unlinked or for another chip raises a Vox54Error."""
    try:
        with path.open("rb") as file:
            return _parse(file.read(MAX_BYTES + 1))
    except (Vox54Error, OSError) as error:
        raise Vox54Error(f"cannot load {path}: {error.strerror if isinstance(error, OSError) else error}") from error


def _part(blob: bytes, start: int, size: int, what: str) -> bytes:
    if start + size > len(blob):
        raise Vox54Error(f"it is cut short or damaged: it ends at byte {len(blob)}, inside {what}")
    return blob[start : start + size]


def _name(field: bytes, strings: bytes) -> str:
    """A name of over eight characters lies in the string table."""
    if field[:4] == bytes(4):
        start = int.from_bytes(field[4:], "little")
        field = strings[start : start + 256]
    return ascii(field.partition(b"\0")[0].decode("latin-1"))[1:-1]


def _parse(blob: bytes) -> Program:
    if (section_header := SECTION_HEADERS.get(int.from_bytes(blob[:2], "little"))) is None:
        raise Vox54Error("it is not a TI COFF file of version 1 or 2; give the .out file that the linker wrote")
    if len(blob) > MAX_BYTES:
        raise Vox54Error(f"it is over {MAX_BYTES >> 20} MB")
    header = FILE_HEADER.unpack(_part(blob, 0, FILE_HEADER.size, "the header"))
    _, section_count, symbols_at, symbol_count, extra, flags, target = header
    if target != C54X:
        raise Vox54Error(f"it is for another processor: its target is {target:#06x}, and the C54x is {C54X:#06x}")
    if not flags & EXECUTABLE or extra < ENTRY.size:
        raise Vox54Error("it is not linked; give the .out file that the linker wrote")

    [entry] = ENTRY.unpack_from(_part(blob, FILE_HEADER.size, extra, "the header"))
    headers = _part(blob, FILE_HEADER.size + extra, section_count * section_header.size, "the section headers")
    table, strings = _part(blob, symbols_at, symbol_count * SYMBOL.size, "the symbols"), b""
    if symbol_count:
        strings_at = symbols_at + len(table)
        size = int.from_bytes(_part(blob, strings_at, 4, "the symbols"), "little")
        strings = _part(blob, strings_at, size, "the symbols")

    sections, data_ranges, loaded = {}, [], 0
    for number, (name, *fields) in enumerate(section_header.iter_unpack(headers), 1):
        address, _, size, _, section_flags, page = fields
        if page == 1 and not section_flags & NOT_PLACED:
            data_ranges.append(range(address % GNU_PAGE, address % GNU_PAGE + size))
        if section := _section(blob, _name(name, strings), *fields):
            sections[number], loaded = section, loaded + len(section.words)
        if loaded > sum(PAGE_WORDS):
            raise Vox54Error("it is damaged: its sections hold more than the chip")
    if not any(_holds(section, entry) for section in sections.values()):
        raise Vox54Error(f"its entry point, {entry:#x}, is not in its code")
    return Program(entry, list(sections.values()), *_symbols(table, strings, sections), data_ranges)


def _section(
    blob: bytes, name: str, physical: int, virtual: int, size: int, start: int, flags: int, page: int
) -> Section | None:
    if not size or not start or flags & NOT_LOADED:
        return None
    if physical != virtual:
        raise Vox54Error(f"section {name} loads at one address and runs at another, which is not simulated")
    physical %= GNU_PAGE
    if page >= len(PAGE_WORDS) or physical + size > PAGE_WORDS[page]:
        raise Vox54Error(f"section {name} lies outside the simulated memory")
    return Section(name, page, physical, np.frombuffer(_part(blob, start, 2 * size, f"section {name}"), "<u2"))


def _holds(section: Section | None, address: int) -> bool:
    return section is not None and section.page == 0 and 0 <= address - section.address < len(section.words)


def _symbols(table: bytes, strings: bytes, sections: dict[int, Section]) -> tuple[dict[str, int], dict[int, str]]:
    symbols: dict[str, int] = {}
    functions: dict[int, str] = {}
    skip = 0
    for field, value, number, kind, extra_entries in SYMBOL.iter_unpack(table):
        skip, wanted = (skip - 1, False) if skip else (extra_entries, kind in (EXTERNAL, STATIC))
        if not wanted:
            continue
        name = _name(field, strings)
        if kind == EXTERNAL or name not in symbols:
            symbols[name] = value % GNU_PAGE
        from_c = name.startswith("_") and not name.startswith("___")
        if _holds(sections.get(number), value) and (from_c or (kind == EXTERNAL and value not in functions)):
            functions[value] = name
    return symbols, functions
