"""Fits the margins of the built-in recipes' thresholds, and writes them into their backgrounds.

WORDS is a folder of people saying the same words, for the margins of phrases: a subfolder for each word, and in that a
subfolder of takes for each person. Each recipe is tried with a background trained without the people set aside.
"""

import json
import tempfile
from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np
from scipy.optimize import minimize, nnls
from scipy.special import expit

from tools.recipes import RECIPES, needs_phrase
from tools.sets import ROOT, SPEECH, augmentation_files, set_aside
from tools.tables import error_pair
from tools.training.simulated_sites import RATE, Sites
from vox54.audio import recordings
from vox54.base.arrays import Array, Arrays, Words, unpack
from vox54.base.parallel import each
from vox54.recipes.recipe import Recipe
from vox54.systems.recipes import read_recipe
from vox54.systems.system import MARGINS, System
from vox54.thresholds import calibration
from vox54.thresholds.prior import UNHEARD_QUANTILE, Terms, measure, with_margins
from vox54.thresholds.site import Site, cohort_at
from vox54.thresholds.site_estimation import site_of
from vox54.training.corpus import Corpus
from vox54.verification.background import learn_background
from vox54.verification.enrolment import NEEDED_TAKES

SITES = 96
SOFTNESS = 0.05  # of impostors' standard deviation, over which the loss's corner is rounded
RIDGE = 2e-4

# However the trials fall out, no sign of a harsher site may lower a threshold.
LEAST_MARGINS = Terms(std=0, lead=0, mean=0, duration=-np.inf, mild_echo=0, strong_echo=0, gate=0)


class Trials(NamedTuple):
    """What was measured at one person's enrolment, and the scores of the attempts on their model."""

    terms: Terms
    impostors: Array
    own: Array


def without_people_set_aside(name: str, work: Path) -> Arrays:
    """The recipe's background, trained without them, and kept in `work`. The network of `neural` never heard them."""
    recipe = read_recipe(name)
    if name in ("neural", "vq-plain"):
        return System.named(name).background
    if not (path := work / f"{name}.npz").exists():
        np.savez(path, allow_pickle=False, **learn_background(recipe, _corpus(recipe.analysis.rate)))
    return unpack(path.read_bytes(), str(path))


@cache
def _corpus(rate: int) -> Corpus:
    aside = {name for names in set_aside().values() for name in names}
    with tempfile.TemporaryDirectory() as folder:
        for person in (SPEECH / "background").iterdir():
            if person.name not in aside:
                Path(folder, person.name).symlink_to(person)
        return Corpus.read(folder, rate, *augmentation_files())


def trials_at(sites: Sites, systems: Sequence[System], number: int) -> list[list[Trials]]:
    """For each system, the trials of everyone who enrols at one site. Either all or none of them are for phrases."""
    people = sites.people_at(number, systems[0].recipe.phrase)
    copies: dict[object, tuple[Site, Words]] = {}  # recipes with one analysis make the same copy of a site

    @cache
    def heard(rate: int, n: int, part: int) -> list[Words]:
        return [recordings.read(samples, rate, RATE) for samples in people[n][part]]

    def under(system: System) -> list[Trials]:
        front_end, recipe, found = system.front_end, system.recipe, []
        members = {n: [s for x in heard(system.rate, n, 0) for s in front_end.segments(x)] for n in range(len(people))}
        members = {
            n: s
            for n, s in members.items()
            if recipe.seconds(sum(map(len, s))) >= recipe.vad.durations.needed and len(s) >= NEEDED_TAKES
        }
        trained = system.matcher.train_jointly(list(members.values())) if members else []
        models = [system.model(model.parameters) for model in trained]
        attempts = [(n, front_end.vectors(x)) for n in range(len(people)) for x in heard(system.rate, n, 1)]
        attempts = [(n, v) for n, v in attempts if recipe.seconds(len(v)) >= recipe.vad.durations.least]
        who, scores = np.array([n for n, _ in attempts]), np.array([system.scores(models, v) for _, v in attempts])
        for column, (n, segments) in enumerate(members.items()):
            if (key := (recipe.analysis, n)) not in copies:
                copies[key] = (site := site_of(recipe, heard(system.rate, n, 0))), cohort_at(recipe.analysis, site)
            measured = measure(system, trained[column].parameters, segments, *copies[key])
            impostors = ~np.isin(who, list(members) if system.matcher.joint_limit else n)
            found.append(Trials(measured, scores[impostors, column], scores[who == n, column]))
        return [trials for trials in found if len(trials.impostors)]

    return [under(system) for system in systems]


