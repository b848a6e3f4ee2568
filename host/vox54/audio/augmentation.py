"""Data augmentation: random rooms, microphones, noises and telephone lines for training speech."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import Any

import numpy as np
import soxr

from vox54.base.arrays import Array, Words, to_words


def _signal() -> Any:
    """It is slow to load, and verifying has no need of it."""
    return import_module("scipy.signal")


@dataclass(frozen=True)
class Augmentation:
    """`rooms` (impulse responses) and `noises` are recordings at `rate`. Synthetic ones are always mixed in."""

    rate: int
    rooms: Sequence[Words] = ()
    noises: Sequence[Words] = ()

    def apply(self, samples: Words, rng: np.random.Generator) -> Words:
        """The int16 samples through a new random channel, as int16 of the same length and rate."""
        heard = _signal().oaconvolve(samples.astype(np.float32), self._response(rng))[: len(samples)]
        heard /= heard.std() + 1e-9
        if rng.random() < 0.65:
            noise = self._noise(rng)
            noise = np.resize(np.roll(noise, rng.integers(len(noise))), len(heard))
            heard += noise * (10 ** (-rng.uniform(10, 35) / 20) / (noise.std() + 1e-9))
        if rng.random() < 0.2:
            heard = soxr.resample(soxr.resample(heard, self.rate, 8000), 8000, self.rate)
        return to_words(heard * 32768 * 10 ** (rng.uniform(-36, -20) / 20))

    def _response(self, rng: np.random.Generator) -> Array:
        response = self._room(rng) if rng.random() < 0.7 else np.ones(1)
        if rng.random() < 0.6:
            equaliser = _signal().firwin2(129, np.linspace(0, 1, 10) ** 1.6, 10 ** (rng.normal(0, 4, 10) / 20))
            response = np.convolve(response, equaliser)
        if rng.random() < 0.6:
            band = rng.uniform(50, 400), min(rng.uniform(3000, 6000), 0.49 * self.rate)
            sections = _signal().butter(rng.integers(1, 4), band, "band", fs=self.rate, output="sos")
            response = _signal().sosfilt(sections, np.pad(response, (0, self.rate // 30)))
        return response.astype(np.float32)

    def _room(self, rng: np.random.Generator) -> Array:
        if self.rooms and rng.random() < 0.5:
            recorded = self.rooms[int(rng.integers(len(self.rooms)))].astype(float)
            return soxr.resample(recorded, 1, rng.uniform(0.8, 1.25))  # a larger or smaller room
        decay = 10 ** (-3 * np.arange(self.rate // 2) / self.rate / rng.uniform(0.1, 0.8))
        response = _coloured(rng, len(decay), rng.uniform(0, 0.6)) * decay
        response[: round(self.rate * rng.uniform(0.001, 0.007))] = 0
        response *= 10 ** (rng.uniform(-12, 8) / 20) / np.linalg.norm(response)
        response[0] = 1
        return response

    def _noise(self, rng: np.random.Generator) -> Array:
        if self.noises and rng.random() < 0.7:
            return self.noises[int(rng.integers(len(self.noises)))].astype(np.float32)
        return _coloured(rng, 10 * self.rate, rng.uniform(0, 0.98))


def _coloured(rng: np.random.Generator, count: int, pole: float) -> Array:
    return _signal().lfilter([1], [1, -pole], rng.standard_normal(count))
