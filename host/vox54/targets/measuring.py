"""`vox54 profile`, and `vox54 simulate` for a program alone: what code costs on a chip."""

from typing import Literal, overload

from vox54.base.arguments import PathLike, path_of
from vox54.recipes.files import DEFAULT
from vox54.systems.system import System
from vox54.targets import DEFAULT as DEFAULT_TARGET
from vox54.targets import simulated_target, target_named
from vox54.targets.base import Options
from vox54.targets.results import EmulatedProfile, Profile, Run

_C54x = Literal["c5402", "c5416"]


@overload
def profile(
    *, target: Literal["cortex-m4"], recipe: PathLike = ..., assembly: bool = ..., codec_rate: int | None = ...
) -> EmulatedProfile: ...
@overload
def profile(
    *, target: _C54x = ..., recipe: PathLike = ..., assembly: bool = ..., codec_rate: int | None = ...
) -> Profile: ...
@overload
def profile(
    *, target: str, recipe: PathLike = ..., assembly: bool = ..., codec_rate: int | None = ...
) -> Profile | EmulatedProfile: ...
def profile(
    *, target: str = DEFAULT_TARGET, recipe: PathLike = DEFAULT, assembly: bool = True, codec_rate: int | None = None
) -> Profile | EmulatedProfile:
    """Finds the time and the memory that a recipe needs on a chip, with the largest model that it makes.

    For "cortex-m4" it builds the firmware with Arm's GCC, runs it in qemu, and gives an EmulatedProfile.
    """
    system, options = System.named(recipe), Options(assembly, codec_rate)
    options.require_valid(system, target)
    return target_named(target).profile(system, options)


def run_program(program: PathLike, *, target: str = DEFAULT_TARGET, cycle_limit: int | None = None) -> Run:
    """Runs a linked program on the simulated chip, from its entry point until it exits or halts."""
    return simulated_target(target).run_program(path_of("a program", program), cycle_limit)
