"""Writes an instruction as text, from the fields that the simulator runs it by."""

from collections.abc import Sequence
from typing import Any

from vox54._simulator import ffi, lib

REGISTERS = {
    **dict(enumerate(["imr", "ifr"])),
    **dict(enumerate(["st0", "st1", "al", "ah", "ag", "bl", "bh", "bg", "t", "trn"], 6)),
    **dict(enumerate([*(f"ar{n}" for n in range(8)), "sp", "bk", "brc", "rsa", "rea", "pmst", "xpc"], 16)),
}
STATUS_BITS = (
    dict(enumerate(["ovb", "ova", "c", "tc"], 9)),
    dict(enumerate(["cmpt", "frct", "c16", "sxm", "ovm", "10", "intm", "hm", "xf", "cpl", "braf"], 5)),
)
INDIRECT = (
    *("*{ar}", "*{ar}-", "*{ar}+", "*+{ar}", "*{ar}-0B", "*{ar}-0", "*{ar}+0", "*{ar}+0B"),
    *("*{ar}-%", "*{ar}-0%", "*{ar}+%", "*{ar}+0%", "*{ar}({lk})", "*+{ar}({lk})", "*+{ar}({lk})%", "*({lk})"),
)
DUAL = "*{ar}", "*{ar}-", "*{ar}+", "*{ar}+0%"
COMPARED = dict(enumerate(["geq", "lt", "neq", "eq", "gt", "leq"], 2))


def _single(field: int, offset: int) -> str:
    return INDIRECT[field >> 3 & 15].format(ar=f"ar{field & 7}", lk=hex(offset)) if field & 0x80 else f"@{field:#x}"


def _dual(field: int) -> str:
    return DUAL[field >> 2].format(ar=f"ar{2 + field % 4}")


def _conditions(code: int) -> str:
    acc = "ab"[code >> 3 & 1]
    if code & 0x40:
        tests = [acc + COMPARED[code & 7]] if code & 7 in COMPARED else []
        pairs = {4: (f"{acc}nov", f"{acc}ov")}
    else:
        tests, pairs = [], {4: ("ntc", "tc"), 2: ("nc", "c"), 0: ("nbio", "bio")}
    tests += [names[code >> bit & 1] for bit, names in pairs.items() if code >> bit & 2]
    return ",".join(tests) or "unc"


def _operands(fields: Any) -> dict[str, object]:
    return {
        "A": _single(fields.smem, fields.offset),
        "M": REGISTERS.get(fields.smem) or _single(fields.smem, fields.offset),
        "X": _dual(fields.xmem),
        "Y": _dual(fields.ymem),
        "S": "ab"[fields.src],
        "D": "ab"[fields.dst],
        "other": "ba"[fields.dst],
        "R": "r" * fields.round,
        "Z": "d" * fields.delayed,
        "H": fields.shift,
        "K": fields.k,
        "N": fields.n,
        "C": _conditions(fields.condition),
        "about_acc": _conditions(0x40 | fields.condition),
        "lk": hex(fields.lk),
        "far": hex(fields.k << 16 | fields.lk),
        "comparison": ("eq", "lt", "gt", "neq")[fields.n % 4],
        "depth": (1, 3, 2, 3)[fields.n % 4],
        "count": fields.n + 1,
        "bit": STATUS_BITS[fields.n % 2].get(fields.k, fields.k),
        "source": REGISTERS.get(16 + fields.n),
        "destination": REGISTERS.get(16 + fields.k),
    }


def disassemble(words: Sequence[int]) -> tuple[str | None, int]:
    """The text of the instruction that three words begin with, or None if it is unknown; and its length.

    >>> disassemble([0xB146, 0, 0])
    ('mac *ar2-,*ar4-,a,b', 1)
    """
    fields = lib.c54x_decode(list(words))
    if not fields.syntax:
        return None, 1
    return ffi.string(fields.syntax).decode().format_map(_operands(fields)), fields.words
