"""The parts of error-rates.md that compare the built-in recipes."""

from collections.abc import Callable, Sequence

import numpy as np

from tools.figures import det
from tools.figures.floating import equal_errors
from tools.figures.trials import SiteTrials
from tools.pages import Figures
from tools.recipes import RECIPES, needs_phrase
from tools.sets import ONE_MICROPHONE, PHRASE_FOLDERS, PHRASES, Folders, temporary_trial_sets
from tools.tables import Table, error_pair, percent, quoted
from vox54.evaluation import metrics
from vox54.evaluation.studies.rows import in_percent
from vox54.evaluation.studies.runner import StudyRunner
from vox54.evaluation.studies.variants import variants_of
from vox54.evaluation.trials import Evaluation
from vox54.systems.system import System

ON_THE_CARD = "[model card](neural.md)"  # which has the figures of `neural` with few enrolled


def _by_recipe(header: Sequence[str], cells: Callable[[str], Sequence[str]]) -> Table:
    return Table.of(["Recipe", *header], ([*quoted(recipe), *cells(recipe)] for recipe in RECIPES))


def _evaluations(runner: StudyRunner, recipe: str, sets: Folders) -> dict[str, list[Evaluation]]:
    """By set. `phrase` has one for each word, and is the only set of a recipe that needs a phrase."""

    def run(chosen: Folders, phrase: bool) -> list[Evaluation]:
        variants = [variant for folders in chosen.values() for variant in variants_of(*folders, recipe, phrase=phrase)]
        return runner.study(variants).evaluations

    found = {"phrase": run(PHRASES, True)}
    if not needs_phrase(recipe):
        found |= zip(sets, ([evaluation] for evaluation in run(sets, False)), strict=True)
    return found


def all_enrolled() -> Figures:
    """With everyone enrolled: equal error rates and rates at the default thresholds, in percent, and DET curves."""
    runner, sets = StudyRunner(None), temporary_trial_sets()
    found, names = {recipe: _evaluations(runner, recipe, sets) for recipe in RECIPES}, [*sets, "phrase"]

    def mean(recipe: str, name: str, field: str) -> float:
        return float(np.mean([getattr(evaluation.summary, field) for evaluation in found[recipe][name]]))

    def equal_error(recipe: str, name: str) -> str:
        if name != "test-5s":
            return percent(mean(recipe, name, "equal_error_rate"))
        summary = found[recipe][name][0].summary
        return in_percent(summary.equal_error_rate, summary.equal_error_interval)

    def top1(recipe: str, name: str) -> str:
        return percent(mean(recipe, name, "top1_identification"), 0)

    def at_thresholds(recipe: str, name: str) -> str:
        return error_pair(100 * mean(recipe, name, "false_accept_rate"), 100 * mean(recipe, name, "miss_rate"))

    def cells(cell: Callable[[str, str], str], recipe: str, columns: Sequence[str] = names) -> list[str]:
        return [cell(recipe, name) if name in found[recipe] else "" for name in columns]

    return {
        "equal_errors": _by_recipe(
            [*quoted(*names), "Top-1"], lambda recipe: cells(equal_error, recipe) + cells(top1, recipe, ["test-5s"])
        ),
        "at_thresholds": _by_recipe(quoted(*names), lambda recipe: cells(at_thresholds, recipe)),
        "det_curves": {recipe: det.points(found[recipe]["test-5s"][0]) for recipe in det.STYLES},
    }


def few_enrolled() -> Figures:
    """One person and five, on the one-microphone set with the most false accepts; then one person with a phrase."""

    def free_speech(recipe: str) -> list[str]:
        if needs_phrase(recipe) or recipe == "neural":
            return ["" if needs_phrase(recipe) else ON_THE_CARD] * 2
        sites, cells = {name: SiteTrials(*temporary_trial_sets()[name], recipe) for name in ONE_MICROPHONE}, []
        for people in (1, 5):
            rates = {name: site.verify(people) for name, site in sites.items()}
            name = max(rates, key=lambda name: rates[name].false_accepts.mean())
            cells.append(f"{rates[name].cell()} (`{name}`)")
        return cells

    def phrase(recipe: str) -> str:
        alone = [SiteTrials(*folders, recipe, phrase=True).verify(1) for folders in PHRASES.values()]
        return error_pair(np.array([r.false_accepts for r in alone]).mean(), np.array([r.misses for r in alone]).mean())

    header = ["One person", "Five people", "One person, `phrase`"]
    return {"few_enrolled": _by_recipe(header, lambda recipe: [*free_speech(recipe), phrase(recipe)])}


def wrong_words() -> Figures:
    """The percentage of clips accepted, by speaker and word; and how well scores tell a person's words apart."""
    runner, words = StudyRunner(None), len(PHRASES)

    def cells(recipe: str) -> list[str]:
        found = runner.study(variants_of(*PHRASE_FOLDERS, recipe, phrase=True)).evaluations
        shares = [[e.accepted[e.genuine].mean(), e.accepted[~e.genuine].mean()] for e in found]
        accepted, same, equal = np.reshape(shares, (words, words, 2)), np.eye(words, dtype=bool), []
        for word, row in enumerate(np.reshape(np.array(found), (words, words))):
            own = [e.scores[e.genuine] for e in row]
            right = np.repeat(np.arange(len(own)) == word, [len(scores) for scores in own])
            equal.append(metrics.curve(np.concatenate(own), right).equal_error())
        rates = accepted[same, 0], accepted[~same, 0], accepted[same, 1], accepted[~same, 1], np.array(equal)
        return [percent(rate.mean()) for rate in rates]

    header = ["Right speaker and word", "Wrong word", "Wrong speaker", "Both wrong", "Equal error rate between words"]
    return {"wrong_words": _by_recipe(header, cells)}


def fixed_point() -> Figures:
    """The equal error rate in floating point, in percent, and the percentage points that fixed point adds."""

    def cells(recipe: str) -> list[str]:
        folders = PHRASES.values() if needs_phrase(recipe) else [temporary_trial_sets()["test-5s"]]
        fixed, floating = 100 * np.mean([equal_errors(System.named(recipe), *pair) for pair in folders], 0)
        return [f"{floating:.2f}", f"{fixed - floating:+.2f}"]

    return {"fixed_point": _by_recipe(["Floating point", "Cost of fixed point"], cells)}
