"""The core's files call each other in one direction, and the bindings use only what its headers declare."""

import re
from graphlib import TopologicalSorter

from tests.support.compiling import CC, CORE, output_of
from tools.sets import ROOT

FOLDERS = [f"-I{ROOT / folder}" for folder in ("fixedpoint", "dsp", "dsp/include", "bindings")]


def test_no_files_of_the_core_call_each_other_in_a_cycle(tmp_path):
    defined_in, needed = {}, {}
    for source in CORE:
        output_of(CC, "-std=c89", *FOLDERS, "-c", source, "-o", tmp_path / "file.o")
        symbols = re.findall(r" ([A-Z]) _?(vox54_\w+)$", output_of("nm", tmp_path / "file.o"), re.MULTILINE)
        defined_in |= {name: source.name for kind, name in symbols if kind != "U"}
        needed[source.name] = {name for kind, name in symbols if kind == "U"}

    calls = {file: {defined_in[name] for name in names} for file, names in needed.items()}
    assert {"cmn.c", "deltas.c"} <= calls["features.c"]
    TopologicalSorter(calls).prepare()  # its CycleError names the files


def test_the_bindings_use_nothing_that_is_private_to_a_file_of_the_core(tmp_path):
    """They are built as one unit with the core, where such a use would go unnoticed."""
    headers = ["cpu.h", "vox54_stages.h", "link/vox54_door.h"]
    headers += [f"batch_{part}.h" for part in ("session", "prompt", "search", "lbg")]
    (tmp_path / "apart.c").write_text("".join(f'#include "{header}"\n' for header in headers))
    output_of(CC, "-std=c11", "-pedantic-errors", *FOLDERS, "-fsyntax-only", tmp_path / "apart.c")
