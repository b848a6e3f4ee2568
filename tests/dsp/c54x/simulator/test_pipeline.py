"""Cycles are SPRU172C's, and the latencies that SPRU131G leaves unprotected stop a strict run."""

import pytest

from vox54.targets.c54x.boards import C5402
from vox54.targets.c54x.coff import read_program
from vox54.targets.c54x.machine import PROGRAM, Machine, SimulationError

# The code is in RAM block 0. AR1 and AR2 point into that block, AR3 to AR5 and SP into block 1, and AR6 off the chip.
REGISTERS = {"ar1": 0x800, "ar2": 0x900, "ar3": 0x2000, "ar4": 0x2100, "ar5": 0x2200, "ar6": 0x8000, "sp": 0x2F00}
RETURN = 0xFC00


@pytest.fixture
def run(assembled):
    def cycles(code, origin=0x100):
        machine = Machine(C5402, read_program(assembled(f"{code} / over: estop", origin=origin)), cycle_limit=1000)
        machine.data[0x800:] = 0
        machine.write(0x2001, [-2, -2])
        machine.write(0x2F00, [0x2300])
        machine.write(0xA0, [RETURN], PROGRAM)  # for a trap
        machine["a"] = 0x2400
        for name, value in REGISTERS.items():
            machine[name] = value
        machine.run()
        return machine.cycles - int(machine.cpu.cycles_at[machine.cpu.pc])

    return cycles


@pytest.mark.parametrize(
    ("code", "cycles"),
    [
        ("mac *ar3+, *ar4+, a", 1),
        ("ld *ar3(5), a", 2),
        ("add *ar3(5), -1, a", 3),
        ("dst a, *ar3", 2),
        ("b over", 4),
        ("bd over / nop / nop", 4),
        ("bc over, beq", 5),
        ("bc over, bneq", 3),
        ("bcd over, bneq / nop / nop", 5),
        ("banz over, *ar1", 4),
        ("banz over, *ar7", 2),
        ("call inner / b over / inner: ret", 4 + 5 + 4),
        ("calld inner / nop / nop / b over / inner: retd / nop / nop", 4 + 5 + 4),
        ("xc 2, bneq / dst a, *ar3 / nop", 3),
        ("stm #9, brc / rptb over-1 / nop / nop", 2 + 4 + 20),
        ("rpt #9 / mac *ar3+, *ar4+, a", 1 + 10),
        ("rptz a, #9 / add #1, a", 2 + 11),
        ("rpt *ar3 / nop", 3 + 1),
        ("rpt #9 / st #1, *ar3+", 1 + 20),
        ("rpt #9 / macp *ar3+, 200h, a", 1 + 12),
        ("rpt #9 / mvdk *ar3+, 2800h", 1 + 11),
        ("ld #200, a / rpt #9 / reada *ar3+", 2 + 14),
        # A first operand in the block being run delays a fetch; a second operand or a store does not.
        ("ld *ar1, a", 2),
        ("mac *ar2, *ar3, a", 2),
        ("mac *ar3, *ar2, a", 1),
        ("stl a, *ar1", 1),
        ("rpt #9 / add *ar1+, a", 1 + 11),
        # SPRU131G Examples 7-20 and 7-21.
        ("stl a, *ar3+ / ld #0, a / add *ar4+, *ar5+, a", 3),
        ("stl a, *ar3+ / sth a, *ar2 / add *ar4+, *ar5+, a", 4),
        ("stl a, *ar2+ / sth a, *ar3 / add *ar4+, *ar5+, a", 3),
        ("dst a, *ar3 / dld *ar4, a", 4),
        ("rpt #9 / firs *ar3+, *ar4+, 200h", 1 + 12),
        ("rpt #9 / firs *ar3+, *ar4+, 2800h", 1 + 22),
        # A peripheral register, and two wait states off the chip.
        ("ldm 24h, a", 2),
        ("ld *ar6, a", 3),
        ("dld *ar6, a", 6),
        ("rpt #9 / stl a, *ar6+", 1 + 19 + 9 * 2),
    ],
)
def test_cycles(run, code, cycles):
    assert run(code) == cycles


