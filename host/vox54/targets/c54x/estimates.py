"""What compiled C may cost on the C54x. With no compiler to ask, these can be wrong by a factor of two or more."""

import math
import re
from collections.abc import Iterable
from pathlib import Path

from vox54.core.structs import Struct
from vox54.systems.system import System

CYCLES_PER_OPERATION = 4  # a 32-bit operator: two loads, the operation, and its share of stores and loops
WORDS_PER_OPERATION = 5
LIBRARY_CODE, LIBRARY_DATA = 2000, 256  # words of TI's runtime and board libraries
OFF_CHIP_SLOWDOWN = 2  # with one wait state


def code_words(sources: Iterable[Path]) -> int:
    """Estimates the program words of these C files, from a count of statements, conditions and operator calls.

    A matcher's few lines for loading a model are left out.
    """
    scoring = (path.read_text(encoding="utf-8").partition("#if VOX54_LOADS_MODELS")[0] for path in sources)
    text = re.sub(r"/\*.*?\*/", "", "".join(scoring), flags=re.DOTALL)
    return WORDS_PER_OPERATION * len(re.findall(r";|\bif\b|\bfx_\w+\(", text))


def stack_words(system: System) -> int:
    """Estimates the words of stack for the calls, and for the scratch arrays of the stage that has the most."""
    recipe, units = system.recipe, system.struct["extras"]["units"]
    return 512 + max(
        6 * recipe.order, 3 * recipe.unprojected_width * bool(recipe.pca), 4 * units + 2 * recipe.width * bool(units)
    )


def cycles(system: System, resampling_filter: Struct | None) -> dict[str, int]:
    """Estimates each stage's cycles for one frame of speech and one speaker."""
    recipe, analysis, order = system.recipe, system.recipe.analysis, system.recipe.order
    passes = round(math.log(analysis.fft / analysis.seed, 4))
    rows_per_output = 0 if resampling_filter is None else 1 + (resampling_filter["step_q16"] % 2**16 > 0)
    operations = {
        "resampler": 0
        if resampling_filter is None
        else analysis.hop * (rows_per_output * resampling_filter["taps"] + 25),
        "dc": 7 * analysis.hop + analysis.frame,
        "window": 14 * analysis.frame,
        "fft": analysis.frame * (analysis.seed + 6) + analysis.fft * (3 + 9 * passes) + 8 * analysis.fft,
        "tones": 2 * analysis.fft + 300,
        "mel": 8 * analysis.fft + 70 * analysis.bands,
        "cepstrum": analysis.bands * (analysis.cepstra + 6) + 8 * analysis.cepstra,
        "lpc": (order and analysis.frame * (2 * order + 5))
        + order * (18 * order + 220)
        + 9 * recipe.count("lpcc") ** 2,
        "speech": 700 + 8 * analysis.cepstra,
        "features": recipe.unprojected_width * (20 + recipe.pca) + 2 * recipe.shifted.past_words,
        "score": system.matcher.operations(),
    }
    return {stage: int(round(CYCLES_PER_OPERATION * count, -2)) for stage, count in operations.items() if count}
