"""Rates the echo and noise in an enrolment. Strangers at the same microphone share them, and so score higher.

Harshness is 0 for speech as the background was recorded, and 1 for the average of its random channels.
"""

import numpy as np

from vox54.arrays import Array, Arrays
from vox54.corpus import Corpus, enough
from vox54.frontend import FrontEnd, Pieces
from vox54.parallel import each

RIDGE = 100  # voices' worth of doubt in every trait


def _traits(pieces: Pieces) -> Array:
    rows = np.concatenate(pieces).astype(float)
    centred, spreads = rows - rows.mean(0), rows.std(0) + 1
    steps = np.diff(rows, axis=0).std(0) + 1
    return np.r_[rows.mean(0), np.log(spreads), np.log(steps), np.mean((centred / spreads) ** 3, 0)]


def learn_harshness(front_end: FrontEnd, corpus: Corpus) -> Arrays:
    """A linear discriminant between the corpus as recorded and through its channels."""
    recorded = enough(each(front_end.pieces, [stretches[0] for stretches in corpus.speakers], "Listening"))
    mild, harsh = (np.array([_traits(pieces) for pieces in voices]) for voices in (recorded, corpus.voices(front_end)))
    within, apart = np.r_[mild - mild.mean(0), harsh - harsh.mean(0)], harsh.mean(0) - mild.mean(0)
    weights = np.linalg.solve(within.T @ within + np.diag(RIDGE * within.var(0) + 1e-6), apart)
    weights /= weights @ apart
    return {"traits": weights, "mild_traits": weights @ mild.mean(0)}


def harshness(background: Arrays, pieces: Pieces) -> float:
    return float(np.clip(_traits(pieces) @ background["traits"] - background["mild_traits"], 0, 1.5))
