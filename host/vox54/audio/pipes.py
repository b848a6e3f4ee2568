"""Audio from standard input or a named pipe, which can be read only once."""

import io
from dataclasses import dataclass
from typing import IO, cast

from vox54.audio import containers
from vox54.audio.layout import Blocks, Layout, checked_rate
from vox54.base.errors import Vox54Error

MAX_BYTES = 512 << 20  # of a stream that is read to its end
READS_A_SECOND = 20
STREAMED = "wav", "w64", "au", "flac", "ogg", "mp3", "aac", "matroska,webm"  # recorders write these as they go


@dataclass(frozen=True, eq=False)
class Piped:
    """All that came through a pipe."""

    name: str
    content: bytes

    @classmethod
    def of(cls, file: IO[bytes], name: str) -> "Piped":
        """Reads a file to its end."""
        content = io.BytesIO()
        while chunk := file.read(1 << 20):
            if content.write(chunk) and content.tell() > MAX_BYTES:
                raise Vox54Error(f"{name} gives over {MAX_BYTES >> 20} MB; save it as a file")
        return cls(name, content.getvalue())

    def is_dump(self, rate: int | None) -> bool:
        """Whether it has no header. Without a rate it is never taken for one, so that its error says why."""
        return rate is not None and _container_of(_Rewound(io.BytesIO(self.content)), containers.MARKED) is None


class _Rewound(io.RawIOBase):
    """A stream that keeps what is read from it, so that it can start again once."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self.kept, self._keeping = file, io.BytesIO(), True

    def read(self, size: int = -1) -> bytes:
        chunk = self.kept.read(size)
        while len(chunk) < size and (more := self._file.read(size - len(chunk))):
            chunk += more
            if self._keeping and self.kept.write(more) and self.kept.tell() > MAX_BYTES:
                raise Vox54Error(f"it gives over {MAX_BYTES >> 20} MB; save it as a file")
        return chunk

    def rewind(self) -> None:
        self.kept.seek(0)
        self._keeping = False

    def as_file(self) -> IO[bytes]:
        return cast(IO[bytes], self)


def read_stream(file: IO[bytes], name: str, rate: int | None, layout: Layout, most_seconds: int) -> tuple[Blocks, bool]:
    """Its blocks as they come, and whether it is a dump. A container that must be seen whole is read to its end."""
    stream = _Rewound(file)
    container = _container_of(stream, containers.FORMATS if rate is None else containers.MARKED)
    stream.rewind()
    if container is None and rate is not None:
        return layout.read(stream.as_file(), name, checked_rate(rate), rate // READS_A_SECOND), True
    sound = containers.opened_by_libsndfile(io.BytesIO(stream.kept.getvalue())) if container in (None, "wav") else None
    if container is None and sound is None:
        raise Vox54Error("it has no known header; if it is raw samples, give --rate (in Python, rate=)")
    if container in STREAMED and not (sound is not None and sound.endian == "BIG"):
        return containers.read_with_ffmpeg(stream.as_file(), most_seconds), False
    return containers.read_container(io.BytesIO(Piped.of(stream.as_file(), name).content), name, most_seconds), False


def _container_of(stream: _Rewound, formats: str) -> str | None:
    """FFmpeg skips a chunk of a CAF header only where it can seek."""
    found = containers.container_of(stream.as_file(), formats)
    return containers.container_of(io.BytesIO(stream.kept.getvalue()), "caf") if found is None else found
