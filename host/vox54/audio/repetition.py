"""Finds speech that occurs more than once in some audio, as a copy does and a person repeating themselves does not.

Short probes are cross-correlated with the whole, after the phase transform (Knapp and Carter, 1976). A copy keeps
its waveform through noise, gain and most codecs, while no two utterances share theirs.
"""

from collections.abc import Sequence

import numpy as np
import soxr
from numpy.lib.stride_tricks import sliding_window_view

from vox54.audio.quality import steady_frames
from vox54.base.arrays import Array, Words

RATE = 4000  # Hz; the harmonics below half of it survive every channel
FRAME = 128
LOWEST_BIN = 6  # about 190 Hz, above hum
FLOOR_DB = 40  # below a frame's strongest bin, so that a tone does not count as a broad sound
PROBE, PROBES = 2000, 12  # samples in one, and how many
BLOCK = 8192
COPY_CORRELATION = 0.7  # a copy in noise at 10 dB reaches about 0.85, and other speech of the same voice 0.2
NARROW_HZ, NARROW_CORRELATION = 120, 0.95  # a probe with one or two harmonics is like any other of its pitch
NEAREST_COPY = RATE // 10  # samples; nearer peaks are pitch periods or echoes


def copies(segments: Sequence[Words], rate: int) -> Array:
    """For each of a few probes of the loud sounds in int16 segments at `rate` Hz, how often it occurs in them."""
    signal = np.concatenate([_whitened(segment, rate) for segment in segments])
    hop = BLOCK - PROBE
    signal = np.pad(signal, (0, -len(signal) % hop + PROBE))
    running = np.cumsum(np.abs(signal) ** 2, dtype=float)
    energies = (running[PROBE:] - running[:-PROBE]).astype(np.float32)
    blocks = np.fft.fft(sliding_window_view(signal, BLOCK)[::hop])

    counts: list[int] = []
    for start in _probe_starts(energies):
        probe = np.fft.fft(signal[start : start + PROBE], BLOCK).conj()
        power = np.abs(probe).astype(float) ** 2
        bandwidth = power.sum() ** 2 / np.square(power).sum() * RATE / BLOCK
        correlation = NARROW_CORRELATION if bandwidth < NARROW_HZ else COPY_CORRELATION
        products = np.abs(np.fft.ifft(blocks * probe)[:, :hop]).ravel() ** 2
        least = correlation**2 * energies[start] * np.maximum(energies, energies[start] / 8)
        counts.append(1 + int(np.sum(np.diff(np.flatnonzero(products > least)) > NEAREST_COPY)))
    return np.array(counts or [1])


def _whitened(segment: Words, rate: int) -> Array:
    """The analytic signal at RATE, with every bin that stands above the noise brought to the same magnitude."""
    samples = soxr.resample(segment.astype(np.float32), rate, RATE, "LQ")
    window = np.sin(np.pi * (np.arange(FRAME, dtype=np.float32) + 0.5) / FRAME)
    spectra = np.fft.rfft(sliding_window_view(np.pad(samples, (FRAME // 2, FRAME)), FRAME)[:: FRAME // 2] * window)
    spectra[:, :LOWEST_BIN] = 0
    power = np.abs(spectra) ** 2
    spectra[steady_frames(np.abs(spectra))] = 0  # a beep or chime may well be the same in every take
    floor = 25 * np.percentile(power, 20, axis=0) + power.max(1, keepdims=True) / 10 ** (FLOOR_DB / 10)
    floor += power.max() / 1e5 + 1
    frames = np.fft.ifft(spectra * (np.sqrt(power) / (power + floor)).astype(np.float32), FRAME) * window
    return (frames[1:, : FRAME // 2] + frames[:-1, FRAME // 2 :]).ravel()[: len(samples)]


def _probe_starts(energies: Array) -> list[int]:
    """The strongest places that do not overlap, thinned evenly over time to PROBES."""
    stride = PROBE // 8
    left, starts = energies[::stride].copy(), []
    while left.max() > energies.max() / 3:
        starts.append(best := int(left.argmax()))
        left[max(best - 7, 0) : best + 8] = 0
    starts.sort()
    count = min(len(starts), PROBES)
    return [stride * starts[n * len(starts) // count] for n in range(count)]
