"""`vox54 profile`: what a recipe with one speaker costs on a board."""

from dataclasses import replace

from vox54.core import native
from vox54.systems.system import System
from vox54.targets.c54x import estimates
from vox54.targets.c54x.boards import Board
from vox54.targets.c54x.kernels import Kernels
from vox54.targets.c54x.memory import TOP, Plan
from vox54.targets.c54x.simulation import compare, mips
from vox54.targets.c54x.variants import beyond_assembly
from vox54.targets.results import Profile, Stage


def cycles_by_stage(plan: Plan) -> dict[str, int]:
    """Each stage's cycles in the worst frame of the known-answer test. For compiled C they are estimates."""
    if not plan.assembly:
        slowdown = 1 if plan.board.upper_ram else estimates.OFF_CHIP_SLOWDOWN
        return {
            stage: slowdown * count for stage, count in estimates.cycles(plan.system, plan.resampling_filter).items()
        }
    roomy = plan if plan.spare_words >= 0 else replace(plan, board=replace(plan.board, low_ram_end=TOP))
    worst = compare(Kernels(roomy), native.known_signal()).worst_frame
    return {stage: worst.get(stage, 0) for stage in plan.image.stages.values()}


def profile_on(board: Board, system: System, assembly: bool) -> Profile:
    """Finds the cycles and the words that a system needs on a board, with the largest model that it makes."""
    plan = Plan.of(board, system, {"speaker": system.largest_model()}, assembly)

    words, basis = (plan.image.code_words(), "simulated") if plan.assembly else ({}, "estimated")
    cycles = cycles_by_stage(plan)
    memory, total = plan.items(), sum(cycles.values())
    return Profile(
        board.name,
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
