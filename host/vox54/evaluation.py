"""Every test clip against every enrolled speaker."""

import csv
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TypeAlias

import numpy as np

from vox54 import audio, metrics
from vox54.arrays import Array, Words
from vox54.calibration import DEFAULT_FALSE_ACCEPTS
from vox54.errors import Vox54Error
from vox54.frontend import Pieces
from vox54.parallel import each
from vox54.recipe import DEFAULT, PathLike
from vox54.speakers import PANEL, Enrolled, Speaker, calibrated, canonical, enrol, hear, require_room, trained_together
from vox54.system import System

People: TypeAlias = dict[str, list[Path]]  # each one's recordings


@dataclass(frozen=True)
class Summary:
    """Rates are fractions."""

    recipe: str
    speakers: int
    strangers: int
    clips: int
    no_speech_clips: int
    genuine_trials: int
    impostor_trials: int
    equal_error_rate: float
    equal_error_interval: tuple[float, float]  # 95 %
    min_detection_cost: float
    acceptance_rate: float  # of genuine trials, at each speaker's threshold, as are the next two
    miss_rate: float
    false_accept_rate: float
    top1_identification: float  # of enrolled people's clips

    def lines(self) -> dict[str, str]:
        """For people to read."""
        low, high = (f"{100 * rate:.1f}" for rate in self.equal_error_interval)
        return {
            "Recipe": self.recipe,
            "People": f"{self.speakers} enrolled, {self.strangers} not",
            "Clips": f"{self.clips}, of which {self.no_speech_clips} had too little speech",
            "Trials": f"{self.genuine_trials:,} genuine, {self.impostor_trials:,} impostor",
            "Equal error rate": f"{100 * self.equal_error_rate:.1f} % (95 % interval {low} to {high})",
            "Minimum detection cost": f"{self.min_detection_cost:.3f}",
            "Genuine trials accepted": f"{100 * self.acceptance_rate:.1f} %",
            "Misses": f"{100 * self.miss_rate:.1f} %",
            "False accepts": f"{100 * self.false_accept_rate:.2f} %",
            "Top-1 identification": f"{100 * self.top1_identification:.1f} %",
        }


@dataclass(frozen=True, eq=False)
class Evaluation:
    """`scores` and `accepted` are (speakers, clips). A clip with too little speech scores minus infinity."""

    recipe: str
    speakers: list[str]
    thresholds: Array
    clips: list[Path]
    clip_speakers: list[str]
    scores: Array
    accepted: Array

    @property
    def people(self) -> list[str]:
        """The enrolled, then the strangers."""
        return list(dict.fromkeys(self.speakers + self.clip_speakers))

    @cached_property
    def actual(self) -> Array:
        """Each clip's speaker, as an index into `people`."""
        index = {name: n for n, name in enumerate(self.people)}
        return np.array([index[name] for name in self.clip_speakers])

    @cached_property
    def genuine(self) -> Array:
        return np.arange(len(self.speakers))[:, None] == self.actual

    @property
    def identified(self) -> Array:
        """Whether each clip's own speaker scores highest."""
        return np.isfinite(self.scores[0]) & (self.scores.argmax(0) == self.actual)

    @cached_property
    def resampled_equal_errors(self) -> Array:
        return metrics.resampled_equal_errors(self.scores, self.actual)

    @cached_property
    def summary(self) -> Summary:
        genuine = self.genuine
        curve, spoke = metrics.curve(self.scores, genuine), np.isfinite(self.scores[0])
        acceptance = float(self.accepted[genuine].mean())
        return Summary(
            recipe=self.recipe,
            speakers=len(self.speakers),
            strangers=len(self.people) - len(self.speakers),
            clips=len(self.clips),
            no_speech_clips=int((~spoke).sum()),
            genuine_trials=int(genuine.sum()),
            impostor_trials=int((~genuine).sum()),
            equal_error_rate=curve.equal_error(),
            equal_error_interval=metrics.interval(
                curve.equal_error(), self.resampled_equal_errors, min(genuine.sum(), (~genuine).sum())
            ),
            min_detection_cost=curve.min_cost(),
            acceptance_rate=acceptance,
            miss_rate=1 - acceptance,
            false_accept_rate=float(self.accepted[~genuine].mean()),
            top1_identification=float(self.identified[genuine.any(0)].mean()),
        )

    def write_scores(self, path: PathLike) -> None:
        """A CSV file of every trial: speaker, clip, score, verdict."""
        with Path(path).open("w", encoding="utf-8", errors="surrogateescape", newline="") as file:
            writer = csv.writer(file)
            writer.writerow(["speaker", "clip", "score", "verdict"])
            for speaker, scores, verdicts in zip(self.speakers, self.scores.tolist(), self.accepted, strict=True):
                for clip, score, accepted in zip(self.clips, scores, verdicts, strict=True):
                    outcome = ("", "no-speech") if score == -np.inf else (score, "accept" if accepted else "reject")
                    writer.writerow([as_text(speaker), as_text(str(clip)), *outcome])

    def write_report(self, path: PathLike) -> None:
        """One self-contained HTML page."""
        from vox54.report import render_report

        Path(path).write_text(render_report(self), encoding="utf-8")


