"""Fits the margins of the built-in recipes' thresholds, and writes them into their backgrounds.

WORDS is a folder of people saying the same words, for the margins of phrases: a subfolder for each word, and in that a
subfolder of takes for each person. Each recipe is tried with a background trained without the people set aside.
"""

import json
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from functools import cache, partial
from itertools import compress
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np
from scipy.optimize import minimize, nnls
from scipy.special import expit

from tools.recipes import RECIPES, needs_phrase
from tools.sets import ROOT, SPEECH, augmentation_files, set_aside
from tools.tables import error_pair
from tools.training.faults import RARE
from tools.training.simulated_sites import RATE, Sites, fault_at
from vox54.audio import recordings
from vox54.base.arrays import Array, Arrays, Words, unpack
from vox54.base.errors import Vox54Error
from vox54.base.parallel import each
from vox54.frontend.front_end import Segments
from vox54.recipes.recipe import Recipe
from vox54.systems.recipes import read_recipe
from vox54.systems.system import MARGINS, System
from vox54.thresholds import calibration
from vox54.thresholds.prior import UNHEARD_QUANTILE, with_margins
from vox54.thresholds.probes import probes_of
from vox54.thresholds.site import cohort_at
from vox54.thresholds.site_estimation import Estimate, estimate_site
from vox54.thresholds.terms import Terms, measure
from vox54.training.corpus import Corpus
from vox54.verification.background import learn_background
from vox54.verification.listening import NEEDED_TAKES
from vox54.verification.validation import validate, validate_copy

SITES = 160
SOFTNESS = 0.05  # of impostors' standard deviation, over which the loss's corner is rounded
RIDGE = 2e-4
LEAST_SCALE = 0.3  # of impostors' standard deviation, so that the ridge also holds a term that the sites seldom show
SIGNS = "held_out", "pauses", "perturbed"  # the terms that tell of a rare fault
USUAL = 0.9  # the quantile of each, at the common sites, beyond which it is an excess
STRICT_IN_ECHO = ("neural",)  # under the others, so many people are missed there already that no more can be spared

ZEROS = Terms._make([0] * len(Terms._fields))
RIDGES = Terms._make([RIDGE] * len(ZEROS))._replace(std=0, lead=0)
# However the trials fall out, no sign of a harsher site may lower a threshold.
LEAST_MARGINS = ZEROS._replace(duration=-np.inf)


class Trials(NamedTuple):
    """What was measured at one person's enrolment, and the scores of the attempts on their model."""

    terms: Terms
    impostors: Array
    own: Array
    rare: bool = False  # whether the site's fault is one that only the excesses need serve
    corpus: str = ""


def without_people_set_aside(name: str, work: Path) -> Arrays:
    """The recipe's background, trained without them, and kept in `work`. That of `neural` is the one that ships."""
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
    people = sites.people_at(number, phrase := systems[0].recipe.phrase)
    rare = fault_at(number) in RARE and not phrase  # a phrase loses nothing when one height serves every site
    copies: dict[object, tuple[Estimate, Words]] = {}  # recipes with one analysis make the same copy of a site

    @cache
    def heard(rate: int, n: int, part: int) -> list[Words]:
        return [recordings.read(x, rate, RATE) for x in (people[n].enrolment, people[n].attempts)[part]]

    @cache
    def is_valid(n: int) -> bool:
        with suppress(Vox54Error):
            return bool(people[n].enrolment and validate(heard(systems[0].rate, n, 0), systems[0]))
        return False

    def terms_of(system: System, n: int, parameters: Arrays, segments: Segments) -> Terms:
        recipe, enrolment = system.recipe, heard(system.rate, n, 0)
        if (key := (recipe.analysis, n)) not in copies:
            copies[key] = (estimate := estimate_site(recipe, enrolment)), cohort_at(recipe.analysis, estimate.site)
        (site, mismatch), cohort = copies[key]
        validate_copy(mismatch, system)
        return measure(system, parameters, segments, site, probes_of(system.front_end, enrolment), cohort)

    def under(system: System) -> list[Trials]:
        front_end, recipe, found = system.front_end, system.recipe, []
        members = {
            n: segments
            for n in filter(is_valid, range(len(people)))
            for segments in [[segment for x in heard(system.rate, n, 0) for segment in front_end.segments(x)]]
            if recipe.seconds(sum(map(len, segments))) >= recipe.vad.durations.needed and len(segments) >= NEEDED_TAKES
        }
        trained = system.matcher.train_jointly(list(members.values())) if members else []
        models = [system.model(model.parameters) for model in trained]
        attempts = [(n, front_end.vectors(x)) for n in range(len(people)) for x in heard(system.rate, n, 1)]
        attempts = [(n, v) for n, v in attempts if recipe.seconds(len(v)) >= recipe.vad.durations.least]
        who, scores = np.array([n for n, _ in attempts]), np.array([system.scores(models, v) for _, v in attempts])
        for column, (n, segments) in enumerate(members.items()):
            impostors = ~np.isin(who, list(members) if system.matcher.joint_limit else n)
            with suppress(Vox54Error):  # whoever would be refused is left out
                terms = terms_of(system, n, trained[column].parameters, segments)
                found.append(Trials(terms, scores[impostors, column], scores[who == n, column], rare, people[n].corpus))
        return [trials for trials in found if len(trials.impostors)]

    return [under(system) for system in systems]


