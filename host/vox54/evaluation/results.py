"""The scores and verdicts of a set of trials, and their error rates."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from vox54.base.arrays import Array
from vox54.evaluation import metrics
from vox54.evaluation.outputs import version


@dataclass(frozen=True)
class Summary:
    """The figures of an evaluation. Rates are fractions."""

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
    cllr: float
    min_cllr: float
    data: str
    version: str

    def lines(self) -> dict[str, str]:
        """Each figure in words, by its label."""
        low, high = (f"{100 * rate:.1f}" for rate in self.equal_error_interval)
        return {
            "Recipe": self.recipe,
            "People": f"{self.speakers} enrolled, {self.strangers} not",
            "Clips": f"{self.clips}, of which {self.no_speech_clips} had too little speech",
            "Trials": f"{self.genuine_trials:,} genuine, {self.impostor_trials:,} impostor",
            "Equal error rate": f"{100 * self.equal_error_rate:.1f} % (95 % interval {low} to {high})",
            "Minimum detection cost": f"{self.min_detection_cost:.3f}",
            "Cllr": f"{self.cllr:.3f} (minimum {self.min_cllr:.3f})",
            "Genuine trials accepted": f"{100 * self.acceptance_rate:.1f} %",
            "Misses": f"{100 * self.miss_rate:.1f} %",
            "False accepts": f"{100 * self.false_accept_rate:.2f} %",
            "Top-1 identification": f"{100 * self.top1_identification:.1f} %",
            "Data": self.data,
            "Version": f"vox54 {self.version}",
        }


@dataclass(frozen=True)
class ListSummary:
    """The figures of a list of trials. Rates are fractions."""

    recipe: str
    files: int
    genuine_trials: int
    impostor_trials: int
    no_speech_trials: int
    equal_error_rate: float
    min_detection_cost: float
    cllr: float
    min_cllr: float
    data: str
    version: str

    def lines(self) -> dict[str, str]:
        """Each figure in words, by its label."""
        trials = f"{self.genuine_trials:,} genuine, {self.impostor_trials:,} impostor"
        return {
            "Recipe": self.recipe,
            "Files": f"{self.files:,}",
            "Trials": f"{trials}, of which {self.no_speech_trials:,} had too little speech",
            "Equal error rate": f"{100 * self.equal_error_rate:.1f} %",
            "Minimum detection cost": f"{self.min_detection_cost:.3f}",
            "Cllr": f"{self.cllr:.3f} (minimum {self.min_cllr:.3f})",
            "Data": self.data,
            "Version": f"vox54 {self.version}",
        }


@dataclass(frozen=True, eq=False)
class Results:
    """`scores` and `accepted` are (speakers, clips). A clip with too little speech scores minus infinity."""

    recipe: str
    speakers: list[str]
    thresholds: Array
    clips: list[Path]
    clip_speakers: list[str]
    scores: Array
    accepted: Array
    data: str = ""  # the folders

    @property
    def people(self) -> list[str]:
        """The names of the enrolled, then those of the strangers."""
        return list(dict.fromkeys(self.speakers + self.clip_speakers))

    @cached_property
    def actual(self) -> Array:
        """(clips,): each clip's speaker, as an index into `people`."""
        index = {name: n for n, name in enumerate(self.people)}
        return np.array([index[name] for name in self.clip_speakers])

    @cached_property
    def genuine(self) -> Array:
        """(speakers, clips): whether the clip is the speaker's own."""
        return np.arange(len(self.speakers))[:, None] == self.actual

    @property
    def identified(self) -> Array:
        """(clips,): whether each clip's own speaker scores highest."""
        return np.isfinite(self.scores[0]) & (self.scores.argmax(0) == self.actual)

    @cached_property
    def resampled_equal_errors(self) -> Array:
        """The equal error rate, as a fraction, of each bootstrap resampling of the people."""
        return metrics.resampled_equal_errors(self.scores, self.actual)

    @cached_property
    def summary(self) -> Summary:
        """The error rates."""
        genuine = self.genuine
        curve, spoke = metrics.curve(self.scores, genuine), np.isfinite(self.scores[0])
        acceptance, (cllr, min_cllr) = float(self.accepted[genuine].mean()), metrics.cllr(self.scores, genuine)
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
            cllr=cllr,
            min_cllr=min_cllr,
            data=self.data,
            version=version(),
        )
