"""The settings of voice activity detection (VAD), and how much speech is enough. dsp/frontend/vad.c is the detector."""

from functools import cache
from typing import NamedTuple

import numpy as np

from vox54.recipes.analysis import CEPSTRUM_ONE, DB_PER_OCTAVE, Analysis


class Durations(NamedTuple):
    """Seconds of speech."""

    least: float  # for a verdict
    ample: float  # for a score with no duration penalty
    least_segment: float  # for a segment of an enrolment to count
    needed: float  # to enrol


class VadLimits(NamedTuple):
    """The fields of vox54_vad_limits. A name's suffix gives its binary point."""

    silence_q8: int
    contrast_q8: int
    breadth_q8: int
    variety_q9: int
    movement_q8: int
    grain_q8: int


class Vad(NamedTuple):
    """All that one recipe derives from a tuning. A store keeps it, so retuning changes nothing for stored people."""

    limits: VadLimits
    durations: Durations


class VadTuning(NamedTuple):
    """Each limit lies between noisy speech and the sounds that it keeps out, at 26 bands and frames of three hops."""

    silence_rms: float = 0.6  # in the last bit of a sample, which is just above dither
    contrast_db: float = 10
    breadth_db: float = 3
    variety: tuple[float, float] = 4.8, 6.4  # without masking, and with it: masking makes every sound livelier
    movement: tuple[float, float] = 0.2, 0.24  # the least flux over ripple, likewise
    grain: float = 1.4  # the least ripple over flux
    gains: tuple[float, float, float] = 1, 1, 1  # on the contrast, the variety and the movement
    phrase_gain: float = 0.75  # on all but the grain, since one word need not vary as much as a sentence
    free_speech: Durations = Durations(1.5, 3.5, 0.6, 8)
    phrase: Durations = Durations(0.15, 0.3, 0.15, 0.5)


@cache
def derive_vad(tuning: VadTuning, analysis: Analysis, phrase: bool) -> Vad:
    """Scales a tuning to the bands, frames and window of `analysis`, for a phrase or for free speech."""
    gain, bands, hops = tuning.phrase_gain if phrase else 1, analysis.bands / 26, analysis.frame / analysis.hop / 3
    tuned = tuning.contrast_db, tuning.variety[analysis.masking], tuning.movement[analysis.masking]
    contrast, variety, movement = np.multiply(tuned, tuning.gains).tolist()
    hiss_per_bin = tuning.silence_rms**2 * (1 + analysis.pre_emphasis**2) * np.sum(analysis.taper() ** 2)
    limits = VadLimits(
        silence_q8=round(np.log2(hiss_per_bin * analysis.mel_weights()[0].sum()) * 256),
        contrast_q8=round(gain * contrast / DB_PER_OCTAVE * 256),
        breadth_q8=round(gain * tuning.breadth_db * min(bands, 1) / DB_PER_OCTAVE * 256),
        variety_q9=round(gain * variety * bands**0.5 * CEPSTRUM_ONE),
        movement_q8=round(gain * movement / max(hops, 1) * 256),
        grain_q8=round(tuning.grain * min(hops, 1) * 256),
    )
    return Vad(limits, tuning.phrase if phrase else tuning.free_speech)
