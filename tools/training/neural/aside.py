"""People who are set aside from training, and the trials on them by which settings are chosen."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple, TypeAlias

import numpy as np

from tools.training.neural.speech import RATE, READERS, People, as_heard, cut, vectors_of
from vox54.audio.augmentation import Augmentation
from vox54.base.arrays import Array, Words
from vox54.evaluation import metrics

Sittings: TypeAlias = list[list[Words]]  # one person's clips, in groups that enrol together

SECONDS, MOST_CLIPS = 5, 4
OTHERS = 100
SITES = 8
LEAST_VECTORS = 15


def _as_heard(sittings: Sittings) -> Sittings:
    return [[as_heard(clip) for clip in clips[:MOST_CLIPS]] for clips in sittings]


def set_aside(people: People) -> tuple[People, dict[str, list[Sittings]]]:
    """Those left to train on, and two groups: readers with two chapters, and others who spoke for a while."""
    readers = [n for n in people if n.startswith(READERS) and sum(len(r) > 4 * RATE for r in people[n]) > 1]
    others = [n for n in people if not n.startswith(READERS) and len(people[n][0]) > 20 * RATE][::8][:OTHERS]
    groups = {
        "readers": [_as_heard([cut(chapter, SECONDS) for chapter in people[name]]) for name in readers],
        "others": [_as_heard([cut(half, SECONDS) for half in np.array_split(people[name][0], 2)]) for name in others],
    }
    return {name: recordings for name, recordings in people.items() if name not in {*readers, *others}}, groups


class Heard(NamedTuple):
    vectors: list[Words]
    people: Array
    sittings: Array

    @classmethod
    def of(cls, group: Sequence[Sittings], send: Callable[[Words], Words]) -> "Heard":
        found = [
            (vectors, person, 100 * person + sitting)
            for person, sittings in enumerate(group)
            for sitting, clips in enumerate(sittings)
            for clip in clips
            if len(vectors := vectors_of(send(clip))) >= LEAST_VECTORS
        ]
        return cls([vectors for vectors, _, _ in found], *np.array([labels for _, *labels in found]).T)


def trials(groups: dict[str, list[Sittings]], augmentation: Augmentation) -> dict[str, list[tuple[Heard, Heard]]]:
    """Enrolments and tests: both as recorded; tested through any channel; and both through one."""
    found, rng = dict[str, list[tuple[Heard, Heard]]](), np.random.default_rng(54)

    def at_door(number: int, clip: Words) -> Words:
        return augmentation.apply(clip, np.random.default_rng(number))

    for name, group in groups.items():
        clean = Heard.of(group, lambda clip: clip)
        rooms = [Heard.of(group, lambda clip: augmentation.apply(clip, rng)) for _ in range(SITES)]
        doors = [Heard.of(group, partial(at_door, number)) for number in range(SITES)]
        found |= {
            f"{name}, clean": [(clean, clean)],
            f"{name}, rooms": [(clean, room) for room in rooms],
            f"{name}, doors": [(door, door) for door in doors],
        }
    return found


def equal_error(enrolled: Heard, tested: Heard, score: Callable[[list[list[Words]], list[Words]], Array]) -> float:
    """In percent. Each sitting enrols, and is tested on all others."""
    sittings = np.unique(enrolled.sittings)
    models = [[enrolled.vectors[n] for n in np.flatnonzero(enrolled.sittings == sitting)] for sitting in sittings]
    counted, genuine = sittings[:, None] != tested.sittings, sittings[:, None] // 100 == tested.people
    return 100 * metrics.curve(score(models, tested.vectors)[counted], genuine[counted]).equal_error()
