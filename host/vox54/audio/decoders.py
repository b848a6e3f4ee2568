"""Decodes one recording into blocks of float samples. A file's suffix picks the decoder."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeAlias

import numpy as np
import soundfile

from vox54.audio.code_composer import read_dat
from vox54.base.arguments import require_range
from vox54.base.arrays import Array, Words
from vox54.base.errors import Vox54Error

Blocks: TypeAlias = Iterator[tuple[int, Array]]  # (rate, float32 (samples, channels) with full scale at 1)

RATES = 4000, 384000  # Hz
BLOCK = 1 << 16  # samples


def require_duration(seconds: float, most: int) -> None:
    """Refuses a recording that lasts over `most` seconds."""
    if seconds > most:
        raise Vox54Error(f"it lasts over {most // 3600} hours; split it into shorter files")


def _checked_rate(rate: int | None, count: int, most_seconds: int) -> int:
    if rate is None:
        raise Vox54Error("its sample rate is not recorded; give it with --rate (in Python, rate=)")
    require_range("the sample rate", rate, *RATES)
    require_duration(count / rate, most_seconds)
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
            require_duration((container.duration or 0) / av.time_base, most_seconds)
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
            require_duration(sound.frames / sound.samplerate, most_seconds)
            while len(block := sound.read(BLOCK, "float32", always_2d=True)):
                yield sound.samplerate, block
    except soundfile.LibsndfileError as error:
        raise Vox54Error(error.error_string) from error


_SOUNDFILE_SUFFIXES = ".wav .wave .flac .ogg .oga .opus .mp3 .aif .aiff .aifc .au .snd .caf .sph .w64 .rf64"
DECODERS: dict[str, Callable[[Path, int | None, int], Blocks]] = {
    **dict.fromkeys(_SOUNDFILE_SUFFIXES.split(), _read_with_soundfile),
    **dict.fromkeys([".m4a", ".aac", ".mp4", ".webm", ".3gp", ".amr"], _read_with_av),
    **dict.fromkeys([".raw", ".pcm"], _read_raw),
    ".dat": _read_code_composer,
}


def decoded(source: Path | Words, rate: int | None, most_seconds: int) -> Blocks:
    """Its blocks. `rate`, in Hz, is for an array or a file with no header. A longer recording is refused."""
    if isinstance(source, Path):
        return DECODERS.get(source.suffix.lower(), _read_with_soundfile)(source, rate, most_seconds)
    return _from_words(source, rate, most_seconds)
