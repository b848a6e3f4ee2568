"""What a room and microphone add to every embedding made there, and how to tell it from one person's."""

from collections.abc import Callable

import numpy as np

from vox54.arrays import Array, Arrays, Words
from vox54.corpus import SEED, Corpus
from vox54.parallel import each

SITES = 1200
PEOPLE = 6  # at each
MILD_EVERY = 10  # sites; there, people are heard as recorded
SECONDS = 10
RIDGE = 0.1  # of the mean variance


def learn_sites(corpus: Corpus, embed: Callable[[Words], Array]) -> Arrays:
    """From people who share random channels: the mean and covariance of their embeddings, and the regression from one
    person's to the mean of the others' at the same site.
    """

    def visit(site: int) -> Array:
        chosen = np.random.default_rng([SEED, site]).choice(len(corpus.speakers), PEOPLE, replace=False)
        heard = [corpus.speakers[number][0][: SECONDS * corpus.channels.rate] for number in chosen]
        if site % MILD_EVERY:
            heard = [corpus.channels.send(samples, np.random.default_rng([site, SEED])) for samples in heard]
        return np.array([embed(samples) for samples in heard])

    embeddings = np.array(each(visit, range(SITES), "Visiting sites"))
    mean = embeddings.mean((0, 1))
    own, others = embeddings - mean, (embeddings.sum(1, keepdims=True) - embeddings) / (PEOPLE - 1) - mean
    covariance, shared = (np.einsum("spi,spj->ij", own, them) / SITES / PEOPLE for them in (own, others))
    variances, directions = np.linalg.eigh(shared)
    ridge = RIDGE * covariance.diagonal().mean() * np.eye(len(mean))
    regression = np.linalg.solve(covariance + ridge, directions * variances.clip(0) @ directions.T)
    learnt = {"mean_voice": mean, "covariance": covariance, "to_site": regression}
    return {name: array.astype(np.float32) for name, array in learnt.items()}


def site_of(background: Arrays, embedding: Array) -> Array:
    """The mean embedding of strangers, where this one was made."""
    return background["mean_voice"] + (embedding - background["mean_voice"]) @ background["to_site"]
