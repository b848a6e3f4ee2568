"""Resemblyzer's embedding of each segment. It was trained on thousands of people whom our speech lacks."""

import numpy as np
import scipy
import torch
from resemblyzer import VoiceEncoder, wav_to_mel_spectrogram

from tools.training.neural.speech import FRONT_END, RATE, RECIPE_RATE, Segment
from vox54.base.arrays import Array
from vox54.base.parallel import progress
from vox54.core import native

SECONDS, LEVEL = 4, 0.04
WINDOW, STEP = 160, 80  # frames
PAUSE = 31  # frames; it was trained on speech without longer ones
BATCH = 64


def prepared(segment: Segment) -> Array:
    """(SECONDS * RATE,) float samples: the segment without its pauses, repeated to that length, and at one level."""
    voiced = native.Session(FRONT_END.bare).listen(segment.played(RECIPE_RATE), ["voiced"])["voiced"]
    samples = segment.played(RATE)
    kept = np.repeat(scipy.ndimage.maximum_filter1d(voiced, PAUSE), RATE // 100).nonzero()[0]
    speech = np.resize(samples[kept] if len(kept) else samples, SECONDS * RATE).astype(np.float32)
    return speech * np.float32(LEVEL / (speech.std() + 1e-6))


@torch.no_grad()
def embeddings(segments: list[Segment], device: str) -> Array:
    """(segments, 256): the teacher's embedding of each, of unit length."""
    encoder, found = VoiceEncoder(device, verbose=False), []
    for start in progress(range(0, len(segments), BATCH), "Asking the teacher"):
        spectra = np.array([wav_to_mel_spectrogram(prepared(segment)) for segment in segments[start : start + BATCH]])
        windows = torch.from_numpy(spectra).to(device).unfold(1, WINDOW, STEP).transpose(2, 3)
        found.append(encoder(windows.flatten(0, 1)).unflatten(0, windows.shape[:2]).mean(1))
    return torch.nn.functional.normalize(torch.cat(found)).cpu().numpy()