@pytest.mark.parametrize(
    ("code", "cycles"), [("nop", 3), ("ld *ar3(5), a", 6), ("ld *ar6, a", 6), ("stl a, *ar6", 8), ("b over", 12)]
)
def test_cycles_of_code_off_the_chip(run, code, cycles):
    assert run(code, origin=0x4000) == cycles


CPL = "ssbx cpl / nop / nop / nop / "
LOOP = "rptb over-1 / "


@pytest.mark.parametrize(
    ("writer", "user", "latency", "what"),
    [
        ("stm #2000h, ar3", "ld *ar3, a", 0, ""),
        ("mvmm ar4, ar3", "ld *ar3, a", 0, ""),
        ("mvdm 2000h, ar3", "ld *ar3, a", 1, "an auxiliary register"),
        ("popm ar3", "ld *ar3, a", 1, "an auxiliary register"),
        ("stlm a, ar3", "ld *ar3, a", 2, "an auxiliary register"),
        ("stlm a, ar3", "ld *ar3, -1, a", 1, "an auxiliary register"),
        ("stlm a, ar3", "ld *ar3(1), -1, a", 2, "an auxiliary register"),
        ("stlm a, ar3", "mvmm ar3, ar4", 2, "an auxiliary register"),
        ("stlm a, ar3", "ldm ar3, b", 0, ""),
        ("stlm a, ar0", "mar *ar3+0", 2, "an auxiliary register"),
        ("stlm a, ar1 / mvdk *ar4, ar2", "mar *ar2+", 1, "an auxiliary register"),
        ("stlm a, ar1 / mvdk *(200h), ar2", "mar *ar2+", 0, ""),
        ("stlm a, ar1 / popm bk / stm #1, ar2", "mar *ar2+", 1, "an auxiliary register"),
        ("stm #5, bk", "mar *ar3-%", 1, "BK"),
        ("ld #5, a / stlm a, bk", "mar *ar3-%", 3, "BK"),
        (CPL + "frame -2", "ld *sp(1), a", 1, "SP"),
        (CPL + "pshm ar1", "ld *sp(1), a", 1, "SP"),
        (CPL + "stm #2000h, sp", "ld *sp(1), a", 1, "SP"),
        (CPL + "ld #2000h, a / stlm a, sp", "ld *sp(1), a", 3, "SP"),
        ("ld #2000h, a / stlm a, sp", "pshm ar1", 2, "SP"),
        ("exp a", "norm a", 1, "T"),
        ("ld #3, a / stlm a, t", "ld *ar3, ts, a", 1, "T"),
        ("stlm a, t", "mpy *ar3, a", 0, ""),
        ("ld *ar3, t", "norm a", 0, ""),
        ("ssbx cmpt", "mar *ar3+", 3, "ARP or CMPT"),
        ("stm #64, st0", "ld 1, -1, a", 2, "DP"),
        ("ld #64, a / stlm a, st0", "ld 1, a", 3, "DP"),
        ("ld #64, dp", "ld 1, a", 0, ""),
        ("ssbx cpl", "ld *sp(1), a", 3, "CPL"),
        ("mar *ar3+ / rsbx sxm", "ld *ar3, a", 1, "SXM"),
        ("rsbx sxm", "ld *ar3(1), a", 0, ""),
        ("ssbx sxm", "ld *ar3, a", 0, ""),
        ("orm #1, *(st1)", "sth a, asm, *ar3", 1, "ASM"),
        ("ld #1, asm", "sth a, asm, *ar3", 0, ""),
        ("ld #2, a / stlm a, brc", LOOP + "nop", 1, "BRC"),
        ("orm #40h, *(st1)", LOOP + "nop", 1, "ST1"),
        (LOOP + "stm #0, brc", "nop", 5, "BRC or BRAF"),
        (LOOP + "srccd *ar3, aeq", "nop", 2, "BRC or BRAF"),
        ("stm #0a0h, pmst", "trap 8", 2, "IPTR"),
        ("orm #8, *(pmst)", "ld *ar6, a", 3, "DROM"),
        ("add *ar3(1), b / ld #1, a", "pshm al", 1, "accumulator A"),
        ("mar *ar3+ / ld *ar3, -1, b", "pshm bh", 1, "accumulator B"),
        ("mac #3, a", "pshm al", 0, ""),
        ("add *ar3, a", "ld *(al), asm", 0, ""),
    ],
)
def test_latency(run, writer, user, latency, what):
    assert run(" / ".join([writer, *["nop"] * latency, user])) > latency
    if latency:
        with pytest.raises(SimulationError, match=f"pipeline hazard: .* uses {what} too soon after `"):
            run(" / ".join([writer, *["nop"] * (latency - 1), user]))


