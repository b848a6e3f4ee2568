"""Trains a recipe's background: what speech in general is like, to its front end and to its matcher."""

import json
from dataclasses import replace

import numpy as np

from vox54.audio.finding import Audio
from vox54.base.arguments import PathLike, path_of
from vox54.base.arrays import Array, Arrays, pad_to_even, to_words
from vox54.base.errors import Vox54Error
from vox54.core.layers import Layer
from vox54.frontend.front_end import LEVEL_STEPS, PLAIN_SCALE_Q12, FrontEnd
from vox54.matchers import matcher_named
from vox54.recipes.files import DEFAULT
from vox54.recipes.recipe import Recipe
from vox54.systems.recipes import read_recipe
from vox54.systems.system import needs_background
from vox54.thresholds.margins import built_in_margins
from vox54.training.corpus import Corpus

DELTA_STD = 205 / 256  # of deltas, beside that of statics; with it, they set a search's metric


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
    if (output := path_of("the output", output)).suffix != ".npz" or not output.parent.is_dir():
        raise Vox54Error(f"the output must be a .npz file in a folder that exists, unlike {output}")
    corpus = Corpus.read(speech, settings.analysis.rate, rooms, noises, rate)
    np.savez_compressed(output, allow_pickle=False, **learn_background(settings, corpus))
    return len(corpus.speakers)


def learn_background(recipe: Recipe, corpus: Corpus) -> Arrays:
    """The arrays of a background: its settings, the front end's part, the matcher's, and its thresholds' margins."""
    recipe, matcher = replace(recipe, phrase=False), matcher_named(recipe.matcher)
    front_end = learn_front_end(recipe, corpus, matcher.feature_std) if matcher.feature_std else FrontEnd(recipe, {})
    settings = np.array(json.dumps(recipe.settings()))
    return {"settings": settings, **front_end.learnt, **matcher.learn(front_end, corpus), **built_in_margins(recipe)}


def learn_front_end(recipe: Recipe, corpus: Corpus, std: float) -> FrontEnd:
    """Learns where CMN starts, scales that give each static value the standard deviation `std`, and any PCA."""
    means = corpus.vectors(FrontEnd(replace(recipe, running_mean=False), {})).mean(0)
    learnt = {"usual": to_words(means[: max(len(recipe.statics), 1)] * LEVEL_STEPS)}
    stds = std * np.where(np.arange(recipe.unprojected_width) < len(recipe.statics), 1, DELTA_STD)
    learnt["scale_q12"] = to_words(
        PLAIN_SCALE_Q12 * stds / np.maximum(corpus.vectors(FrontEnd(recipe, learnt)).std(0), 1)
    )
    if recipe.pca:
        projection = principal_components(corpus.vectors(FrontEnd(recipe, learnt)), recipe.pca, std)
        learnt |= projection.rounded().arrays("projection") | projection.arrays("ideal_projection")
    return FrontEnd(recipe, learnt)


def principal_components(vectors: Array, count: int, std: float) -> Layer:
    """The layer that takes (frames, width) vectors to `count` principal components, each of deviation `std`."""
    variances, directions = np.linalg.eigh(np.cov(vectors.T))
    weights = pad_to_even((directions * std / np.sqrt(np.maximum(variances, 1)))[:, ::-1][:, :count]).T
    return Layer(weights, -weights @ vectors.mean(0))
