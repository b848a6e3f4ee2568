"""gmm: a speaker model is a UBM of Gaussians, with its means adapted."""

from vox54.base.arrays import Arrays
from vox54.frontend.front_end import FrontEnd
from vox54.matchers.gmm_ubm import UBM_FRAMES, GmmUbm
from vox54.training.corpus import Corpus
from vox54.training.densities import Gaussian
from vox54.training.mixtures import Mixture


class Gmm(GmmUbm):
    """The classic GMM-UBM, with diagonal covariances."""

    @classmethod
    def fit_ubm(cls, front_end: FrontEnd, corpus: Corpus) -> tuple[Mixture, Arrays]:
        """Trains the UBM by EM. The background needs no other arrays."""
        size = front_end.recipe.matcher_settings.mixtures
        return Mixture.fit(Gaussian(), corpus.vectors(front_end, UBM_FRAMES), size), {}
