"""Finding recordings, and reading them as mono int16 samples at a recipe's rate."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import TypeAlias

import numpy as np
import soundfile
import soxr

from vox54.analysis import Analysis, require_range
from vox54.arrays import Array, Words, checked_words, to_words
from vox54.code_composer import read_dat
from vox54.errors import Vox54Error
from vox54.recipe import PathLike

Audio: TypeAlias = PathLike | Words | Iterable[PathLike | Words]
Source: TypeAlias = Path | Words
Blocks: TypeAlias = Iterator[tuple[int, Array]]  # (rate, float32 (samples, channels) with full scale at 1)

MAX_SECONDS, MAX_STREAMED_SECONDS = 2 * 3600, 24 * 3600
MAX_CHANNELS = 8
RATES = 4000, 384000
MAX_PEAK = 16  # times full scale; float files overshoot, but not this far
BLOCK = 1 << 16
KEPT_BLOCKS = 128


def _require_duration(seconds: float, most: int) -> None:
    if seconds > most:
        raise Vox54Error(f"it lasts over {most // 3600} hours; split it into shorter files")


def _checked_rate(rate: int | None, count: int, most_seconds: int) -> int:
    if rate is None:
        raise Vox54Error("its sample rate is not recorded; give it with --rate (in Python, rate=)")
    require_range("the sample rate", rate, *RATES)
    _require_duration(count / rate, most_seconds)
    return rate


def _from_words(words: Words, rate: int | None, most_seconds: int) -> Blocks:
    rate = _checked_rate(rate, len(words), most_seconds)
    for start in range(0, len(words), BLOCK):
        yield rate, words[start : start + BLOCK, None] / np.float32(32768)


def _read_raw(path: Path, rate: int | None, most_seconds: int) -> Blocks:
    """Mono, 16-bit, little-endian."""
    rate = _checked_rate(rate, path.stat().st_size // 2, most_seconds)
    with path.open("rb") as file:
        while len(block := file.read(2 * BLOCK)) > 1:
            yield from _from_words(np.frombuffer(block, "<i2", len(block) // 2), rate, most_seconds)


def _read_code_composer(path: Path, rate: int | None, most_seconds: int) -> Blocks:
    words, own_rate = read_dat(path)
    return _from_words(words, rate if own_rate is None else own_rate, most_seconds)


def _read_with_av(path: Path, _: int | None, most_seconds: int) -> Blocks:
    import av

    try:
        with path.open("rb") as file, av.open(file, "r") as container:  # a name could be taken for a URL
            if not container.streams.audio:
                raise Vox54Error("it has no audio track")
            _require_duration((container.duration or 0) / av.time_base, most_seconds)
            to_float = av.AudioResampler("fltp")
            for decoded in container.decode(audio=0):
                for frame in to_float.resample(decoded):
                    yield frame.sample_rate, frame.to_ndarray().T
    except av.FFmpegError as error:
        raise Vox54Error(error.strerror) from error


class _Onward(soundfile.SoundFile):  # type: ignore[misc]
    def seekable(self) -> bool:
        """Or soundfile would seek after every block, which damages an MP3 there."""
        return False


def _read_with_soundfile(path: Path, _: int | None, most_seconds: int) -> Blocks:
    try:
        with path.open("rb") as file, _Onward(file) as sound:
            if sound.frames in (0, 2**63 - 1):
                raise Vox54Error("its header gives no length, as when a recorder is cut off or piped; save it again")
            _require_duration(sound.frames / sound.samplerate, most_seconds)
            while len(block := sound.read(BLOCK, "float32", always_2d=True)):
                yield sound.samplerate, block
    except soundfile.LibsndfileError as error:
        raise Vox54Error(error.error_string) from error


_SOUNDFILE_SUFFIXES = ".wav .wave .flac .ogg .oga .opus .mp3 .aif .aiff .aifc .au .snd .caf .sph .w64 .rf64"
READERS: dict[str, Callable[[Path, int | None, int], Blocks]] = {
    **dict.fromkeys(_SOUNDFILE_SUFFIXES.split(), _read_with_soundfile),
    **dict.fromkeys([".m4a", ".aac", ".mp4", ".webm", ".3gp", ".amr"], _read_with_av),
    **dict.fromkeys([".raw", ".pcm"], _read_raw),
    ".dat": _read_code_composer,
}


def _visible(path: Path) -> bool:
    return not path.name.startswith(".")


def _clips_in(folder: Path) -> list[Path]:
    clips = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if _visible(Path(name))]
        clips += [Path(parent, name) for name in names if _visible(Path(name)) and Path(name).suffix.lower() in READERS]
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


def _decoded(source: Source, rate: int | None, most_seconds: int) -> Blocks:
    if isinstance(source, Path):
        return READERS.get(source.suffix.lower(), _read_with_soundfile)(source, rate, most_seconds)
    return _from_words(source, rate, most_seconds)


def _resampled(source: Source, to_rate: int, rate: int | None, most_seconds: int) -> Iterator[Array]:
    blocks = _decoded(source, rate, most_seconds)
    if (first := next(blocks, None)) is None:
        return
    rate, channels, count = first[0], first[1].shape[1], 0
    require_range("the sample rate", rate, *RATES)
    require_range("the number of channels", channels, 1, MAX_CHANNELS)
    resampler = soxr.ResampleStream(rate, to_rate, channels)
    for _, block in chain([first], blocks):
        count += len(block)
        _require_duration(count / rate, most_seconds)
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
    """One recording. `rate` is that of an array or a file without a header; other files give their own."""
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
    """Of the recordings, as they were saved. They must be readable."""
    return min(next(_decoded(source, rate, MAX_SECONDS), RATES[::-1])[0] for source in find(audio))


def load(audio: Audio, *, to_rate: int = Analysis.rate, rate: int | None = None) -> Words:
    """Mono int16 samples at `to_rate`. Several recordings, or a folder's, are joined.

    `rate` is the rate of an int16 array or of a .raw, .pcm or .dat file.
    """
    require_range("to_rate", to_rate, *RATES)
    recordings, count = [], 0
    for source in find(audio):
        recordings.append(read(source, to_rate, rate))
        if (count := count + len(recordings[-1])) > (MAX_SECONDS + 1) * to_rate:
            raise Vox54Error(f"the recordings together last over {MAX_SECONDS // 3600} hours; give fewer")
    return recordings[0] if len(recordings) == 1 else np.concatenate(recordings)
