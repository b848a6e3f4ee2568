"""Audio as it is spoken, from a microphone or a pipe."""

from abc import ABC, abstractmethod
from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from itertools import tee
from typing import IO, TypeAlias

import numpy as np
import soxr

from vox54.audio.channels import channel_to_hear, stated_channel
from vox54.audio.finding import Audio, name_of
from vox54.audio.layout import RATES, Layout
from vox54.audio.pipes import READS_A_SECOND, read_stream
from vox54.audio.recordings import MAX_STREAMED_SECONDS, checked, naming
from vox54.base.arrays import Array, Words, to_words
from vox54.base.errors import Vox54Error
from vox54.recipes.analysis import Analysis

CHOOSING_SECONDS, CHOOSING_SPEECH = 10, 1.5  # of audio or of speech, after which the channel of a pipe is chosen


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


@dataclass
class _Heard:
    """What a pipe turned out to hold."""

    rate: int = RATES[1]
    is_dump: bool = False


@dataclass(frozen=True, eq=False)
class Pipe(Live, Layout):
    """Audio from a binary file, such as `sys.stdin.buffer`, in any format with a header.

    With no header it is a dump at `rate` Hz, which is mono 16-bit little-endian unless a layout is given.
    """

    file: IO[bytes]
    rate: int | None = None
    heard: _Heard = field(default_factory=_Heard, init=False, repr=False)

    def __post_init__(self) -> None:
        super().__post_init__()
        name_of(self.file)

    def _read(self) -> Generator[tuple[int, Array], None, None]:
        with naming(name := name_of(self.file)):
            decoded, self.heard.is_dump = read_stream(self.file, name, self.rate, self, MAX_STREAMED_SECONDS)
            rate, count, blocks = checked(decoded, MAX_STREAMED_SECONDS)
            if self.channel is None and count > 1:
                ahead, blocks = tee(blocks)
                index = channel_to_hear(_first(ahead, CHOOSING_SECONDS * rate), rate, count, name, CHOOSING_SPEECH)
                del ahead  # or `tee` would keep every later block for it
            else:
                index = stated_channel(self.channel or 1, count)
            self.heard.rate = rate
            yield from ((rate, block[:, index] * np.float32(32768)) for block in blocks if len(block))
        yield rate, np.zeros(0, np.float32)


def _first(blocks: Iterator[Array], samples: int) -> Iterator[Array]:
    while samples > 0 and (block := next(blocks, None)) is not None:
        samples -= len(block)
        yield block


AnyAudio: TypeAlias = Audio | Live  # recorded or live
