"""The assembly of dsp/c54x/kernels.asm, as it ships assembled. `make images` makes it again."""

from functools import cache
from importlib import import_module
from pathlib import Path

from vox54.c54x.boards import Board
from vox54.c54x.coff import Program, read_program
from vox54.recipe import DATA, Recipe

SOURCES = Path(import_module("vox54.dsp.c54x").__path__[0])
KERNELS_ORIGIN = 0x100
MATCHERS = "vq", "vq-plain"

# The label at which each stage's code begins. A stage's cycles run from one of its labels to the next label reached.
STAGES = {
    "_vox54_c54x_start": "control",
    "start_resampler": "resampler",
    "first_values": "control",
    "take_samples": "dc",
    "drop_hop": "dc",
    "window": "window",
    "seed": "fft",
    "log_mel": "mel",
    "cepstrum": "cepstrum",
    "detect": "speech",
    "make_row": "features",
    "search": "search",
    "match": "score",
    "add_to_tally": "score",
    "gains": "score",
}


def image_path(board: Board) -> Path:
    return DATA / f"kernels-{board.name}.out"


@cache
def image(board: Board) -> Program:
    return read_program(image_path(board))


def code_words(board: Board) -> dict[str, int]:
    """By stage."""
    [section], words = image(board).sections, dict.fromkeys(STAGES.values(), 0)
    starts = sorted((image(board).symbols[label], stage) for label, stage in STAGES.items())
    ends = [*(start for start, _ in starts[1:]), section.address + len(section.words)]
    for (start, stage), end in zip(starts, ends, strict=True):
        words[stage] += end - start
    return words


def beyond_assembly(board: Board, recipe: Recipe) -> str | None:
    """Why the assembly cannot run a recipe, if it cannot."""
    limits, analysis = image(board).symbols, recipe.analysis
    if recipe.matcher not in MATCHERS:
        return f"it has only the matchers {' and '.join(MATCHERS)}"
    if not recipe.plain_cepstra:
        return "it has only mel cepstra, loudness and their deltas"
    if analysis.fft != limits["FFT"]:
        return f"it needs fft = {limits['FFT']}, not {analysis.fft}"
    for setting in ("frame", "bands", "cepstra"):
        if getattr(analysis, setting) > (most := limits[f"MAX_{setting.upper()}"]):
            return f"it takes {setting} up to {most}, not {getattr(analysis, setting)}"
    return None
