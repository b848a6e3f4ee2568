"""People who are set aside from training, and the trials on them by which settings are chosen."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple, TypeAlias

import numpy as np

from tools.training.neural.speech import RATE, READERS, People, at_recipe_rate, cut, vectors_of
from vox54.audio.augmentation import Augmentation
from vox54.base.arrays import Array, Words
from vox54.evaluation import metrics

Sittings: TypeAlias = list[list[Words]]  # one person's clips, in groups that enrol together

SECONDS, MOST_CLIPS = 5, 4
OTHERS = 100
SITES = 8
LEAST_VECTORS = 15


def _resampled(sittings: Sittings) -> Sittings:
    return [[at_recipe_rate(clip) for clip in clips[:MOST_CLIPS]] for clips in sittings]


def set_aside(people: People) -> tuple[People, dict[str, list[Sittings]]]:
    """The people left to train on, and two groups set aside: readers with two chapters, and others who spoke long."""
    readers = [n for n in people if n.startswith(READERS) and sum(len(r) > 4 * RATE for r in people[n]) > 1]
    others = [n for n in people if not n.startswith(READERS) and len(people[n][0]) > 20 * RATE][::8][:OTHERS]
    groups = {
        "readers": [_resampled([cut(chapter, SECONDS) for chapter in people[name]]) for name in readers],
        "others": [_resampled([cut(half, SECONDS) for half in np.array_split(people[name][0], 2)]) for name in others],
    }
    return {name: recordings for name, recordings in people.items() if name not in {*readers, *others}}, groups


class Clips(NamedTuple):
    """The clips of a group of people, as feature vectors with their labels."""

    vectors: list[Words]  # each (frames, bands)
    people: Array  # (clips,): the number of each one's speaker
    sittings: Array  # (clips,): 100 times that, plus the number of the sitting

    @classmethod
    def of(cls, group: Sequence[Sittings], degrade: Callable[[Words], Words]) -> "Clips":
        """The group's clips after `degrade`, apart from those with too little speech."""
        found = [
            (vectors, person, 100 * person + sitting)
            for person, sittings in enumerate(group)
            for sitting, clips in enumerate(sittings)
            for clip in clips
            if len(vectors := vectors_of(degrade(clip))) >= LEAST_VECTORS
        ]
        return cls([vectors for vectors, _, _ in found], *np.array([labels for _, *labels in found]).T)


def trials(groups: dict[str, list[Sittings]], augmentation: Augmentation) -> dict[str, list[tuple[Clips, Clips]]]:
    """Pairs of enrolment and test clips for each group, under three conditions.

    Both are as recorded ("clean"), each test is degraded in its own way ("rooms"), or all alike ("doors").
    """
    found, rng = dict[str, list[tuple[Clips, Clips]]](), np.random.default_rng(54)

    def at_door(number: int, clip: Words) -> Words:
        return augmentation.apply(clip, np.random.default_rng(number))

    for name, group in groups.items():
        clean = Clips.of(group, lambda clip: clip)
        rooms = [Clips.of(group, lambda clip: augmentation.apply(clip, rng)) for _ in range(SITES)]
        doors = [Clips.of(group, partial(at_door, number)) for number in range(SITES)]
        found |= {
            f"{name}, clean": [(clean, clean)],
            f"{name}, rooms": [(clean, room) for room in rooms],
            f"{name}, doors": [(door, door) for door in doors],
        }
    return found


def equal_error(enrolled: Clips, tested: Clips, score: Callable[[list[list[Words]], list[Words]], Array]) -> float:
    """The equal error rate in percent, when each sitting enrols and is tested on the clips of all other sittings.

    `score` gives (models, clips) scores, from each model's segments and each clip's feature vectors.
    """
    sittings = np.unique(enrolled.sittings)
    models = [[enrolled.vectors[n] for n in np.flatnonzero(enrolled.sittings == sitting)] for sitting in sittings]
    counted, genuine = sittings[:, None] != tested.sittings, sittings[:, None] // 100 == tested.people
    return 100 * metrics.curve(score(models, tested.vectors)[counted], genuine[counted]).equal_error()
