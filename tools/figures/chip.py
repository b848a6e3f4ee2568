"""Simulates the assembly on trial clips, counts words of memory, and writes docs/results/chip.md."""

import tempfile
from functools import partial
from itertools import count
from pathlib import Path

import numpy as np

import vox54
from tools.figures.corpora import trial_sizes
from tools.pages import Figures, Page
from tools.recipes import RECIPES, first_speaker, memory_plan
from tools.sets import READ
from tools.tables import Table, percent, quoted
from vox54.audio.finding import speakers_in
from vox54.base.parallel import each
from vox54.core import native
from vox54.frontend.resampling import filter_struct
from vox54.systems.system import System
from vox54.targets.c54x import estimates
from vox54.targets.c54x.boards import C5402, C5416, Board
from vox54.targets.c54x.image import STAGES
from vox54.targets.c54x.kernels import Kernels
from vox54.targets.c54x.memory import TOP, UPPER_HALF, Plan
from vox54.targets.c54x.profiling import cycles_by_stage
from vox54.targets.c54x.simulation import compare, mips, simulate
from vox54.targets.results import Simulation

SIMULATED = ("vq", C5416), ("vq", C5402), ("vq-plain", C5416), ("vq-plain", C5402), ("neural", C5416)
ITEMISED = ("vq", C5402), ("vq", C5416), ("neural", C5416)
CLIP_STEP = 16


def _heading(recipe: str, board: Board) -> str:
    return f"`{recipe}`, {board.name.upper()}"


def _simulations(recipe: str, board: Board, clips: list[Path]) -> list[Simulation]:
    run = partial(simulate, board, first_speaker(recipe))
    return each(lambda clip: run(lambda rate: vox54.load(clip, to_rate=rate)), clips, "Simulating")


def _costs(recipe: str, worst: dict[tuple[str, Board], Simulation]) -> list[object]:
    """Data words, people and MIPS on the C5416, the basis of the MIPS, and MIPS on the C5402."""
    plan = memory_plan(recipe, C5416)
    if plan.assembly:
        load = [f"{worst[recipe, board].mips:.2f}" if (recipe, board) in worst else "" for board in (C5416, C5402)]
    else:
        load = [f"~{mips(plan.system, sum(cycles_by_stage(plan).values())):.0f}", ""]
    words = sum(item.words for item in plan.items() if item.memory == "data")
    return [*quoted(recipe), f"{words:,}", plan.most_speakers(), *load, "simulated" if plan.assembly else "estimated"]


def cycles() -> Figures:
    """The cycles of each stage in the worst frame of the trial clips, and the words, people and MIPS of each recipe."""
    clips = sorted([*READ.glob("test-5s/*/*"), *READ.glob("test-room/*/*")])[::CLIP_STEP]
    runs = {pair: _simulations(*pair, clips) for pair in SIMULATED}
    worst = {pair: max(found, key=lambda run: run.cycles_per_frame) for pair, found in runs.items()}
    rows = [
        [stage, *(f"{run.cycles[stage]:,}" if stage in run.cycles else "" for run in worst.values())]
        for stage in dict.fromkeys(STAGES.values())
    ]
    rows.append(["**worst frame**", *(f"**{run.cycles_per_frame:,}**" for run in worst.values())])
    header = ["Recipe", "Data words", "People", "MIPS, C5416", "MIPS, C5402", "Basis of MIPS"]
    return {
        "recipes": Table.of(header, (_costs(recipe, worst) for recipe in RECIPES)),
        "cycles": Table.of(["Stage", *(_heading(*pair) for pair in SIMULATED)], rows),
        "clip_step": CLIP_STEP,
        "simulated_clips": len(clips),
        "compared_words": sum(run.words for found in runs.values() for run in found),
        "different_words": sum(run.mismatches for found in runs.values() for run in found),
    }


def slowest_search() -> Figures:
    """The cycles of a frame of `vq` in which each codeword is nearer than all before it, which is the slowest order."""
    usual = System.named("vq")
    nearing = np.repeat(np.arange(2047, 1023, -8, dtype=np.int16)[:, None], usual.recipe.width, 1)
    system = System(usual.recipe, {**usual.background, "codebook": nearing})
    parameters = usual.matcher.train([usual.front_end.vectors(native.known_signal())]).parameters
    found = compare(Kernels(Plan.of(C5416, system, {"": system.model(parameters, 0, 0)})), native.known_signal())
    return {"slowest_cycles": sum(found.worst_frame.values())}


def _stack_used(plan: Plan) -> int:
    compare(kernels := Kernels(plan), native.known_signal())
    return kernels.stack_top - kernels.machine.cpu.lowest_sp


def memory() -> Figures:
    """The 16-bit words of each part with one speaker enrolled, and the limits that follow from them."""
    plans = [memory_plan(*pair) for pair in ITEMISED]
    cells = [
        {item.name: f"{item.words:,}" + " off the chip" * (item.memory == "off-chip") for item in plan.items()}
        for plan in plans
    ]
    bases = {item.name: item.basis for plan in plans for item in plan.items()}
    totals = (sum(item.words for item in plan.items() if item.memory != "off-chip") for plan in plans)
    rows = [[name, *(column.get(name, "") for column in cells), basis] for name, basis in bases.items()]
    rows.append(["**on the chip**", *(f"**{total:,}**" for total in totals), "partly estimated"])
    rows.append(["spare for data", *(f"{plan.spare_words:,}" for plan in plans), "partly estimated"])
    return {
        "words": Table.of(["Part", *(_heading(*pair) for pair in ITEMISED), "Basis"], rows),
        "assembly_stack": max(map(_stack_used, plans)),
        "c5402": {"mips": C5402.mips, "words": C5402.low_ram_end, "people": memory_plan("vq", C5402).most_speakers()},
        "c5416": {"mips": C5416.mips, "data_words": TOP},
        "people_with_whole_recording": next(
            n for n in count() if memory_plan("vq", C5416, n + 1).state_end > UPPER_HALF
        ),
        "cycles_per_operation": estimates.CYCLES_PER_OPERATION,
    }


def resampler() -> Figures:
    """The error rates of `vq` in percent, when people enrol on the PC and are tested through each resampler."""
    codec_rate, rate, rows = C5402.rates[0], System.named("vq").rate, []
    with tempfile.TemporaryDirectory() as scratch:
        for speaker, clips in speakers_in(READ / "test-5s").items():
            Path(scratch, speaker).mkdir()
            for clip in clips:
                resampled = native.resample(filter_struct(codec_rate, rate), vox54.load(clip, to_rate=codec_rate))
                resampled.tofile(Path(scratch, speaker, f"{clip.stem}.raw"))
        for name, test in [("soxr, on the PC", READ / "test-5s"), ("The chip's", Path(scratch))]:
            summary = vox54.evaluate(READ / "enroll", test, rate=rate).summary
            rows.append([name, *map(percent, (summary.equal_error_rate, summary.false_accept_rate, summary.miss_rate))])
    header = ["Resampler", "Equal error rate", "False accepts", "Misses"]
    return {"resampler": Table.of(header, rows), "codec_rate": codec_rate, "recipe_rate": rate}


PAGE = Page(
    Path(__file__).with_name("chip.md.jinja"), "make c54x", [trial_sizes, memory, slowest_search, resampler, cycles]
)

if __name__ == "__main__":
    PAGE.main()
