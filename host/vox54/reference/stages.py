"""The stages at which two runs of the core are compared, each with the field of vox54_taps that holds its words."""

from vox54.base.arrays import Array

TAPS = {
    "dc": "samples",
    "window": "windowed",
    "fft": "power",
    "mel": "logs_q10",
    "cepstrum": "cepstra_q9",
    "lpc": "predicted_q11",
    "speech": "voiced",
    "features": "vectors",
}


def count_mismatches(got: Array, expected: Array) -> int:
    """How many words differ. If the shapes do, they all count."""
    return int((got != expected).sum()) if got.shape == expected.shape else max(got.size, expected.size)
