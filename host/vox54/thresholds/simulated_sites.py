"""Learns what impostors score at a shared microphone, by enrolling background speakers at simulated sites."""

import numpy as np

from vox54.base.arrays import Array, Arrays
from vox54.base.parallel import each
from vox54.systems.system import System
from vox54.training.corpus import Corpus
from vox54.training.degradation import degradation, learn_degradation

SITES = 64
CLEAN_EVERY = 4  # sites


def impostors_at_simulated_sites(system: System, corpus: Corpus) -> Arrays:
    """Arrays for the background, from trials in which the people at each site claim to be each other.

    `strangers` has three numbers: the mean score with no degradation, its rise with degradation, and the standard
    deviation. The other arrays rate the degradation.
    """
    rating = learn_degradation(system.front_end, corpus)

    def trials(site: int) -> list[tuple[float, float]]:
        people = [found for found in map(system.front_end.segments, corpus.simulated_site(site, CLEAN_EVERY)) if found]
        models = [system.model(system.matcher.train(segments).parameters) for segments in people]
        scores: list[Array] = [system.scores(models, max(segments, key=len)) for segments in people]
        levels = [degradation(rating, segments) for segments in people]
        return [(levels[n], row[n]) for other, row in enumerate(scores) for n in range(len(people)) if n != other]

    levels, scores = np.array([trial for site in each(trials, range(SITES), "Simulating sites") for trial in site]).T
    rise = max(np.cov(levels, scores)[0, 1] / max(levels.var(), 0.01), 0)
    mean = np.mean(scores - rise * levels)
    return {**rating, "strangers": np.array([mean, rise, np.std(scores - rise * levels)])}
