"""Decodes audio that has a header. The libraries tell its format by content, and one of them decodes it.

libsndfile takes the formats that it reads whole and exactly, since it is the quicker to load and to run, and since
FFmpeg misreads big-endian WAV. FFmpeg takes everything else.
"""

import io
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import chain
from types import SimpleNamespace
from typing import IO, TYPE_CHECKING

import soundfile

from vox54.audio.layout import Blocks
from vox54.base.errors import Vox54Error
from vox54.base.notes import log

if TYPE_CHECKING:
    from av import AudioFrame
    from av.container import InputContainer

BLOCK = 1 << 16  # samples
NO_LENGTH = 0, 2**63 - 1  # in a header, as a recorder leaves it when it is cut off or piped

# libsndfile cuts an MP3 of variable rate short, and takes the floats of Wave64 for integers.
LEFT_TO_FFMPEG = "MP3", "W64"
MOST_UNREAD = 0.25  # the share of a file that may follow its audio, as tags do
MOST_DAMAGE = 0.1  # the share of packets that may fail to decode

# FFmpeg may open these and no others. The rest include playlists, which name other files, and formats that would claim
# any noise. Only those that are MARKED at their start are safe to look for in what may be a dump.
MARKED = "wav,w64,aiff,au,caf,flac,ogg,matroska,mov,asf,avi,flv,nistsphere,amr,wv,ape,tta,voc,ircam,mp3"
FORMATS = f"{MARKED},aac,ac3,eac3,mpeg,mpegts"
PROBED_BYTES = 16384
_TO_THE_END = {"ignore_length": "1"}  # or FFmpeg would believe an RF64 file that claims no samples
_PROMPTLY = {"formatprobesize": str(PROBED_BYTES), "probesize": "4096", "analyzeduration": "1"}


def require_duration(seconds: float, most: int) -> None:
    """Refuses a recording that lasts over `most` seconds."""
    if seconds > most:
        raise Vox54Error(f"it lasts over {most // 3600} hours; split it into shorter files")


class _Onward(soundfile.SoundFile):  # type: ignore[misc]
    def seekable(self) -> bool:
        """Or soundfile would seek after every block, which not every codec can."""
        return False


def opened_by_libsndfile(file: IO[bytes]) -> soundfile.SoundFile | None:
    """The file, if it is in one of libsndfile's formats."""

    def seek(offset: int, whence: int) -> None:
        with suppress(OSError, OverflowError, ValueError):  # a bad size leads nowhere, and cffi would print the error
            file.seek(offset, whence)

    with suppress(soundfile.LibsndfileError):
        return _Onward(SimpleNamespace(readinto=file.readinto, seek=seek, tell=file.tell), "r")  # type: ignore[attr-defined]
    return None


def read_container(file: IO[bytes], name: str, most_seconds: int) -> Blocks:
    """The blocks of a file that can seek. One that lasts over `most_seconds` is refused. `name` is for a note."""
    sound = opened_by_libsndfile(file)
    if sound is None or sound.frames in NO_LENGTH or sound.format in LEFT_TO_FFMPEG:
        options = _TO_THE_END if sound is not None and sound.format == "RF64" else {}
        file.seek(0)
        yield from read_with_ffmpeg(file, most_seconds, options)
        return
    yield from _read_with_libsndfile(sound, most_seconds)
    read, size = file.tell(), file.seek(0, io.SEEK_END)
    if size - read > max(PROBED_BYTES, MOST_UNREAD * size):
        log.warning("%s goes on past the end that its header gives, and the rest was not heard", name)


def _read_with_libsndfile(sound: soundfile.SoundFile, most_seconds: int) -> Blocks:
    try:
        with sound:
            require_duration(sound.frames / sound.samplerate, most_seconds)
            while len(block := sound.read(BLOCK, "float32", always_2d=True)):
                yield sound.samplerate, block
    except soundfile.LibsndfileError as error:
        raise Vox54Error(f"it is damaged or cut short ({error.error_string})") from error


@contextmanager
def _opened_by_ffmpeg(file: IO[bytes], options: Mapping[str, str]) -> Iterator["InputContainer"]:
    """It is not shown the file's name, by which it would guess, and may open nothing else."""
    import av  # slow to load

    nameless = SimpleNamespace(read=file.read, **({"seek": file.seek, "tell": file.tell} if file.seekable() else {}))
    chosen = {
        "format_whitelist": FORMATS,
        "protocol_whitelist": "none",
        **({} if file.seekable() else _PROMPTLY),
        **options,
    }
    size = BLOCK if file.seekable() else 1024  # a stream is read as it comes
    with av.open(nameless, "r", container_options=chosen, buffer_size=size) as container:
        yield container


def container_of(stream: IO[bytes], formats: str) -> str | None:
    """FFmpeg's name for the one of these `formats` that a stream has, if any. It is empty if FFmpeg cannot open it."""
    import av

    try:
        with _opened_by_ffmpeg(stream, {"format_whitelist": formats}) as container:
            return container.format.name
    except (av.error.InvalidDataError, av.error.ArgumentError, av.error.EOFError):
        return None
    except av.FFmpegError:
        return ""


def read_with_ffmpeg(file: IO[bytes], most_seconds: int, options: Mapping[str, str] = {}) -> Blocks:
    """The blocks of the first audio track. Those of a stream come as soon as they are decoded."""
    import av

    try:
        with _opened_by_ffmpeg(file, options) as container:
            if not container.streams.audio:
                raise Vox54Error("it has no audio track")
            if file.seekable():
                require_duration((container.duration or 0) / av.time_base, most_seconds)
            yield from _as_floats(_frames(container), BLOCK if file.seekable() else None)
    except (av.error.InvalidDataError, av.error.ArgumentError, av.error.EOFError) as error:
        raise Vox54Error(
            "it is damaged, or in no known audio format; if it has no header, give --rate and --encoding"
        ) from error
    except av.FFmpegError as error:
        raise Vox54Error(error.strerror) from error


def _frames(container: "InputContainer") -> Iterator["AudioFrame"]:
    """The odd packet that cannot be decoded is passed over. It is often padding, or a tag between two parts."""
    import av

    count = failed = 0
    for packet in container.demux(container.streams.audio[0]):
        count += 1
        try:
            yield from packet.decode()
        except av.error.InvalidDataError:
            failed += 1
    if failed > MOST_DAMAGE * count:
        raise Vox54Error(f"it is damaged: {failed} of its {count} packets cannot be decoded")


def _as_floats(frames: Iterator["AudioFrame"], samples: int | None) -> Blocks:
    import av

    if (first := next(frames, None)) is None:
        return
    converter, shape = av.AudioResampler("flt", frame_size=samples), (first.sample_rate, first.layout.nb_channels)
    for frame in chain([first], frames, [None]):
        if frame and (frame.sample_rate, frame.layout.nb_channels) != shape:
            raise Vox54Error("its sample rate or its channels change part of the way through; save it again")
        for block in converter.resample(frame):
            yield shape[0], block.to_ndarray().reshape(-1, shape[1])
