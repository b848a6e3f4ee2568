"""Audio as it is spoken, from a microphone or a pipe."""

from abc import ABC, abstractmethod
from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass
from typing import BinaryIO, TypeAlias

import numpy as np
import soxr

from vox54.audio.decoders import RATES
from vox54.audio.recordings import Audio
from vox54.base.arguments import require_range
from vox54.base.arrays import Array, Words, to_words
from vox54.base.errors import Vox54Error
from vox54.recipes.analysis import Analysis

READS_A_SECOND = 20


class Live(ABC):
    """A source that yields samples as they are spoken."""

    @abstractmethod
    def _read(self) -> Generator[tuple[int, Array], None, None]:
        """Its rate, and mono float32 samples with full scale at 32768."""

    def hops(self, analysis: Analysis) -> Generator[Words, None, None]:
        """Int16 samples at the analysis's rate, a hop at a time.

        That way, where listening stops does not depend on how the samples came.
        """
        stream, held = None, np.zeros(0, np.int16)
        with closing(self._read()) as blocks:
            for rate, block in blocks:
                stream = stream or soxr.ResampleStream(rate, analysis.rate, 1)
                made = block if rate == analysis.rate else stream.resample_chunk(block, last=not len(block))
                *whole, held = np.split(
                    held := np.r_[held, to_words(made)], range(analysis.hop, len(held), analysis.hop)
                )
                yield from whole
        yield held


@dataclass(frozen=True)
class Microphone(Live):
    """The default input, or the one that `device` names in part or by number. It needs the extra `mic`."""

    device: str | int | None = None

    def _read(self) -> Generator[tuple[int, Array], None, None]:
        try:
            import sounddevice
        except (ImportError, OSError) as error:
            raise Vox54Error(f"a microphone needs PortAudio, and vox54's extra `mic`: {error}") from error
        try:
            with sounddevice.InputStream(device=self.device, channels=1, dtype="float32", latency="high") as stream:
                while True:
                    block, overflowed = stream.read(int(stream.samplerate) // READS_A_SECOND)
                    if overflowed:
                        raise Vox54Error("the microphone lost samples, as the computer is too busy; try again")
                    yield int(stream.samplerate), block[:, 0] * np.float32(32768)
        except (sounddevice.PortAudioError, ValueError) as error:
            raise Vox54Error(f"cannot use the microphone: {error}; `python -m sounddevice` lists them") from error


@dataclass(frozen=True)
class Pipe(Live):
    """Mono, 16-bit, little-endian samples from a buffered file, such as `sys.stdin.buffer`."""

    file: BinaryIO
    rate: int

    def _read(self) -> Generator[tuple[int, Array], None, None]:
        require_range("the sample rate", self.rate, *RATES)
        while len(chunk := self.file.read(2 * (self.rate // READS_A_SECOND))) > 1:
            yield self.rate, np.frombuffer(chunk, "<i2", len(chunk) // 2).astype(np.float32)
        yield self.rate, np.zeros(0, np.float32)


AnyAudio: TypeAlias = Audio | Live  # recorded or live
