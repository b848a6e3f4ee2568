"""A site as a few numbers, and the cohort as it would be recorded there."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy import fft

from vox54.base.arrays import Array, Arrays, Words, to_words
from vox54.recipes.analysis import Analysis
from vox54.thresholds.acoustics import PEAK
from vox54.thresholds.cohort import SECONDS, cohort_speech

SEED = 54
LEVEL_DB = 60  # of a plain site's gains, which gives speech an RMS of 1,000
GATE_KNEE = 0.15  # the share of the mean power below which a noise gate closes
GATE_SECONDS = 0.01  # in which it acts
SAME_GAINS_DB, SAME_ECHO = 4, 0.25  # nine in ten enrolments at the margins' sites differ by less from the others there
STOP_BAND_DB = 15  # below the other bands, where a gain no longer matters


class Site(NamedTuple):
    """A microphone in a room. Both arrays are (bands,), with a value for each mel band of one recipe."""

    gains_db: Array  # on the cohort's speech
    noise: Array  # its power, where white noise with a standard deviation of 1 has 1
    echo: float = 0  # 1 is a hard room, with the speaker some way off
    gate: float = 0  # the dB that a noise gate takes off, for each dB that the sound lies below its knee
    crest: float = np.inf  # the most that clipping leaves of the waveform's peak over its RMS

    @classmethod
    def plain(cls, bands: int) -> "Site":
        """The one that changes nothing."""
        return cls(np.full(bands, LEVEL_DB), np.zeros(bands))

    @classmethod
    def of(cls, arrays: Arrays, bands: int) -> "Site | None":
        """The reverse of `arrays`. It is None if they are missing or damaged."""
        shapes = {name: np.shape(value) for name, value in cls.plain(bands)._asdict().items()}
        if any(name not in arrays or arrays[name].shape != shape for name, shape in shapes.items()):
            return None
        if np.isnan(np.hstack([arrays[name] for name in shapes])).any():
            return None
        return cls(*(arrays[name] if shape else float(arrays[name]) for name, shape in shapes.items()))  # type: ignore[arg-type]

    def arrays(self) -> Arrays:
        """Each field by its name, as a store keeps it."""
        return {name: np.asarray(value, float) for name, value in self._asdict().items()}

    def is_among(self, others: Sequence["Site"]) -> bool:
        """Whether most of the others are this same site, as nearly as enrolments can tell, or have more echo."""
        if not others:
            return False
        shapes = np.array([site.gains_db for site in (self, *others)])
        shapes = (shapes - np.median(shapes, 1, keepdims=True)).clip(-STOP_BAND_DB)
        apart_db = np.mean(np.abs(shapes[0] - np.median(shapes[1:], 0)))
        return bool(apart_db < SAME_GAINS_DB and np.median([site.echo for site in others]) > self.echo - SAME_ECHO)


def cohort_at(analysis: Analysis, site: Site) -> Words:
    """The cohort as it would be recorded at the site: int16 (people, samples)."""
    return recorded_at(analysis, site, _cohort_spectra(analysis.rate))


def recorded_at(analysis: Analysis, site: Site, spectra: Array) -> Words:
    """Rows of speech as they would be recorded at the site. `spectra` are their transforms, each over SECONDS.

    The filters are circular, so a row's echo comes round to its start.
    """
    length, centres = SECONDS * analysis.rate, analysis.band_centres()
    hertz = fft.rfftfreq(length, 1 / analysis.rate)
    response = 10 ** (np.interp(hertz, centres, site.gains_db) / 20) * _room(analysis.rate, site.echo)
    colour = np.sqrt(np.interp(hertz, centres, site.noise)).astype(np.float32)

    speech, noises = fft.irfft(spectra * response.astype(np.complex64), length), _white_spectra(analysis.rate)
    noises, rms = fft.irfft(noises * colour, length), _rms(speech)
    speech *= np.median(rms) / rms
    for n, row in enumerate(speech):
        row += noises[n % len(noises)]
    if site.gate:
        _gate(speech, site.gate, round(GATE_SECONDS * analysis.rate))
    _clip(speech, site.crest)
    return to_words(speech)


@cache
def white_noise(rate: int) -> Array:
    """A few rows of it, each SECONDS long, with a standard deviation of 1."""
    return np.random.default_rng(SEED).standard_normal((3, SECONDS * rate), np.float32)


@cache
def _white_spectra(rate: int) -> Array:
    return fft.rfft(white_noise(rate))


@cache
def _cohort_spectra(rate: int) -> Array:
    return fft.rfft(cohort_speech(rate))


def _rms(rows: Array) -> Array:
    return np.sqrt(np.vecdot(rows, rows) / rows.shape[1])[:, None] + 1e-9


def _room(rate: int, echo: float) -> Array:
    """The frequency response of a direct path and a decaying tail, which grows stronger and longer with `echo`."""
    reverberation_seconds, tail_over_direct = 0.25 + 0.4 * echo, 2 * echo**1.5
    response = white_noise(rate)[0, :rate] * 10 ** (-3 * np.arange(rate) / rate / reverberation_seconds)
    response *= tail_over_direct / np.linalg.norm(response)
    response[0] = 1
    return fft.rfft(response / np.linalg.norm(response), SECONDS * rate)


def _gate(rows: Array, gate: float, block: int) -> None:
    """Turns down the quiet blocks in place. The gain glides from each block's to the next's."""
    blocks = rows[:, : rows.shape[1] // block * block].reshape(len(rows), -1, block)
    powers = np.vecdot(blocks, blocks)
    gains = np.minimum(powers / (GATE_KNEE * powers.mean() + 1e-9), 1)[..., None] ** np.float32(gate / 2)
    before = np.roll(gains, 1, 1)
    blocks *= before + (gains - before) * np.linspace(0, 1, block, dtype=np.float32)


def _clip(rows: Array, crest: float) -> None:
    """Clips each row in place so that it has this crest, and keeps its RMS."""
    rms = _rms(rows)
    some, limits = np.abs(rows[:, :: len(rows) * 3 + 1] / rms).ravel(), np.geomspace(0.05, 8, 16)
    if np.quantile(some, PEAK) > crest:
        left = np.sqrt(np.mean(np.minimum(some, limits[:, None]) ** 2, 1))
        limit, kept = (float(np.interp(crest, limits / left, values)) for values in (limits, left))
        np.clip(rows, -limit * rms, limit * rms, out=rows)
        rows /= kept
