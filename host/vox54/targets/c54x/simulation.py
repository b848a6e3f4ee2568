"""`vox54 simulate`: the shipped assembly beside the native build, word for word."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from vox54.base.arrays import SCORE_ONE, Array, Words
from vox54.base.errors import Vox54Error
from vox54.core import native
from vox54.reference.stages import TAPS as ALL_TAPS
from vox54.reference.stages import count_mismatches
from vox54.systems.system import System
from vox54.targets.base import Loader
from vox54.targets.c54x.boards import Board
from vox54.targets.c54x.kernels import OUTCOME, Kernels
from vox54.targets.c54x.memory import Plan
from vox54.targets.c54x.variants import beyond_assembly
from vox54.targets.results import Simulation
from vox54.verification.speakers import Speaker

MAX_SECONDS = 600
TAPS = {stage: tap for stage, tap in ALL_TAPS.items() if stage != "lpc"}
STAGES = "resampler", *TAPS, "score"
CHUNKS_A_BLOCK = 200  # are compared at a time


@dataclass(frozen=True)
class Comparison:
    """How many words of each stage were compared with the native build's, and how many of them differed."""

    words: Counter[str]
    mismatches: Counter[str]
    worst_frame: dict[str, int]  # cycles by stage
    outcomes: list[dict[str, int]]  # the chip's, for each model


def compare(kernels: Kernels, samples: Words) -> Comparison:
    """Runs one attempt on int16 samples at the codec's rate, both on the simulator and natively."""
    plan, analysis = kernels.plan, kernels.plan.system.recipe.analysis
    session = native.Session(plan.system.struct, list(plan.models.values()))
    resampled, heard = native.resample(plan.resampling_filter, samples), 0
    words, mismatches, worst = Counter[str](), Counter[str](), Counter[str]()
    unframed = np.zeros(1, np.int16)

    def check(stage: str, got: Array | list[int], expected: Array | list[int]) -> None:
        words[stage] += np.size(expected)
        mismatches[stage] += count_mismatches(np.ravel(got), np.ravel(expected))

    kernels.start()
    for block in np.split(samples, range(CHUNKS_A_BLOCK * plan.chunk, len(samples), CHUNKS_A_BLOCK * plan.chunk)):
        for start in range(0, len(block), plan.chunk):
            kernels.cycles.clear()
            kernels.listen(block[start : start + plan.chunk])
            worst = max(worst, +kernels.cycles, key=Counter.total)
        got = kernels.take_taps()
        made = resampled[heard : heard + len(got.get("resampler", []))]
        tapped, heard = session.listen(made, TAPS.values()), heard + len(made)
        expected = {"resampler": made} | {stage: tapped[tap] for stage, tap in TAPS.items()}

        unframed, starts = np.r_[unframed, expected["dc"]], np.arange(len(expected["speech"])) * analysis.hop
        expected["dc"] = unframed[starts[:, None] + np.arange(1 + analysis.frame)]
        unframed = unframed[len(starts) * analysis.hop :]
        for stage, stage_words in expected.items():
            check(stage, got.get(stage, []), stage_words)

    mismatches["resampler"] += len(resampled) - heard
    speech = [kernels.call(function, kernels.verifier) for function in ("speech_frames", "heard_enough")]
    check("speech", speech, [session.speech_frames, session.heard_enough])
    outcomes = [kernels.outcome(number) for number in range(len(plan.models))]
    check(
        "score", [word for outcome in outcomes for word in outcome.values()], session.outcomes()[list(OUTCOME)].tolist()
    )
    return Comparison(words, +mismatches, dict(worst), outcomes)


def mips(system: System, cycles_per_frame: int) -> float:
    """The millions of cycles a second that the chip needs, if every frame takes so many cycles."""
    return round(cycles_per_frame * system.rate / system.recipe.analysis.hop / 1e6, 2)


def _plan_for(board: Board, speaker: Speaker) -> Plan:
    plan = Plan.of(board, speaker.system, {speaker.name: speaker.model})
    plan.require_fit()
    if reason := beyond_assembly(board, speaker.system.recipe):
        raise Vox54Error(
            f"the assembly cannot run recipe {speaker.system.recipe.name}: {reason};"
            " build the export with cl500, and give it with --program"
        )
    return plan


def simulate(board: Board, speaker: Speaker, load: Loader) -> Simulation:
    """Verifies a clip with the assembly that ships, and compares every stage with the native build's."""
    plan = _plan_for(board, speaker)
    if len(samples := load(plan.codec_rate)) > MAX_SECONDS * plan.codec_rate:
        raise Vox54Error(f"simulate takes up to {MAX_SECONDS // 60} minutes of audio; give it less")
    found = compare(Kernels(plan), samples)
    [outcome], cycles = found.outcomes, sum(found.worst_frame.values())
    verdict = native.VERDICTS.get(outcome["verdict"], "reject")
    return Simulation(
        speaker.name,
        plan.board.name,
        verdict,
        None if verdict == "no-speech" else outcome["score_q10"] / SCORE_ONE,
        speaker.threshold,
        plan.resampling_filter is not None,
        found.words.total(),
        found.mismatches.total(),
        next((stage for stage in STAGES if stage in found.mismatches), None),
        cycles,
        mips(plan.system, cycles),
        found.worst_frame,
    )
