"""The variants of the assembly, and the recipes that each can run. A matcher's `assembly_variant` names its own."""

from typing import NamedTuple

from vox54.core.native import LIMITS
from vox54.matchers import NAMES, matcher_named
from vox54.recipes.recipe import Recipe
from vox54.targets.c54x.boards import Board

MOST_TAPS = 112  # of a resampling filter, since the assembly keeps the resampler in one data page


class Variant(NamedTuple):
    """One build of kernels.asm. Export writes its sizes to variant.inc, so the assembly checks the same ones."""

    name: str
    bands: int  # the most, as are `frame` and `cepstra`
    only_plain_cepstra: bool = False
    has_network: bool = False  # whose weights need the far pages of program memory
    fft: int = 512  # the one length that its passes are written for
    frame: int = 384  # samples, so that a seed transform has six at most
    cepstra: int = 20

    @property
    def matchers(self) -> list[str]:
        """The names of the matchers that it holds."""
        return [name for name in NAMES if matcher_named(name).assembly_variant == self.name]


CODEBOOK = Variant("codebook", bands=32, only_plain_cepstra=True)
VARIANTS = {v.name: v for v in (CODEBOOK, Variant("neural", bands=LIMITS["bands"], has_network=True))}


def variant_for(recipe: Recipe) -> Variant:
    """The variant that holds a recipe's matcher. Where none does, it is CODEBOOK, which the export then leaves idle."""
    return VARIANTS[matcher_named(recipe.matcher).assembly_variant or CODEBOOK.name]


def beyond_assembly(board: Board, recipe: Recipe) -> str | None:
    """Says why the assembly cannot run a recipe on a board, or gives None if it can."""
    variant, analysis = variant_for(recipe), recipe.analysis
    if recipe.matcher not in variant.matchers:
        return f"it has only the matchers {', '.join(name for each in VARIANTS.values() for name in each.matchers)}"
    if variant.has_network and not board.upper_ram:
        return "the network needs the c5416's memory"
    if variant.only_plain_cepstra and not recipe.plain_cepstra:
        return "it has only mel cepstra, loudness and their deltas"
    if analysis.fft != variant.fft:
        return f"it needs fft = {variant.fft}, not {analysis.fft}"
    for setting in ("frame", "bands", "cepstra"):
        if getattr(analysis, setting) > (most := getattr(variant, setting)):
            return f"it takes {setting} up to {most}, not {getattr(analysis, setting)}"
    return None
