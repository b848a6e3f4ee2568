"""Mel-frequency cepstral coefficients (Davis and Mermelstein, 1980), from the C front end."""

from vox54.base.arrays import Array, Words, checked_samples
from vox54.core import native
from vox54.recipes.analysis import Analysis, analysis_struct


def mfcc(
    samples: Array,
    *,
    rate: int = Analysis.rate,
    frame: int = Analysis.frame,
    hop: int = Analysis.hop,
    fft: int = Analysis.fft,
    bands: int = Analysis.bands,
    cepstra: int = Analysis.cepstra,
    low_hz: float = Analysis.low_hz,
    high_hz: float = Analysis.high_hz,
    pre_emphasis: float = Analysis.pre_emphasis,
    dc_removal: bool = Analysis.dc_removal,
    floor_db: float = Analysis.floor_db,
    masking: bool = Analysis.masking,
    window: str = Analysis.window,
) -> Words:
    """c1 to c18 of each frame of mono `samples`, as int16 (frames, 18) in Q9: divide by 512.

    The samples are int16, or floats from -1 to 1.

    By default: 11025 Hz; pre-emphasis 0.95 from a zero state; frames of 330 every 110, with no padding; symmetric
    Hamming window; 512-point FFT; power; 26 triangles on the HTK mel scale from 0 Hz to half the rate (`high_hz=0`);
    natural log, at most 96 dB below the frame's strongest band; orthonormal DCT-II.

    >>> import numpy as np
    >>> mfcc(np.zeros(11025, np.int16)).shape
    (98, 18)
    """
    analysis = Analysis(
        rate, frame, hop, fft, bands, cepstra, low_hz, high_hz, pre_emphasis, dc_removal, floor_db, masking, window
    )
    return next(native.cepstra(analysis_struct(analysis), [checked_samples(samples)]))
