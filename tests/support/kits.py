"""The starter kits' exported code, without TI's compiler and libraries."""

from tools.assets.assemble import link
from tools.sets import ROOT
from vox54.targets.c54x.coff import read_program

COUNT, RING = 0x2000, 0x2100  # where the variables of dsk.c lie
KIT_HEADERS = "type", "board", "codec", "csl", "csl_mcbsp", "dsk5416", "dsk5416_led", "dsk5416_pcm3002"
IN_PLACE_OF_C = """
        .global _dsk_count, _dsk_ring, _interrupted, _c_int00
_dsk_count .set {COUNT}
_dsk_ring .set {RING}
        .sect "test"
_c_int00:
        estop
_interrupted:
        intr    {vector}
        {leave}
"""


def linked_board_code(board, folder, vector=22):
    """An export's codec.asm, with a C function `interrupted` that takes the interrupt of this vector."""
    leave = "fret" if board.upper_ram else "ret"
    (folder / "test.asm").write_text(IN_PLACE_OF_C.format(COUNT=COUNT, RING=RING, vector=vector, leave=leave))
    origins = {".vectors": 0x80, "test": 0x100, ".text": 0x200}
    return read_program(link(board, [folder / "codec.asm", folder / "test.asm"], origins, "_c_int00", folder / "out"))


def syntax_check(folder):
    """The flags with which a PC's compiler checks the board code of an export, against mock headers."""
    (folder / "kit").mkdir()
    for name in KIT_HEADERS:
        (folder / f"kit/{name}.h").write_text(f'#include "{ROOT / "tests/dsp/c54x/mock_kits.h"}"\n')
    strict = "-std=c89", "-pedantic-errors", "-Wall", "-Wextra", "-Wconversion", "-Werror", "-Dioport="
    return *strict, "-fsyntax-only", f"-I{folder}/kit", f"-I{folder}/vox54_core"
