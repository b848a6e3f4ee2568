"""The board code, as far as it can be run without a board or TI's libraries."""

import subprocess
from pathlib import Path

import numpy as np
import pytest

from tests.support.compiling import CC, build, output_of
from tests.support.kits import COUNT, RING, linked_board_code, syntax_check
from vox54.targets.c54x.boards import BOARDS
from vox54.targets.c54x.machine import Machine

KITS = {"c5402": (16000, 160, 256, 0x41, 26), "c5416": (12000, 120, 512, 0x30, 22)}


@pytest.mark.parametrize("target", BOARDS)
def test_it_measures_the_codec_and_notices_lost_samples(store, tmp_path, target):
    store.export(tmp_path, speakers=["john"], target=target)
    mock, (rate, chunk, *_) = (
        build(tmp_path / "mock", [Path(__file__).with_name("mock_dsk.c")], f"-I{tmp_path}"),
        KITS[target],
    )
    assert output_of(mock, str(rate + 20)).splitlines() == [
        str(rate),
        f"{chunk} {chunk - 1}",
        f"{chunk} {2 * chunk - 1}",
        "-1 0",
        "6000 edges in 3000 ms, and XF ends high",
    ]
    for wrong in (0, 8000, 11025, 48000):
        assert int(output_of(mock, str(wrong)).split()[0]) == pytest.approx(wrong, rel=0.002)


@pytest.mark.parametrize("target", BOARDS)
def test_the_interrupt_fills_the_ring_and_disturbs_nothing(binutils, store, tmp_path, target):
    board, (*_, ring_words, register, vector) = BOARDS[target], KITS[target]
    store.export(tmp_path, speakers=["john"], target=target)
    program = linked_board_code(board, tmp_path, vector)
    assert max(len(section.words) for section in program.sections) <= 128

    machine = Machine(board, program)
    machine["sp"], machine["pmst"] = 0x3000, machine["pmst"] | 3
    machine.call("dsk_start_interrupts", 0)
    assert (machine["imr"], machine["pmst"] & 0xFF83, machine["st1"] & 0x800) == (1 << vector - 16, 0x80, 0)

    machine.write(COUNT, [0xFFFD])
    machine["ar7"], machine["st1"] = 77, machine["st1"] | 0x200
    registers = machine.data[6:0x1F].copy()
    for sample in range(-3, 3):
        machine.data[register] = sample
        assert machine.call("interrupted", 5) == 5
    np.testing.assert_array_equal(machine.data[6:0x1F], registers)
    assert machine.read(COUNT, 1) == 3
    assert np.roll(machine.read(RING, ring_words), 2)[:6].tolist() == list(range(-3, 3))


@pytest.mark.parametrize("target", BOARDS)
def test_the_board_code_is_c89_for_its_own_target_only(store, tmp_path, target):
    store.export(tmp_path, speakers=["john"], target=target)
    check = CC, *syntax_check(tmp_path)
    output_of(*check, tmp_path / "dsk.c", tmp_path / f"board_{target}.c")

    store.export(tmp_path, speakers=["john"], target=next(name for name in BOARDS if name != target))
    stale = subprocess.run([*check, tmp_path / f"board_{target}.c"], capture_output=True, text=True, check=False)
    assert "last exported for another target" in stale.stderr
