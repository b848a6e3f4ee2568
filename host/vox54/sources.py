"""The C sources of the core, which ship in the package."""

from importlib import import_module
from pathlib import Path

from vox54.matchers import MATCHERS
from vox54.recipe import Recipe


def _files_of(matcher: str) -> set[str]:
    return {matcher.replace("-", "_") + ".c", *MATCHERS[matcher].helpers}


def unused_sources(recipe: Recipe) -> set[str]:
    """The names of those that only other recipes need."""
    return set().union(*map(_files_of, MATCHERS), [] if recipe.order else ["lpc.c"]) - _files_of(recipe.matcher)


def link_sources() -> list[Path]:
    """What a door unit adds."""
    return sorted(Path(import_module("vox54.dsp.link").__path__[0]).glob("*.[ch]"))


def core_sources(recipe: Recipe) -> list[Path]:
    """The portable core that a recipe needs, without the back ends for PCs."""
    folders = [Path(import_module(f"vox54.{part}").__path__[0]) for part in ("fixedpoint", "dsp")]
    paths = [path for folder in folders for path in sorted(folder.glob("*.[ch]"))]
    return [path for path in paths if "_avx" not in path.name and path.name not in unused_sources(recipe)]