def fit(trials: Sequence[Trials]) -> Array:
    """The margins: by quantile regression for the threshold, and by least squares for the standard deviation."""
    unit = np.median([t.impostors.std() for t in trials])
    terms = np.array([t.terms for t in trials]) / unit
    excesses = [(t.impostors - t.terms.mean) / unit for t in trials]
    rows = np.repeat(np.arange(len(trials)), [len(e) for e in excesses])
    excess, weights, rate = (
        np.concatenate(excesses),
        1 / np.bincount(rows)[rows] / len(trials),
        calibration.DEFAULT_FALSE_ACCEPTS,
    )
    scales = np.sqrt(np.mean(terms**2, 0)) + 1e-3

    def loss(margin: Array) -> tuple[float, Array]:
        over = excess - (terms / scales @ margin)[rows]
        pinball = weights @ (SOFTNESS * np.logaddexp(0, over / SOFTNESS) - rate * over)
        slope = (terms / scales)[rows].T @ (weights * (rate - expit(over / SOFTNESS)))
        return pinball + RIDGE * margin[2:] @ margin[2:], slope + 2 * RIDGE * np.r_[0, 0, margin[2:]]

    bounds = [(least * scale, None) for least, scale in zip(LEAST_MARGINS, scales, strict=True)]
    threshold = minimize(loss, np.eye(len(scales))[0], jac=True, bounds=bounds, tol=1e-12).x / scales
    std = nnls(terms[:, :2], np.array([e.std() for e in excesses]))[0]
    return np.array([threshold, np.pad(std, (0, len(threshold) - 2))], np.float32)


def error_rates(trials: Sequence[Trials], margins: Array) -> str:
    """The false accepts and misses of these trials, with one person enrolled."""
    rates = []
    for terms, impostors, own in trials:
        mean, std = with_margins(terms, margins)
        threshold = mean + std * UNHEARD_QUANTILE
        rates.append((np.mean(impostors > threshold), np.mean(own <= threshold) if len(own) else 1))
    return error_pair(*100 * np.mean(np.array(rates), 0))


def run_trials(sites: Sites, systems: Sequence[System], count: int = SITES) -> list[list[Trials]]:
    """For each system, its trials at all the sites."""
    by_site = each(partial(trials_at, sites, systems), range(count), "Simulating sites")
    return [[trials for site in of_system for trials in site] for of_system in zip(*by_site, strict=True)]


@click.command(help=__doc__)
@click.argument("words", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--recipe", "names", multiple=True, default=RECIPES, help="By default, all of them.")
@click.option("--work", type=Path, default=ROOT / "build/margins", help="Where the trial backgrounds are kept.")
def main(words: Path, names: Sequence[str], work: Path) -> None:
    """Prints the false accepts / misses, in percent, of the trials on which the margins were fitted."""
    work.mkdir(parents=True, exist_ok=True)
    sites, backgrounds = Sites.read(words), {name: without_people_set_aside(name, work) for name in names}
    for phrase in (False, True):
        served = [name for name in names if phrase or not needs_phrase(name)]
        systems = [System(read_recipe(name, {"phrase": phrase}), backgrounds[name]) for name in served]
        for system, trials in zip(systems, run_trials(sites, systems) if systems else [], strict=True):
            _keep(system.recipe, margins := fit(trials))
            click.echo(f"{system.recipe.name}{', phrase' * phrase}: {error_rates(trials, margins)}")


def _keep(recipe: Recipe, margins: Array) -> None:
    """The background of a matcher that needs none holds only its settings and its margins."""
    path = recipe.background
    assert path
    arrays = (
        unpack(path.read_bytes(), str(path)) if path.exists() else {"settings": np.array(json.dumps(recipe.settings()))}
    )
    np.savez_compressed(path, allow_pickle=False, **{**arrays, MARGINS[recipe.phrase]: margins})


if __name__ == "__main__":
    main()
