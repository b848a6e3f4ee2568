"""The chip's resampler, for a codec that lacks the recipe's rate: the filter that dsp/frontend/resampler.c runs."""

import math
from functools import cache

import numpy as np

from vox54.base.arguments import require_range
from vox54.base.arrays import to_words
from vox54.base.errors import Vox54Error
from vox54.core.native import LIMITS
from vox54.core.structs import Struct

CODEC_RATES = 8000, 48000  # Hz: the least and the most that a user may ask for
MOST_PHASES = 40  # as 44.1 kHz needs for 12. With more places than this between samples, outputs are interpolated
ROWS_A_SAMPLE = 32  # of the lower rate, between which they are
SPAN = 36  # samples of the lower rate that the filter covers
CUTOFF = 0.956  # of half the lower rate: where soxr, which resamples on the PC, is 6 dB down
KAISER_BETA = 4.8


def require_codec_rate(codec_rate: int, rate: int) -> None:
    """Refuses a codec's rate, in Hz, from which the resampler cannot reach a recipe's `rate`."""
    require_range("the codec's rate", codec_rate, *CODEC_RATES)
    if rate > 2 * codec_rate:
        raise Vox54Error(
            f"a codec at {codec_rate} Hz is too slow for a recipe at {rate} Hz; it needs half that or more"
        )


@cache
def filter_struct(from_rate: int, to_rate: int, most_taps: int = LIMITS["taps"]) -> Struct | None:
    """The vox54_filter, a Kaiser-windowed sinc, that takes `from_rate` to `to_rate`, in Hz; None if they are equal."""
    if from_rate == to_rate:
        return None
    lower = min(from_rate, to_rate)
    if (phases := to_rate // math.gcd(from_rate, to_rate)) > MOST_PHASES:
        phases = math.ceil(ROWS_A_SAMPLE * lower / from_rate)
    taps = min(2 * math.ceil(SPAN * from_rate / lower / 2), most_taps)
    step_q16 = round(phases * from_rate / to_rate * 2**16)

    # Row p weighs the samples, newest first, for an output p / phases of a sample later than row 0's.
    ages = np.arange(taps) + np.arange(phases + (step_q16 % 2**16 > 0))[:, None] / phases - taps / 2
    weights = np.sinc(ages * CUTOFF * lower / from_rate) * np.i0(KAISER_BETA * np.sqrt(1 - (2 * ages / taps) ** 2))
    return Struct(
        "vox54_filter",
        from_rate=from_rate,
        to_rate=to_rate,
        step_q16=step_q16,
        phases=phases,
        taps=taps,
        weights_q14=to_words(weights / weights.sum(1, keepdims=True) * 2**14),
    )
