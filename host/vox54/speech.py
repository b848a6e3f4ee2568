"""What counts as speech, which dsp/speech.c explains, and how much of it is enough."""

from functools import cache
from typing import NamedTuple

import numpy as np

from vox54.analysis import CEPSTRUM_ONE, DB_PER_OCTAVE
from vox54.recipe import Recipe
from vox54.structs import Struct

SILENCE_RMS = 0.6  # in the last bit: just above dither

# Each lies between noisy speech and the sounds that it keeps out, as measured at 26 bands and frames of three hops.
CONTRAST_DB = 10
BREADTH_DB = 3
VARIETY, MASKED_VARIETY = 4.8, 6.4  # masking makes every sound livelier
MOVEMENT, MASKED_MOVEMENT = 0.2, 0.24  # the least flux, over ripple
GRAIN = 1.4  # the least ripple, over flux
PHRASE_SHARE = 0.75  # of all but the grain: one word need not vary as much as a sentence
NEURAL_SHARES = 0.95, 0.9, 1.17  # of the contrast, variety and movement, as measured at its 64 bands


class Durations(NamedTuple):
    """Seconds of speech."""

    least: float  # for a verdict
    ample: float  # for a score with nothing taken off
    least_piece: float  # for a piece of an enrolment to count
    needed: float  # to enrol


FREE_SPEECH = Durations(1.5, 3.5, 0.6, 8)
EMBEDDED_SPEECH = FREE_SPEECH._replace(least=1)  # under `neural`, a short clip's score is lower but no noisier
PHRASE = Durations(0.15, 0.3, 0.15, 0.5)


def durations(recipe: Recipe) -> Durations:
    return PHRASE if recipe.phrase else EMBEDDED_SPEECH if recipe.matcher == "neural" else FREE_SPEECH


@cache
def speech_limits(recipe: Recipe) -> Struct:
    analysis, share = recipe.analysis, PHRASE_SHARE if recipe.phrase else 1
    bands, hops = analysis.bands / 26, analysis.frame / analysis.hop / 3
    variety, movement = (MASKED_VARIETY, MASKED_MOVEMENT) if analysis.masking else (VARIETY, MOVEMENT)
    shares = NEURAL_SHARES if recipe.matcher == "neural" else 1
    contrast, variety, movement = np.multiply((CONTRAST_DB, variety, movement), shares).tolist()
    hiss_per_bin = SILENCE_RMS**2 * (1 + analysis.pre_emphasis**2) * np.sum(analysis.taper() ** 2)
    return Struct(
        "vox54_speech_limits",
        silence_q8=round(np.log2(hiss_per_bin * analysis.mel_weights()[0].sum()) * 256),
        contrast_q8=round(share * contrast / DB_PER_OCTAVE * 256),
        breadth_q8=round(share * BREADTH_DB * min(bands, 1) / DB_PER_OCTAVE * 256),
        variety_q9=round(share * variety * bands**0.5 * CEPSTRUM_ONE),
        movement_q8=round(share * movement / max(hops, 1) * 256),
        grain_q8=round(GRAIN * min(hops, 1) * 256),
    )
