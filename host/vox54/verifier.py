"""Verifying and identifying, on a clip or on a stream."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from vox54 import native
from vox54.arrays import SCORE_ONE, Words
from vox54.calibration import spreads_for
from vox54.speakers import Speaker
from vox54.speech import durations

# Among n people, each may pass false_accepts / n^1.4. An even share, 1 / n, would still name more strangers as people
# enrol, because thresholds also shed their caution as more voices are heard.
CROWD_EXPONENT = 1.4


@dataclass(frozen=True)
class Result:
    """`verdict` is "accept", "reject" or "no-speech". A score above the threshold accepts; no-speech has none.

    A result is true only if it accepts, so `if store.verify(...)` is safe.
    """

    speaker: str
    verdict: str
    score: float | None
    threshold: float
    speech_seconds: float
    needed_seconds: float  # for a verdict

    def __bool__(self) -> bool:
        return self.verdict == "accept"


@dataclass(frozen=True)
class Identification:
    """`speaker` is None for a stranger. `ranking` starts with the most alike, and has the thresholds of `identify`."""

    speaker: str | None
    verdict: str
    ranking: list[Result]

    def __bool__(self) -> bool:
        return self.verdict == "accept"


def _results(session: native.Session, speakers: Sequence[Speaker]) -> list[Result]:
    recipe = speakers[0].system.recipe
    seconds = recipe.seconds(session.speech_frames), durations(recipe).least
    results = []
    for speaker, (score_q10, code) in zip(speakers, session.outcomes()[["score_q10", "verdict"]].tolist(), strict=True):
        verdict = native.VERDICTS[code]
        score = None if verdict == "no-speech" else score_q10 / SCORE_ONE
        results.append(Result(speaker.name, verdict, score, speaker.threshold, *seconds))
    return results


def verify_all(speakers: Sequence[Speaker], samples: Words) -> list[Result]:
    """One clip against speakers of one system, analysed once."""
    session = native.Session(speakers[0].system.struct, [speaker.model for speaker in speakers])
    session.listen(samples)
    return _results(session, speakers)


class Verifier:
    """One attempt, fed as the chip is: int16 samples at `rate`, in chunks of any size. See `Store.verifier`."""

    def __init__(self, speaker: Speaker) -> None:
        self.rate = speaker.system.rate
        self._speaker = speaker
        self._session = native.Session(speaker.system.struct, [speaker.model])

    def listen(self, samples: Words) -> None:
        self._session.listen(samples)

    @property
    def heard_enough(self) -> bool:
        """Whether there is ample speech for a verdict, or a phrase has ended."""
        return self._session.heard_enough

    def result(self) -> Result:
        """The verdict on all that was heard. Act on it once: asking after every chunk gives a stranger many tries."""
        return _results(self._session, [self._speaker])[0]


def identification(
    groups: Sequence[tuple[Sequence[Speaker], Sequence[Result]]], false_accepts: float
) -> Identification:
    """From each system's speakers and their results on one clip.

    A stranger gets one try for each speaker, so the thresholds rise with the number of speakers.
    Scores of different systems do not compare, so the systems are ordered by how far their best clears its threshold.
    """
    count = sum(len(speakers) for speakers, _ in groups)
    extra_spreads = spreads_for(false_accepts / count**CROWD_EXPONENT) - spreads_for(false_accepts)
    rankings = []
    for speakers, results in groups:
        ranked = []
        for speaker, result in sorted(zip(speakers, results, strict=True), key=lambda pair: -(pair[1].score or 0)):
            threshold = speaker.threshold + extra_spreads * speaker.strangers.spread
            margin = -float("inf") if result.score is None else (result.score - threshold) / speaker.strangers.spread
            verdict = "no-speech" if result.score is None else "accept" if margin > 0 else "reject"
            ranked.append((margin, replace(result, verdict=verdict, threshold=threshold)))
        rankings.append(ranked)
    ranking = [result for ranked in sorted(rankings, key=lambda ranked: -ranked[0][0]) for _, result in ranked]
    return Identification(ranking[0].speaker if ranking[0] else None, ranking[0].verdict, ranking)
