"""People who are set aside from training, and the trials on them by which designs are chosen."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from tools import sets
from tools.training.neural.speech import ANALYSIS, RATE, Heard, People, Segment, cut, degraded
from vox54.audio.augmentation import Augmentation
from vox54.base.arrays import Array, Words
from vox54.base.parallel import each
from vox54.evaluation import metrics

SECONDS, LEAST_CLIPS, MOST_CLIPS = 5, 4, 6
OTHERS_EVERY = 2  # of the people outside the shared background who have enough clips
ENROLLED_CLIPS = 2
DOOR_PEOPLE = 40  # who share one room and microphone
PHRASE_SECONDS = 1
LEAST_VECTORS = 15


def set_aside(people: People) -> tuple[People, list[list[Words]]]:
    """The people left to train on, and the clips of each who is set aside. Those on whom margins are fitted are."""

    def clips_of(name: str) -> list[Words]:
        return [clip for recording in people[name] for clip in cut(recording, SECONDS)]

    others = [name for name in people if not name.startswith(sets.CORPORA) and len(people[name]) >= LEAST_CLIPS]
    chosen = [name for name in (*chain(*sets.set_aside().values()), *others[::OTHERS_EVERY]) if name in people]
    aside = [clips for clips in map(clips_of, chosen) if len(clips) > ENROLLED_CLIPS]
    spread = [[clips[n] for n in np.unique(np.linspace(0, len(clips) - 1, MOST_CLIPS, dtype=int))] for clips in aside]
    return {name: recordings for name, recordings in people.items() if name not in chosen}, spread


class Trials(NamedTuple):
    """Each person's feature vectors, clip by clip. Everyone's tests are scored on everyone's enrolment."""

    enrolments: list[list[Words]]
    tests: list[list[Words]]

    def equal_error(self, score: Callable[[list[list[Words]], list[Words]], Array]) -> float:
        """In percent. `score` gives (people, clips) scores, from each person's enrolment and each clip."""
        owners = np.repeat(np.arange(len(self.tests)), [len(clips) for clips in self.tests])
        genuine = np.arange(len(self.enrolments))[:, None] == owners
        return 100 * metrics.curve(score(self.enrolments, list(chain(*self.tests))), genuine).equal_error()


def trials(people: Sequence[list[Words]], augmentation: Augmentation) -> Iterator[tuple[str, list[Trials]]]:
    """Yields the trials under each condition, with its name.

    Clips are as recorded ("clean"), or each test is degraded in its own way ("rooms"), or groups of people share one
    degradation ("doors"), or that is so and every clip is as short as a phrase ("short").
    """

    def heard(number: int, seeds: Callable[[int], list[int] | None], seconds: float) -> list[Words]:
        clips = [Segment(clip[: round(seconds * RATE)]).played() for clip in people[number]]
        return [
            Heard.of(degraded(clip, augmentation, np.random.default_rng(seed)) if (seed := seeds(n)) else clip).vectors
            for n, clip in enumerate(clips)
        ]

    def among(group: range, seeds: Callable[[int, int], list[int] | None], seconds: float = 2 * SECONDS) -> Trials:
        found = each(lambda person: heard(person, lambda clip: seeds(person, clip), seconds), group, "Listening")
        usable = [clips for clips in found if min(map(len, clips[:ENROLLED_CLIPS])) >= LEAST_VECTORS]
        tests = [[vectors for vectors in clips[ENROLLED_CLIPS:] if len(vectors) >= LEAST_VECTORS] for clips in usable]
        return Trials([clips[:ENROLLED_CLIPS] for clips in usable], tests)

    def door(person: int, _: int) -> list[int]:
        return [ANALYSIS.rate, person // DOOR_PEOPLE]

    everyone = range(len(people))
    groups = [everyone[start : start + DOOR_PEOPLE] for start in everyone[: -DOOR_PEOPLE // 2 : DOOR_PEOPLE]]
    yield "clean", [among(everyone, lambda person, clip: None)]
    yield "rooms", [among(everyone, lambda person, clip: [0, person, clip] if clip >= ENROLLED_CLIPS else None)]
    yield "doors", [among(group, door) for group in groups]
    yield "short", [among(group, door, PHRASE_SECONDS) for group in groups]
