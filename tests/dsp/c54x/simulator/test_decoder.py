"""The decoder reads every opcode as GNU's disassembler does."""

import re

import numpy as np
import pytest

from tests.support.compiling import output_of
from tools.assets.assemble import TOOLS
from vox54.targets.c54x.disassembly import REGISTERS, disassemble

NOP = 0xF495
CONDITIONS = {tc | carry | bio for tc in (0, 0x20, 0x30) for carry in (0, 8, 12) for bio in (0, 2, 3)} | {
    acc | overflow | sign
    for acc in (0x40, 0x48)
    for overflow in (0, 0x20, 0x30)
    for sign in (0, *range(2, 8))
    if overflow or sign
}


def as_gnu_writes_it(text):
    """GNU leaves out a shift of zero and a repeated accumulator in some forms, so these go from both sides."""
    text = re.sub(r"DP\+0x0?([0-9a-f]+)", r"@0x\1", text).replace("0x", "").replace(", ", ",")
    text = re.sub(r"\s+", " ", text).strip()
    text = re.sub(r"^(add|sub|and|or|xor|ld|sth|stl|sft[al]) (.*?),0(?=,|$)", r"\1 \2", text)
    if re.match(r"(add|sub|and|or|xor|ld|sft[al]|abs|cmpl|neg|norm|rnd) ([ab])\b", text):
        return re.sub(r"^(\w+ ([ab]).*),\2$", r"\1", text)
    return re.sub(r",([ab]),\1$", r",\1", text)


def ours(words):
    text, length = disassemble(words)
    if text is None:
        return "???", 1
    text = re.sub(r"#0x(\w+)", lambda match: f"#{int(match[1], 16)}", text)
    text = re.sub(r"^(port[rw] (?:.*,)?)0x(\w+)(?=,|$)", lambda match: f"{match[1]}pa{int(match[2], 16)}", text)
    return as_gnu_writes_it(text), length


def gnu(instructions, tmp_path):
    """Each is followed by NOPs, which bring the disassembler back into step."""
    np.c_[instructions, np.full((len(instructions), 3), NOP)].astype("<u2").tofile(tmp_path / "words")
    listing = output_of(TOOLS["objdump"], "-Dz", "-b", "binary", "-m", "tms320c54x", "-EL", tmp_path / "words")
    lines = {int(at, 16): text for at, text in re.findall(r"^ *(\w+):\t\w{4} \t(.*)$", listing, re.MULTILINE)}
    for start in range(0, 6 * len(instructions), 6):
        yield as_gnu_writes_it(lines[start]), next(n for n in range(1, 6) if start + n in lines)


def has_operands_that_gnu_names(mnemonic, low_byte):
    """Not a reserved condition, nor a register outside the CPU. Of the others, mnemonic and length are compared."""
    if re.fullmatch(r"[bcr]cd?|xc", mnemonic):
        return low_byte in CONDITIONS
    if mnemonic in ("saccd", "srccd", "strcd"):
        return low_byte & 7 > 1
    if mnemonic == "mvmm":
        return max(divmod(low_byte, 16)) <= 8
    return mnemonic not in ("ldm", "stm", "stlm", "pshm", "popm", "mvdm", "mvmd") or low_byte in REGISTERS


def differences(instructions, tmp_path):
    found = []
    for words, (text, length) in zip(instructions.tolist(), gnu(instructions, tmp_path), strict=True):
        own_text, own_length = ours(words)
        if not has_operands_that_gnu_names(own_text.split()[0], words[0] & 0xFF):
            text, own_text = text.split()[0], own_text.split()[0]
        if (own_text, own_length) != (text, length):
            found.append((hex(words[0]), hex(words[1]), own_text, text))
    return found


def test_every_first_word(binutils, tmp_path):
    instructions = np.c_[np.arange(2**16), np.full(2**16, 0x0C41), np.full(2**16, 0x0D63)]
    assert differences(instructions, tmp_path) == []


@pytest.mark.parametrize("operand", [[0x6F05], [0x6FE9, 0x1234]], ids=["direct", "long offset"])
def test_every_second_word_of_the_shifted_forms(binutils, tmp_path, operand):
    instructions = np.c_[np.tile(operand, (2**16, 1)), np.arange(2**16), np.full((2**16, 2 - len(operand)), NOP)]
    assert differences(instructions, tmp_path) == []
