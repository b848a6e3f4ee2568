"""Cuts the shipped cohort from the shared background speech: a few seconds of each of some people, end to end."""

import numpy as np
import soundfile

from tools.sets import CORPORA, SPEECH, require_speech, set_aside
from vox54.audio import recordings
from vox54.base.arrays import Array
from vox54.thresholds.cohort import PATH, RATE, SECONDS

PEOPLE = dict(zip(CORPORA, (48, 16, 8), strict=True))
LEVEL = 0.05  # RMS, of full scale


def excerpt(samples: Array) -> Array:
    """The middle of a person's speech, faded in and out."""
    length = SECONDS * RATE
    middle = samples[(len(samples) - length) // 2 :][:length].astype(float)
    middle *= np.minimum(np.bartlett(length) * length / 2 / (RATE / 50), 1)
    return middle * LEVEL / max(middle.std(), np.abs(middle).max() * LEVEL / 0.9)


if __name__ == "__main__":
    require_speech()
    aside, placed = {name for names in set_aside().values() for name in names}, []
    for corpus, count in PEOPLE.items():
        folders = [folder for folder in sorted(SPEECH.glob(f"background/{corpus}*")) if folder.name not in aside]
        people = [found for folder in folders if len(found := recordings.load(folder, to_rate=RATE)) > SECONDS * RATE]
        placed += [((n + 0.5) / count, excerpt(people[n * len(people) // count])) for n in range(count)]
    mixed = [samples for _, samples in sorted(placed, key=lambda pair: pair[0])]  # so that any first few are a mix
    with soundfile.SoundFile(PATH, "w", RATE, 1, "VORBIS", compression_level=0.6) as file:
        for samples in mixed:
            file.write(samples)
