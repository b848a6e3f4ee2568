"""A recipe's trials in fixed point and in floating point, with the same training and the same speech frames."""

from pathlib import Path

import numpy as np

from tools.figures.trials import read_folder
from vox54.base.arrays import Array, Words
from vox54.base.parallel import each
from vox54.core import native
from vox54.evaluation import metrics
from vox54.reference import ideal
from vox54.systems.system import System


def both_scores(system: System, enroll: Path, test: Path, people: int | None = None) -> tuple[Array, Array, Array]:
    """The fixed-point scores, the floating-point scores, and which trials are genuine; each is (speakers, clips).

    No duration penalty is taken off. `people` keeps only the first so many.
    """
    enrolments, tests = (read_folder(folder, system.rate)[:people] for folder in (enroll, test))
    segments = [
        [segment for samples in clips for segment in system.front_end.segments(samples)] for clips in enrolments
    ]
    trained = system.matcher.train_jointly(segments)
    models = [system.model(one.parameters, 0, 0) for one in trained]

    def scores(samples: Words) -> Array:
        vectors = system.front_end.vectors(samples)
        if len(vectors) < system.struct["least_frames"]:
            return np.full((2, len(models)), -np.inf)
        voiced = native.Session(system.struct).listen(samples, ["voiced"])["voiced"]
        floats = ideal.trace(system.front_end, samples, voiced).vectors
        return np.array(
            [system.scores(models, vectors), [system.matcher.ideal_score(one.ideal, floats) for one in trained]]
        )

    fixed, floating = np.transpose(each(scores, [clip for clips in tests for clip in clips], "Testing"), (1, 2, 0))
    actual = np.repeat(np.arange(len(tests)), [len(clips) for clips in tests])
    return fixed, floating, np.arange(len(models))[:, None] == actual


def equal_errors(system: System, enroll: Path, test: Path) -> list[float]:
    """The equal error rates, as fractions, in fixed point and then in floating point."""
    *scores, genuine = both_scores(system, enroll, test)
    return [metrics.curve(version, genuine).equal_error() for version in scores]
