"""Each instruction does what TI's manuals say."""

import re
from pathlib import Path

import pytest
from vox54._simulator import lib

from tools.sets import ROOT
from vox54.targets.c54x.boards import C5416
from vox54.targets.c54x.coff import read_program
from vox54.targets.c54x.machine import DATA, PORTS, PROGRAM, Machine

ORIGIN = 0x3000
LINES = Path(__file__).with_name("examples.txt").read_text().splitlines()
EXAMPLES = [re.split(r"(?<!\|)\|(?!\|)", line) for line in LINES if line and not line.startswith("#")]
HANDLERS = "{28000}", "{FF88}", "{FF8E}"  # where the examples of calls and traps put a return
PAGES = {"{": PROGRAM, "[": DATA, "<": PORTS}
FIELDS = {  # the register, and the lowest bit and the width
    **{"arp": ("st0", 13, 3), "tc": ("st0", 12, 1), "c": ("st0", 11, 1), "dp": ("st0", 0, 9)},
    **{"ova": ("st0", 10, 1), "ovb": ("st0", 9, 1), "smul": ("pmst", 1, 1), "sst": ("pmst", 0, 1)},
    **{"cpl": ("st1", 14, 1), "intm": ("st1", 11, 1), "ovm": ("st1", 9, 1), "sxm": ("st1", 8, 1)},
    **{"c16": ("st1", 7, 1), "frct": ("st1", 6, 1), "cmpt": ("st1", 5, 1), "asm": ("st1", 0, 5)},
}


def state(text):
    return {name: int(value, 16) for name, value in (item.split("=") for item in text.split())}


def get(machine, name):
    if name[0] in PAGES:
        return int(machine.read(int(name[1:-1], 16), 1, PAGES[name[0]])[0]) % 2**16
    register, low, width = FIELDS.get(name, (name, 0, 40))
    return machine[register] >> low & 2**width - 1


def put(machine, name, value):
    if name[0] in PAGES:
        machine.write(int(name[1:-1], 16), [value], PAGES[name[0]])
    elif name in FIELDS:
        register, low, _ = FIELDS[name]
        machine[register] |= value << low
    else:
        machine[name] = (value ^ 2**39) - 2**39


@pytest.mark.parametrize(("code", "before", "after"), EXAMPLES)
def test_example(assembled, code, before, after):
    machine = Machine(C5416, read_program(assembled(f"{code} / estop", origin=ORIGIN)), cycle_limit=1000)
    expected = dict.fromkeys(["a", "b", *(f"ar{n}" for n in range(8)), "sp"], 0) | state(before) | state(after)
    machine["st0"] = machine["st1"] = 0
    for name, value in state(before).items():
        put(machine, name, value)
    machine.run()
    assert {name: get(machine, name) for name in expected} == expected


def test_the_examples_have_every_form(assembled):
    labelled = [re.sub(r"\b(over|out|inner|again)\b", rf"\g<1>{n}", code) for n, (code, _, _) in enumerate(EXAMPLES)]
    [section] = read_program(assembled("\n".join(labelled))).sections
    handlers = [word for _, before, _ in EXAMPLES for name, word in state(before).items() if name in HANDLERS]
    words, forms = [*handlers, *section.words.tolist(), 0, 0], set()
    while len(words) > 2:
        fields = lib.c54x_decode(words[:3])
        forms.add(fields.opcode)
        del words[: fields.words]
    rows = re.findall(r'^    \{"[01]', (ROOT / "dsp/c54x/simulator/opcodes.c").read_text(), re.MULTILINE)
    assert len(forms) == len(rows) - 1  # ESTOP ends each of them
