"""Code Composer's .dat files, and the header that the firmware puts before a recording."""

from pathlib import Path

import numpy as np

from vox54.base.arrays import Words
from vox54.base.errors import Vox54Error

MARK = 0x766F, 0x7835  # then come the rate and the count of samples: see dsp/firmware/vox54_board.h
HEADER_WORDS = 4
MAX_BYTES = 64 << 20


def _word(line: str, base: int, number: int) -> int:
    try:
        value = int(line, base)
    except ValueError:
        raise Vox54Error(f"line {number} is not one number in base {base}: {line.strip()[:20]!r}") from None
    if not -32768 <= value <= 65535:
        raise Vox54Error(f"line {number} holds a value wider than 16 bits")
    return value


def read_dat(path: Path) -> tuple[Words, int | None]:
    """The samples, and their rate if the firmware recorded them.

    The first line starts with 1651 and the format (1 hex, 2 decimal). Then there is one word a line.
    """
    if path.stat().st_size > MAX_BYTES:
        raise Vox54Error(f"it has over {MAX_BYTES >> 20} MB, far more than a chip's memory; convert it to WAV")
    with path.open(encoding="utf-8-sig", errors="replace") as lines:
        base = {("1651", "1"): 16, ("1651", "2"): 10}.get(tuple(lines.readline(200).split()[:2]))  # type: ignore[arg-type]
        if base is None:
            raise Vox54Error("it is not a Code Composer data file in hex or integer format, as ASCII or UTF-8 text")
        values = np.fromiter((_word(line, base, n) for n, line in enumerate(lines, 2) if line.strip()), np.int32)
    if len(values) < HEADER_WORDS or tuple(values[: len(MARK)]) != MARK:
        return values.astype(np.int16), None
    rate, count = values[len(MARK) : HEADER_WORDS].astype(np.uint16).tolist()
    return values[HEADER_WORDS : HEADER_WORDS + count].astype(np.int16), rate


def recording_as_dat(samples: Words, rate: int, address: int) -> str:
    """The text of a .dat file of int16 samples at `rate` Hz, to load into data memory at `address`."""
    words = np.r_[[*MARK, rate, len(samples)], samples].astype(np.uint16).tolist()
    return f"1651 1 {address:x} 1 {len(words):x}\n" + "".join(f"0x{word:04X}\n" for word in words)
