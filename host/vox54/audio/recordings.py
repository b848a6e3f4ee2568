"""Finding recordings, and reading them as mono int16 samples at a recipe's rate."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import TypeAlias

import numpy as np
import soxr

from vox54.audio.decoders import DECODERS, RATES, decoded, require_duration
from vox54.base.arguments import PathLike, require_range, whole_number
from vox54.base.arrays import Array, Words, checked_words, to_words
from vox54.base.errors import Vox54Error
from vox54.recipes.analysis import Analysis

Audio: TypeAlias = PathLike | Words | Iterable[PathLike | Words]
Source: TypeAlias = Path | Words

MAX_SECONDS, MAX_STREAMED_SECONDS = 2 * 3600, 24 * 3600
MAX_CHANNELS = 8
MAX_PEAK = 16  # times full scale; float files overshoot, but not this far
KEPT_BLOCKS = 128


def _visible(path: Path) -> bool:
    return not path.name.startswith(".")


def _clips_in(folder: Path) -> list[Path]:
    clips = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if _visible(Path(name))]
        clips += [
            Path(parent, name) for name in names if _visible(Path(name)) and Path(name).suffix.lower() in DECODERS
        ]
    return sorted(clips)


def find(audio: Audio) -> list[Source]:
    """Each recording once: files and arrays as given, and the audio files in and below folders."""
    sources: dict[object, Source] = {}
    for item in [audio] if isinstance(audio, str | os.PathLike | np.ndarray) else audio:
        if not isinstance(item, str | os.PathLike):
            sources[len(sources)] = checked_words(item, "samples", 1)
            continue
        path = Path(item)
        if not os.fspath(item) or not path.exists():
            raise Vox54Error(f"no such file or folder: {os.fspath(item)!r}")
        clips = _clips_in(path) if path.is_dir() else [path]
        if not clips:
            raise Vox54Error(f"{path} holds no audio files")
        sources |= {clip.resolve(): clip for clip in clips}
    if not sources:
        raise Vox54Error("no audio was given")
    return list(sources.values())


def speakers_in(folder: PathLike) -> dict[str, list[Path]]:
    """The audio files of each subfolder that has some, by its name."""
    if not Path(folder).is_dir():
        raise Vox54Error(f"no such folder: {os.fspath(folder)!r}")
    subfolders = [path for path in sorted(Path(folder).iterdir()) if path.is_dir() and _visible(path)]
    speakers = {path.name: clips for path in subfolders if (clips := _clips_in(path))}
    if not speakers:
        raise Vox54Error(f"{folder} must hold one subfolder of audio files for each speaker")
    return speakers


def describe(source: Source) -> str:
    """What to call a recording in a message."""
    if isinstance(source, Path):
        return os.fsencode(source).decode(errors="replace")
    return f"the array of {len(source)} samples"


@contextmanager
def _naming(source: Source) -> Iterator[None]:
    try:
        yield
    except (Vox54Error, OSError, ValueError, OverflowError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise Vox54Error(f"cannot read {describe(source)}: {cause}") from error


def _resampled(source: Source, to_rate: int, rate: int | None, most_seconds: int) -> Iterator[Array]:
    blocks = decoded(source, rate, most_seconds)
    if (first := next(blocks, None)) is None:
        return
    rate, channels, count = first[0], first[1].shape[1], 0
    require_range("the sample rate", rate, *RATES)
    require_range("the number of channels", channels, 1, MAX_CHANNELS)
    resampler = soxr.ResampleStream(rate, to_rate, channels)
    for _, block in chain([first], blocks):
        count += len(block)
        require_duration(count / rate, most_seconds)
        if not np.abs(block).max(initial=0) <= MAX_PEAK:
            raise Vox54Error("its float samples are far past full scale, or not numbers; scale them to -1..1")
        yield block if rate == to_rate else resampler.resample_chunk(np.ascontiguousarray(block))
    yield resampler.resample_chunk(np.zeros((0, channels), np.float32), last=True)


def _mono_mix(blocks: Iterable[Array]) -> Callable[[Array], Words]:
    """Keeps the loudest channel, since a mean is silent if one is inverted. Scales down what would clip."""
    count, sums, squares, peaks = 0, np.zeros(1), np.zeros(1), np.ones(1, np.float32)
    for channels in (np.ascontiguousarray(block.T) for block in blocks):
        count, peaks = count + channels.shape[1], np.maximum(peaks, np.abs(channels).max(1, initial=0))
        if len(channels) > 1:
            sums, squares = sums + channels.sum(1, float), squares + np.square(channels, dtype=float).sum(1)
    loudest = np.argmax(count * squares - sums**2)
    return lambda block: to_words(block[:, loudest] * np.float32(32768 / peaks[loudest]))


def read(source: Source, to_rate: int, rate: int | None = None) -> Words:
    """One recording, as mono int16 at `to_rate` Hz. `rate` is that of an array or a file with no header."""
    with _naming(source):
        blocks = list(_resampled(source, to_rate, rate, MAX_SECONDS))
    return np.concatenate([np.zeros(0, np.int16), *map(_mono_mix(blocks), blocks)])


def stream(audio: Audio, to_rate: int, rate: int | None = None) -> Iterator[Words]:
    """The samples of `load`, a block at a time, in little memory. What is too long to keep is decoded twice."""
    for source in find(audio):
        with _naming(source):
            blocks = _resampled(source, to_rate, rate, MAX_STREAMED_SECONDS)
            kept = list(islice(blocks, KEPT_BLOCKS + 1))
            mix = _mono_mix(chain(kept, blocks))
            yield from map(
                mix, _resampled(source, to_rate, rate, MAX_STREAMED_SECONDS) if len(kept) > KEPT_BLOCKS else kept
            )


def lowest_rate(audio: Audio, rate: int | None) -> int:
    """The lowest sample rate, in Hz, at which any of the recordings was saved. They must be readable."""
    return min(next(decoded(source, rate, MAX_SECONDS), RATES[::-1])[0] for source in find(audio))


def load(audio: Audio, *, to_rate: int = Analysis.rate, rate: int | None = None) -> Words:
    """Mono int16 samples at `to_rate`. Several recordings, or a folder's, are joined.

    `rate` is the rate of an int16 array or of a .raw, .pcm or .dat file.
    """
    to_rate = whole_number("to_rate", to_rate, *RATES)
    parts, count = [], 0
    for source in find(audio):
        parts.append(read(source, to_rate, rate))
        if (count := count + len(parts[-1])) > (MAX_SECONDS + 1) * to_rate:
            raise Vox54Error(f"the recordings together last over {MAX_SECONDS // 3600} hours; give fewer")
    return parts[0] if len(parts) == 1 else np.concatenate(parts)
