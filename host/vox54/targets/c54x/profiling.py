"""`vox54 profile`: what a recipe with one speaker costs on a board."""

from dataclasses import dataclass, replace

from vox54.base.arguments import PathLike
from vox54.core import native
from vox54.recipes.files import DEFAULT
from vox54.systems.system import System
from vox54.targets.c54x import estimates
from vox54.targets.c54x.boards import DEFAULT as DEFAULT_TARGET
from vox54.targets.c54x.boards import board_named
from vox54.targets.c54x.image import beyond_assembly
from vox54.targets.c54x.kernels import Kernels
from vox54.targets.c54x.memory import TOP, Item, Plan
from vox54.targets.c54x.simulation import compare, mips


@dataclass(frozen=True)
class Stage:
    name: str
    cycles: int  # in the worst frame
    mips: float
    basis: str  # of those two: "simulated" or "estimated"
    program_words: int | None  # of its assembly, counted


@dataclass(frozen=True)
class Profile:
    target: str
    recipe: str
    why_no_assembly: str | None
    cycles_per_frame: int
    mips: float
    basis: str
    data_words: int  # on the chip
    program_words: int  # likewise
    fits: bool
    spare_words: int  # of data memory on the chip; negative if it does not fit
    most_speakers: int
    stages: list[Stage]
    memory: list[Item]


def cycles_by_stage(plan: Plan) -> dict[str, int]:
    """The assembly is simulated on the known-answer test's signal. Compiled C can only be estimated."""
    if not plan.assembly:
        slowdown = 1 if plan.board.upper_ram else estimates.OFF_CHIP_SLOWDOWN
        return {stage: slowdown * count for stage, count in estimates.cycles(plan.system, plan.bridge).items()}
    roomy = plan if plan.spare_words >= 0 else replace(plan, board=replace(plan.board, low_ram_end=TOP))
    worst = compare(Kernels(roomy), native.known_signal()).worst_frame
    return {stage: worst.get(stage, 0) for stage in plan.image.stages.values()}


def profile(*, target: str = DEFAULT_TARGET, recipe: PathLike = DEFAULT, assembly: bool = True) -> Profile:
    """With the largest model that the recipe makes."""
    board, system = board_named(target), System.named(recipe)
    plan = Plan.of(board, system, {"speaker": system.largest_model()}, assembly)

    words, basis = (plan.image.code_words(), "simulated") if plan.assembly else ({}, "estimated")
    cycles = cycles_by_stage(plan)
    memory, total = plan.items(), sum(cycles.values())
    return Profile(
        target,
        system.recipe.name,
        None if plan.assembly else beyond_assembly(board, system.recipe) or "it was not asked for",
        total,
        mips(system, total),
        basis,
        sum(item.words for item in memory if item.memory == "data"),
        sum(item.words for item in memory if item.memory == "program"),
        plan.spare_words >= 0,
        plan.spare_words,
        plan.most_speakers(),
        [Stage(stage, count, mips(system, count), basis, words.get(stage)) for stage, count in cycles.items()],
        memory,
    )
