"""What is worked out once for every segment, and kept on disk: its feature vectors, and the teacher's lessons."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from tools.training.neural.speech import Segment, Speech
from tools.training.neural.teacher import HINT_EVERY, Lesson, Teacher
from vox54.base.arrays import Array, Words
from vox54.base.parallel import each
from vox54.core.native import CONSTANTS as C

HINT_DIRECTIONS = 96
HINT_SEGMENTS = 1000  # from which those are found
FIRST_HINT = 7 + C.REACH  # the frame at which the vector under the teacher's first step comes out of the front end


def kept(folder: Path, make: Callable[[], Sequence[Array]]) -> list[Array]:
    """The arrays in a folder. If it is missing, they are made first, and saved whole or not at all."""
    if not folder.exists():
        (partial := folder.with_suffix(".partial")).mkdir(parents=True, exist_ok=True)
        for number, array in enumerate(make()):
            np.save(partial / f"{number}.npy", array)
        partial.rename(folder)
    return [np.asarray(np.load(path, mmap_mode="r")) for path in sorted(folder.iterdir())]


def main_directions(rows: Array, count: int) -> Array:
    """The (width, count) projection onto the rows' main directions, whose standard deviations it makes more alike."""
    variances, directions = (part[..., -count:] for part in np.linalg.eigh(np.cov(rows.T)))
    return directions / np.maximum(variances, variances.mean() / 1000) ** 0.25


class Bank(NamedTuple):
    """One copy of each segment, end to end."""

    vectors: Words  # (frames, bands)
    frames: Array  # (frames,): each vector's place in its segment
    lengths: Array  # (segments,)

    @classmethod
    def of(cls, speech: Speech, copy: int) -> Self:
        """Copy 0 is as recorded, and each other number degrades the speech in its own way."""
        heard = each(lambda number: speech.heard(copy, number), range(len(speech.segments)), "Extracting features")
        vectors, frames = zip(*heard, strict=True)
        return cls(np.concatenate(vectors), np.concatenate(frames), np.array([len(one) for one in frames]))

    @property
    def starts(self) -> Array:
        """Where each segment begins."""
        return self.lengths.cumsum() - self.lengths

    def segment(self, number: int) -> Words:
        """One segment's feature vectors."""
        return self.vectors[self.lengths[:number].sum() :][: self.lengths[number]]


class Lessons(NamedTuple):
    """The teacher's embedding of each segment, and its hints end to end, in their main directions."""

    embeddings: Array  # (segments, size)
    hints: Array  # (steps, HINT_DIRECTIONS)
    bounds: Array  # (segments + 1,): where each segment's hints begin

    @classmethod
    def of(cls, teacher: Teacher, segments: Sequence[Segment]) -> Self:
        """Asks the teacher about each segment."""
        some = each(teacher.lesson, segments[:: max(len(segments) // HINT_SEGMENTS, 1)], "Asking the teacher")
        sample = np.concatenate([lesson.hints for lesson in some])
        mean, projection = sample.mean(0), main_directions(sample, HINT_DIRECTIONS)
        projection = (projection / ((sample - mean) @ projection).std()).astype(np.float32)

        def shortened(segment: Segment) -> Lesson:
            embedding, hints = teacher.lesson(segment)
            return Lesson(embedding, ((hints - mean) @ projection).astype(np.float16))

        embeddings, hints = zip(*each(shortened, segments, "Asking the teacher"), strict=True)
        return cls(np.array(embeddings), np.concatenate(hints), np.cumsum([0, *map(len, hints)]))

    def targets(self, size: int) -> Array:
        """The (segments, size) main directions of the embeddings."""
        centred = self.embeddings - self.embeddings.mean(0)
        centred /= np.linalg.norm(centred, axis=1, keepdims=True)
        return centred @ main_directions(centred, size)

    def hints_at(self, segments: Array, frames: Array) -> Array:
        """The hints (segments, steps, directions) nearest to the (segments, steps) frames of these segments."""
        first, last = self.bounds[segments, None], self.bounds[segments + 1, None] - 1
        return self.hints[(first + (frames - FIRST_HINT + 1) // HINT_EVERY).clip(first, last)]
