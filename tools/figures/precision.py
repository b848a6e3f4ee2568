"""How closely `vox54.mfcc` follows the float64 reference in peers.py."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

import vox54
from tools.sets import SPEECH, import_shared
from vox54.recipes.analysis import CEPSTRUM_ONE

LEVELS_DBFS = 0, -20, -40


def cepstral_error(peak_dbfs: int) -> tuple[float, float]:
    """The SNR in dB and the worst single error, on frames of lossless speech within 40 dB of the loudest."""
    peers = import_shared("peers")

    samples = peers.load(sorted((SPEECH / "lossless").iterdir()), peak_dbfs)
    energies = np.square(sliding_window_view(samples.astype(float), peers.FRAME)[:: peers.HOP]).sum(1)
    loud = energies > energies.max() / 1e4
    true = peers.mfcc_numpy(samples, np.float64)[loud]
    error = vox54.mfcc(samples)[loud] / CEPSTRUM_ONE - true
    return 10 * np.log10(np.sum(true**2) / np.sum(error**2)), np.abs(error).max()
