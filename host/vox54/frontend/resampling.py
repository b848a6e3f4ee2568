"""The chip's resampler, for a codec that lacks the recipe's rate: the filter that dsp/frontend/resampler.c runs."""

import math
from functools import cache

import numpy as np

from vox54.base.arrays import to_words
from vox54.core.native import LIMITS
from vox54.core.structs import Struct

MAX_PHASES = 32  # with more places than this between samples, outputs are interpolated between rows
SPAN = 48  # output samples that the filter covers
CUTOFF = 0.956  # of half the lower rate: where soxr, which resamples on the PC, is 6 dB down
KAISER_BETA = 6.0


@cache
def filter_struct(from_rate: int, to_rate: int) -> Struct | None:
    """The vox54_filter, a Kaiser-windowed sinc, that takes `from_rate` down to `to_rate`, in Hz; None if equal."""
    if from_rate == to_rate:
        return None
    phases = min(to_rate // math.gcd(from_rate, to_rate), MAX_PHASES)
    taps = min(math.ceil(SPAN * from_rate / to_rate), LIMITS["taps"])
    step_q16 = round(phases * from_rate / to_rate * 2**16)

    # Row p weighs the samples, newest first, for an output p / phases of a sample later than row 0's.
    ages = np.arange(taps) + np.arange(phases + (step_q16 % 2**16 > 0))[:, None] / phases - taps / 2
    weights = np.sinc(ages * CUTOFF * to_rate / from_rate) * np.i0(KAISER_BETA * np.sqrt(1 - (2 * ages / taps) ** 2))
    return Struct(
        "vox54_filter",
        from_rate=from_rate,
        to_rate=to_rate,
        step_q16=step_q16,
        phases=phases,
        taps=taps,
        weights_q14=to_words(weights / weights.sum(1, keepdims=True) * 2**14),
    )
