"""gamma: a speaker is a background mixture of generalized gamma densities, with its scales adapted."""

from dataclasses import asdict

from vox54.arrays import Arrays, to_words
from vox54.corpus import Corpus
from vox54.densities import GeneralizedGamma
from vox54.frontend import FrontEnd
from vox54.matchers.adapted import TRAINING_ROWS, Adapted
from vox54.mixtures import Mixture
from vox54.reference.operators import log2_q10
from vox54.structs import Struct


class Gamma(Adapted):
    @classmethod
    def fit(cls, front_end: FrontEnd, corpus: Corpus) -> tuple[Mixture, Arrays]:
        rows = corpus.rows(front_end, TRAINING_ROWS)
        mixture = Mixture.fit(GeneralizedGamma.around(rows), rows, front_end.recipe.mixtures)
        return mixture, vars(mixture.family)

    @property
    def family(self) -> GeneralizedGamma:
        return GeneralizedGamma(self.background["a"], self.background["c_q12"])

    def shared_struct(self) -> Struct:
        top_q10 = to_words(log2_q10(self.family.span))
        return Struct(
            "vox54_gamma_background", densities=super().shared_struct(), top_q10=top_q10, **asdict(self.family)
        )

    def operations(self) -> int:
        return super().operations() + 50 * self.recipe.width
