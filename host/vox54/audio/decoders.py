"""Decodes one recording into blocks of float samples. A suffix marks what has no header, and content tells the rest."""

import io
from pathlib import Path
from typing import IO, TypeAlias

import numpy as np

from vox54.audio.code_composer import read_dat
from vox54.audio.containers import BLOCK, read_container, read_with_ffmpeg, require_duration
from vox54.audio.layout import Blocks, Layout, checked_rate
from vox54.audio.pipes import Piped
from vox54.base.arrays import Array

Origin: TypeAlias = Path | Array | Piped

DUMPS, CODE_COMPOSER = (".raw", ".pcm"), ".dat"
MPEG = ".mp3", ".mp2"  # libsndfile is not even asked, since its MPEG decoder complains on standard error
SUFFIXES = {  # of the files that are read in a folder
    *DUMPS, CODE_COMPOSER, *MPEG, ".wav", ".wave", ".bwf", ".w64", ".rf64", ".flac", ".ogg", ".oga", ".ogv", ".opus",
    ".spx", ".aif", ".aiff", ".aifc", ".au", ".snd", ".caf", ".sph", ".nist", ".voc", ".m4a", ".m4b", ".m4v", ".aac",
    ".mp4", ".mov", ".3gp", ".3g2", ".3ga", ".amr", ".awb", ".webm", ".weba", ".mkv", ".mka", ".wma", ".wmv", ".asf",
    ".avi", ".flv", ".wv", ".ape", ".tta", ".ac3", ".mpg", ".mts",
}  # fmt: skip


def is_dump(origin: Origin, rate: int | None, layout: Layout) -> bool:
    """Whether it is bytes with no header. A file with a suffix of no audio format is, if its layout is stated."""
    if isinstance(origin, Path):
        return origin.suffix.lower() in DUMPS or (layout.is_stated and origin.suffix.lower() not in SUFFIXES)
    return isinstance(origin, Piped) and origin.is_dump(rate)


def _from_array(samples: Array, rate: int | None, most_seconds: int) -> Blocks:
    """The longer axis is time, so both soundfile's order and librosa's are right."""
    rate = checked_rate(rate)
    if samples.ndim == 1:
        samples = samples[:, None]
    elif samples.shape[1] > samples.shape[0] > 0:
        samples = samples.T
    require_duration(len(samples) / rate, most_seconds)
    for start in range(0, len(samples), BLOCK):
        block = samples[start : start + BLOCK]
        yield rate, block / np.float32(32768) if block.dtype == np.int16 else block.astype(np.float32)


def _from_dump(file: IO[bytes], name: str, rate: int, layout: Layout, most_seconds: int) -> Blocks:
    require_duration(file.seek(0, io.SEEK_END) // layout.frame_bytes / rate, most_seconds)
    file.seek(0)
    return layout.read(file, name, rate, BLOCK)


def decoded(origin: Origin, name: str, rate: int | None, layout: Layout, most_seconds: int) -> Blocks:
    """Its blocks. `rate`, in Hz, is for an array or for bytes with no header. A longer recording is refused."""
    suffix = origin.suffix.lower() if isinstance(origin, Path) else ""
    if isinstance(origin, np.ndarray):
        yield from _from_array(origin, rate, most_seconds)
    elif isinstance(origin, Path) and suffix == CODE_COMPOSER:
        (words, own_rate), count = read_dat(origin), layout.channels or 1
        frames = words[: len(words) // count * count].reshape(-1, count)
        yield from _from_array(frames, rate if own_rate is None else own_rate, most_seconds)
    else:
        with origin.open("rb") if isinstance(origin, Path) else io.BytesIO(origin.content) as file:
            if is_dump(origin, rate, layout):
                yield from _from_dump(file, name, checked_rate(rate), layout, most_seconds)
            elif suffix in MPEG:
                yield from read_with_ffmpeg(file, most_seconds)
            else:
                yield from read_container(file, name, most_seconds)
