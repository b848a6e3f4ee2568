"""Trains a recipe's background: what speech in general is like, to its front end and to its matcher."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np

from vox54.arrays import Array, Arrays, pad_to_even, to_words
from vox54.audio import Audio
from vox54.corpus import Corpus
from vox54.errors import Vox54Error
from vox54.frontend import PLAIN_SCALE_Q12, FrontEnd
from vox54.layers import Layer
from vox54.matchers import MATCHERS
from vox54.recipe import DEFAULT, PathLike, Recipe, read_recipe
from vox54.rehearsal import rehearse
from vox54.system import System, needs_background

CHANGE_SPREAD = 205 / 256  # of deltas, beside that of statics; with it, they set a search's metric


def build_background(
    speech: PathLike,
    output: PathLike,
    *,
    recipe: PathLike = DEFAULT,
    rooms: Audio | None = None,
    noises: Audio | None = None,
    rate: int | None = None,
) -> int:
    """Writes a background for `recipe` to the .npz file `output`, and returns how many speakers it learnt from.

    `speech` has one subfolder a speaker, of people who will not be enrolled. `rooms` are impulse responses.
    """
    settings = read_recipe(recipe)
    if not needs_background(settings):
        raise Vox54Error(f"recipe {settings.name} uses no background")
    if Path(output).suffix != ".npz" or not Path(output).parent.is_dir():
        raise Vox54Error(f"the output must be a .npz file in a folder that exists, unlike {output}")
    corpus = Corpus.read(speech, settings.analysis.rate, rooms, noises, rate)
    np.savez_compressed(output, allow_pickle=False, **learn_background(settings, corpus))
    return len(corpus.speakers)


def learn_background(recipe: Recipe, corpus: Corpus) -> Arrays:
    recipe, matcher = replace(recipe, phrase=False), MATCHERS[recipe.matcher]
    front_end = learn_front_end(recipe, corpus, matcher.spread) if matcher.spread else FrontEnd(recipe, {})
    learnt = {
        "settings": np.array(json.dumps(recipe.settings())),
        **front_end.learnt,
        **matcher.learn(front_end, corpus),
    }
    return {**learnt, **rehearse(System(recipe, learnt), corpus)} if matcher.rehearses(recipe) else learnt


def learn_front_end(recipe: Recipe, corpus: Corpus, spread: float) -> FrontEnd:
    """The usual mean; scales that give each static value the standard deviation `spread`; and any projection."""
    means = corpus.rows(FrontEnd(replace(recipe, running_mean=False), {})).mean(0)
    learnt = {"usual": to_words(means[: max(len(recipe.statics), 1)] * 2**12 / PLAIN_SCALE_Q12)}
    spreads = spread * np.where(np.arange(recipe.unprojected_width) < len(recipe.statics), 1, CHANGE_SPREAD)
    learnt["scale_q12"] = to_words(
        PLAIN_SCALE_Q12 * spreads / np.maximum(corpus.rows(FrontEnd(recipe, learnt)).std(0), 1)
    )
    if recipe.pca:
        projection = principal_components(corpus.rows(FrontEnd(recipe, learnt)), recipe.pca, spread)
        learnt |= projection.rounded().arrays("projection") | projection.arrays("ideal_projection")
    return FrontEnd(recipe, learnt)


def principal_components(rows: Array, count: int, spread: float) -> Layer:
    """Projects onto the `count` directions of most variance, each scaled to the standard deviation `spread`."""
    variances, directions = np.linalg.eigh(np.cov(rows.T))
    weights = pad_to_even((directions * spread / np.sqrt(np.maximum(variances, 1)))[:, ::-1][:, :count]).T
    return Layer(weights, -weights @ rows.mean(0))
