"""Open-set identification: ranks everyone on one clip, and names the best only if an impostor would rarely match."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

from vox54.thresholds.calibration import quantile
from vox54.verification.speakers import Speaker
from vox54.verification.verifier import Result

# Among n people, each may pass false_accepts / n^1.4. An even share, 1 / n, would still name more impostors as people
# enrol, because thresholds also shed their caution as the cohort grows.
CROWD_EXPONENT = 1.4


@dataclass(frozen=True)
class Identification:
    """`speaker` is None unless it is sure. `ranking` starts with the most alike, and has thresholds of its own."""

    speaker: str | None
    verdict: str
    ranking: list[Result]
    possible: list[str] = field(default_factory=list)  # if nobody is named: those whom `verify` would accept

    def __bool__(self) -> bool:
        return self.verdict == "accept"


def against(result: Result, threshold: float) -> Result:
    """The same score, judged against a threshold other than its model's."""
    verdict = "no-speech" if result.score is None else "accept" if result.score > threshold else "reject"
    return Result(result.speaker, verdict, result.score, threshold, result.speech_seconds, result.needed_seconds)


def identification(
    groups: Sequence[tuple[Sequence[Speaker], Sequence[Result]]], false_accepts: float
) -> Identification:
    """Decides from each system's speakers and their results on one clip. `false_accepts` is a fraction.

    An impostor gets one try for each speaker, so the thresholds rise with the number of speakers.
    Scores of different systems do not compare, so the systems are ordered by how far their best clears its threshold.
    """
    count = sum(len(speakers) for speakers, _ in groups)
    extra_stds = quantile(false_accepts / count**CROWD_EXPONENT) - quantile(false_accepts)
    rankings = []
    for speakers, results in groups:
        ranked = []
        for speaker, result in sorted(zip(speakers, results, strict=True), key=lambda pair: -(pair[1].score or 0)):
            threshold = speaker.threshold + extra_stds * speaker.impostors.std
            margin = -math.inf if result.score is None else (result.score - threshold) / speaker.impostors.std
            ranked.append((margin, against(result, threshold)))
        rankings.append(ranked)
    ranking = [result for ranked in sorted(rankings, key=lambda ranked: -ranked[0][0]) for _, result in ranked]
    if ranking[0]:
        return Identification(ranking[0].speaker, ranking[0].verdict, ranking)
    verified = {result.speaker for _, results in groups for result in results if result}
    return Identification(None, ranking[0].verdict, ranking, [r.speaker for r in ranking if r.speaker in verified])
