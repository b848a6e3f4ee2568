"""Measures what a channel has done to speech: its level, noise, band, clipping and quantisation.

Each measure holds after resampling and a change of gain, so none looks for exact sample values.
"""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from vox54.base.arrays import Array, Words, to_words

FULL_SCALE = 32768
FRAME_SECONDS = 0.04
SHORTEST_SECONDS = 0.25  # of a segment that can be measured
NOISE_PERCENTILE, PEAK_PERCENTILE = 10, 93  # of a band's power over time
ACTIVE_DB = 20  # frames this far below the loud ones still count as speech
STEADY_CHANGE = 0.03  # a spectrum whose shape changes by less than this share in a frame's time is a tone's

BANDS_HZ = 1000 * 2 ** (np.arange(-15, 15) / 6)  # the centres, from 177 to 5040 Hz; each is a third of an octave wide
USABLE = 0.44  # of the rate; above it, the resampler's filter begins
# The peak spectrum of the mean background speaker, as Hz and dB, and how people and good microphones differ from it.
SPEECH_SPECTRUM = (90, 200, 500, 1000, 4000, 6000), (-5, 10, 9, -2, -14, -20)
RIPPLE_DB, RIPPLE_OCTAVES, SLOPE_DB = 4, 0.5, 1.5
LOW_EDGES_HZ = np.r_[0, 150 * 2 ** (np.arange(30) / 8)]
HIGH_EDGES_HZ = np.r_[400 * 2 ** (np.arange(30) / 8), np.inf]
FILTER_ORDERS, STOP_BAND_DB = (4, 7, 12), 50  # of the Butterworth filters that are tried
BASS_HZ, TREBLE_HZ = 600, 900  # the two sides of the tilt lie below and above these
FORMANTS_HZ = 450, 3400

AC_COUPLING_HZ = 0, 20, 45, 80, 130, 200  # high-pass filters after the clipping, whose phase shift is undone
STEPS_PER_RMS = 0.6 * 1.012 ** np.arange(240)  # the quantisers that are tried
LEAST_LATTICE = 0.06  # how strongly the amplitudes must gather at a quantiser's levels, from 0 to 1


class Measurements(NamedTuple):
    """What `measure` finds."""

    level_dbfs: float  # the RMS of the active frames
    snr_db: float
    low_hz: float  # the edges of the band, where it is 3 dB down
    high_hz: float
    tilt_db: float  # treble over bass, against usual speech
    roll_off_db: float  # the top octave over the middle of the band, likewise
    clipped: float  # the share of the active frames' samples
    kurtosis: float  # of the active frames' samples: about 5 for speech, and 1 for a square wave
    asymmetry: float  # the greater peak, positive or negative, over the lesser
    steps: float  # of the quantiser, in the RMS of loud speech; infinite if they are too fine to show
    variety_db: float  # how much the spectrum's shape varies over the active frames
    relief_db: float  # how far a loud frame's spectrum is from flat, within FORMANTS_HZ


def measure(segments: Sequence[Words], rate: int) -> Measurements:
    """The medians over int16 segments at `rate` Hz, which last from SHORTEST_SECONDS to a few seconds each."""
    spectra, rows = zip(*(_measure_segment(segment, rate) for segment in segments), strict=True)
    level, snr, *others = np.median(rows, 0).tolist()
    low, high, tilt, roll_off = _band(np.mean(spectra, 0))
    return Measurements(level, snr, low, min(high, rate / 2), tilt, roll_off, *others)


