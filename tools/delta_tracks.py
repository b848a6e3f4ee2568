"""The other reading of "shifted deltas followed by LPC": linear prediction along each coefficient's track of deltas.

The core does not have it, so the features are worked out here, in floating point, and only scored in C.
"""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from vox54.arrays import Array, Words, to_words
from vox54.evaluation import Evaluation, enrol_all, run_trials, with_thresholds
from vox54.frontend import FrontEnd
from vox54.layers import ROW_LIMIT
from vox54.matchers.gamma import Gamma
from vox54.recipe import read_recipe
from vox54.reference.ideal import lpc
from vox54.rehearsal import rehearse
from vox54.studies.laboratory import Laboratory
from vox54.system import System

CEPSTRA, BLOCKS, ORDER = 18, 7, 3
SHIFTED = {"streams": ["sdc"], "sdc": f"{CEPSTRA}-2-3-{BLOCKS}", "loudness": False}
AS_WIDE = SHIFTED | {"sdc": f"{CEPSTRA}-2-3-{ORDER + 1}"}  # a recipe whose rows have as many values as these


def predicted(rows: Words) -> Array:
    """Each track's predictor, and the log of its energy."""
    tracks = rows.reshape(-1, BLOCKS, CEPSTRA).swapaxes(1, 2).reshape(-1, BLOCKS).astype(float)
    return np.c_[lpc(tracks, ORDER), np.log1p(np.sum(tracks**2, 1))].reshape(-1, CEPSTRA * (ORDER + 1))


@dataclass(frozen=True, eq=False)
class Tracks(FrontEnd):
    make: Callable[[Words], Words]

    def rows(self, samples: Words) -> Words:
        return self.make(samples)


def along_the_tracks(laboratory: Laboratory, enroll: Path, test: Path) -> Evaluation:
    assert laboratory.corpus
    recipe, shifted = read_recipe("sdc-gamma", AS_WIDE), FrontEnd(read_recipe("sdc-gamma", SHIFTED), {})
    corpus = laboratory.corpus(recipe.analysis.rate)
    sample = predicted(corpus.rows(shifted, 100_000))
    mean, scale = sample.mean(0), 256 / sample.std(0)
    tracks = Tracks(
        recipe, {}, lambda x: to_words(((predicted(shifted.rows(x)) - mean) * scale).clip(-ROW_LIMIT, ROW_LIMIT))
    )
    system, claimed = System(recipe, Gamma.learn(tracks, corpus)), laboratory.people_in(enroll)
    system.front_end = tracks
    system = System(recipe, {**system.background, **rehearse(system, corpus)})

    def read(clip: Path) -> Words:
        return laboratory.read(clip, system.rate)

    enrolled = enrol_all(system, list(claimed), lambda name: [p for c in claimed[name] for p in tracks.pieces(read(c))])
    return run_trials(with_thresholds(enrolled), laboratory.people_in(test), lambda clip: tracks.rows(read(clip)))
