"""What `vq`, `vq-plain` and `dtw` share: the size of a codebook, and a background that is one."""

from dataclasses import dataclass
from functools import cached_property

from vox54.base.arguments import require_range
from vox54.base.arrays import Arrays
from vox54.base.errors import Vox54Error
from vox54.core.structs import Struct, codebook_struct
from vox54.frontend.front_end import FrontEnd
from vox54.matchers.base import Matcher
from vox54.training.codebooks import THOROUGH, lbg
from vox54.training.corpus import Corpus

SIZE_STEP = 4  # codewords that the search takes at a time


@dataclass(frozen=True)
class CodebookSettings:
    """`codebook_size` counts codewords."""

    codebook_size: int = 128

    def __post_init__(self) -> None:
        require_range("codebook_size", self.codebook_size, SIZE_STEP, 512)
        if self.codebook_size % SIZE_STEP:
            raise Vox54Error(f"codebook_size must be a multiple of {SIZE_STEP}, not {self.codebook_size}")


class CodebookUbm(Matcher):
    """A matcher whose universal background model (UBM) is an LBG codebook of speech in general."""

    Settings = CodebookSettings
    needs_background = True

    @classmethod
    def learn(cls, front_end: FrontEnd, corpus: Corpus) -> Arrays:
        """Trains the UBM by LBG, as the int16 array `codebook` (codebook_size, width)."""
        size = front_end.recipe.matcher_settings.codebook_size
        return {"codebook": lbg(corpus.vectors(front_end), size, iterations=THOROUGH)}

    @cached_property
    def _ubm(self) -> Struct:
        return codebook_struct(self.background["codebook"])

    def shared_struct(self) -> Struct:
        """Gives the UBM as a vox54_codebook."""
        return self._ubm

    def suits_recipe(self, shared: Struct) -> bool:
        """Whether the codebook has the recipe's width, and a size that the search can take."""
        return shared["width"] == self.recipe.width and shared["size"] > 0 and shared["size"] % SIZE_STEP == 0
