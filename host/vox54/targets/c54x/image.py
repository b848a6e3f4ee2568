"""The assembly of dsp/c54x/kernels.asm, as it ships assembled. `make images` makes it again."""

from functools import cache
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from vox54.matchers import matcher_named
from vox54.recipes.recipe import Recipe
from vox54.targets.c54x.boards import C5402, C5416, Board
from vox54.targets.c54x.coff import Program, read_program

SOURCES = Path(import_module("vox54.dsp").__path__[0], "c54x")
KERNELS_ORIGIN = 0x100
MATCHERS = "vq", "vq-plain", "neural"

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
    "make_vector": "features",
    "keep_bands": "features",
    "search": "search",
    "make_room": "network",
    "next_layer": "network",
    "sum_embeddings": "score",
    "match": "score",
    "accumulate": "score",
    "gains": "score",
}


class Image(NamedTuple):
    """One variant of the assembly, for near or far calls."""

    board: Board
    neural: bool = False

    @classmethod
    def of(cls, board: Board, recipe: Recipe) -> "Image":
        return cls(board, matcher_named(recipe.matcher).assembly_variant == "neural")

    @property
    def path(self) -> Path:
        return Path(__file__).parent / f"images/kernels-{self.board.name}{'-neural' * self.neural}.out"

    @property
    def program(self) -> Program:
        return _read(self.path)

    @property
    def stages(self) -> dict[str, str]:
        return {label: stage for label, stage in STAGES.items() if label in self.program.symbols}

    def code_words(self) -> dict[str, int]:
        """By stage."""
        [section], words = self.program.sections, dict.fromkeys(self.stages.values(), 0)
        starts = sorted((self.program.symbols[label], stage) for label, stage in self.stages.items())
        ends = [*(start for start, _ in starts[1:]), section.address + len(section.words)]
        for (start, stage), end in zip(starts, ends, strict=True):
            words[stage] += end - start
        return words


IMAGES = Image(C5402), Image(C5416), Image(C5416, neural=True)
_read = cache(read_program)


def beyond_assembly(board: Board, recipe: Recipe) -> str | None:
    """Why the assembly cannot run a recipe, if it cannot."""
    image, analysis = Image.of(board, recipe), recipe.analysis
    if recipe.matcher not in MATCHERS:
        return f"it has only the matchers {', '.join(MATCHERS)}"
    if image.neural and not board.upper_ram:
        return "the network needs the c5416's memory"
    if not image.neural and not recipe.plain_cepstra:
        return "it has only mel cepstra, loudness and their deltas"
    limits = image.program.symbols
    if analysis.fft != limits["FFT"]:
        return f"it needs fft = {limits['FFT']}, not {analysis.fft}"
    for setting in ("frame", "bands", "cepstra"):
        if getattr(analysis, setting) > (most := limits[f"MAX_{setting.upper()}"]):
            return f"it takes {setting} up to {most}, not {getattr(analysis, setting)}"
    return None
