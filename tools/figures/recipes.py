"""Measures every built-in recipe, and prints the table of docs/recipes.md and the first ones of docs/accuracy.md."""

import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

import vox54
from tools.figures.floating import equal_errors
from tools.figures.trials import Site
from tools.sets import ONE_MICROPHONE, PHRASE_FOLDERS, PHRASES, SPEECH, Folders, trial_sets
from tools.tables import print_table
from vox54.evaluation import metrics
from vox54.evaluation.results import Summary
from vox54.evaluation.studies.rows import in_percent
from vox54.evaluation.studies.runner import StudyRunner
from vox54.evaluation.studies.variants import variants_of
from vox54.evaluation.trials import Evaluation, enrol_people, people_in
from vox54.systems.system import System
from vox54.targets.c54x.boards import C5416
from vox54.targets.c54x.memory import Plan
from vox54.targets.c54x.profiling import cycles_by_stage
from vox54.targets.c54x.simulation import mips
from vox54.verification.verifier import verify_all

RECIPES = (
    "neural",
    "vq",
    "gmm",
    "lpcc-vq",
    "mfcc-chmm",
    "hybrid-nn",
    "sdc-gamma",
    "lpc-vq",
    "lpc-chmm",
    "vq-plain",
    "dtw",
)
Results = dict[str, list[Summary]]  # by set; `phrase` has one for each word


def evaluations(runner: StudyRunner, recipe: str, sets: Folders, phrase: bool) -> list[Evaluation]:
    variants = [variant for folders in sets.values() for variant in variants_of(*folders, recipe, phrase=phrase)]
    return runner.study(variants).evaluations


def results_of(runner: StudyRunner, recipe: str, sets: Folders) -> Results:
    results = {"phrase": [found.summary for found in evaluations(runner, recipe, PHRASES, True)]}
    if not System.named(recipe).recipe.phrase:
        results |= zip(sets, ([e.summary] for e in evaluations(runner, recipe, sets, False)), strict=True)
    return results


def mean(results: Results, name: str, field: str, digits: int = 1) -> str:
    return f"{100 * np.mean([getattr(s, field) for s in results[name]]):.{digits}f}" if name in results else ""


def pair(results: Results, name: str) -> str:
    return f"{mean(results, name, 'false_accept_rate')} / {mean(results, name, 'miss_rate', 0)}" * (name in results)


def best_time(call: Callable[[], object], rounds: int) -> float:
    times = []
    for _ in range(rounds):
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return min(times)


def costs(recipe: str) -> list[str]:
    """With one person enrolled: words of data on a C5416 and how many people fit, MIPS, and speed on the host."""
    system = System.named(recipe)
    folder = PHRASES["options"][0] if system.recipe.phrase else SPEECH / "read/enroll"
    [speaker] = enrol_people(system, dict([next(iter(people_in(folder).items()))]))
    plan = Plan.of(C5416, system, {speaker.name: speaker.model})
    words = sum(item.words for item in plan.items() if item.memory == "data")
    samples = vox54.load(SPEECH / "read/enroll/1272", to_rate=system.rate)
    speed = len(samples) / system.rate / best_time(lambda: verify_all([speaker], samples), 20)
    load = mips(system, sum(cycles_by_stage(plan).values()))
    return [
        f"{words:,}",
        f"{plan.most_speakers()}",
        f"{load:.1f}" if plan.assembly else f"~{load:.0f}",
        f"{round(speed, -2):,.0f}",
    ]


def few_enrolled(recipe: str, sets: Folders) -> list[str]:
    """One person and five, on the one-microphone set with the most false accepts; then one person with a phrase."""
    cells = ["", ""]
    if not System.named(recipe).recipe.phrase:
        sites = {name: Site(*sets[name], recipe) for name in ONE_MICROPHONE}
        for column, people in enumerate((1, 5)):
            rates = {name: site.verify(people) for name, site in sites.items()}
            name = max(rates, key=lambda name: rates[name].false_accepts.mean())
            cells[column] = f"{rates[name].false_accepts.mean():.1f} / {rates[name].misses.mean():.0f} (`{name}`)"
    alone = [Site(*folders, recipe, phrase=True).verify(1) for folders in PHRASES.values()]
    return [*cells, f"{np.mean([r.false_accepts for r in alone]):.1f} / {np.mean([r.misses for r in alone]):.0f}"]


def wrong_words(runner: StudyRunner, recipe: str) -> list[str]:
    """The share of clips accepted, by whose voice and which word; and how well scores tell the owner's words apart."""
    found = runner.study(variants_of(*PHRASE_FOLDERS, recipe, phrase=True)).evaluations
    accepted = np.reshape([[e.accepted[e.genuine].mean(), e.accepted[~e.genuine].mean()] for e in found], (5, 5, 2))
    same = np.eye(len(PHRASES), dtype=bool)
    equal = []
    for word, row in enumerate(np.reshape(np.array(found), (5, 5))):
        own = [e.scores[e.genuine] for e in row]
        right = np.repeat(np.arange(len(own)) == word, [len(scores) for scores in own])
        equal.append(metrics.curve(np.concatenate(own), right).equal_error())
    rates = accepted[same, 0], accepted[~same, 0], accepted[same, 1], accepted[~same, 1], equal
    return [f"{100 * np.mean(rate):.1f}" for rate in rates]


def fixed_and_float(recipe: str, sets: Folders) -> list[str]:
    system = System.named(recipe)
    folders = PHRASES.values() if system.recipe.phrase else [sets["test-5s"]]
    fixed, floating = 100 * np.mean([equal_errors(system, *pair) for pair in folders], 0)
    return [f"{floating:.2f}", f"{fixed - floating:+.2f}"]


def main(recipes: Sequence[str], sets: Folders) -> None:
    runner = StudyRunner(None)
    results = {recipe: results_of(runner, recipe, sets) for recipe in recipes}

    def table(title: str, header: Sequence[str], cells: Callable[[str], Sequence[str]]) -> None:
        print_table(title, ["Recipe", *header], ([f"`{recipe}`", *cells(recipe)] for recipe in recipes))

    def quoted(*names: str) -> list[str]:
        return [f"`{name}`" for name in names]

    def choosing(recipe: str) -> list[str]:
        found = results[recipe]
        clean = [in_percent(s.equal_error_rate, s.equal_error_interval) for s in found.get("test-5s", [])] or [""]
        others = (mean(found, name, "equal_error_rate") for name in ("test-room", "door", "phrase"))
        return [*clean, *others, mean(found, "test-5s", "top1_identification", 0), *costs(recipe)]

    header = [*quoted("test-5s", "test-room", "door", "phrase"), "Top-1", "Words", "People", "MIPS", "Host speed"]
    table("Choosing", header, choosing)
    rest, every = ("test-15s", "thin", "phone", "office"), (*sets, "phrase")
    table("Equal error rates", quoted(*rest), lambda r: [mean(results[r], name, "equal_error_rate") for name in rest])
    table("All enrolled", quoted(*every), lambda recipe: [pair(results[recipe], name) for name in every])
    table("Few enrolled", ["One person", "Five people", "One person, `phrase`"], lambda r: few_enrolled(r, sets))
    header = ["Right voice and word", "Wrong word", "Wrong voice", "Both wrong", "Equal error between words"]
    table("Wrong words", header, lambda recipe: wrong_words(runner, recipe))
    table("Fixed point", ["Float", "Cost of fixed point"], lambda recipe: fixed_and_float(recipe, sets))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1:] or RECIPES, trial_sets(Path(scratch)))