def as_text(cell: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def people_in(folder: PathLike) -> People:
    people: People = {}
    for name, clips in audio.speakers_in(folder).items():
        people.setdefault(canonical(name), []).extend(clips)
    return people


def require_trials(claimed: People, tested: People, enroll: PathLike, test: PathLike) -> None:
    if not claimed.keys() & tested.keys() or len(claimed.keys() | tested.keys()) < 2:
        raise Vox54Error(f"error rates need two people or more, and one with a subfolder in both {enroll} and {test}")


def enrol_all(system: System, names: Sequence[str], hear: Callable[[str], Pieces]) -> list[Enrolled]:
    """Each speaker, not yet calibrated, with the pieces that a store would keep."""
    require_room(system, len(names))
    return trained_together(each(lambda name: enrol(name, system, hear(name)), names, "Enrolling"))


def enrol_people(system: System, people: People, rate: int | None = None) -> list[Enrolled]:
    return enrol_all(
        system, list(people), lambda name: [piece for clip in people[name] for piece in hear(system, clip, rate)]
    )


def with_thresholds(enrolled: Sequence[Enrolled]) -> list[Speaker]:
    """As in a new store."""
    return calibrated([speaker for speaker, _ in enrolled], enrolled[:PANEL], [], DEFAULT_FALSE_ACCEPTS)


def run_trials(speakers: Sequence[Speaker], tested: People, rows_of: Callable[[Path], Words]) -> Evaluation:
    """`rows_of` gives what the speakers' front end makes of a clip."""
    system, models = speakers[0].system, [speaker.model for speaker in speakers]

    def try_clip(clip: Path) -> Array:
        rows = rows_of(clip)
        return (
            system.scores(models, rows) if len(rows) >= system.struct["least_frames"] else np.full(len(models), -np.inf)
        )

    clips = [clip for clips in tested.values() for clip in clips]
    scores, thresholds = np.array(each(try_clip, clips, "Testing")).T, np.array([s.threshold for s in speakers])
    return Evaluation(
        recipe=system.recipe.name,
        speakers=[speaker.name for speaker in speakers],
        thresholds=thresholds,
        clips=clips,
        clip_speakers=[name for name, clips in tested.items() for _ in clips],
        scores=scores,
        accepted=scores > thresholds[:, None],
    )


def evaluate(
    enroll: PathLike, test: PathLike, *, recipe: PathLike = DEFAULT, phrase: bool = False, rate: int | None = None
) -> Evaluation:
    """Runs all trials. Both folders have one subfolder a speaker, and test speakers who are not enrolled are strangers.

    Each trial gives what `verify` would, in a new store with the same people enrolled in order of name.
    """
    system, tested, claimed = System.named(recipe, phrase), people_in(test), people_in(enroll)
    require_trials(claimed, tested, enroll, test)
    speakers = with_thresholds(enrol_people(system, claimed, rate))
    return run_trials(speakers, tested, lambda clip: system.front_end.rows(audio.read(clip, system.rate, rate)))