def equalised(samples: Words, rate: int) -> Words:
    """The samples with a flat long-term spectrum, which undoes a narrow band as far as their noise allows."""
    spectrum, width = np.fft.rfft(samples - samples.mean()), max(len(samples) * 100 // rate, 1)  # of 100 Hz
    starts = np.arange(0, len(spectrum), width)
    power = np.add.reduceat(np.abs(spectrum) ** 2, starts)
    envelope_db = np.interp(np.arange(len(spectrum)), starts + width / 2, _decibels(power + power.max() / 1e5))
    flat = np.fft.irfft(spectrum / 10 ** (envelope_db / 20))
    return to_words(flat / (np.abs(flat).max() + 1e-9) * FULL_SCALE / 2)


def steady_frames(spectra: Array) -> Array:
    """Which of these magnitude spectra (frames, bins), of frames that overlap by half, lie in or beside a tone."""
    shapes = spectra / (np.linalg.norm(spectra, axis=1, keepdims=True) + 1e-9)
    steady = (np.linalg.norm(shapes[2:] - shapes[:-2], axis=1) < STEADY_CHANGE) & spectra[2:].any(1)
    return np.convolve(steady, np.ones(7))[2:-2] > 0


def _decibels(power: Array) -> Array:
    """Of a power in squared steps of an int16, floored far below one."""
    return 10 * np.log10(power + 1e-3)


def _measure_segment(segment: Words, rate: int) -> tuple[Array, Array]:
    """Its spectrum in dB (bands,), and the measures that need no other segment."""
    length = 32 * round(FRAME_SECONDS * rate / 32)
    frames = sliding_window_view(segment - np.float32(segment.mean()), length)[:: length // 2]
    spectra = np.abs(np.fft.rfft(frames * np.hanning(length).astype(np.float32)))
    power = frames.var(1)
    noise, active = np.percentile(power, NOISE_PERCENTILE), _active(power, spectra)
    speech, loud = frames[active], active & (power >= np.median(power[active]))
    peaks = np.abs(np.percentile(speech[::2], [0.5, 99.5])) + 1

    bands = spectra**2 @ _band_weights(length, rate)
    floor, top = np.percentile(bands, [NOISE_PERCENTILE, PEAK_PERCENTILE], axis=0)
    shapes = _decibels(bands[active] + top.max() / 1e4)

    level = _decibels(power[active].mean())
    return _decibels(np.maximum(top - 3 * floor, 0.3 * floor)), np.r_[
        level - 20 * np.log10(FULL_SCALE),
        level - _decibels(noise + 1 / 12),
        _share_clipped(speech[::2].ravel()),
        _kurtosis(speech[:: len(speech) // 48 + 1], rate),
        peaks.max() / peaks.min(),
        _quantiser_steps(frames[loud].ravel()),
        np.sqrt((shapes - shapes.mean(1, keepdims=True)).var(0).mean()),
        np.median(_decibels(bands[loud, slice(*BANDS_HZ.searchsorted(FORMANTS_HZ))]).std(1)),
    ]


def _active(power: Array, spectra: Array) -> Array:
    """Which frames are loud, apart from those of a tone, whose few amplitudes look like clipping."""
    steady = steady_frames(spectra)
    varying = ~steady if steady.mean() < 0.8 else np.ones_like(steady)
    noise, peak = np.percentile(power[varying], [NOISE_PERCENTILE, PEAK_PERCENTILE])
    return varying & (power >= min(max(peak / 10 ** (ACTIVE_DB / 10), 2 * noise), peak / 2))


@cache
def _band_weights(length: int, rate: int) -> Array:
    """(bins, bands): takes a frame's power spectrum to the mean power in each band that the rate holds."""
    centres, bins = BANDS_HZ[USABLE * rate > BANDS_HZ], np.fft.rfftfreq(length, 1 / rate).clip(1)
    weights = np.maximum(1 - 3 * np.abs(np.log2(bins[:, None] / centres)), 0)
    return (weights / weights.sum(0) / length).astype(np.float32)


def _band(spectrum_db: Array) -> tuple[float, float, float, float]:
    """The edges of the band-pass filter that fits best, by generalised least squares; the tilt; and the roll-off."""
    centres = BANDS_HZ[: len(spectrum_db)]
    octaves = np.log2(centres / 1000)
    response = spectrum_db - np.interp(np.log(centres), np.log(SPEECH_SPECTRUM[0]), SPEECH_SPECTRUM[1])
    response = np.median(sliding_window_view(np.pad(response, 3, "edge"), 7), 1)  # removes whines, and keeps slopes

    ripple = RIPPLE_DB**2 * np.exp(-np.abs(octaves[:, None] - octaves) / RIPPLE_OCTAVES)
    any_gain = 1e6
    covariance = ripple + SLOPE_DB**2 * np.outer(octaves, octaves) + np.eye(len(centres)) + any_gain
    whiten = np.linalg.inv(np.linalg.cholesky(covariance)).T

    low, high = np.meshgrid(LOW_EDGES_HZ, HIGH_EDGES_HZ)
    low, high = low[low < high, None], high[low < high, None]
    gains = np.array([1 / (1 + (low / centres) ** (2 * n)) / (1 + (centres / high) ** (2 * n)) for n in FILTER_ORDERS])
    residuals = response - 10 * np.log10(gains + 10 ** (-STOP_BAND_DB / 10))
    best = np.square(residuals @ whiten).sum(2).min(0).argmin()
    tilt = response[centres > TREBLE_HZ].mean() - response[centres < BASS_HZ].mean()
    roll_off = response[octaves > octaves[-1] - 1].mean() - response[np.abs(octaves) < 0.6].mean()
    return low[best].item(), high[best].item(), float(tilt), float(roll_off)


def _share_clipped(samples: Array) -> float:
    """The share that lies in a heap near the top of the histogram, on either side of zero."""
    clipped = 0
    for side in (samples[samples > 0], -samples[samples < 0]):
        counts = np.bincount((side / side.max(initial=1e-9) * 31.99).astype(int), minlength=32)[8:]
        valleys = np.minimum.accumulate(counts)
        heap = np.argmax(counts - valleys)
        if counts[heap] > 2 * valleys[heap] + 25:
            clipped += counts[max(heap - 2, 0) :].sum()
    return clipped / len(samples)


def _kurtosis(frames: Array, rate: int) -> float:
    """The least over AC_COUPLING_HZ, since a high-pass filter tilts the flat tops that clipping leaves."""
    length = frames.shape[1]
    shifts = np.arctan(np.outer(AC_COUPLING_HZ, 1 / np.fft.rfftfreq(length, 1 / rate).clip(1)))
    restored = np.fft.irfft(np.fft.rfft(frames) * np.exp(-1j * shifts[:, None]).astype(np.complex64))
    squares = np.square(restored[..., length // 8 : -length // 8]) + 1e-3
    return float(np.min(np.square(squares).mean((1, 2)) / squares.mean((1, 2)) ** 2))


@cache
def _lattice_waves() -> tuple[Array, Array]:
    """The amplitudes (bins,) in RMS, and at each the wave (quantisers, bins) whose crests are a quantiser's levels."""
    amplitudes = np.linspace(-1.5, 1.5, 385)
    waves = np.exp(2j * np.pi * np.outer(STEPS_PER_RMS, amplitudes)).astype(np.complex64)
    return amplitudes, waves


def _quantiser_steps(samples: Array) -> float:
    """The first peak of the characteristic function, where the histogram's comb of levels shows."""
    amplitudes, waves = _lattice_waves()
    places = np.rint((samples / (samples.std() + 1e-9) - amplitudes[0]) / (amplitudes[1] - amplitudes[0])).astype(int)
    counts = np.bincount(places.clip(-1, len(amplitudes)) + 1, minlength=len(amplitudes) + 2)[1:-1]
    tapered = (counts * np.hanning(len(counts))).astype(np.float32)
    strength = np.abs(waves @ tapered) / (tapered.sum() + 1e-9)
    rise = strength - np.minimum.accumulate(strength)
    if rise.max() < LEAST_LATTICE + 3 / np.sqrt(tapered.sum() + 1):
        return np.inf
    return STEPS_PER_RMS[np.argmax(rise > 0.8 * rise.max())]
