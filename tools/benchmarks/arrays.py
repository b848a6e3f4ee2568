"""`mfcc`, `distortion` and `lbg` against the peers."""

from functools import partial
from pathlib import Path

import cmsisdsp
import cmsisdsp.fixedpoint
import cmsisdsp.mfcc
import librosa
import numpy as np
import python_speech_features
from numpy.lib.stride_tricks import sliding_window_view

import vox54
from tools.benchmarks.racing import HEADER, LENGTHS, Call, given, in_ms, peers, race, rounds_for
from tools.pages import Figures
from tools.tables import Table
from vox54.base.arrays import Array, Words

SIZE = 128


def cmsis_tables() -> dict[str, Array]:
    """The tables of CMSIS-DSP's Q15 MFCC at the peers' sizes, in the order in which it takes them."""
    kind = cmsisdsp.datatype.Q15
    lengths, places, filters = cmsisdsp.mfcc.melFilterMatrix(
        kind, 0, peers.RATE / 2, peers.BANDS, peers.RATE, peers.FFT
    )
    dct = cmsisdsp.mfcc.dctMatrix(kind, peers.CEPSTRA, peers.BANDS)
    window = cmsisdsp.fixedpoint.toQ15(np.pad(peers.WINDOW, (0, peers.FFT - peers.FRAME)))
    tables = {"dct": dct, "places": places, "lengths": lengths, "filters": filters, "window": window}
    return {name: np.asarray(table) for name, table in tables.items()}


def cmsis(samples: Words) -> Call:
    """A call that runs CMSIS-DSP's Q15 MFCC. Its Python wrapper takes one frame at a time, as long as the FFT."""
    instance = cmsisdsp.arm_mfcc_instance_q15()
    cmsisdsp.arm_mfcc_init_q15(instance, peers.FFT, peers.BANDS, peers.CEPSTRA, *cmsis_tables().values())
    scratch, frames = np.zeros(2 * peers.FFT, np.int32), sliding_window_view(samples, peers.FFT)[:: peers.HOP]
    return lambda: [cmsisdsp.arm_mfcc_q15(instance, frame, scratch) for frame in frames]


def other_mfccs(samples: Words) -> dict[str, Call]:
    """Each library's MFCC of the int16 samples, at the same sizes."""
    rate, frame, hop, fft, bands, count = peers.RATE, peers.FRAME, peers.HOP, peers.FFT, peers.BANDS, peers.CEPSTRA + 1
    sizes = {"n_mfcc": count, "n_fft": fft, "win_length": frame, "hop_length": hop, "n_mels": bands}
    return {
        "vox54": partial(vox54.mfcc, samples),
        "librosa": partial(librosa.feature.mfcc, y=samples.astype(np.float32), sr=rate, window="hamming", **sizes),
        "python_speech_features": partial(
            python_speech_features.mfcc, samples, rate, frame / rate, hop / rate, count, bands, fft, winfunc=np.hamming
        ),
        "CMSIS-DSP Q15": cmsis(samples),
    }


def arrays(speech: Words, _: Path) -> Figures:
    """Milliseconds of each call on the start of the int16 speech, and the distortion that `lbg` reaches."""
    times, qualities = [], []
    codebook = vox54.lbg(vox54.mfcc(speech[: 60 * peers.RATE]), SIZE)
    for length, seconds in LENGTHS.items():
        samples, rounds = speech[: seconds * peers.RATE], rounds_for(seconds)
        floats = (features := vox54.mfcc(samples)).astype(np.float32)
        times.append(["`mfcc`", length, *race(partial(vox54.mfcc, samples), given(peers.MFCC, samples), rounds)])
        theirs = given(peers.DISTORTION, floats, codebook.astype(np.float32))
        times.append(["`distortion`", length, *race(partial(vox54.distortion, features, codebook), theirs, 3 * rounds)])
        if len(features) > SIZE:
            theirs = given(peers.TRAIN, floats, SIZE)
            times.append(["`lbg`", length, *race(partial(vox54.lbg, features, SIZE), theirs, rounds)])
            best = min(peers.distortion_numpy(floats, train()) for train in theirs.values())
            qualities.append(
                [length, f"{100 * (vox54.distortion(features, vox54.lbg(features, SIZE)) / best - 1):+.1f} %"]
            )

    others = {
        length: peers.race(other_mfccs(speech[: LENGTHS[length] * peers.RATE]), 3) for length in ("10 s", "10 min")
    }
    rows = ([length, *map(in_ms, found.values())] for length, found in others.items())
    return {
        "arrays": Table.of(["Call", "Speech", *HEADER], sorted(times, key=lambda row: row[0])),
        "lbg_distortion": Table.of(["Speech", "Difference"], qualities),
        "other_mfccs": Table.of(["Speech", *others["10 s"]], rows),
        "codebook": {"size": SIZE, "width": codebook.shape[1]},
    }
