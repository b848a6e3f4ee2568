"""The row of a study's table for one variant, with confidence intervals."""

from collections.abc import Sequence
from dataclasses import dataclass

from vox54.evaluation import metrics
from vox54.evaluation.metrics import Interval
from vox54.evaluation.trials import Evaluation


@dataclass(frozen=True)
class Row:
    """Rates are fractions, and intervals are 95 %."""

    variant: dict[str, str]  # the recipe, and whatever else varies
    equal_error_rate: float
    equal_error_interval: Interval
    change: float | None  # in the equal error rate since the first row, if both have the same people
    change_interval: Interval | None  # paired, and so narrower than the two rows' own
    top1_identification: float
    top1_interval: Interval
    false_accept_rate: float
    miss_rate: float
    cllr: float
    no_speech_clips: int
    clips: int
    data: str
    version: str

    @classmethod
    def of(cls, variant: dict[str, str], found: Evaluation, first: Evaluation) -> "Row":
        """The row for the evaluation `found`. Its change is against `first`, the evaluation of the first row."""
        summary, known = found.summary, found.genuine.any(0)
        paired = found is not first and (found.speakers, found.people) == (first.speakers, first.people)
        top1 = metrics.resampled_means(found.identified[known], found.actual[known])
        return cls(
            variant,
            summary.equal_error_rate,
            summary.equal_error_interval,
            summary.equal_error_rate - first.summary.equal_error_rate if paired else None,
            metrics.middle(found.resampled_equal_errors - first.resampled_equal_errors) if paired else None,
            summary.top1_identification,
            metrics.interval(summary.top1_identification, top1, known.sum()),
            summary.false_accept_rate,
            summary.miss_rate,
            summary.cllr,
            summary.no_speech_clips,
            summary.clips,
            summary.data,
            summary.version,
        )

    def cells(self) -> dict[str, str]:
        """Each cell in words and percent, by its heading."""
        return self.variant | {
            "equal error": in_percent(self.equal_error_rate, self.equal_error_interval),
            "change": in_percent(self.change, self.change_interval, "+"),
            "top-1": in_percent(self.top1_identification, self.top1_interval),
            "false accepts": f"{100 * self.false_accept_rate:.1f}",
            "misses": f"{100 * self.miss_rate:.1f}",
            "Cllr": f"{self.cllr:.3f}",
            "no-speech": f"{self.no_speech_clips} of {self.clips}",
        }

    def flat(self) -> dict[str, object]:
        """Each cell as a number, with two for an interval, for a spreadsheet."""
        cells: dict[str, object] = dict(self.variant)
        for name, value in list(vars(self).items())[1:]:
            if name.endswith("_interval"):
                cells |= zip((name.replace("interval", end) for end in ("low", "high")), value or ("", ""), strict=True)
            else:
                cells[name] = value
        return cells


def remarks(rows: Sequence[Row]) -> list[str]:
    """The sentences that go with a table of these rows."""
    silent = "A no-speech clip has too little speech for a verdict, and is a miss at every threshold."
    sources = f"Made by vox54 {rows[0].version}, from " + ", and ".join(dict.fromkeys(row.data for row in rows))
    return [
        "Rates are in percent, with 95 % intervals.",
        *[silent] * any(row.no_speech_clips for row in rows),
        f"{sources}.",
    ]


def in_percent(rate: float | None, interval: Interval | None, sign: str = "") -> str:
    """A fraction and its interval as text, in percent. A `sign` of "+" shows the sign of each."""
    if rate is None or interval is None:
        return ""
    return "{} ({} to {})".format(*(f"{100 * value:{sign}.1f}" for value in (rate, *interval)))
