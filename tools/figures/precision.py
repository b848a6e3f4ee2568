"""How closely `vox54.mfcc` follows the float64 reference of the shared peers.py."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

import vox54
from tools.figures.corpora import seconds_in
from tools.pages import Figures
from tools.sets import SPEECH, import_shared
from tools.tables import Table
from vox54.recipes.analysis import CEPSTRUM_ONE

LEVELS_DBFS = 0, -20, -40
LOSSLESS = SPEECH / "lossless"
RANGE_DB = 40  # below the loudest frame; quieter frames are left out


def cepstral_error(peak_dbfs: int) -> tuple[float, float]:
    """The SNR in dB, and the worst error of one coefficient in natural-log units, on lossless speech at that peak."""
    peers = import_shared("peers")

    samples = peers.load(sorted(LOSSLESS.iterdir()), peak_dbfs)
    energies = np.square(sliding_window_view(samples.astype(float), peers.FRAME)[:: peers.HOP]).sum(1)
    loud = energies > energies.max() / 10 ** (RANGE_DB / 10)
    true = peers.mfcc_numpy(samples, np.float64)[loud]
    error = vox54.mfcc(samples)[loud] / CEPSTRUM_ONE - true
    return 10 * np.log10(np.sum(true**2) / np.sum(error**2)), np.abs(error).max()


def precision() -> Figures:
    """`cepstral_error` at each level, and how many seconds of speech it is measured on."""
    errors = {level: cepstral_error(level) for level in LEVELS_DBFS}
    rows = [[level, f"{snr:.1f}", f"{worst:.2f}"] for level, (snr, worst) in errors.items()]
    return {
        "precision": Table.of(["Peak, dBFS", "SNR, dB", "Worst error"], rows),
        "lossless_seconds": round(seconds_in(LOSSLESS.iterdir())),
        "precision_range_db": RANGE_DB,
    }
