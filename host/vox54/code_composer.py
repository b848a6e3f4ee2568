"""Code Composer's .dat files, and the header that the firmware puts before a recording."""

from pathlib import Path

import numpy as np

from vox54.arrays import Words
from vox54.errors import Vox54Error

MARK = 0x766F, 0x7835  # then come the rate and the count of samples: see dsp/c54x/vox54_board.h
HEADER_WORDS = 4


def read_dat(path: Path) -> tuple[Words, int | None]:
    """The samples, and their rate if the firmware recorded them.

    The first line starts with 1651 and the format (1 hex, 2 decimal). Then there is one word a line.
    """
    with path.open(encoding="utf-8-sig") as lines:
        base = {("1651", "1"): 16, ("1651", "2"): 10}.get(tuple(lines.readline(200).split()[:2]))  # type: ignore[arg-type]
        if base is None:
            raise Vox54Error("it is not a Code Composer data file in hex or integer format")
        values = np.fromiter((int(line, base) for line in lines if line.strip()), np.int32)
    if ((values < -32768) | (values > 65535)).any():
        raise Vox54Error("it holds values wider than 16 bits")
    if len(values) < HEADER_WORDS or tuple(values[: len(MARK)]) != MARK:
        return values.astype(np.int16), None
    rate, count = values[len(MARK) : HEADER_WORDS].astype(np.uint16).tolist()
    return values[HEADER_WORDS : HEADER_WORDS + count].astype(np.int16), rate


def recording_as_dat(samples: Words, rate: int, address: int) -> str:
    """For Code Composer to load into data memory at `address`."""
    words = np.r_[[*MARK, rate, len(samples)], samples].astype(np.uint16).tolist()
    return f"1651 1 {address:x} 1 {len(words):x}\n" + "".join(f"0x{word:04X}\n" for word in words)
