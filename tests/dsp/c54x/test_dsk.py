"""The board code, as far as it can be run without a board or TI's libraries."""

import subprocess
from pathlib import Path

import numpy as np
import pytest

from tests.support.compiling import CC, build, output_of
from tools.assets.assemble import link
from vox54.targets.c54x.boards import BOARDS
from vox54.targets.c54x.coff import read_program
from vox54.targets.c54x.machine import Machine

COUNT, RING = 0x2000, 0x2100
KITS = {"c5402": (16000, 160, 256, 0x41, 26), "c5416": (12000, 120, 512, 0x30, 22)}
KIT_HEADERS = "type", "board", "codec", "csl", "csl_mcbsp", "dsk5416", "dsk5416_led", "dsk5416_pcm3002"
INTERRUPTED = """
        .global _dsk_count, _dsk_ring, _interrupted
_dsk_count .set {COUNT}
_dsk_ring .set {RING}
        .sect "test"
_interrupted:
        intr    {vector}
        {leave}
"""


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
    ]
    for wrong in (0, 8000, 11025, 48000):
        assert int(output_of(mock, str(wrong)).split()[0]) == pytest.approx(wrong, rel=0.002)


@pytest.mark.parametrize("target", BOARDS)
def test_the_interrupt_fills_the_ring_and_disturbs_nothing(binutils, store, tmp_path, target):
    board, (*_, ring_words, register, vector) = BOARDS[target], KITS[target]
    store.export(tmp_path, speakers=["john"], target=target)
    leave = "fret" if board.upper_ram else "ret"
    (tmp_path / "test.asm").write_text(INTERRUPTED.format(COUNT=COUNT, RING=RING, vector=vector, leave=leave))
    sources = [tmp_path / "codec.asm", tmp_path / "test.asm"]
    program = read_program(link(board, sources, {".vectors": 0x80, "test": 0x100}, "_interrupted", tmp_path / "out"))
    assert [len(section.words) <= 128 for section in program.sections] == [True, True]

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
    (tmp_path / "kit").mkdir()
    for name in KIT_HEADERS:
        (tmp_path / f"kit/{name}.h").write_text(f'#include "{Path(__file__).with_name("mock_kits.h")}"\n')
    check = CC, "-std=c89", "-pedantic-errors", "-Wall", "-Wextra", "-Wconversion", "-Werror", "-fsyntax-only"
    check += f"-I{tmp_path}/kit", f"-I{tmp_path}/vox54_core"
    output_of(*check, tmp_path / "dsk.c", tmp_path / f"board_{target}.c")

    store.export(tmp_path, speakers=["john"], target=next(name for name in BOARDS if name != target))
    stale = subprocess.run([*check, tmp_path / f"board_{target}.c"], capture_output=True, text=True, check=False)
    assert "last exported for another target" in stale.stderr
