"""From audio as users give it to a list of single recordings."""

import io
import os
import reprlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, TypeAlias

import numpy as np

from vox54.audio.decoders import SUFFIXES, Origin
from vox54.audio.layout import Layout
from vox54.audio.pipes import Piped
from vox54.base.arguments import PathLike, path_of
from vox54.base.arrays import Array
from vox54.base.errors import Vox54Error
from vox54.base.notes import log

NAMED_FILES = 5  # of those that a folder's note counts


@dataclass(frozen=True, eq=False)
class Recording(Layout):
    """Any audio that is not live, with the layout of its dumps or the channel to hear.

    `encoding` is one of FFmpeg's names, such as "s32le" or "u8". `channel` counts from 1.
    """

    audio: "Audio"


_One: TypeAlias = PathLike | Array | IO[bytes] | Piped | Recording
Audio: TypeAlias = _One | Iterable[_One]
Source: TypeAlias = Origin | Recording  # whose audio is then an Origin


def unwrapped(source: Source) -> tuple[Origin, Layout]:
    """Where its samples are, and how they lie."""
    if not isinstance(source, Recording):
        return source, Layout()
    assert isinstance(source.audio, Path | np.ndarray | Piped)
    return source.audio, source


def path_behind(source: Source) -> Path | None:
    """Its file, if it is one."""
    return origin if isinstance(origin := unwrapped(source)[0], Path) else None


def describe(source: Source) -> str:
    """What to call a recording in a message."""
    if isinstance(origin := unwrapped(source)[0], Path):
        return os.fsencode(origin).decode(errors="replace")
    return origin.name if isinstance(origin, Piped) else f"the array of {max(origin.shape)} samples"


def name_of(file: IO[bytes]) -> str:
    """What to call an open file. Anything else is refused."""
    if not hasattr(file, "read") or isinstance(file, io.TextIOBase):
        raise Vox54Error(f"a pipe must be a file that is open for reading bytes, not {reprlib.repr(file)}")
    name = getattr(file, "name", None)
    return "standard input" if name == "<stdin>" else describe(Path(name)) if isinstance(name, str) else "the stream"


def _visible(path: Path) -> bool:
    return not path.name.startswith(".")


def _files_in(folder: Path) -> tuple[list[Path], list[Path]]:
    """The audio files in and below it, and the others."""
    clips, others = list[Path](), list[Path]()
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if _visible(Path(name))]
        for path in filter(_visible, (Path(parent, name) for name in names)):
            (clips if path.suffix.lower() in SUFFIXES and not path.is_fifo() else others).append(path)
    return sorted(clips), sorted(others)


def _unread(folder: Path, others: Sequence[Path]) -> str:
    names = ", ".join(describe(path.relative_to(folder)) for path in others[:NAMED_FILES])
    return names + f" and {len(others) - NAMED_FILES} more" * (len(others) > NAMED_FILES)


def _note_unread(folder: Path, others: Sequence[Path]) -> None:
    if others:
        log.warning("in %s, not taken for audio files and so not read: %s", describe(folder), _unread(folder, others))


def _at(given: PathLike) -> list[Origin]:
    path = path_of("audio", given)
    if not os.fspath(given) or not path.exists():
        raise Vox54Error(f"no such file or folder: {os.fspath(given)!r}")
    if path.is_fifo():
        with path.open("rb") as file:
            return [Piped.of(file, describe(path))]
    if not path.is_dir():
        return [path]
    clips, others = _files_in(path)
    if not clips:
        raise Vox54Error(f"{path} holds no audio files" + f", only {_unread(path, others)}" * bool(others))
    _note_unread(path, others)
    return [*clips]


def _checked_array(array: Array) -> Array:
    if array.ndim not in (1, 2) or not (array.dtype == np.int16 or array.dtype.kind == "f"):
        raise Vox54Error(f"samples must be a 1-D or 2-D array of int16 or floats, not {array.ndim}-D {array.dtype}")
    return array


def _sources(audio: object) -> Iterator[Source]:
    if isinstance(audio, Recording):
        for source in _sources(audio.audio):
            yield source if isinstance(source, Recording) else replace(audio, audio=source)
    elif isinstance(audio, str | os.PathLike):
        yield from _at(audio)
    elif isinstance(audio, np.ndarray):
        yield _checked_array(audio)
    elif isinstance(audio, Piped):
        yield audio
    elif isinstance(audio, io.BufferedIOBase | io.RawIOBase):
        yield Piped.of(audio, name_of(audio))  # type: ignore[arg-type]
    elif isinstance(audio, Iterable) and not isinstance(audio, bytes | bytearray | io.IOBase):
        for item in audio:
            yield from _sources(item)
    else:
        raise Vox54Error(f"audio must be a path, an array, a binary file or a list of those, not {reprlib.repr(audio)}")


def find(audio: Audio) -> list[Source]:
    """Each recording once: files and arrays as given, and the audio files in and below folders. Pipes are read now."""
    sources: dict[object, Source] = {}
    for source in _sources(audio):
        path = path_behind(source)
        sources[(path.resolve(), unwrapped(source)[1].channel) if path else len(sources)] = source
    if not sources:
        raise Vox54Error("no audio was given")
    return list(sources.values())


def speakers_in(folder: PathLike) -> dict[str, list[Path]]:
    """The audio files of each subfolder that has some, by its name."""
    path, layout = path_of("a folder", folder), "one subfolder of audio files for each speaker"
    if path.is_file():
        raise Vox54Error(f"{path} is a file; give a folder that holds {layout}")
    if not path.is_dir():
        raise Vox54Error(f"no such folder: {os.fspath(folder)!r}")
    entries = sorted(filter(_visible, path.iterdir()))
    found = {entry.name: _files_in(entry) for entry in entries if entry.is_dir()}
    if not (speakers := {name: clips for name, (clips, _) in found.items() if clips}):
        raise Vox54Error(f"{folder} must hold {layout}")
    _note_unread(path, [other for _, others in found.values() for other in others])
    if loose := [entry for entry in entries if entry.suffix.lower() in SUFFIXES and entry.is_file()]:
        log.warning("in %s, in no speaker's subfolder and so not read: %s", describe(path), _unread(path, loose))
    return speakers
