"""Sends prompted attempts through the channels of the shared script for one microphone."""

import zlib
from pathlib import Path

import numpy as np
import soundfile
import soxr

from tools.sets import import_shared, rooms_and_noises
from vox54.base.arrays import Words, to_words
from vox54.evaluation.prompted import Channel

Site = tuple[
    tuple[int, int], int, Path, Path
]  # the band in Hz, the noise's dB below the speech, the room and the noise


def trial_sites() -> dict[str, Site | None]:
    """As that script has them."""
    rooms, noises = rooms_and_noises()
    return {
        "clean": None,
        "office": ((120, 5000), 30, rooms[10], noises[1]),
        "door": ((250, 3800), 25, rooms[3], noises[1]),
    }


def channel_of(rate: int, site: Site | None) -> Channel:
    """For int16 samples at `rate` Hz. Which stretch of the noise a clip gets depends only on the clip."""
    if site is None:
        return np.asarray
    script, (band, snr_db, room, noise) = import_shared("one_microphone"), site
    settings = {"band": band, "snr_db": snr_db, "room": soundfile.read(room)[0], "noise": soundfile.read(noise)[0]}

    def channel(samples: Words) -> Words:
        rng, wide = np.random.default_rng(zlib.crc32(samples.data)), soxr.resample(samples / 1, rate, script.RATE)
        return to_words(32768 * soxr.resample(script.through(wide, rng, **settings), script.RATE, rate))

    return channel
