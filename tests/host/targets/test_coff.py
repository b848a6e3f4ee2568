import struct
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

import vox54
from tests.support.compiling import output_of
from tools.assets.assemble import TOOLS
from vox54.targets.c54x.boards import C5402
from vox54.targets.c54x.coff import read_program
from vox54.targets.c54x.image import Image

COFF1 = Image(C5402).path.read_bytes()


def coff2(sections, entry=0x28000):
    """Laid out as TI's linker does. A section is its name, page, address, flags and words."""
    strings, body, headers = b"_a_long_function_name\0.debug_info\0", b"", b""
    start = 22 + 28 + 48 * len(sections)
    for name, page, address, flags, words in sections:
        field = name if len(name) <= 8 else struct.pack("<II", 0, 4 + strings.index(name))
        headers += struct.pack("<8s4I16xI2xH", field, address, address, len(words), start + len(body), flags, page)
        body += struct.pack(f"<{len(words)}H", *words)
    symbols = struct.pack("<IIIhHBB18x", 0, 4, entry, 1, 0, 2, 1) + struct.pack(
        "<8sIhHBB", b"C$$EXIT", entry + 3, 1, 0, 2, 0
    )
    header = struct.pack("<HHIIIHHH", 0xC2, len(sections), 0, start + len(body), 3, 28, 2, 0x98)
    return (
        header
        + struct.pack("<H14xI8x", 0x108, entry)
        + headers
        + body
        + symbols
        + struct.pack("<I", 4 + len(strings))
        + strings
    )


# RPT *(200h), NOP, and then an unknown opcode at the exit.
CODE = b".text", 0, 0x28000, 0x20, [0x47F8, 0x200, 0xF495, 0x9700]
COFF2 = coff2([CODE, (b".trace", 1, 0x200, 0, [99]), (b".debug_info", 1, 0x200, 0x10, [7])])


@pytest.fixture
def saved(tmp_path):
    def save(blob):
        (tmp_path / "program.out").write_bytes(blob)
        return tmp_path / "program.out"

    return save


def test_version_2_with_far_code_data_and_a_copy_section(saved):
    assert vox54.run_program(saved(COFF2)) == vox54.Run("c5416", 4 + 100, {"_a_long_function_name": 104}, [])


def test_gnu_reads_that_file_the_same_way(saved, binutils):
    listing = output_of(TOOLS["objdump"], "-fdh", saved(COFF2))
    assert all(part in listing for part in ("coff2-c54x", "start address 0x00028000", "<_a_long_function_name>:"))


@pytest.mark.parametrize("blob", [COFF1, COFF2], ids=["version 1", "version 2"])
def test_a_file_cut_anywhere_is_refused(saved, blob):
    read_program(saved(blob))
    for size in [*range(2, 200), *range(200, len(blob), 97), len(blob) - 1]:
        with pytest.raises(vox54.Vox54Error, match=r"cannot load .*program.out: it is cut short"):
            read_program(saved(blob[:size]))


@pytest.mark.parametrize(
    ("blob", "message"),
    [
        (b"", "not a TI COFF file"),
        (b"\x7fELF" + bytes(100), "not a TI COFF file"),
        (COFF2[:20] + b"\x99\0" + COFF2[22:], "for another processor: its target is 0x0099"),
        (COFF2[:18] + b"\0\0" + COFF2[20:], "it is not linked"),
        (COFF2[:62] + b"\1" + COFF2[63:], "section .text loads at one address and runs at another"),
        (coff2([CODE, (b".const", 1, 0xFFFF, 0x40, [1, 2])]), "section .const lies outside"),
        (coff2([CODE], entry=0x80), "its entry point, 0x80, is not in its code"),
        (coff2([CODE, *[(b".const", 1, 0, 0x40, [0] * 60000)] * 7]), "its sections hold more than the chip"),
    ],
    ids=range(8),
)
def test_a_foreign_file_gets_one_line(cli, saved, blob, message):
    status, output, errors = cli("simulate", "--program", saved(blob))
    assert (status, output, errors.count("\n")) == (2, "", 1)
    assert message in errors


@given(st.lists(st.tuples(st.integers(0, len(COFF2) - 1), st.integers(0, 255)), min_size=1, max_size=6))
def test_damage_raises_only_our_error(saved, changes):
    blob = bytearray(COFF2)
    for place, byte in changes:
        blob[place] = byte
    with suppress(vox54.Vox54Error):
        assert vox54.run_program(saved(blob), cycle_limit=10_000).total_cycles < 11_000
