import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import vox54
from tools.assets.assemble import kernels_in, link
from vox54.frontend.resampling import filter_struct
from vox54.targets.c54x.boards import BOARDS, C5416
from vox54.targets.c54x.coff import read_program
from vox54.targets.c54x.image import Image
from vox54.targets.c54x.layout import Constants
from vox54.targets.c54x.machine import Machine

READY, WRONG_ANSWER = 5, 8


def test_it_gives_the_score_and_status_of_verify(cli, store, demo, tmp_path):
    np.zeros(100, np.int16).tofile(tmp_path / "empty.raw")
    for clip, status in [(demo / "test/john/1.ogg", 0), (demo / "test/cori/1.ogg", 1), ("empty.raw", 3)]:
        on_pc, on_chip = (cli(command, "john", clip, "--rate", 12000, "--json") for command in ("verify", "simulate"))
        found = json.loads(on_chip[1])
        assert (on_chip[0], found["score"], found["mismatches"]) == (status, json.loads(on_pc[1])["score"], 0)
        assert bool(store.simulate("john", clip, rate=12000)) == (status == 0)
        assert found["cycles_per_frame"] == sum(found["cycles"].values()) > 0


def test_it_names_the_first_stage_that_differs(cli, store, demo, monkeypatch):
    damaged = read_program(Image(C5416).path)
    words = damaged.sections[0].words.copy()
    words[words == 5793] += 1
    object.__setattr__(damaged.sections[0], "words", words)
    monkeypatch.setattr(Image, "program", damaged)
    status, output, _ = cli("simulate", "john", demo / "test/john/1.ogg")
    assert status == 2
    assert "words differ from the PC's, first in fft." in output


def test_a_recipe_beyond_the_assembly_is_explained(store, demo, recipe_file):
    store.enroll("wide", demo / "enroll/john", recipe=recipe_file('base = "vq-plain"', bands=40))
    with pytest.raises(vox54.Vox54Error, match=r"it takes bands up to 32, not 40; .* --program"):
        store.simulate("wide", demo / "test/john/1.ogg")


@pytest.fixture
def firmware(binutils, store, speaker_in, tmp_path):
    """A linked program with the symbols and the behaviour of the exported firmware."""

    def linked(board, boot_status=READY):
        speakers, rate = [speaker_in(store, name) for name in ("ljspeech", "john")], board.codec_rate(12000)
        data, roster = Constants(0xEC0), []
        for speaker in speakers if board.upper_ram else speakers[1:]:
            roster += [data.place(np.array([*speaker.name.encode(), 0], np.int16)), data.place(speaker.model)]
        constants = {"RECIPE": data.place(speakers[0].system.struct), "FILTER": data.place(filter_struct(rate, 12000))}
        at = data.origin + len(data.words)
        constants |= {"_vox54_roster": data.place(np.array([at + 2, at + 2 + len(roster), *roster], np.int16))}
        constants |= {"STACK": 0xDC0, "CLAIM": 0xDD0, "CHUNK": 0xE00}
        constants |= {"VERIFIER": board.low_ram_end - 0xA00, "RESAMPLER": board.low_ram_end - 0x100}
        constants |= {"CODEC_RATE": rate, "CHUNK_SAMPLES": rate // 100, "BOOT_STATUS": boot_status}
        lines = [*(f"{name} .set {value}" for name, value in constants.items()), ' .sect "tables"']
        (tmp_path / "tables.inc").write_text("\n".join([*lines, *(f" .word {word}" for word in data.words), ""]))
        sources = [Path(shutil.copy(Path(__file__).with_name("stand_in.asm"), tmp_path)), kernels_in(tmp_path)]
        origins = {".vox54": 0x100, "firmware": 0xC80, "tables": 1 << 24 | data.origin}
        return link(board, sources, origins, "_c_int00", tmp_path / "firmware.out")

    return linked


@pytest.mark.parametrize("target", BOARDS)
def test_a_users_firmware_runs_with_the_simulator_as_its_board(cli, firmware, demo, target):
    program = firmware(BOARDS[target])
    for voice, verdict in [("john", "accept"), ("cori", "reject")]:
        clip = demo / f"test/{voice}/1.ogg"
        found = json.loads(cli("simulate", "john", clip, "--target", target, "--program", program, "--json")[1])
        assert (found["verdict"], found["mismatches"]) == (verdict, 0)
        assert "merge_passes" in list(found["cycles"])[:2]
        shipped = vox54.Store().simulate("john", clip, target=target).cycles_per_frame
        assert found["cycles_per_frame"] == pytest.approx(shipped, rel=0.03)


def test_a_stale_or_wrong_firmware_is_reported(cli, firmware, store, demo, assembled):
    clip, program = demo / "test/john/1.ogg", firmware(C5416)
    store.enroll("cori", demo / "test/cori")
    assert "'cori' is not among the speakers" in cli("simulate", "cori", clip, "--program", program)[2]
    assert (
        "reached the limit of 1,000 cycles"
        in cli("simulate", "john", clip, "--program", program, "--cycle-limit", 1000)[2]
    )
    store.enroll("john", demo / "enroll/john/1.ogg", replace=True)
    assert cli("simulate", "john", clip, "--program", program)[0] == 2
    assert (
        "failed its known-answer test" in cli("simulate", "john", clip, "--program", firmware(C5416, WRONG_ANSWER))[2]
    )
    assert "not vox54's firmware" in cli("simulate", "john", clip, "--program", assembled("estop"))[2]


def test_any_program_gets_cycles_by_function(cli, assembled):
    program = assembled("stm #3000h, sp / call _slow / idle 1 / _slow: rpt #99 / nop / ret")
    assert json.loads(cli("simulate", "--program", program, "--json")[1])["cycles"] == {"_slow": 106, "_main": 10}


def test_a_users_program_goes_on_after_a_hazard_but_not_when_it_runs_wild(cli, assembled):
    status, output, _ = cli("simulate", "--program", assembled("rsbx sxm / ld #-1, a / estop"))
    assert status == 0
    assert "Warning: pipeline hazard: `ld #0xffff,0,a` at 0x101 in _main uses SXM too soon" in output
    status, _, error = cli("simulate", "--program", assembled("b 7fh"))
    assert (status, "ran wild" in error) == (2, True)


def test_a_program_whose_code_and_data_share_addresses_runs_without_the_overlay(binutils, tmp_path):
    source = tmp_path / "apart.asm"
    lines = ".global _main", '.sect "code"', "ld *(100h), a", "estop", '.sect "tables"', ".word 54"
    source.write_text("".join(f" {line}\n" for line in lines).replace(" ld", "_main: ld"))
    program = link(C5416, [source], {"code": 0x100, "tables": 1 << 24 | 0x100}, "_main", tmp_path / "apart.out")
    machine = Machine(C5416, read_program(program))
    machine.run()
    assert machine["a"] == 54
