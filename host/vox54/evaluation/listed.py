"""Scores a list of trials. Each file is analysed once, and each model is trained once."""

import tempfile
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from vox54.audio import recordings
from vox54.base.arguments import PathLike, path_of
from vox54.base.arrays import Array
from vox54.base.errors import NotEnoughSpeechError
from vox54.base.parallel import each
from vox54.core.structs import Struct
from vox54.evaluation import metrics
from vox54.evaluation.outputs import described, version, write_csv, write_text
from vox54.evaluation.results import ListSummary
from vox54.evaluation.trial_lists import read_trial_list
from vox54.recipes.files import DEFAULT
from vox54.systems.system import System

LEAST_SECONDS = 0.2  # of speech, below which a file has no score


@dataclass(frozen=True, eq=False)
class ListEvaluation:
    """`scores` and `genuine` are (trials,), in the list's order. With too little speech, a score is minus infinity."""

    recipe: str
    data: str
    files: list[Path]
    trials: list[tuple[str, str]]  # the name that was enrolled and the one that was tested
    scores: Array
    genuine: Array

    @cached_property
    def summary(self) -> ListSummary:
        """The error rates."""
        curve, genuine = metrics.curve(self.scores, self.genuine), int(self.genuine.sum())
        counts = len(self.files), genuine, len(self.scores) - genuine, int(np.isinf(self.scores).sum())
        rates = curve.equal_error(), curve.min_cost(), *metrics.cllr(self.scores, self.genuine)
        return ListSummary(self.recipe, *counts, *rates, self.data, version())

    def write_scores(self, path: PathLike) -> None:
        """Writes a CSV file of every trial: enroll, test, score, trial."""
        rows = (
            [*names, "" if score == -np.inf else score, "genuine" if genuine else "impostor"]
            for names, score, genuine in zip(self.trials, self.scores.tolist(), self.genuine, strict=True)
        )
        write_csv(path, ["enroll", "test", "score", "trial"], rows)

    def write_report(self, path: PathLike) -> None:
        """Writes one self-contained HTML page, with a DET curve and histograms of the scores."""
        from vox54.evaluation.report import render_list_report

        write_text(path, render_list_report(self.summary, self.scores, self.genuine))


def evaluate_trials(
    trials: PathLike,
    root: PathLike | None = None,
    *,
    recipe: PathLike = DEFAULT,
    phrase: bool = False,
    rate: int | None = None,
) -> ListEvaluation:
    """Scores the pairs of a list that is like VoxCeleb's or Kaldi's. Its names lead from the folder `root`.

    However short a file is, it is enrolled or tested. No threshold is measured, so there are no verdicts.
    """
    system, listed = System.named(recipe, phrase), read_trial_list(trials, root)
    least, scores = system.recipe.frames(LEAST_SECONDS), np.full(len(listed.genuine), -np.inf)
    with tempfile.TemporaryDirectory() as folder:  # the feature vectors of a corpus may not fit in memory

        def analyse(number: int) -> None:
            vectors = system.front_end.voiced_vectors(recordings.read(listed.files[number], system.rate, rate))
            np.save(Path(folder, f"{number}.npy"), vectors)

        def vectors_of(files: tuple[int, ...]) -> list[Array]:
            return [vectors for n in files if len(vectors := np.load(Path(folder, f"{n}.npy"))) >= least]

        def train(files: tuple[int, ...]) -> Struct | None:
            with suppress(NotEnoughSpeechError):
                return (
                    system.model(system.matcher.train(segments).parameters) if (segments := vectors_of(files)) else None
                )
            return None

        def test(of_one_file: Array) -> None:
            claims = {n: model for n in of_one_file.tolist() if (model := models[listed.enrolled[n]])}
            for vectors in vectors_of((listed.tested[of_one_file[0]],)) if claims else []:
                scores[list(claims)] = system.scores(list(claims.values()), vectors)

        each(analyse, range(len(listed.files)), "Analysing")
        models, order = each(train, listed.models, "Enrolling"), np.argsort(listed.tested, kind="stable")
        each(test, np.split(order, np.flatnonzero(np.diff(listed.tested[order])) + 1), "Testing")
    data = described(trials=path_of("a list of trials", trials), **({} if root is None else {"root": root}))
    return ListEvaluation(system.recipe.name, data, listed.files, listed.names, scores, listed.genuine)
