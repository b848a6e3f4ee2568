"""gmm: a speaker is a background mixture of Gaussians, with its means adapted."""

from vox54.arrays import Arrays
from vox54.corpus import Corpus
from vox54.densities import Gaussian
from vox54.frontend import FrontEnd
from vox54.matchers.adapted import TRAINING_ROWS, Adapted
from vox54.mixtures import Mixture


class Gmm(Adapted):
    @classmethod
    def fit(cls, front_end: FrontEnd, corpus: Corpus) -> tuple[Mixture, Arrays]:
        return Mixture.fit(Gaussian(), corpus.rows(front_end, TRAINING_ROWS), front_end.recipe.mixtures), {}
