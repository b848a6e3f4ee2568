"""The operators of fixedpoint/ in float64, which is exact below 2^53. Nothing here wraps."""

from typing import Any

import numpy as np

from vox54.base.arrays import Array
from vox54.core.native import CONSTANTS as C

LOG2_QUARTIC_Q14 = C.LOG2_4_Q14, C.LOG2_3_Q14, C.LOG2_2_Q14, C.LOG2_1_Q14, C.LOG2_0_Q14
EXP2_CUBIC_Q14 = C.EXP2_3_Q14, C.EXP2_2_Q14, C.EXP2_1_Q14, C.EXP2_0_Q14


def floored(value: Any, shift: Any) -> Any:
    """Divides by 2^shift and rounds down, as a right shift does."""
    return np.floor(value / 2.0**shift)


def rounded(value: Any, shift: Any = 0) -> Any:
    """Divides by 2^shift and rounds halves up, as fx_round does. The parts of a complex value round apart."""
    if np.iscomplexobj(value):
        return rounded(value.real, shift) + 1j * rounded(value.imag, shift)
    return np.floor(value / 2.0**shift + 0.5)


def saturated(value: Any) -> Any:
    """Holds values within the range of a 16-bit word."""
    return np.clip(value, -32768, 32767)


def bits(value: Array) -> Array:
    """The bit length of whole numbers that are not negative."""
    return np.frexp(value)[1]


def shift_to_fit(bound: Array) -> Array:
    """The least right shift that brings magnitudes up to `bound` within a word, with a part in 1024 to spare."""
    return np.maximum(bits(bound + floored(bound, 10)) - 15, 0)


def divide(top: float, bottom: float, shift: int) -> float:
    """Gives top * 2^shift / bottom, cut towards zero and held within 32767 either way, as fx_divide does."""
    return np.sign(top) * min(abs(top) * 2.0**shift // bottom, 32767)


def follow(mean: Array, value: Array, frames: int) -> Array:
    """Moves a running mean towards `value`, which counts as one of `frames` frames, as fx_follow does."""
    return mean + rounded((value - mean) * (32768 // frames), 15)


def mul_q31(a: Any, b: Any) -> Array:
    """Gives a * b / 2^31 from each factor's high word and next 15 bits, as fx_mul_q31 does."""
    (a_high, a_low), (b_high, b_low) = (np.divmod(floored(value, 1), 2**15) for value in (a, b))
    return 2 * a_high * b_high + rounded(a_high * b_low + a_low * b_high, 14)


def _polynomial(coefficients: tuple[int, ...], x: Array, shift: int) -> Array:
    y = np.zeros_like(x)
    for coefficient in coefficients:
        y = rounded(y * x, shift) + coefficient
    return y


def log2_q10(value: Array) -> Array:
    """The log2 in Q10 of whole numbers, by the C's quartic. Zero counts as one."""
    length = bits(value := np.maximum(value, 1))
    return (length - 1) * 1024 + rounded(_polynomial(LOG2_QUARTIC_Q14, floored(value, length - 16) - 49152, 15), 4)


def exp2_q21(value_q10: Array) -> Array:
    """Two to the power of Q10 values that are not positive, in Q21, by the C's cubic."""
    whole, fraction_q10 = np.divmod(-value_q10, 1024)
    return floored(_polynomial(EXP2_CUBIC_Q14, fraction_q10, 10), np.minimum(whole, 30) - 7)


def log_sum_q10(logs_q10: Array) -> Array:
    """The log2 of the sum of 2^log along the last axis, all in Q10, as vox54_log_sum finds it."""
    most = logs_q10.max(-1)
    return most + log2_q10(exp2_q21(logs_q10 - most[..., None]).sum(-1)) - 21 * 1024
