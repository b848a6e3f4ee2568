"""The assembly of dsp/c54x/asm/, as it ships assembled. `make images` makes it again."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

from vox54.recipes.recipe import Recipe
from vox54.targets.c54x.boards import BOARDS, Board
from vox54.targets.c54x.coff import Program, read_program
from vox54.targets.c54x.variants import CODEBOOK, VARIANTS, Variant, variant_for
from vox54.targets.sources import DSP

SOURCES = DSP / "c54x"
KERNELS_ORIGIN = 0x100

# The label at which each stage's code begins. A stage's cycles run from one of its labels to the next label reached.
STAGES = {
    "_vox54_c54x_start": "control",
    "start_resampler": "resampler",
    "first_values": "control",
    "take_samples": "dc",
    "drop_hop": "dc",
    "window": "window",
    "seed": "fft",
    "remove_tones": "tones",
    "log_mel": "mel",
    "cepstrum": "cepstrum",
    "detect": "speech",
    "forget": "speech",
    "make_vector": "features",
    "keep_bands": "features",
    "search": "search",
    "make_room": "network",
    "next_layer": "network",
    "sum_embeddings": "score",
    "match": "score",
    "next_branch": "network",
    "accumulate": "score",
    "gains": "score",
}


class Image(NamedTuple):
    """One variant of the assembly, for near or far calls."""

    board: Board
    variant: Variant = CODEBOOK

    @classmethod
    def of(cls, board: Board, recipe: Recipe) -> "Image":
        """The image for this board that holds the recipe's matcher."""
        return cls(board, variant_for(recipe))

    @property
    def path(self) -> Path:
        """Where its COFF file lies in the package."""
        suffix = "" if self.variant == CODEBOOK else f"-{self.variant.name}"
        return Path(__file__).parent / f"images/kernels-{self.board.name}{suffix}.out"

    @property
    def program(self) -> Program:
        """Its words and symbols, which are read from the file once."""
        return _read(self.path)

    @property
    def stages(self) -> dict[str, str]:
        """The stage that begins at each label, for the labels that this variant has."""
        return {label: stage for label, stage in STAGES.items() if label in self.program.symbols}

    def code_words(self) -> dict[str, int]:
        """The words of program memory that each stage takes."""
        [section], words = self.program.sections, dict.fromkeys(self.stages.values(), 0)
        starts = sorted((self.program.symbols[label], stage) for label, stage in self.stages.items())
        ends = [*(start for start, _ in starts[1:]), section.address + len(section.words)]
        for (start, stage), end in zip(starts, ends, strict=True):
            words[stage] += end - start
        return words


IMAGES = tuple(
    Image(board, variant)
    for board in BOARDS.values()
    for variant in VARIANTS.values()
    if board.upper_ram or not variant.has_network
)
_read = cache(read_program)
