"""`vox54 profile`: what a recipe with one speaker costs on a board."""

from dataclasses import replace

from vox54.base.errors import Vox54Error
from vox54.core import native
from vox54.systems.system import System
from vox54.targets.base import Options
from vox54.targets.c54x import estimates
from vox54.targets.c54x.boards import Board
from vox54.targets.c54x.kernels import Kernels
from vox54.targets.c54x.memory import TOP, Plan
from vox54.targets.c54x.simulation import compare, mips
from vox54.targets.c54x.variants import beyond_assembly
from vox54.targets.results import Profile, Stage

CORE_SHARE = 0.9  # of the chip's cycles; the rest are for the codec's interrupt and the firmware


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


def _spare_mips(plan: Plan, cycles: int) -> float:
    return round(CORE_SHARE * plan.board.mips - mips(plan.system, cycles), 2)


def _of_one_speaker(plan: Plan) -> Plan:
    return replace(plan, models={"speaker": plan.system.largest_model()}, door=0)


def require_real_time(plan: Plan) -> None:
    """Raises a Vox54Error unless the chip keeps up with its codec.

    The assembly takes less than a cycle for each operation of the C, so it is simulated only if that leaves a doubt.
    """
    operations = sum(estimates.cycles(plan.system, plan.resampling_filter).values()) // estimates.CYCLES_PER_OPERATION
    if plan.assembly and _spare_mips(plan, operations) >= 0:
        return
    if _spare_mips(plan, cycles := sum(cycles_by_stage(_of_one_speaker(plan)).values())) < 0:
        quicker = not plan.assembly and not beyond_assembly(plan.board, plan.system.recipe)
        raise Vox54Error(
            f"this needs {mips(plan.system, cycles):.0f} MIPS, {'simulated' if plan.assembly else 'estimated'},"
            f" and the {plan.board.name} has {CORE_SHARE * plan.board.mips:.0f} to spare for it;"
            f" {'export it with the assembly' if quicker else 'choose a smaller recipe'}"
        )


def profile_on(board: Board, system: System, options: Options) -> Profile:
    """Finds the cycles and the words that a system needs on a board, with the largest model that it makes."""
    plan = _of_one_speaker(Plan.of(board, system, {}, options.assembly, options.codec_rate))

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
        plan.spare_words >= 0 and _spare_mips(plan, total) >= 0,
        _spare_mips(plan, total),
        plan.spare_words,
        plan.most_speakers(),
        [Stage(stage, count, mips(system, count), basis, words.get(stage)) for stage, count in cycles.items()],
        memory,
    )
