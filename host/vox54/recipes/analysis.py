"""The settings that turn samples into cepstra, in human units, and the tables that C needs for them."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from vox54.base.arguments import require_choice, require_range
from vox54.base.arrays import WORD_MAX, Array, Words, pad_to_even, to_words
from vox54.base.errors import Vox54Error
from vox54.core.native import LIMITS
from vox54.core.structs import Struct

CEPSTRUM_ONE = 512  # cepstra are Q9
PREDICTED_ONE = 2048  # LPC and LPCC are Q11
MAX_CEPSTRA = 31
DB_PER_OCTAVE = 10 * np.log10(2)
WINDOWS = {"hamming": np.hamming, "hann": np.hanning, "blackman": np.blackman}


@dataclass(frozen=True)
class Analysis:
    """The defaults are the textbook front end. docs/reference/recipes.md describes each setting."""

    rate: int = 11025
    frame: int = 330
    hop: int = 110
    fft: int = 512
    bands: int = 26
    cepstra: int = 18
    low_hz: float = 0
    high_hz: float = 0
    pre_emphasis: float = 0.95
    dc_removal: bool = False
    floor_db: float = 96
    masking: bool = False
    window: str = "hamming"

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if isinstance(value, np.generic):  # a narrow NumPy integer would overflow in the tables' arithmetic
                object.__setattr__(self, name, value.item())
        require_range("rate", self.rate, 4000, 48000)
        require_range("fft", self.fft, 128, LIMITS["fft"])
        if self.fft.bit_count() != 1:
            raise Vox54Error(f"fft must be a power of two, not {self.fft}")
        require_range("frame", self.frame, 32, LIMITS["frame"])
        if self.frame > self.fft:
            raise Vox54Error(f"a frame of {self.frame} is longer than the FFT of {self.fft}: raise fft or lower frame")
        require_range("hop", self.hop, 1, self.frame)
        require_range("bands", self.bands, 2, LIMITS["bands"])
        require_range("cepstra", self.cepstra, 1, min(self.bands - 1, MAX_CEPSTRA))
        require_range("high_hz", self.high_hz, 0, self.rate / 2, whole=False)
        require_range("low_hz", self.low_hz, 0, self.top_hz - 1, whole=False)
        require_range("pre_emphasis", self.pre_emphasis, 0, 0.99, whole=False)
        require_range("floor_db", self.floor_db, 10, 96, whole=False)
        require_choice("window", self.window, list(WINDOWS))

    @property
    def top_hz(self) -> float:
        """The upper edge of the mel filter bank."""
        return self.high_hz or self.rate / 2

    @property
    def seed(self) -> int:
        """The length of the first transforms, after which radix 4 reaches the FFT's."""
        return 4 if self.fft.bit_length() % 2 else 8

    def taper(self) -> Array:
        """The window: (frame,) floats, which are symmetric and peak at about 1."""
        return WINDOWS[self.window](self.frame)

    def band_centres(self) -> Array:
        """(bands,): the centre of gravity of each mel filter, in Hz."""
        filters = self.mel_filters()
        return filters @ np.arange(filters.shape[1]) / filters.sum(1) * self.rate / self.fft

    def mel_filters(self) -> Array:
        """(bands, fft / 2) triangles of height 1 on the HTK mel scale. None reaches the Nyquist bin."""
        low, high, *bins = np.log1p(
            np.r_[self.low_hz, self.top_hz, np.arange(self.fft // 2) * self.rate / self.fft] / 700
        )
        centres, step = np.linspace(low, high, self.bands + 2, retstep=True)
        return np.maximum(0, 1 - np.abs(np.array(bins) - centres[1:-1, None]) / step)

    def mel_weights(self) -> tuple[Words, int]:
        """The filters with as many fraction bits as keep every band's sum below 2^16, and that count of bits."""
        filters = self.mel_filters()
        bits = next(bits for bits in range(14, 0, -1) if np.rint(filters * 2**bits).sum(1).max() < 2**16)
        weights = to_words(filters * 2**bits)
        if len(empty := np.flatnonzero(~weights.any(1))):
            raise Vox54Error(f"mel band {empty[0] + 1} holds no FFT bin: lower bands, or raise fft or low_hz")
        return weights, bits

    def dct(self) -> Array:
        """(cepstra, bands): rows 1 to `cepstra` of the orthonormal DCT-II."""
        angles = np.outer(np.arange(1, self.cepstra + 1), np.arange(self.bands) + 0.5) * np.pi / self.bands
        return np.sqrt(2 / self.bands) * np.cos(angles)


@cache
def analysis_struct(analysis: Analysis) -> Struct:
    """The vox54_analysis, with every table in fixed point."""
    window = analysis.taper()[: (analysis.frame + 1) // 2]
    seed = 2 * np.pi * np.outer(np.arange(analysis.seed // 2 + 1), np.arange(analysis.seed)) / analysis.seed
    turns = 2 * np.pi * np.arange(3 * analysis.fft // 8 + 1) / analysis.fft
    weights, _ = analysis.mel_weights()
    spans = [(used[0] // 2 * 2, used[-1] // 2 * 2 + 2) for used in map(np.flatnonzero, weights)]
    return Struct(
        "vox54_analysis",
        dc_removal=int(analysis.dc_removal),
        masking=int(analysis.masking),
        frame=analysis.frame,
        hop=analysis.hop,
        fft=analysis.fft,
        seed=analysis.seed,
        bands=analysis.bands,
        cepstra=analysis.cepstra,
        floor_q10=-round(analysis.floor_db / DB_PER_OCTAVE * 2**10),
        window_q15=to_words(np.outer(window, [-analysis.pre_emphasis, 1]) * WORD_MAX),
        seed_q13=to_words(np.c_[np.cos(seed), -np.sin(seed)] * 2**13),
        twiddle_q13=to_words(np.c_[-np.sin(turns), np.cos(turns), np.sin(turns)] * 2**13),
        mel_spans=np.array([(start, stop - start) for start, stop in spans], np.int16),
        mel_weights=np.concatenate([band[start:stop] for band, (start, stop) in zip(weights, spans, strict=True)]),
        dct_q14=to_words(pad_to_even(analysis.dct()) * np.log(2) * 2**14),
    )
