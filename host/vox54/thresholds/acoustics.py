"""Measures what a microphone and a room leave in speech, on the mel bands of a recipe."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np

from vox54.base.arrays import Array, Words
from vox54.base.errors import NotEnoughSpeechError
from vox54.core import native
from vox54.core.structs import Struct
from vox54.frontend.front_end import FrontEnd
from vox54.recipes.analysis import DB_PER_OCTAVE
from vox54.recipes.recipe import Recipe
from vox54.reference.bit_true import REACH

MOST_SECONDS = 120  # of speech that are measured
QUIETEST = 0.1  # the share of the frames that tell of the noise
FALL_SECONDS = 0.08
FASTEST = 0.05  # the share of the falls that tell of the room; slower ones are the speaker's own
PEAK = 0.995  # the quantile of a waveform's magnitudes that counts as its peak
LEAST_VARIANCE = 0.01  # of a band's level in dB, so that a constant one has a correlation too


class Acoustics(NamedTuple):
    """Each array but the last is (bands,), in dB."""

    speech_db: Array  # the long-term spectrum of the louder half of the speech
    quiet_db: Array  # that of the quietest frames
    fall_db: Array  # how far a band can fall in FALL_SECONDS, which echo limits
    crest: float  # the waveform's peak over its RMS, which clipping limits
    correlation: Array  # (bands, bands), of the speech's levels


def band_levels(recipe: Recipe, samples: Words) -> tuple[Array, Array]:
    """The levels (frames, bands) of int16 samples in dB, and the numbers of the frames that are speech."""
    taps = native.Session(_unmasked(recipe)).listen(samples, ["logs_q10", "voiced"])
    return taps["logs_q10"][:, :-1] * np.float32(DB_PER_OCTAVE / 1024), np.flatnonzero(taps["voiced"]) - REACH


def acoustics_of(recipe: Recipe, recordings: Sequence[Words]) -> Acoustics:
    """The mean over recordings at the recipe's rate. Each counts by its frames of speech."""
    found, weights, room = [], [], recipe.frames(MOST_SECONDS)
    for samples in recordings:
        if room <= 0:
            break
        levels, speech = band_levels(recipe, samples)
        if len(speech := speech[:room]) > recipe.frames(FALL_SECONDS):
            found.append(_of_one(recipe, samples, levels, speech))
            weights.append(len(speech))
            room -= len(speech)
    if not found:
        raise NotEnoughSpeechError("the speech is too brief to tell what strangers would score; record more")
    return Acoustics._make(np.average(values, 0, weights) for values in zip(*found, strict=True))


@cache
def _unmasked(recipe: Recipe) -> Struct:
    return FrontEnd(replace(recipe, analysis=replace(recipe.analysis, masking=False)), {}).bare


def _of_one(recipe: Recipe, samples: Words, levels: Array, speech: Array) -> Acoustics:
    strongest, hop, lag = levels.max(1), recipe.analysis.hop, recipe.frames(FALL_SECONDS)
    loud = speech[strongest[speech] >= np.median(strongest[speech])]

    # Digital silence comes from an editor or a codec, and not from the room.
    audible = np.flatnonzero(strongest >= min(recipe.vad.limits.silence_q8 * DB_PER_OCTAVE / 256, strongest.max()))
    quiet = audible[strongest[audible] <= np.quantile(strongest[audible], QUIETEST)]

    starts = speech[speech < len(levels) - lag][::2]
    falls = np.quantile(levels[starts] - levels[starts + lag], 1 - FASTEST, 0)

    waveform = samples[: len(samples) // hop * hop].reshape(-1, hop)[speech, ::3].astype(np.float32)
    magnitudes = np.abs(waveform - waveform.mean())
    crest = np.quantile(magnitudes, PEAK) / np.sqrt(np.mean(magnitudes**2) + 1e-9)

    covariance = np.cov(levels[speech].T) + LEAST_VARIANCE * np.eye(levels.shape[1])
    correlation = covariance / np.sqrt(np.outer(covariance.diagonal(), covariance.diagonal()))
    return Acoustics(levels[loud].mean(0), levels[quiet].mean(0), falls, crest, correlation)
