"""Assembles the images that `vox54 simulate` runs, with the GNU tools that `make binutils` builds."""

import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from vox54.targets.c54x.boards import Board
from vox54.targets.c54x.image import IMAGES, KERNELS_ORIGIN, SOURCES, Image
from vox54.targets.c54x.includes import assembly_includes
from vox54.targets.c54x.variants import CODEBOOK, Variant

TOOLS = {tool: Path(sys.executable).with_name(f"tic54x-coff-{tool}") for tool in ("as", "ld", "objdump")}


def link(board: Board, sources: Sequence[Path], origins: dict[str, int], entry: str, output: Path) -> Path:
    """Assembles and links `sources` into `output`. `origins` gives each section's address, with data from 1 << 24."""
    flags = ["--fatal-warnings", "-mcpu=548", f"--defsym=__far_mode={board.upper_ram:d}", *["-mf"] * board.upper_ram]
    with tempfile.TemporaryDirectory() as folder:
        objects = [Path(folder, f"{source.stem}.o") for source in sources]
        for source, target in zip(sources, objects, strict=True):  # by bare name, so that no path is recorded
            subprocess.run([TOOLS["as"], *flags, source.name, "-o", target], cwd=source.parent, check=True)
        starts = [f"--section-start={section}={origin:#x}" for section, origin in origins.items()]
        subprocess.run([TOOLS["ld"], *objects, *starts, "--entry", entry, "-o", output], check=True)
    output.chmod(0o644)
    return output


def kernels_in(folder: Path, variant: Variant = CODEBOOK) -> Path:
    """Copies the assembly to a folder, with the generated includes of one variant, and returns its main file."""
    shutil.copytree(SOURCES / "asm", folder, dirs_exist_ok=True)
    for name, text in assembly_includes(variant).items():
        (folder / name).write_text(text, encoding="utf-8")
    return folder / "kernels.asm"


def assemble_image(image: Image, output: Path) -> Path:
    """Assembles one image into the COFF file `output`."""
    with tempfile.TemporaryDirectory() as folder:
        sources = [kernels_in(Path(folder), image.variant)]
        return link(image.board, sources, {".vox54": KERNELS_ORIGIN}, "_vox54_c54x_start", output)


if __name__ == "__main__":
    for each in IMAGES:
        print(assemble_image(each, each.path))
