"""The C sources of the core, which ship in the package."""

from importlib import import_module
from pathlib import Path

from vox54.matchers import NAMES, matcher_named
from vox54.recipes.recipe import Recipe

DSP = Path(import_module("vox54.dsp").__path__[0])
FIXEDPOINT = Path(import_module("vox54.fixedpoint").__path__[0])
FOR_THE_HOST = "register.h", *(f"fx_lanes_{name}.h" for name in ("sse2", "avx2", "avx512", "neon"))
RETIRED = "mean.c", "rows.c", "speech.c", "tally.c"  # what earlier releases called files of the core


def matcher_source(matcher: str) -> str:
    """The name of a matcher's C file."""
    return matcher.replace("-", "_") + ".c"


def _files_of(matcher: str) -> set[str]:
    return {matcher_source(matcher), *matcher_named(matcher).c_kernels}


def _whole_core() -> list[Path]:
    folders = FIXEDPOINT, DSP, *(DSP / part for part in ("include", "frontend", "kernels", "matchers"))
    paths = sorted((path for folder in folders for path in folder.glob("*.[ch]")), key=lambda path: path.name)
    return [path for path in paths if path.name not in FOR_THE_HOST]


def core_sources(recipe: Recipe) -> list[Path]:
    """The files of the portable core that a recipe needs, without the back ends for PCs."""
    optional = set[str]().union(*map(_files_of, NAMES), [] if recipe.order else ["lpc.c"])
    unused = optional - _files_of(recipe.matcher)
    return [path for path in _whole_core() if path.name not in unused]


def prompt_sources() -> list[Path]:
    """The files that prompted digits add to the core."""
    return sorted((DSP / "prompt").glob("*.c"))


def link_sources() -> list[Path]:
    """The files that a door unit adds to it."""
    return prompt_sources() + sorted((DSP / "link").glob("*.[ch]"))


def source_names() -> set[str]:
    """The name of every portable file that this release or an earlier one may have exported to vox54_core/."""
    return {*RETIRED, *(path.name for path in (*_whole_core(), *link_sources()))}
