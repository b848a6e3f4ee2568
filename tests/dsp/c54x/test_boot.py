"""From power-up to C, and the memory that survives it. The boot ROM and hex500 are modelled on TI's SPRA618B."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from tests.support.compiling import build, output_of
from tests.support.kits import linked_board_code
from vox54.targets.c54x.boards import BOARDS, C5416
from vox54.targets.c54x.coff import Section
from vox54.targets.c54x.machine import DATA, DROM, OVLY, PORTS, PROGRAM, Machine, SimulationError

PAGE = 0x8000


def table_of(sections):
    """After a header, each section's size, address and words."""
    parts = ([len(s.words), *divmod(s.address, 1 << 16), *s.words] for s in sections)
    return np.concatenate([[0x10AA, 0x7FFF, 0, 0, 0], *parts, [0]]).astype(np.uint16)


def after_the_boot_rom(board, program, command_file):
    """A machine into which it has loaded what the command file picks."""
    text = command_file.read_text()
    picked = re.findall(r"(\.\w+) = boot", text) or [s.name for s in program.sections if "\n-boot\n" in text]
    entry = program.symbols[re.search(r"^-e (\w+)", text, re.MULTILINE)[1]]
    machine = Machine(board, replace(program, entry=entry, sections=[s for s in program.sections if s.name in picked]))
    machine["pmst"] = 0xFF80 | OVLY
    machine.hook(program.symbols["_c_int00"], lambda: True)
    return machine


@pytest.mark.parametrize("target", BOARDS)
def test_the_reset_vector_maps_the_memory_and_enters_c(binutils, store, tmp_path, target):
    store.export(tmp_path, speakers=["john"], target=target)
    program = linked_board_code(BOARDS[target], tmp_path)
    machine = after_the_boot_rom(BOARDS[target], program, tmp_path / f"{target}_hex.cmd")
    machine.run()
    assert (machine.cpu.pc, machine["pmst"]) == (program.symbols["_c_int00"], 0x80 | OVLY | DROM * (target == "c5416"))
    assert "hex500" in output_of("make", "-sn", "-C", tmp_path, "-f", f"{target}.mak", "boot")


def test_the_second_stage_loads_a_network_from_several_pages(binutils, guarded, tmp_path):
    guarded.export_unit(tmp_path, "front", target="c5416", recipe="neural")
    assert output_of("make", "-sn", "-C", tmp_path, "-f", "c5416.mak", "boot").count("hex500") == 2
    program, rng = linked_board_code(C5416, tmp_path), np.random.default_rng(54)
    spans = [(PROGRAM, 0x38000, 0x8000), (PROGRAM, 0x2A000, 0x6000), (DATA, 0x7000, 0x3000), (PROGRAM, 0x900, 1)]
    sections = [*program.sections, *(Section("", page, at, rng.integers(2**16, size=size)) for page, at, size in spans)]

    def boot(flash):
        machine = after_the_boot_rom(C5416, program, tmp_path / "c5416_hex.cmd")

        def turn_page():
            if machine["ar2"] == PAGE:
                machine.write(PAGE, flash[(int(machine.read(5, 1, PORTS)[0]) - 1) * PAGE :][:PAGE])

        machine.hook(program.symbols["in_page"], turn_page)
        machine.cycle_limit = 10**7
        machine.run()
        return machine

    machine = boot(table_of(sections))
    for section in sections:
        found = machine.read(section.address, len(section.words), section.page)
        np.testing.assert_array_equal(found.view(np.uint16), section.words)
    with pytest.raises(SimulationError, match="reached the limit"):
        boot(np.full(PAGE, 0xFFFF))

    guarded.export_unit(tmp_path, "front", target="c5416", recipe="vq")
    assert [path.name for path in tmp_path.glob("*_hex.cmd")] == ["c5416_hex.cmd"]


def test_the_flash_is_reached_behind_the_ram_that_holds_the_stack(binutils, store, tmp_path):
    store.export(tmp_path, target="c5416")
    machine = Machine(C5416, linked_board_code(C5416, tmp_path))
    machine["sp"], machine["st1"] = 0xF000, machine["st1"] & ~0x800 | 0x4000
    machine.write(0xC000, [7])
    before = machine["pmst"], machine["st1"]
    machine.call("dsk_write_flash", 0xC000, 0xABCD)
    assert (machine.call("dsk_read_flash", 0xC000), machine.read(0xC000, 1)) == (0xABCD, 7)
    assert (machine["pmst"], machine["st1"]) == before


def test_no_power_cut_takes_the_counter_back(store, tmp_path):
    store.export(tmp_path, target="c5416")
    mock = build(tmp_path / "mock", [Path(__file__).with_name("mock_flash.c")], f"-I{tmp_path}", "-fno-sanitize=all")
    cuts, erasures = map(int, output_of(mock).split())
    assert (cuts > 50, 4 < erasures < 20) == (True, True)