def fit(trials: Sequence[Trials]) -> Array:
    """The margins: by quantile regression for the threshold, and by least squares for the standard deviation.

    The height is fitted at the common sites, so that they do not pay for the rare ones. The excesses then serve those.
    """
    unit, common = np.median([t.impostors.std() for t in trials]), np.array([not t.rare for t in trials])
    terms, rises = np.array([t.terms for t in trials]) / unit, [(t.impostors - t.terms.mean) / unit for t in trials]
    height = _quantile_regression(terms[common], list(compress(rises, common)), LEAST_MARGINS, RIDGES)

    usual = Terms(*np.quantile(terms[common] / terms[common, :1], USUAL, 0))
    excesses = np.array([ZEROS._replace(std=-getattr(usual, sign), **{sign: 1}) for sign in SIGNS])
    left = [rise - fitted for rise, fitted in zip(rises, terms @ height, strict=True)]
    weights = _quantile_regression(np.maximum(terms @ excesses.T, 0), left, [0] * len(SIGNS), [RIDGE] * len(SIGNS))

    std = nnls(terms[:, :2], np.array([rise.std() for rise in rises]))[0]
    return np.array([ZEROS._replace(std=std[0], lead=std[1]), height, *weights[:, None] * excesses], np.float32)


def stricter_in_echo(trials: Sequence[Trials], margins: Array) -> Array:
    """The margins, with the weight of strong echo raised until the rate holds there for each corpus on its own."""
    echoing, weights = [t for t in trials if t.terms.strong_echo and not t.rare], []
    for corpus in {t.corpus for t in echoing}:
        some = [t for t in echoing if t.corpus == corpus]
        left = [t.impostors - _threshold(t.terms, margins) for t in some]
        weights.append(_quantile_regression(np.array([[t.terms.strong_echo] for t in some]), left, [0], [RIDGE])[0])
    raised = margins.copy()
    raised[1] += ZEROS._replace(strong_echo=max(weights))
    return raised


def _threshold(terms: Terms, margins: Array) -> float:
    mean, std = with_margins(terms, margins)
    return mean + std * UNHEARD_QUANTILE


def _quantile_regression(
    terms: Array, values: Sequence[Array], least: Sequence[float], ridges: Sequence[float]
) -> Array:
    """The weights (terms,) whose sum DEFAULT_FALSE_ACCEPTS of the values exceed. Each row has an array of values."""
    rows, rate = np.repeat(np.arange(len(terms)), [len(v) for v in values]), calibration.DEFAULT_FALSE_ACCEPTS
    observed, shares = np.concatenate(values), 1 / np.bincount(rows)[rows] / len(terms)
    scales = np.maximum(np.sqrt(np.mean(terms**2, 0)), LEAST_SCALE)
    scaled = terms / scales

    def loss(weights: Array) -> tuple[float, Array]:
        over = observed - (scaled @ weights)[rows]
        pinball = shares @ (SOFTNESS * np.logaddexp(0, over / SOFTNESS) - rate * over)
        slope = scaled.T @ np.bincount(rows, shares * (rate - expit(over / SOFTNESS)))
        return pinball + ridges @ weights**2, slope + 2 * weights * ridges

    bounds = [(bound, None) for bound in least * scales]
    return minimize(loss, np.eye(len(scales))[0], jac=True, bounds=bounds, tol=1e-12).x / scales


def error_rates(trials: Sequence[Trials], margins: Array) -> str:
    """The false accepts and misses of these trials, with one person enrolled."""
    rates = []
    for terms, impostors, own, *_ in trials:
        threshold = _threshold(terms, margins)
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
            margins = fit(trials)
            if system.recipe.name in STRICT_IN_ECHO and not phrase:
                margins = stricter_in_echo(trials, margins)
            _keep(system.recipe, margins)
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
