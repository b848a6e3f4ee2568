"""Code Composer's .dat files, and the header that the firmware puts before a recording."""

import io
import re
from pathlib import Path

import numpy as np

from vox54.base.arrays import Words, to_words
from vox54.base.errors import Vox54Error

MARK = 0x766F, 0x7835  # then come the rate and the count of samples: see dsp/firmware/vox54_board.h
HEADER_WORDS = 4
MAX_BYTES = 64 << 20

# Formats 2 to 4 are integer, long and float. Format 9 names its type in a list that differs between chips.
HEX, ANY = "1", "9"
_HEADER, _HEX_LETTER = re.compile(r"\s*1651\s+([1-49])\b"), re.compile("[a-fx]", re.IGNORECASE)


def _value(line: str, is_hex: bool, number: int) -> float:
    try:
        value = int(line, 16) if is_hex else float(line)
    except ValueError:
        kind = "hexadecimal" if is_hex else "decimal"
        raise Vox54Error(f"line {number} is not one {kind} number: {line.strip()[:20]!r}") from None
    if not -32768 <= value <= 65535:
        raise Vox54Error(f"line {number} holds a value wider than 16 bits; save the samples as 16-bit words")
    return value


def read_dat(path: Path) -> tuple[Words, int | None]:
    """The samples, and their rate if the firmware recorded them.

    The first line starts with 1651 and the format. Then there is one sample a line.
    """
    if path.stat().st_size > MAX_BYTES:
        raise Vox54Error(f"it has over {MAX_BYTES >> 20} MB, far more than a chip's memory; convert it to WAV")
    head, _, body = path.read_text("utf-8-sig", "replace").partition("\n")
    if not (header := _HEADER.match(head)):
        raise Vox54Error("it is not a Code Composer data file, as ASCII or UTF-8 text")
    is_hex = header[1] == HEX or (header[1] == ANY and "." not in body and _HEX_LETTER.search(body) is not None)
    lines = enumerate(io.StringIO(body), 2)
    values = np.fromiter((_value(line, is_hex, n) for n, line in lines if line.strip()), float)
    if (values % 1).any() and np.abs(values).max() <= 1:  # floats with full scale at 1
        return to_words(values * 32768), None
    values = np.rint(values).astype(np.int32)
    if len(values) < HEADER_WORDS or tuple(values[: len(MARK)]) != MARK:
        return values.astype(np.int16), None
    rate, count = values[len(MARK) : HEADER_WORDS].astype(np.uint16).tolist()
    return values[HEADER_WORDS : HEADER_WORDS + count].astype(np.int16), rate


def recording_as_dat(samples: Words, rate: int, address: int) -> str:
    """The text of a .dat file of int16 samples at `rate` Hz, to load into data memory at `address`."""
    words = np.r_[[*MARK, rate, len(samples)], samples].astype(np.uint16).tolist()
    return f"1651 1 {address:x} 1 {len(words):x}\n" + "".join(f"0x{word:04X}\n" for word in words)
