"""How samples lie in a dump that has no header, and which channel of any audio to hear."""

import io
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO, TypeAlias

import soundfile

from vox54.base.arguments import require_choice, require_range
from vox54.base.arrays import Array
from vox54.base.errors import Vox54Error
from vox54.base.notes import log

Blocks: TypeAlias = Iterator[tuple[int, Array]]  # (rate, float32 (samples, channels) with full scale at 1)

RATES = 4000, 384000  # Hz
MAX_CHANNELS = 8
USUAL_ENCODING = "s16le"

# By FFmpeg's name for it: the bytes of a sample, and libsndfile's subtype and byte order.
ENCODINGS = {
    "u8": (1, "PCM_U8", "FILE"),
    "s8": (1, "PCM_S8", "FILE"),
    "s16le": (2, "PCM_16", "LITTLE"),
    "s16be": (2, "PCM_16", "BIG"),
    "s24le": (3, "PCM_24", "LITTLE"),
    "s24be": (3, "PCM_24", "BIG"),
    "s32le": (4, "PCM_32", "LITTLE"),
    "s32be": (4, "PCM_32", "BIG"),
    "f32le": (4, "FLOAT", "LITTLE"),
    "f32be": (4, "FLOAT", "BIG"),
    "mulaw": (1, "ULAW", "FILE"),
    "alaw": (1, "ALAW", "FILE"),
}


@dataclass(frozen=True, eq=False, kw_only=True)
class Layout:
    """A dump has so many interleaved `channels` in this `encoding`. The `channel` to hear counts from 1."""

    encoding: str | None = None
    channels: int | None = None
    channel: int | None = None

    def __post_init__(self) -> None:
        if self.encoding is not None:
            require_choice("the encoding", self.encoding, list(ENCODINGS))
        for name, value in (("the number of channels", self.channels), ("the channel", self.channel)):
            if value is not None:
                require_range(name, value, 1, MAX_CHANNELS)

    @property
    def is_stated(self) -> bool:
        """Whether the user has described a dump."""
        return self.encoding is not None or self.channels is not None

    @property
    def frame_bytes(self) -> int:
        """Those of one sample of every channel."""
        return ENCODINGS[self.encoding or USUAL_ENCODING][0] * (self.channels or 1)

    def read(self, file: IO[bytes], name: str, rate: int, samples: int) -> Blocks:
        """The dump at `rate` Hz that is left in the file, in blocks of so many samples. `name` is for a note."""
        _, subtype, endian = ENCODINGS[self.encoding or USUAL_ENCODING]
        stated = {"format": "RAW", "subtype": subtype, "endian": endian, "channels": self.channels or 1}
        while chunk := file.read(samples * self.frame_bytes):
            if len(chunk) % self.frame_bytes:
                log.warning("%s ends within a sample, so it may have a stray byte in front, or another layout", name)
            if len(chunk) >= self.frame_bytes:
                block, _ = soundfile.read(io.BytesIO(chunk), dtype="float32", always_2d=True, samplerate=rate, **stated)
                yield rate, block


def checked_rate(rate: int | None) -> int:
    """The rate that was stated for samples with no header."""
    if rate is None:
        raise Vox54Error("its sample rate is not recorded; give it with --rate (in Python, rate=)")
    require_range("the sample rate", rate, *RATES)
    return int(rate)
