"""Learns what strangers score at a shared microphone, by enrolling background speakers at simulated sites."""

import numpy as np

from vox54.arrays import Array, Arrays
from vox54.corpus import SEED, Corpus
from vox54.harshness import harshness, learn_harshness
from vox54.parallel import each
from vox54.system import System

SITES = 64
PEOPLE = 6  # at each, who are enrolled and then claim to be each other
MILD_EVERY = 4  # sites; there, people are heard as recorded


def rehearse(system: System, corpus: Corpus) -> Arrays:
    """`strangers`: their mean score where there is no harshness, its rise with harshness, and their spread."""
    rating = learn_harshness(system.front_end, corpus)

    def trials(site: int) -> list[tuple[float, float]]:
        chosen = np.random.default_rng([SEED, site]).choice(len(corpus.speakers), PEOPLE, replace=False)
        heard = [corpus.speakers[number][0] for number in chosen]
        if site % MILD_EVERY:
            heard = [corpus.channels.send(samples, np.random.default_rng([site, SEED])) for samples in heard]
        voices = [pieces for pieces in map(system.front_end.pieces, heard) if pieces]
        models = [system.model(system.matcher.train(pieces).voice, 0, 0) for pieces in voices]
        scores: list[Array] = [system.scores(models, max(pieces, key=len)) for pieces in voices]
        levels = [harshness(rating, pieces) for pieces in voices]
        return [(levels[n], row[n]) for other, row in enumerate(scores) for n in range(len(voices)) if n != other]

    levels, scores = np.array([trial for site in each(trials, range(SITES), "Rehearsing") for trial in site]).T
    rise = max(np.cov(levels, scores)[0, 1] / max(levels.var(), 0.01), 0)
    mean = np.mean(scores - rise * levels)
    return {**rating, "strangers": np.array([mean, rise, np.std(scores - rise * levels)])}
