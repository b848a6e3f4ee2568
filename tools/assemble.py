"""Assembles the images that `vox54 simulate` runs, with the GNU tools that `make binutils` builds."""

import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from vox54.c54x.boards import BOARDS, Board
from vox54.c54x.image import KERNELS_ORIGIN, SOURCES, image_path

TOOLS = {tool: Path(sys.executable).with_name(f"tic54x-coff-{tool}") for tool in ("as", "ld", "objdump")}


def link(board: Board, sources: Sequence[Path], origins: dict[str, int], entry: str, output: Path) -> Path:
    """`origins` gives each section's address. Data memory starts at 1 << 24."""
    flags = ["--fatal-warnings", "-mcpu=548", f"--defsym=__far_mode={board.upper_ram:d}", *["-mf"] * board.upper_ram]
    with tempfile.TemporaryDirectory() as folder:
        objects = [Path(folder, f"{source.stem}.o") for source in sources]
        for source, target in zip(sources, objects, strict=True):  # by bare name, so that no path is recorded
            subprocess.run([TOOLS["as"], *flags, source.name, "-o", target], cwd=source.parent, check=True)
        starts = [f"--section-start={section}={origin:#x}" for section, origin in origins.items()]
        subprocess.run([TOOLS["ld"], *objects, *starts, "--entry", entry, "-o", output], check=True)
    output.chmod(0o644)
    return output


def assemble_image(board: Board, output: Path) -> Path:
    return link(board, [SOURCES / "kernels.asm"], {".vox54": KERNELS_ORIGIN}, "_vox54_c54x_start", output)


if __name__ == "__main__":
    for each in BOARDS.values():
        print(assemble_image(each, image_path(each)))
