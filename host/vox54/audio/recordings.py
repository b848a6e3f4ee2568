"""Reads recordings as mono int16 samples at a recipe's rate."""

from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import chain

import numpy as np
import soxr

from vox54.audio.channels import channel_to_hear, stated_channel
from vox54.audio.containers import require_duration
from vox54.audio.decoders import decoded, is_dump
from vox54.audio.finding import Audio, Source, describe, find, unwrapped
from vox54.audio.layout import MAX_CHANNELS, RATES, Blocks
from vox54.base.arguments import require_range, whole_number
from vox54.base.arrays import Array, Words, require_full_scale, to_words
from vox54.base.errors import Vox54Error
from vox54.base.notes import log
from vox54.recipes.analysis import Analysis

MAX_SECONDS, MAX_STREAMED_SECONDS = 2 * 3600, 24 * 3600
CHOOSING_SECONDS = 30  # of speech, by which a channel is chosen
KEPT_BLOCKS = 128
FAINT, RAISED_TO = 1 / 256, 1 / 4  # peaks; the first is full scale for 24 bits at the bottom of 32


@contextmanager
def naming(name: str) -> Iterator[None]:
    """An error in the block is reported as one in reading `name`."""
    try:
        yield
    except (Vox54Error, OSError, ValueError, OverflowError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise Vox54Error(f"cannot read {name}: {cause}") from error


def checked(blocks: Blocks, most_seconds: int) -> tuple[int, int, Iterator[Array]]:
    """The rate and the number of channels of these blocks, and their samples, which are refused past any limit."""
    rate, first = next(blocks, (RATES[1], np.zeros((0, 1), np.float32)))
    require_range("the sample rate", rate, *RATES)
    require_range("the number of channels", first.shape[1], 1, MAX_CHANNELS)

    def samples() -> Iterator[Array]:
        count = 0
        for block in chain([first], (block for _, block in blocks)):
            require_duration((count := count + len(block)) / rate, most_seconds)
            require_full_scale(block)
            yield block

    return rate, first.shape[1], samples()


def _opened(source: Source, rate: int | None, most_seconds: int) -> tuple[int, int, Iterator[Array]]:
    origin, layout = unwrapped(source)
    return checked(decoded(origin, describe(source), rate, layout, most_seconds), most_seconds)


class _Level:
    """Finds the gain that takes a recording to int16. It is 1 unless that would clip it, or lose its last bits."""

    def __init__(self) -> None:
        self._peak, self._has_finer_steps = 0.0, False

    def note(self, original: Array, resampled: Array) -> Array:
        """Takes in a block as it was decoded and as it will be heard, and returns the latter."""
        self._peak = max(self._peak, float(np.abs(resampled).max(initial=0)))
        if self._peak < FAINT and not self._has_finer_steps:
            self._has_finer_steps = bool((original * 32768 % 1).any())
        return resampled

    def words(self, block: Array) -> Words:
        """A block as int16, once all have been noted."""
        faint = 0 < self._peak < FAINT and self._has_finer_steps
        return to_words(block * np.float32(32768 / (self._peak / RAISED_TO if faint else max(self._peak, 1))))


def _resampled(source: Source, to_rate: int, rate: int | None, most_seconds: int, level: _Level) -> Iterator[Array]:
    """Only the channel that is heard is kept. If it has to be found, the start is decoded twice."""
    (own_rate, count, blocks), channel = _opened(source, rate, most_seconds), unwrapped(source)[1].channel
    if channel is None and count > 1:
        index = channel_to_hear(blocks, own_rate, count, describe(source), CHOOSING_SECONDS)
        *_, blocks = _opened(source, rate, most_seconds)
    else:
        index = stated_channel(channel or 1, count)
    resampler = soxr.ResampleStream(own_rate, to_rate, 1)
    for samples in (np.ascontiguousarray(block[:, index]) for block in blocks):
        yield level.note(samples, samples if own_rate == to_rate else resampler.resample_chunk(samples))
    yield level.note(nothing := np.zeros(0, np.float32), resampler.resample_chunk(nothing, last=True))


def read(source: Source, to_rate: int, rate: int | None = None) -> Words:
    """One recording, as mono int16 at `to_rate` Hz. `rate` is that of an array or a file with no header."""
    with naming(describe(source)):
        blocks = list(_resampled(source, to_rate, rate, MAX_SECONDS, level := _Level()))
    return np.concatenate([level.words(blocks.pop()) for _ in range(len(blocks))][::-1])  # which frees the floats early


def stream(audio: Audio, to_rate: int, rate: int | None = None) -> Iterator[Words]:
    """The samples of `load`, a block at a time, in little memory. What is too long to keep is decoded twice."""
    for source in find(audio):
        with naming(describe(source)):
            decode = partial(_resampled, source, to_rate, rate, MAX_STREAMED_SECONDS, level := _Level())
            kept = deque(decode(), KEPT_BLOCKS + 1)
            yield from map(level.words, decode() if len(kept) > KEPT_BLOCKS else kept)


def lowest_rate(sources: Sequence[Source], rate: int | None) -> int:
    """The lowest sample rate, in Hz, at which any of the recordings was saved. They must be readable."""
    return min(_opened(source, rate, MAX_SECONDS)[0] for source in sources)


def note_assumed_layout(name: str, rate: int | None) -> None:
    """Tells the user why a dump may have failed."""
    log.warning(
        "%s has no header, and was read as mono 16-bit little-endian samples at %d Hz. If the voice should have passed,"
        " another rate or sample layout is the likely cause: give --encoding and --channels",
        *(name, rate),
    )


def note_assumed_layouts(sources: Sequence[Source], rate: int | None) -> None:
    """Does so for the first dump whose layout was not stated, if there is one."""
    for source in sources:
        origin, layout = unwrapped(source)
        if not layout.is_stated and is_dump(origin, rate, layout):
            return note_assumed_layout(describe(source), rate)
    return None


def load(audio: Audio, *, to_rate: int = Analysis.rate, rate: int | None = None) -> Words:
    """Mono int16 samples at `to_rate`. Several recordings, or a folder's, are joined.

    `rate` is the rate of an array, or of a file with no header.
    """
    to_rate = whole_number("to_rate", to_rate, *RATES)
    parts, count = [], 0
    for source in find(audio):
        parts.append(read(source, to_rate, rate))
        if (count := count + len(parts[-1])) > (MAX_SECONDS + 1) * to_rate:
            raise Vox54Error(f"the recordings together last over {MAX_SECONDS // 3600} hours; give fewer")
    return parts[0] if len(parts) == 1 else np.concatenate(parts)
