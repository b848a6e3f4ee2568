"""Estimates what a room and microphone add to every embedding that is made there, by ridge regression."""

from collections.abc import Callable

import numpy as np

from vox54.base.arrays import Array, Arrays, Words
from vox54.base.parallel import each
from vox54.training.corpus import SITE_PEOPLE, Corpus

SITES = 1200
CLEAN_EVERY = 10  # sites
SECONDS = 10  # of each person
RIDGE = 0.1  # of the mean variance


def learn_sites(corpus: Corpus, embed: Callable[[Words], Array]) -> Arrays:
    """Learns from people at simulated sites. `embed` takes samples to an embedding of some size.

    `mean_voice` (size,) and `covariance` (size, size) are those of all the embeddings. `to_site` (size, size) is the
    regression from one person's embedding to the mean of the others' at the same site.
    """

    def at_site(site: int) -> Array:
        return np.array([embed(samples) for samples in corpus.simulated_site(site, CLEAN_EVERY, SECONDS)])

    embeddings = np.array(each(at_site, range(SITES), "Simulating sites"))
    mean = embeddings.mean((0, 1))
    own, others = embeddings - mean, (embeddings.sum(1, keepdims=True) - embeddings) / (SITE_PEOPLE - 1) - mean
    covariance, shared = (np.einsum("spi,spj->ij", own, them) / SITES / SITE_PEOPLE for them in (own, others))
    variances, directions = np.linalg.eigh(shared)
    ridge = RIDGE * covariance.diagonal().mean() * np.eye(len(mean))
    regression = np.linalg.solve(covariance + ridge, directions * variances.clip(0) @ directions.T)
    learnt = {"mean_voice": mean, "covariance": covariance, "to_site": regression}
    return {name: array.astype(np.float32) for name, array in learnt.items()}


def site_of(background: Arrays, embedding: Array) -> Array:
    """The mean embedding (size,) that impostors are expected to have at the site where `embedding` was made."""
    return background["mean_voice"] + (embedding - background["mean_voice"]) @ background["to_site"]