@pytest.mark.parametrize(
    "code",
    [
        "rsbx sxm / ld #300, a",
        "rsbx sxm / ld *ar3, a",
        "ldm ar3, a / stlm a, ar3 / ld *ar3, a",
        "stm #5, bk / mar *ar3+%",
        "ld #64, a / stlm a, t / ld *ar3, ts, a",
        "add #0, a / ld #1, 16, b / add b, a / pshm al",
        "stlm b, brc / " + LOOP + "nop",
    ],
)
def test_an_old_value_that_makes_no_difference_is_no_hazard(run, code):
    assert run(code)


@pytest.mark.parametrize(
    ("code", "register", "value"),
    [
        ("rsbx sxm / ld #-2, a", "a", -2),
        ("rsbx sxm / nop / ssbx sxm / ld #-2, a", "a", 0xFFFE),
        ("st #7, *(2000h) / stm #2000h, ar3 / ld #2100h, b / stlm b, ar3 / ld *ar3, a", "a", 7),
        ("stm #5, ar3 / ld #5, a / stlm a, ar3 / mar *ar3+", "ar3", 5),
        ("ld #1, a / stm #2, t / exp a / norm a", "a", 4),
        ("ld #1, a / nop / ld #2, a / ldm al, b", "b", 1),
    ],
)
def test_a_lenient_run_goes_on_with_the_old_value_and_warns(assembled, code, register, value):
    machine = Machine(C5402, read_program(assembled(f"{code} / estop")), strict=False)
    machine.run()
    assert machine[register] == value
    assert [warning.partition(":")[0] for warning in machine.warnings] == ["pipeline hazard"]


def test_data_off_the_chip_overwrites_code_off_the_chip(run):
    with pytest.raises(SimulationError, match="at 0x4003 in _main was stored as data"):
        run("st #0f495h, *(0c003h)", origin=0x4000)
    assert run("st #0f495h, *(0c003h)", origin=0xC000)


@pytest.mark.parametrize(
    ("code", "message"),
    [
        (".word 9700h", "unknown opcode `0x9700` at 0x100 in _main"),
        ("again: b again", "the limit of 1,000 cycles, at `b 0x100`"),
        ("rpt #1 / .word 4e82h", r"`dst a,\*ar2` at 0x101 in _main is not allowed: it cannot be repeated"),
        ("bd over / nop / .word 7712h, 0", "it cannot be in this delay slot"),
        ("bd over / .word 0fc00h", "it cannot be in this delay slot"),
        ("xc 1, aeq / .word 7712h, 0", "more words than XC covers"),
        (".word 0f801h, 0", "a reserved code"),
        (".word 0e7f0h", "MVMM moves only"),
        (".word 0f8ffh, 0", "only program pages 0 to 3"),
        ("stm #-17, t / norm a", "from -16 to 31"),
        ("b 7fh", "ran wild: it has no code at 0x7f"),
        ("st #0f4f0h, *(900h) / b 900h", "ran wild: `estop` at 0x900.* was stored as data"),
        ("st #0f495h, *(over) / nop", "ran wild: `nop` at 0x104 in _main was stored as data"),
    ],
)
def test_a_fault_is_explained(run, code, message):
    with pytest.raises(SimulationError, match=message):
        run(code)
