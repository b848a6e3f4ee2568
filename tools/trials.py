"""Trials in which only a few people are enrolled, and the rest are strangers."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

import numpy as np

from vox54 import audio
from vox54.arrays import Array, Words
from vox54.calibration import DEFAULT_FALSE_ACCEPTS
from vox54.evaluation import people_in
from vox54.parallel import each
from vox54.speakers import Speaker, calibrated, enrol, trained_together
from vox54.system import System
from vox54.verifier import Result, identification, verify_all


@dataclass(frozen=True)
class Rates:
    """Percentages, one for each choice of who is enrolled."""

    false_accepts: Array
    misses: Array


@lru_cache(maxsize=24)
def recordings(folder: Path, rate: int) -> list[list[Words]]:
    """Each person's."""
    return each(lambda clips: [audio.read(clip, rate) for clip in clips], list(people_in(folder).values()), "Reading")


class Site:
    """One pair of trial folders. Unless people are trained together, models and scores are made only once."""

    def __init__(self, enroll: Path, test: Path, recipe: str = "vq", phrase: bool = False) -> None:
        self._system, tested = System.named(recipe, phrase), people_in(test)
        self._enrolled = [
            enrol(name, self._system, [piece for samples in clips for piece in self._system.front_end.pieces(samples)])
            for name, clips in zip(people_in(enroll), recordings(enroll, self._system.rate), strict=True)
        ]
        self._clips = [samples for clips in recordings(test, self._system.rate) for samples in clips]
        names = [speaker.name for speaker, _ in self._enrolled]
        self._actual = np.array([names.index(name) for name, clips in tested.items() for _ in clips])
        self._everyone = cache(lambda seconds: self._try_clips([speaker for speaker, _ in self._enrolled], seconds))

    def _try_clips(self, speakers: list[Speaker], seconds: float | None) -> list[list[Result]]:
        end = None if seconds is None else round(seconds * self._system.rate)
        return each(lambda samples: verify_all(speakers, samples[:end]), self._clips, "Testing")

    def _stores(
        self, people: int, site_voices: int, seconds: float | None = None, others_at: "Site | None" = None
    ) -> Iterator[tuple[Array, Array, list[Speaker], list[list[Result]]]]:
        """Each run of `people` in name order is enrolled in turn. The next few lend their enrolment to `calibrate`.

        People who are trained together cost more, so each of them is in one run only.
        """
        together = self._system.matcher.most_together
        for first in range(0, len(self._enrolled), people if together else 1):
            order = np.roll(np.arange(len(self._enrolled)), -first)
            members, lenders = order[:people], order[people : people + site_voices]
            enrolled = trained_together([self._enrolled[n] for n in members])
            panel = [others_at._enrolled[n] for n in members] if others_at else enrolled
            site = [self._enrolled[n][1] for n in lenders]
            speakers = calibrated([speaker for speaker, _ in enrolled], panel, site, DEFAULT_FALSE_ACCEPTS)
            if together:
                yield members, lenders, speakers, self._try_clips(speakers, seconds)
            else:
                yield members, lenders, speakers, [[clip[n] for n in members] for clip in self._everyone(seconds)]

    def verify(
        self, people: int, site_voices: int = 0, seconds: float | None = None, others_at: "Site | None" = None
    ) -> Rates:
        """Impostors are all who gave no recordings to `calibrate`. Cut clips count only if they get a verdict.

        With `others_at`, each person's fellow members were enrolled at that site instead.
        """
        rates = []
        for members, lenders, speakers, results in self._stores(people, site_voices, seconds, others_at):
            scores = np.array([[-np.inf if r.score is None else r.score for r in clip] for clip in results])
            counted = np.isfinite(scores[:, :1]) | (seconds is None)
            accepted = scores > [speaker.threshold for speaker in speakers]
            genuine = self._actual[:, None] == members
            impostor = ~genuine & ~np.isin(self._actual, lenders)[:, None]
            rates.append((accepted[impostor & counted].mean(), 1 - accepted[genuine & counted].mean()))
        return Rates(*100 * np.array(rates).T)

    def identify(self, people: int) -> Rates:
        """False accepts are strangers' clips that get a name; misses are members' clips that do not get theirs."""
        rates = []
        for members, _, speakers, results in self._stores(people, 0):
            named = [identification([(speakers, clip)], DEFAULT_FALSE_ACCEPTS).speaker for clip in results]
            known = np.isin(self._actual, members)
            right = np.array([name == self._enrolled[n][0].name for name, n in zip(named, self._actual, strict=True)])
            rates.append((np.array([name is not None for name in named])[~known].mean(), 1 - right[known].mean()))
        return Rates(*100 * np.array(rates).T)
