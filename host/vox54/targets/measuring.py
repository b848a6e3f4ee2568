"""`vox54 profile`, and `vox54 simulate` for a program alone: what code costs on a chip."""

from vox54.base.arguments import PathLike
from vox54.recipes.files import DEFAULT
from vox54.systems.system import System
from vox54.targets import DEFAULT as DEFAULT_TARGET
from vox54.targets import target_named
from vox54.targets.results import Profile, Run


def profile(*, target: str = DEFAULT_TARGET, recipe: PathLike = DEFAULT, assembly: bool = True) -> Profile:
    """Finds the cycles and the words that a recipe needs on a chip, with the largest model that it makes."""
    return target_named(target).profile(System.named(recipe), assembly=assembly)


def run_program(program: PathLike, *, target: str = DEFAULT_TARGET, cycle_limit: int | None = None) -> Run:
    """Runs a linked program on the simulated chip, from its entry point until it exits or halts."""
    return target_named(target).run_program(program, cycle_limit)
