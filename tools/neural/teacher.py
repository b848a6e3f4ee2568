"""Resemblyzer's embedding of each piece. It has heard thousands of people whom our speech lacks."""

import numpy as np
import scipy
import torch
from resemblyzer import VoiceEncoder, wav_to_mel_spectrogram

from neural.speech import FRONT_END, HEARD_RATE, RATE, Piece
from vox54 import native
from vox54.arrays import Array
from vox54.parallel import progress

SECONDS, LEVEL = 4, 0.04
WINDOW, STEP = 160, 80  # frames
PAUSE = 31  # frames; it was trained on speech without longer ones
BATCH = 64


def prepared(piece: Piece) -> Array:
    """Without its pauses, repeated to one length, and at one level."""
    spoken = native.Session(FRONT_END.bare).listen(piece.played(HEARD_RATE), ["spoken"])["spoken"]
    samples = piece.played(RATE)
    kept = np.repeat(scipy.ndimage.maximum_filter1d(spoken, PAUSE), RATE // 100).nonzero()[0]
    speech = np.resize(samples[kept] if len(kept) else samples, SECONDS * RATE).astype(np.float32)
    return speech * np.float32(LEVEL / (speech.std() + 1e-6))


@torch.no_grad()
def embeddings(pieces: list[Piece], device: str) -> Array:
    encoder, found = VoiceEncoder(device, verbose=False), []
    for start in progress(range(0, len(pieces), BATCH), "Asking the teacher"):
        spectra = np.array([wav_to_mel_spectrogram(prepared(piece)) for piece in pieces[start : start + BATCH]])
        windows = torch.from_numpy(spectra).to(device).unfold(1, WINDOW, STEP).transpose(2, 3)
        found.append(encoder(windows.flatten(0, 1)).unflatten(0, windows.shape[:2]).mean(1))
    return torch.nn.functional.normalize(torch.cat(found)).cpu().numpy()
