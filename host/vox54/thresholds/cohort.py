"""The shipped cohort: a few seconds of real speech from each of many people. NOTICE credits them."""

from functools import cache
from pathlib import Path

import numpy as np

from vox54.audio import recordings
from vox54.base.arrays import Array

PATH = Path(__file__).parent / "data" / "cohort.ogg"
RATE = 16000  # Hz
SECONDS = 5  # of each person


@cache
def cohort_speech(rate: int) -> Array:
    """(people, samples) at `rate` Hz, in float32. Each person has a standard deviation of 1."""
    speech = recordings.read(PATH, rate).astype(np.float32).reshape(-1, SECONDS * rate)
    return speech / speech.std(1, keepdims=True)
