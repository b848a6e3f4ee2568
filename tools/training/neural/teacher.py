"""The teacher: Espressif's x-vector network, as a NumPy script that lies outside the project with its weights."""

import runpy
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tools.training.neural.speech import RATE, Segment
from vox54.base.arrays import Array

HINTED = 3  # the frame-level layer, counted from 0, that the student also imitates frame by frame
HINT_EVERY = 2  # frames


class Lesson(NamedTuple):
    """The teacher's embedding of a segment, and the (frames / HINT_EVERY, channels) outputs of its HINTED layer."""

    embedding: Array
    hints: Array


class Teacher:
    """It is read from the folder that holds xvector.py."""

    def __init__(self, folder: Path) -> None:
        script = runpy.run_path(str(folder / "xvector.py"))
        self._log_mel, self.contexts = script["log_mel"], script["CONTEXTS"]
        *self._frame_layers, self._hidden, self._last = script["LAYERS"]

    def sums(self, segment: Segment) -> Iterator[Array]:
        """Yields each frame-level layer's (steps, channels) outputs before they are rectified.

        The first step is centred on the first frame that has its whole context.
        """
        rows = self._log_mel(segment.played(RATE) / np.float32(32768))
        rows -= rows.mean(0)
        for (weights, biases), (count, step) in zip(self._frame_layers, self.contexts, strict=True):
            length = len(rows) - (count - 1) * step
            yield (sums := np.hstack([rows[k * step :][:length] for k in range(count)]) @ weights + biases)
            rows = sums.clip(0)

    def lesson(self, segment: Segment) -> Lesson:
        """What the teacher makes of the segment as it was recorded."""
        sums = list(self.sums(segment))
        rows = sums[-1].clip(0)
        hidden = (np.r_[rows.mean(0), rows.std(0, ddof=1)] @ self._hidden[0] + self._hidden[1]).clip(0)
        return Lesson(hidden @ self._last[0] + self._last[1], sums[HINTED][::HINT_EVERY].clip(0))
