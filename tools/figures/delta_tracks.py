"""The other reading of "shifted deltas followed by LPC": linear prediction along each coefficient's track of deltas.

The core does not have it, so the features are worked out here, in floating point, and only scored in C.
"""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from vox54.base.arrays import Array, Words, to_words
from vox54.core.layers import FEATURE_LIMIT
from vox54.evaluation.studies.runner import StudyRunner
from vox54.evaluation.trials import Evaluation, run_trials
from vox54.frontend.front_end import FrontEnd
from vox54.matchers.gamma import Gamma
from vox54.reference.ideal import lpc
from vox54.systems.recipes import read_recipe
from vox54.systems.system import System
from vox54.verification.speakers import Speaker, without_threshold

CEPSTRA, BLOCKS, ORDER = 18, 7, 3
SHIFTED = {"streams": ["sdc"], "sdc": f"{CEPSTRA}-2-3-{BLOCKS}", "loudness": False}
AS_WIDE = SHIFTED | {"sdc": f"{CEPSTRA}-2-3-{ORDER + 1}"}  # a recipe whose vectors have as many values as these


def predicted(vectors: Words) -> Array:
    """Each track's predictor and log energy: (frames, CEPSTRA * (ORDER + 1)), from (frames, BLOCKS * CEPSTRA)."""
    tracks = vectors.reshape(-1, BLOCKS, CEPSTRA).swapaxes(1, 2).reshape(-1, BLOCKS).astype(float)
    return np.c_[lpc(tracks, ORDER), np.log1p(np.sum(tracks**2, 1))].reshape(-1, CEPSTRA * (ORDER + 1))


@dataclass(frozen=True, eq=False)
class Tracks(FrontEnd):
    """A front end whose feature vectors come from the function `make`."""

    make: Callable[[Words], Words]

    def vectors(self, samples: Words) -> Words:
        """The (frames, width) feature vectors of the int16 samples."""
        return self.make(samples)


def along_the_tracks(runner: StudyRunner, enroll: Path, test: Path) -> Evaluation:
    """The trials of `sdc-gamma` on these features, with a background trained on the runner's corpus."""
    assert runner.corpus
    recipe, shifted = read_recipe("sdc-gamma", AS_WIDE), FrontEnd(read_recipe("sdc-gamma", SHIFTED), {})
    corpus = runner.corpus(recipe.analysis.rate)
    sample = predicted(corpus.vectors(shifted, 100_000))
    mean, scale = sample.mean(0), 256 / sample.std(0)
    tracks = Tracks(
        recipe,
        {},
        lambda x: to_words(((predicted(shifted.vectors(x)) - mean) * scale).clip(-FEATURE_LIMIT, FEATURE_LIMIT)),
    )
    system, claimed = System(recipe, Gamma.learn(tracks, corpus)), runner.people_in(enroll)

    def read(clip: Path) -> Words:
        return runner.read(clip, system.rate)

    def speaker(name: str) -> Speaker:
        """Only their scores are wanted, so their threshold accepts nobody."""
        model = system.matcher.train([segment for clip in claimed[name] for segment in tracks.segments(read(clip))])
        return without_threshold(name, system, model.parameters)

    enrolled = list(map(speaker, claimed))
    return run_trials(enrolled, runner.people_in(test), lambda clip: tracks.vectors(read(clip)))
