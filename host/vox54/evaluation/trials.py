"""Runs the trials of every test clip against every enrolled speaker."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TypeAlias

import numpy as np

from vox54.audio import finding, recordings
from vox54.base.arguments import PathLike
from vox54.base.arrays import Words
from vox54.base.errors import Vox54Error
from vox54.base.names import canonical
from vox54.base.parallel import each
from vox54.evaluation.outputs import described, write_csv, write_text
from vox54.evaluation.results import Results
from vox54.recipes.files import DEFAULT
from vox54.systems.system import System
from vox54.verification.enrolment import hear
from vox54.verification.groups import enrol_all
from vox54.verification.speakers import Speaker
from vox54.verification.verifier import decide

Clips: TypeAlias = dict[str, list[Path]]  # each person's


class Evaluation(Results):
    """The results of the trials, which can be written as files."""

    def write_scores(self, path: PathLike) -> None:
        """Writes a CSV file of every trial: speaker, clip, score, verdict, trial."""
        write_csv(path, ["speaker", "clip", "score", "verdict", "trial"], self._rows())

    def _rows(self) -> Iterator[list[object]]:
        for speaker, *rows in zip(self.speakers, self.scores.tolist(), self.accepted, self.genuine, strict=True):
            for clip, score, accepted, genuine in zip(self.clips, *rows, strict=True):
                outcome = ("", "no-speech") if score == -np.inf else (score, "accept" if accepted else "reject")
                yield [speaker, str(clip), *outcome, "genuine" if genuine else "impostor"]

    def write_report(self, path: PathLike) -> None:
        """Writes one self-contained HTML page, with a DET curve and histograms of the scores."""
        from vox54.evaluation.report import render_report

        write_text(path, render_report(self))


def people_in(folder: PathLike) -> Clips:
    """The audio files of each subfolder, by the person's name."""
    people: Clips = {}
    for name, clips in finding.speakers_in(folder).items():
        people.setdefault(canonical(name), []).extend(clips)
    return people


def require_trials(claimed: Clips, tested: Clips, enroll: PathLike, test: PathLike) -> None:
    """Refuses folders that give no genuine trial, or no impostor trial."""
    if not claimed.keys() & tested.keys() or len(claimed.keys() | tested.keys()) < 2:
        raise Vox54Error(f"error rates need two people or more, and one with a subfolder in both {enroll} and {test}")


def enrol_people(system: System, people: Clips, rate: int | None = None) -> list[Speaker]:
    """Each person enrolled on their clips, as in a new store. `rate`, in Hz, is that of files with no header."""
    return enrol_all(system, list(people), lambda name: [hear(system, clip, rate) for clip in people[name]])


def run_trials(
    speakers: Sequence[Speaker], tested: Clips, vectors_of: Callable[[Path], Words], data: str = ""
) -> Evaluation:
    """Tests every clip. `vectors_of` gives the (frames, width) feature vectors that the front end makes of one."""
    clips = [clip for clips in tested.values() for clip in clips]
    decisions = each(lambda clip: decide(speakers, vectors_of(clip)), clips, "Testing")
    return Evaluation(
        recipe=speakers[0].system.recipe.name,
        speakers=[speaker.name for speaker in speakers],
        thresholds=np.array([speaker.threshold for speaker in speakers]),
        clips=clips,
        clip_speakers=[name for name, clips in tested.items() for _ in clips],
        scores=np.array([decided.scores for decided in decisions]).T,
        accepted=np.array([decided.accepted for decided in decisions]).T,
        data=data,
    )


def evaluate(
    enroll: PathLike, test: PathLike, *, recipe: PathLike = DEFAULT, phrase: bool = False, rate: int | None = None
) -> Evaluation:
    """Runs all trials. Both folders have one subfolder a speaker, and test speakers who are not enrolled are strangers.

    Each trial gives what `verify` would, in a new store with the same people enrolled in order of name.
    """
    system, tested, claimed = System.named(recipe, phrase), people_in(test), people_in(enroll)
    require_trials(claimed, tested, enroll, test)
    speakers = enrol_people(system, claimed, rate)

    def vectors_of(clip: Path) -> Words:
        return system.front_end.vectors(recordings.read(clip, system.rate, rate))

    return run_trials(speakers, tested, vectors_of, described(enroll=enroll, test=test))
