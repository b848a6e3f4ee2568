"""Finds the channel that holds the speech. A mean of the channels would be silent if one were inverted."""

from collections.abc import Iterable
from functools import cache

import numpy as np
import soxr

from vox54.base.arrays import Array, to_words
from vox54.base.errors import Vox54Error
from vox54.base.notes import log
from vox54.core import native
from vox54.frontend.front_end import FrontEnd
from vox54.recipes.analysis import Analysis
from vox54.recipes.recipe import vad_recipe

RATE = 8000  # Hz, at which the VAD hears each channel
FAIR_SHARE = 0.3  # of the most speech in any channel, which another must have to count as holding speech
SAME_SOUND = 0.5  # the least correlation of two channels that carry one sound


@cache
def _front_end() -> FrontEnd:
    """With the limits for a phrase, so that one word is enough."""
    analysis = Analysis(rate=RATE, frame=240, hop=80, fft=256, dc_removal=True)
    return FrontEnd(vad_recipe(analysis, phrase=True), {})


def channel_to_hear(blocks: Iterable[Array], rate: int, count: int, name: str, enough_seconds: float) -> int:
    """The index of the loudest channel among those with speech, or among all if none has any.

    It takes blocks (samples, count) at `rate` Hz until one channel has had enough speech. `name` is for a note.
    """
    sessions = [native.Session(_front_end().bare) for _ in range(count)]
    resampler = soxr.ResampleStream(rate, RATE, count, quality="LQ")
    products, sums, total = np.zeros((count, count)), 0.0, 1
    for block in blocks:
        products, sums, total = products + block.T.astype(float) @ block, sums + block.sum(0, float), total + len(block)
        for session, samples in zip(sessions, resampler.resample_chunk(np.ascontiguousarray(block)).T, strict=True):
            session.listen(to_words(samples * 32768))
        if _front_end().recipe.seconds(max(session.speech_frames for session in sessions)) >= enough_seconds:
            break
    speech, covariances = np.array([s.speech_frames for s in sessions]), products - np.outer(sums, sums) / total
    spoken, powers = speech >= FAIR_SHARE * speech.max(), covariances.diagonal()
    chosen = int(np.where(spoken, powers, -np.inf).argmax())
    unlike = covariances[chosen] ** 2 < SAME_SOUND**2 * powers[chosen] * powers
    if speech.any() and (spoken & unlike).any():
        others = " and ".join(str(n + 1) for n in np.flatnonzero(spoken & unlike))
        log.warning("heard channel %d of %s, but %s has other speech; choose with --channel", chosen + 1, name, others)
    return chosen


def stated_channel(channel: int, count: int) -> int:
    """The index of the channel that the user chose."""
    if channel > count:
        raise Vox54Error(f"it has no channel {channel}, but only {count}")
    return channel - 1
