"""Trials in which only a few people are enrolled, and the rest are impostors."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from tools.tables import error_pair
from vox54.audio import recordings
from vox54.base.arrays import Array, Words
from vox54.base.parallel import each
from vox54.evaluation.trials import people_in
from vox54.systems.system import System
from vox54.thresholds.calibration import DEFAULT_FALSE_ACCEPTS
from vox54.verification.enrolment import enrol, hear
from vox54.verification.groups import Group
from vox54.verification.identification import against, identification
from vox54.verification.speakers import Enrolled, Speaker
from vox54.verification.verifier import Result, verify_all


@dataclass(frozen=True)
class Rates:
    """Error rates in percent. Both are (choices,), with a value for each choice of who is enrolled."""

    false_accepts: Array
    misses: Array

    def cell(self, pick: Callable[[Array], Any] = np.mean) -> str:
        """The text "false accepts / misses". `pick` makes one figure of each rate's values."""
        return error_pair(pick(self.false_accepts), pick(self.misses))


@lru_cache(maxsize=24)
def read_folder(folder: Path, rate: int) -> list[list[Words]]:
    """Each person's clips, as int16 samples at `rate` Hz."""
    return each(
        lambda clips: [recordings.read(clip, rate) for clip in clips], list(people_in(folder).values()), "Reading"
    )


class _Apart(Group):
    """A group in which each person's cohort enrolled at another site."""

    def __init__(self, system: System, people: Sequence[Enrolled], elsewhere: list[Enrolled]) -> None:
        self._elsewhere = elsewhere
        super().__init__(system, people)

    def cohort(self) -> list[Enrolled]:
        return self._elsewhere


class SiteTrials:
    """One pair of trial folders. Unless people are trained together, models and scores are made only once."""

    def __init__(self, enroll: Path, test: Path, recipe: str = "vq", phrase: bool = False) -> None:
        self._system, tested = System.named(recipe, phrase), people_in(test)
        people = list(zip(people_in(enroll), read_folder(enroll, self._system.rate), strict=True))
        self._enrolled = each(lambda person: self._enrol(*person), people, "Enrolling")
        self._clips = [samples for clips in read_folder(test, self._system.rate) for samples in clips]
        names = [person.speaker.name for person in self._enrolled]
        self._actual = np.array([names.index(name) for name, clips in tested.items() for _ in clips])
        self._everyone = cache(lambda seconds: self._try_clips([person.speaker for person in self._enrolled], seconds))

    def _enrol(self, name: str, clips: list[Words]) -> Enrolled:
        return enrol(name, self._system, [hear(self._system, samples, self._system.rate) for samples in clips])

    def _try_clips(self, speakers: list[Speaker], seconds: float | None) -> list[list[Result]]:
        end = None if seconds is None else round(seconds * self._system.rate)
        return each(lambda samples: verify_all(speakers, samples[:end]), self._clips, "Testing")

    def _stores(
        self, people: int, site_voices: int, seconds: float | None = None, others_at: "SiteTrials | None" = None
    ) -> Iterator[tuple[Array, Array, list[Speaker], list[list[Result]]]]:
        """Each run of `people` in name order is enrolled in turn. The next few lend their enrolment to `calibrate`.

        Yields the numbers of both groups, the speakers, and each clip's result against each of those. People who are
        trained together cost more, so each of them is in one run only.
        """
        together = self._system.matcher.joint_limit
        for first in range(0, len(self._enrolled), people if together else 1):
            order = np.roll(np.arange(len(self._enrolled)), -first)
            members, lenders = order[:people], order[people : people + site_voices]
            enrolled = [self._enrolled[n] for n in members]
            if others_at:
                group: Group = _Apart(self._system, enrolled, [others_at._enrolled[n] for n in members])
            else:
                group = Group(self._system, enrolled, [self._enrolled[n].kept for n in lenders])
            group.update()
            speakers = group.speakers()
            if together:
                yield members, lenders, speakers, self._try_clips(speakers, seconds)
            else:
                yield members, lenders, speakers, [[clip[n] for n in members] for clip in self._everyone(seconds)]

    def verify(
        self, people: int, site_voices: int = 0, seconds: float | None = None, others_at: "SiteTrials | None" = None
    ) -> Rates:
        """The error rates of `verify` with so many people enrolled.

        `site_voices` other people give recordings to `calibrate`, and are then left out of the impostors. Clips that
        are cut to `seconds` count only if they get a verdict. With `others_at`, each person's cohort, which is the
        other members, was enrolled at that site instead.
        """
        rates = []
        for members, lenders, speakers, results in self._stores(people, site_voices, seconds, others_at):
            counted = np.array([[clip[0].score is not None or seconds is None] for clip in results])
            accepted = np.array(
                [[bool(against(r, s.threshold)) for r, s in zip(clip, speakers, strict=True)] for clip in results]
            )
            genuine = self._actual[:, None] == members
            impostor = ~genuine & ~np.isin(self._actual, lenders)[:, None]
            rates.append((accepted[impostor & counted].mean(), 1 - accepted[genuine & counted].mean()))
        return Rates(*100 * np.array(rates).T)

    def identify(self, people: int) -> Rates:
        """The error rates of `identify` with so many people enrolled.

        False accepts are impostors' clips that get a name. Misses are members' clips that do not get their own.
        """
        rates = []
        for members, _, speakers, results in self._stores(people, 0):
            named = [identification([(speakers, clip)], DEFAULT_FALSE_ACCEPTS).speaker for clip in results]
            known = np.isin(self._actual, members)
            right = np.array([name == self._enrolled[n][0].name for name, n in zip(named, self._actual, strict=True)])
            rates.append((np.array([name is not None for name in named])[~known].mean(), 1 - right[known].mean()))
        return Rates(*100 * np.array(rates).T)
