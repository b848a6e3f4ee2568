"""gamma: a speaker model is a UBM of generalized gamma densities, with its scales adapted."""

from dataclasses import asdict

from vox54.base.arrays import Arrays, to_words
from vox54.core.structs import Struct
from vox54.frontend.front_end import FrontEnd
from vox54.matchers.gmm_ubm import UBM_FRAMES, GmmUbm
from vox54.reference.operators import log2_q10
from vox54.training.corpus import Corpus
from vox54.training.densities import GeneralizedGamma
from vox54.training.mixtures import Mixture


class Gamma(GmmUbm):
    """Its background also has the location `a` and the shape `c_q12` that all densities share, each (width,)."""

    @classmethod
    def fit_ubm(cls, front_end: FrontEnd, corpus: Corpus) -> tuple[Mixture, Arrays]:
        """Trains the UBM by EM, which also picks the locations and the shapes."""
        vectors = corpus.vectors(front_end, UBM_FRAMES)
        ubm = Mixture.fit(GeneralizedGamma.around(vectors), vectors, front_end.recipe.matcher_settings.mixtures)
        return ubm, vars(ubm.family)

    @property
    def family(self) -> GeneralizedGamma:
        """Its densities are generalized gammas, with the background's locations and shapes."""
        return GeneralizedGamma(self.background["a"], self.background["c_q12"])

    def shared_struct(self) -> Struct:
        """Packs the UBM, the locations and the shapes into a vox54_gamma_background."""
        top_q10 = to_words(log2_q10(self.family.span))
        return Struct(
            "vox54_gamma_background", densities=super().shared_struct(), top_q10=top_q10, **asdict(self.family)
        )

    def suits_recipe(self, shared: Struct) -> bool:
        """Whether it has a location and a shape for each value, and a valid layer."""
        sizes = {shared[name].shape for name in ("a", "c_q12", "top_q10")}
        return sizes == {(self.recipe.width,)} and super().suits_recipe(shared["densities"])

    def operations(self) -> int:
        """It counts those of a mixture, and a log and a power for each value."""
        return super().operations() + 50 * self.recipe.width
