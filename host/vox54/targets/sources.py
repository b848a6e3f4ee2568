"""The C sources of the core, which ship in the package."""

from importlib import import_module
from pathlib import Path

from vox54.matchers import NAMES, matcher_named
from vox54.recipes.recipe import Recipe


def _files_of(matcher: str) -> set[str]:
    return {matcher.replace("-", "_") + ".c", *matcher_named(matcher).c_kernels}


def unused_sources(recipe: Recipe) -> set[str]:
    """The names of those that only other recipes need."""
    return set().union(*map(_files_of, NAMES), [] if recipe.order else ["lpc.c"]) - _files_of(recipe.matcher)


def link_sources() -> list[Path]:
    """What a door unit adds."""
    return sorted(Path(import_module("vox54.dsp").__path__[0], "link").glob("*.[ch]"))


def core_sources(recipe: Recipe) -> list[Path]:
    """The portable core that a recipe needs, without the back ends for PCs."""
    folders = [Path(import_module(f"vox54.{part}").__path__[0]) for part in ("fixedpoint", "dsp")]
    folders += [folders[1] / part for part in ("include", "frontend", "kernels", "matchers")]
    paths = sorted((path for folder in folders for path in folder.glob("*.[ch]")), key=lambda path: path.name)
    return [path for path in paths if "_avx" not in path.name and path.name not in unused_sources(recipe)]
