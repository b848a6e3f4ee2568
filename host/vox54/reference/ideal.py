"""The front end in float64 with no rounding. It bounds the fixed-point error."""

from typing import NamedTuple

import numpy as np

from vox54.base.arrays import Array
from vox54.core.layers import FEATURE_LIMIT, Layer
from vox54.core.native import CONSTANTS as C
from vox54.frontend.front_end import FrontEnd
from vox54.recipes.analysis import CEPSTRUM_ONE, PREDICTED_ONE, Analysis
from vox54.reference import bit_true
from vox54.reference.bit_true import cmn_frames, dc_offsets, frames_of, scaled, statics_and_changes

WHITE_NOISE = 2.0**-C.LPC_NOISE_SHIFT  # the share of a frame's energy that linear prediction adds


def dc(samples: Array) -> Array:
    """Subtracts the running DC offset from samples."""
    return samples - dc_offsets(samples, lambda step, shift: step / 2**shift) / 256


def window(analysis: Analysis, samples: Array) -> Array:
    """Pre-emphasises and windows samples, and gives frames (frames, frame)."""
    frames = frames_of(samples, analysis.frame, analysis.hop)
    return (frames[:, 1:] - analysis.pre_emphasis * frames[:, :-1]) * analysis.taper()


def fft(analysis: Analysis, windowed: Array) -> Array:
    """The power spectra (frames, fft / 2 + 1) of windowed frames."""
    return np.abs(np.fft.rfft(windowed, analysis.fft)) ** 2


def mel(analysis: Analysis, power: Array) -> Array:
    """The natural log (frames, bands + 1) of the energy in each mel band, and then of their sum."""
    energies = power[:, :-1] @ analysis.mel_filters().T + 1e-9
    return np.log(np.c_[energies, energies.sum(1)])


def mask(logs: Array) -> Array:
    """Turns down each band of natural logs (frames, bands + 1) that is not well above its past."""
    from scipy.signal import lfilter  # slow to load

    bands, share = logs[:, :-1], 2.0**-C.MASK_MEMORY_SHIFT
    clear, most = (log_q10 / 1024 * np.log(2) for log_q10 in (C.MASK_CLEAR_Q10, C.MASK_MOST_Q10))
    past = lfilter([0, share], [1, share - 1], bands - bands[:1], axis=0) + bands[:1]
    return np.c_[bands - np.clip((clear + past - bands) * C.MASK_SLOPE_Q3 / 8, 0, most), logs[:, -1]]


def relative(analysis: Analysis, logs: Array) -> Array:
    """Each band's natural log less the strongest's, raised to the floor, as (frames, bands)."""
    bands = logs[:, :-1]
    return np.maximum(bands - bands.max(1, keepdims=True), -analysis.floor_db / 10 * np.log(10))


def cepstrum(analysis: Analysis, logs: Array) -> Array:
    """The mel cepstra (frames, cepstra) of natural logs (frames, bands + 1)."""
    return relative(analysis, logs) @ analysis.dct().T


def lpc(windowed: Array, order: int) -> Array:
    """The predictor coefficients (frames, order) of windowed frames, by Levinson and Durbin's recursion."""
    lags = np.array([np.vecdot(windowed[:, lag:], windowed[:, : windowed.shape[1] - lag]) for lag in range(order + 1)])
    a, error = np.zeros((order, len(windowed))), lags[0] * (1 + WHITE_NOISE) + 1e-9
    for m in range(order):
        reflection = (lags[m + 1] - np.sum(a[:m] * lags[m:0:-1], 0)) / error
        a[:m] -= reflection * a[:m][::-1]
        a[m], error = reflection, error * (1 - reflection**2)
    return a.T


def lpcc(a: Array) -> Array:
    """The cepstra (frames, order) of the all-pole models with these predictor coefficients (frames, order)."""
    c = a.copy()
    for n in range(a.shape[1]):
        c[:, n] += (c[:, :n] * a[:, :n][:, ::-1]) @ np.arange(1, n + 1) / (n + 1)
    return c


def cmn(statics: Array, usual: Array) -> Array:
    """Subtracts from statics (frames, statics) the running mean of the earlier frames, which starts at `usual`."""
    mean, statics = usual[: statics.shape[1]].astype(float), statics.copy()
    for n, values in enumerate(statics):
        values -= mean
        mean += values / cmn_frames(n)
    return statics


class Trace(NamedTuple):
    """What each stage of the front end made of one clip. From `cepstra` on, the arrays are in the C's units."""

    cleaned: Array
    windowed: Array
    power: Array
    logs: Array
    cepstra: Array
    predicted: Array
    vectors: Array


def trace(front_end: FrontEnd, samples: Array, voiced: Array, *, remove_tones: bool = True) -> Trace:
    """Runs the whole front end on samples. `voiced` (frames,) is the fixed-point VAD's decision at each frame.

    The notches, the frames that hold tones and the VAD's peak are decisions too, and are the bit-true model's. That
    model is slow, and is not run without `remove_tones`.
    """
    recipe, analysis, layout = front_end.recipe, front_end.recipe.analysis, front_end.bare["layout"]
    fixed = bit_true.trace(front_end.bare, samples) if remove_tones else None
    cleaned = dc(samples) if analysis.dc_removal else samples.astype(float)
    windowed = window(analysis, cleaned)
    power, toneless = fft(analysis, windowed), np.full(len(windowed), True)
    if fixed:
        power = np.where(fixed.notched, fixed.power * 4.0 ** (fixed.exponent + fixed.shift)[:, None], power)
        toneless = fixed.marks == 0
    logs = mel(analysis, power)
    if analysis.masking and toneless.any():
        logs[toneless] = mask(logs[toneless])
    cepstra = cepstrum(analysis, logs) * CEPSTRUM_ONE
    a = lpc(windowed, recipe.order)
    predicted = np.c_[a[:, : recipe.count("lpc")], lpcc(a[:, : recipe.count("lpcc")])] * PREDICTED_ONE

    levels_q8 = logs[:, -1] / np.log(2) * 256
    decay_q8 = C.VAD_PEAK_DECAY_Q8 * np.arange(len(levels_q8))
    peaks_q8 = np.maximum.accumulate(levels_q8 + decay_q8) - decay_q8
    if fixed:
        peaks_q8 = fixed.peaks - analysis.mel_weights()[1] * 256  # the C's weights have fraction bits
    bands_q8 = (relative(analysis, logs) + logs[:, :-1].max(1, keepdims=True)) / np.log(2) * 256
    values = np.c_[cepstra, predicted, bands_q8[:, : recipe.count("mel")]]
    statics, changes = statics_and_changes(front_end.bare, values, levels_q8, voiced, peaks_q8)
    statics = cmn(statics, layout["usual"]) if recipe.running_mean else statics
    vectors = scaled(layout, statics, changes).clip(-FEATURE_LIMIT, FEATURE_LIMIT)
    if recipe.pca:
        vectors = Layer.of(front_end.learnt, "ideal_projection")(vectors).clip(-FEATURE_LIMIT, FEATURE_LIMIT)
    return Trace(cleaned, windowed, power, logs, cepstra, predicted, vectors)
