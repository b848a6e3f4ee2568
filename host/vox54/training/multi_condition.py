"""Multi-condition training: log mel bands as other microphones would give them, so that a model allows for those."""

import numpy as np

from vox54.base.arrays import Array, Words, to_words
from vox54.recipes.analysis import DB_PER_OCTAVE, Analysis

ORDER = 4  # of the Butterworth filters
BASS_HZ, HEADSET_HZ = 150, (300, 3400)
HUM_HZ, HUM_WIDTH_HZ, HUM_DB = 55, 40, -35  # as pre-emphasis and the window leave it, against the loudest frame


def other_conditions(analysis: Analysis, vectors: Words, steps_per_octave: float) -> list[Words]:
    """Copies of mel feature vectors (frames, bands): with mains hum, with little bass, and through a headset."""
    hertz, powers = analysis.band_centres(), np.exp2(vectors / np.float32(steps_per_octave))
    loudest = powers.sum(1).max()

    def filtered(low_hz: float, high_hz: float) -> Array:
        passed = powers / (1 + (low_hz / hertz) ** (2 * ORDER)) / (1 + (hertz / high_hz) ** (2 * ORDER))
        return passed * loudest / passed.sum(1).max()

    hum = loudest * 10 ** (HUM_DB / 10) * np.exp(-(((hertz - HUM_HZ) / HUM_WIDTH_HZ) ** 2))
    octaves = np.log2([powers + hum, filtered(BASS_HZ, np.inf), filtered(*HEADSET_HZ)])
    floor = octaves.max(2, keepdims=True) - analysis.floor_db / DB_PER_OCTAVE
    return list(to_words(np.maximum(octaves, floor) * steps_per_octave))
