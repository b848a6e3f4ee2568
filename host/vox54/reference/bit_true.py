"""The arithmetic of docs/design/arithmetic.md in float64, which is exact below 2^53. The C must equal it in every word.

It shares only the tables and the constants with the C. Nothing here wraps, so an overflow in C shows as a mismatch.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from vox54.base.arrays import Array, Arrays, pad_to_even
from vox54.core.layers import FEATURE_LIMIT
from vox54.core.native import CONSTANTS as C
from vox54.core.structs import Struct
from vox54.reference.operators import divide, floored, follow, log2_q10, rounded, saturated, shift_to_fit
from vox54.reference.prediction import predicted_q11
from vox54.reference.tones import remove_tones
from vox54.reference.vad import Frame, detect, repeats_itself

REACH: int = C.REACH
SLOPE, BEND = (-3, -2, -1, 0, 1, 2, 3), (5, 0, -3, -4, -3, 0, 5)
ACCUMULATOR_FRAMES: int = C.ACCUMULATOR_FRAMES


def frames_of(samples: Array, frame: int, hop: int) -> Array:
    """Cuts samples into frames (frames, 1 + frame), each of which starts with the sample before it."""
    return sliding_window_view(np.r_[0.0, samples], frame + 1)[::hop]


def dc_offsets(samples: Array, move: Callable[[Any, int], Any]) -> Array:
    """The running average in Q8 at each sample. `move` says how a step is divided by a power of two."""
    averages = [float(samples[0]) * 256]
    for n, block in enumerate(samples[: len(samples) // C.DC_BLOCK * C.DC_BLOCK].reshape(-1, C.DC_BLOCK).sum(1)):
        averages.append(averages[-1] + move(2 * block - averages[-1], min(n, C.DC_MEMORY_SHIFT)))
    return np.repeat(averages, C.DC_BLOCK)[: len(samples)]


def dc(samples: Array) -> Array:
    """Subtracts the running DC offset from samples, and holds them within 16 bits."""
    return saturated(samples - rounded(dc_offsets(samples, floored), 8))


def window(analysis: Struct, samples: Array) -> tuple[Array, Array]:
    """Pre-emphasises, windows and normalises. It returns the frames (frames, frame) and their exponents (frames,)."""
    frame, half = analysis["frame"], analysis["window_q15"]
    previous, current = np.vstack([half, half[: frame // 2][::-1]]).T
    frames = frames_of(samples, frame, analysis["hop"])
    values_q15 = frames[:, :-1] * previous + frames[:, 1:] * current
    shift = shift_to_fit(np.abs(values_q15).max(1))
    return rounded(values_q15, shift[:, None]), shift - 15


def fft(analysis: Struct, windowed: Array) -> tuple[Array, Array]:
    """The power (frames, fft / 2 + 1) of windowed frames, and each frame's total right shift (frames,)."""
    size, length, frames = analysis["fft"], analysis["seed"], len(windowed)
    twiddles = analysis["twiddle_q13"][:, 1] - 1j * analysis["twiddle_q13"][:, 2]
    cosines, sines = np.hsplit(analysis["seed_q13"], 2)

    samples = np.pad(windowed, ((0, 0), (0, size - windowed.shape[1]))).reshape(frames, length, size // length)
    sums_q13, bounds, total = (cosines + 1j * sines) @ samples, np.abs(samples).sum(1), np.zeros(frames)
    while True:  # sums_q13 is (frame, bin, group)
        shift = shift_to_fit(bounds.max(1))
        total += shift
        high = rounded(sums_q13, 13 + shift[:, None, None])
        if length == size:
            low = sums_q13 * 2.0 ** (3 - shift[:, None, None]) - high * 2**16
            return ((high * high.conj()).real + rounded((high * low.conj()).real, 15))[:, :, 0], total

        groups = size // length // 4
        bounds = (floored(bounds, shift[:, None]) + C.FFT_SLACK).reshape(frames, 4, groups).sum(1)
        k, quarter = np.arange(length // 2 + 1), np.arange(4)
        turned = high.reshape(frames, len(k), 4, groups) * twiddles[np.outer(k, quarter) * groups][:, :, None]
        merged = np.array([1, -1j, -1, 1j])[np.outer(quarter, quarter) % 4] @ turned
        sums_q13 = np.empty((frames, 2 * length + 1, groups), complex)
        sums_q13[:, k], sums_q13[:, length + k] = merged[:, :, 0], merged[:, :, 1]
        sums_q13[:, 2 * length - k], sums_q13[:, length - k] = merged[:, :, 2].conj(), merged[:, :, 3].conj()
        length *= 4


def mel(analysis: Struct, power: Array, exponent: Array) -> tuple[Array, Array]:
    """The Q10 log2 (frames, bands + 1) of each band and then of their sum, and that (frames,) of the low bands' sum.

    The true power is power * 2^exponent.
    """
    spans = analysis["mel_spans"]
    weights = np.split(analysis["mel_weights"], np.cumsum(spans[:-1, 1]))
    energies = np.array([power[:, at : at + len(w)] @ w for (at, _), w in zip(spans, weights, strict=True)]).T
    shift = 15 + C.MEL_SUM_SHIFT
    sums = floored(energies, shift).cumsum(1)[:, [-1, (len(spans) * C.MEL_LOW_Q3 >> 3) - 1]]
    logs_q10 = np.c_[log2_q10(energies), log2_q10(sums) + shift * 1024] + exponent[:, None] * 1024
    return logs_q10[:, :-1], logs_q10[:, -1]


def mask(logs_q10: Array) -> Array:
    """Turns down each band of Q10 logs (frames, bands + 1) that is not well above its past. The sum is left alone."""
    masked, past = logs_q10.copy(), logs_q10[:1, :-1].ravel()
    for bands in masked[:, :-1]:
        rise = bands - past
        past = past + rounded(rise, C.MASK_MEMORY_SHIFT)
        bands -= floored((C.MASK_CLEAR_Q10 - rise) * C.MASK_SLOPE_Q3, 3).clip(0, C.MASK_MOST_Q10)
    return masked


def cepstrum(analysis: Struct, logs_q10: Array) -> Array:
    """The Q9 mel cepstra (frames, cepstra) of Q10 logs (frames, bands + 1)."""
    bands = logs_q10[:, :-1]
    relative = np.maximum(bands - bands.max(1, keepdims=True), analysis["floor_q10"])
    return saturated(rounded(relative @ analysis["dct_q14"][:, : analysis["bands"]].T, 15))


def bands_q8(analysis: Struct, logs_q8: Array) -> Array:
    """The Q8 levels (frames, bands) of Q8 logs (frames, bands + 1), raised to the floor below the strongest band."""
    bands = logs_q8[:, :-1]
    return np.maximum(bands, bands.max(1, keepdims=True) + floored(analysis["floor_q10"], 2))


def vad_frames(logs_q10: Array, low_q10: Array, marks: Array, cepstra: Array) -> list[Frame]:
    """What the VAD reads of Q10 logs (frames, bands + 1), the low bands' (frames,), the marks and the cepstra."""
    levels = rounded(np.c_[logs_q10[:, -1], low_q10, logs_q10[:, :-1].max(1)], 2).astype(int).tolist()
    return [Frame(*three, *rest) for three, *rest in zip(levels, marks.tolist(), cepstra, strict=True)]


def statics_and_changes(
    recipe: Struct, values: Array, levels: Array, voiced: Array, peaks: Array
) -> tuple[Array, Array]:
    """The statics (scored frames, statics) before CMN, and all the deltas of those frames before rounding.

    `values` is (frames, values). The Q8 `levels`, `voiced` and the Q8 `peaks` are (frames,).
    """
    layout, extras, middle = recipe["layout"], recipe["extras"], np.flatnonzero(voiced) - REACH
    tracks = np.c_[values, levels][:, extras["unused_cepstra"] : values.shape[1] + layout["loudness"]]
    statics, around = tracks[middle], tracks[middle[:, None] + np.arange(-REACH, REACH + 1)]
    statics[:, tracks.shape[1] - (extras["mel"] or 0) - layout["loudness"] :] -= peaks[middle + REACH, None]

    changes = [taps @ around / 4 for taps in [SLOPE] * layout["deltas"] + [BEND] * extras["double_deltas"]]
    n, d, p, k = (extras["sdc"][letter] for letter in "ndpk")
    for block in reversed(range(k)):
        at = np.maximum(middle - block * p, REACH)
        changes.append((values[at + d, :n] - values[at - d, :n]) * (middle - block * p >= REACH)[:, None])
    return statics, np.hstack([statics[:, :0], *changes])


def scaled(layout: Struct, statics: Array, changes: Array) -> Array:
    """Joins and scales statics and deltas into feature vectors (frames, width), before any rounding or limit."""
    return pad_to_even(np.c_[statics, changes]) * layout["scale_q12"] / 2**12


def cmn_frames(number: int) -> int:
    """How many frames CMN's mean stands for, once it has taken in the feature vector with this index."""
    return min(C.CMN_HEAD_START + number + 1, C.CMN_MEMORY)


def cmn(statics: Array, usual: Array) -> Array:
    """Subtracts from statics (frames, statics) the running mean of the earlier frames, which starts at `usual`."""
    mean, statics = usual[: statics.shape[1]].astype(float), statics.copy()
    for n, values in enumerate(statics):
        statics[n], mean = saturated(values - mean), follow(mean, values, cmn_frames(n))
    return statics


def vectors(recipe: Struct, statics: Array, changes: Array) -> Array:
    """Applies CMN, the scales and any projection, and gives the feature vectors (frames, width)."""
    layout, projection = recipe["layout"], recipe["extras"]["projection"]
    statics = cmn(statics, layout["usual"]) if layout["running_mean"] else statics
    found = rounded(scaled(layout, statics, saturated(rounded(changes)))).clip(-FEATURE_LIMIT, FEATURE_LIMIT)
    if projection:
        found = rounded(found @ projection["weights"].T + projection["biases"], projection["shift"])
        found = found.clip(-FEATURE_LIMIT, FEATURE_LIMIT)
    return found


class Spectra(NamedTuple):
    """The first stages of one clip, in the C's units. The true power is power * 4^(exponent + shift)."""

    cleaned: Array
    windowed: Array
    exponent: Array
    power: Array
    shift: Array


def spectra(analysis: Struct, samples: Array) -> Spectra:
    """Runs int16 samples through the stages that come before any tone is removed."""
    cleaned = dc(samples) if analysis["dc_removal"] else samples.astype(float)
    windowed, exponent = window(analysis, cleaned)
    return Spectra(cleaned, windowed, exponent, *fft(analysis, windowed))


class Trace(NamedTuple):
    """What each stage of the front end made of one clip, in the C's units. After `cleaned`, arrays count frames."""

    cleaned: Array
    windowed: Array
    exponent: Array
    power: Array
    shift: Array
    notched: Array  # whether each bin of `power` was cut
    marks: Array
    logs_q10: Array
    cepstra: Array
    predicted: Array
    voiced: Array
    peaks: Array
    like_speech: bool  # and not repeating itself
    vectors: Array


def trace(recipe: Struct, samples: Array) -> Trace:
    """Runs the whole front end of a vox54_recipe on int16 samples at its rate."""
    analysis, extras = recipe["analysis"], recipe["extras"]
    cleaned, windowed, exponent, whole, shift = spectra(analysis, samples)
    power, marks = remove_tones(recipe, whole, 2 * (exponent + shift))
    logs_q10, low_q10 = mel(analysis, power, 2 * (exponent + shift))
    if analysis["masking"]:
        logs_q10[marks == 0] = mask(logs_q10[marks == 0])
    cepstra = cepstrum(analysis, logs_q10)
    voiced, peaks, like_speech = detect(recipe, vad_frames(logs_q10, low_q10, marks, cepstra))
    like_speech = like_speech and not repeats_itself(cepstra, voiced)
    predicted, levels = predicted_q11(windowed, extras["lpc"], extras["lpcc"]), rounded(logs_q10[:, -1], 2)
    values = np.c_[cepstra, predicted, bands_q8(analysis, rounded(logs_q10, 2))[:, : extras["mel"] or 0]]
    found = vectors(recipe, *statics_and_changes(recipe, values, levels, voiced, peaks))
    early = cleaned, windowed, exponent, power, shift, power != whole, marks
    return Trace(*early, logs_q10, cepstra, predicted, voiced, peaks, like_speech, found)


def search(codebook: Array, vectors: Array, keep: int) -> tuple[Array, Array]:
    """The indices (frames, keep) of each vector's nearest codewords, and the least squared distances (frames,)."""
    vectors, codebook = vectors.astype(float), codebook.astype(float)
    distances = (vectors**2).sum(1)[:, None] + (codebook**2).sum(1) - 2 * vectors @ codebook.T
    return np.argsort(distances, axis=1, kind="stable")[:, :keep], distances.min(1)


def accumulate(terms: Array, weights: Array) -> tuple[float, float]:
    """The accumulator's sum and weight after these terms and weights (frames,), with its limits and its halving."""
    totals, start = np.zeros(2), 0
    limit = C.ACCUMULATOR_TERM_LIMIT
    clipped = np.c_[terms.clip(-limit, limit), weights.clip(1, limit)]
    for stop in range(ACCUMULATOR_FRAMES, len(terms), ACCUMULATOR_FRAMES // 2):
        totals, start = floored(totals + clipped[start:stop].sum(0), 1), stop
    return tuple(totals + clipped[start:].sum(0))


def z_normalised(total: float, weight: float, parameters: Arrays) -> float:
    """The Q10 score that Z-norm makes of an accumulator's ratio, by a model's `centre_q16` and `scale_q10`."""
    return saturated(
        rounded((divide(total, weight, 16) - int(parameters["centre_q16"])) * int(parameters["scale_q10"]), 10)
    )


def decision(recipe: Struct, raw_score_q10: float, duration_penalty_q10: int, frames: int) -> float:
    """The final Q10 score, which is the matcher's less the duration penalty for `frames` frames of speech."""
    return saturated(raw_score_q10 - duration_penalty_q10 * max(recipe["ample_frames"] - frames, 0) // frames)
