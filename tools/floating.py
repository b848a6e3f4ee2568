"""A recipe's trials in fixed point and in floating point, with the same training and the same speech frames."""

from pathlib import Path

import numpy as np
from trials import recordings

from vox54 import metrics, native
from vox54.arrays import Array, Words
from vox54.parallel import each
from vox54.reference import ideal
from vox54.system import System


def both_scores(system: System, enroll: Path, test: Path, people: int | None = None) -> tuple[Array, Array, Array]:
    """The fixed and the float scores (speakers, clips), with nothing taken off short clips; and which are genuine."""
    enrolments, tests = (recordings(folder, system.rate)[:people] for folder in (enroll, test))
    pieces = [[piece for samples in clips for piece in system.front_end.pieces(samples)] for clips in enrolments]
    trained = system.matcher.train_together(pieces)
    models = [system.model(one.voice, 0, 0) for one in trained]

    def scores(samples: Words) -> Array:
        rows = system.front_end.rows(samples)
        if len(rows) < system.struct["least_frames"]:
            return np.full((2, len(models)), -np.inf)
        spoken = native.Session(system.struct).listen(samples, ["spoken"])["spoken"]
        floats = ideal.trace(system.front_end, samples, spoken).rows
        return np.array(
            [system.scores(models, rows), [system.matcher.ideal_score(one.ideal, floats) for one in trained]]
        )

    fixed, floating = np.transpose(each(scores, [clip for clips in tests for clip in clips], "Testing"), (1, 2, 0))
    actual = np.repeat(np.arange(len(tests)), [len(clips) for clips in tests])
    return fixed, floating, np.arange(len(models))[:, None] == actual


def equal_errors(system: System, enroll: Path, test: Path) -> list[float]:
    """Fixed, then float."""
    *scores, genuine = both_scores(system, enroll, test)
    return [metrics.curve(version, genuine).equal_error() for version in scores]
