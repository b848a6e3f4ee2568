"""The bit-true model of dsp/frontend/lpc.c. Arrays are (values, frames)."""

import numpy as np

from vox54.base.arrays import Array, pad_to_even
from vox54.core.native import CONSTANTS as C
from vox54.reference.operators import bits, floored, mul_q31, rounded

LIMIT: int = C.LPC_WIDE_LIMIT


def _held(value: Array) -> Array:
    return value.clip(-LIMIT, LIMIT)


def autocorrelation(windowed: Array, order: int) -> Array:
    """The lags (order + 1, frames) of windowed frames (frames, frame), scaled so that the first fills 31 bits."""
    products = (pad_to_even(windowed[:, lag:] * windowed[:, : windowed.shape[1] - lag]) for lag in range(order + 1))
    lags = np.array([rounded(terms[:, ::2] + terms[:, 1::2], C.LPC_LAG_SHIFT).sum(1) for terms in products])
    lags[0] += floored(lags[0], C.LPC_NOISE_SHIFT)
    return lags.clip(-lags[0], lags[0]) * 2.0 ** (31 - bits(lags[0]))


def levinson_durbin_q25(lags: Array) -> Array:
    """The Q25 predictor coefficients (order, frames). An order that would be unstable adds nothing."""
    a, error = np.zeros_like(lags), floored(lags[0], 1)
    for m in range(1, len(lags)):
        missed = floored(lags[m], 6)
        for j in range(1, m):
            missed = _held(missed - mul_q31(a[j], lags[m - j]))
        stable = np.abs(missed) < floored(error, 5)
        missed, error = stable * missed * 32, stable * error
        quotient = (np.abs(missed).astype(np.int64) << C.LPC_QUOTIENT_BITS) // np.maximum(error, 1).astype(np.int64)
        reflection_q31 = np.sign(missed) * quotient * 2 ** (31 - C.LPC_QUOTIENT_BITS)
        error = error - mul_q31(missed, reflection_q31)
        a[1:m] = _held(a[1:m] - mul_q31(a[1:m][::-1], reflection_q31))
        a[m] = floored(reflection_q31, 6)
    return a[1:]


def cepstrum_q25(a: Array) -> Array:
    """The Q25 cepstra (order, frames) of the all-pole models with these Q25 predictor coefficients."""
    weighted = np.zeros_like(a)
    for n in range(len(a)):
        total = mul_q31(a[n], (n + 1) * 2.0**25)
        for k in range(n):
            total = _held(total + mul_q31(weighted[k], a[n - k - 1]))
        weighted[n] = total.clip(-LIMIT // 64, LIMIT // 64) * 64
    weighted[1:] = mul_q31(weighted[1:], (2**31 - 1) // np.arange(2, len(a) + 1)[:, None])
    return weighted


def predicted_q11(windowed: Array, lpc: int, lpcc: int) -> Array:
    """The Q11 LPC and then the LPCC (frames, lpc + lpcc) of windowed frames (frames, frame)."""
    a = levinson_durbin_q25(autocorrelation(windowed, max(lpc, lpcc)))
    return rounded(np.vstack([a[:lpc], cepstrum_q25(a[:lpcc])]).T, 14).clip(-32767, 32767)
