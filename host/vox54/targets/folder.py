"""Writes an export's files into its folder, and keeps those that hold models or a key private."""

import errno
import os
import re
from collections.abc import Collection, Mapping
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from vox54.base.errors import Vox54Error

_PRIVATELY = """
# What is built holds the models or a key, so only its owner may read it.
PRIVATELY = $(if $(filter Windows_NT,$(OS)),,umask 077;)
"""
_COMPILING = re.compile(r'^\t(?="?\$\((CC|CL500|HEX500)\))', re.MULTILINE)


def building_privately(text: str) -> str:
    """A makefile, changed so that only its owner can read what it compiles. Any other text stays as it is."""
    changed, count = _COMPILING.subn("\t$(PRIVATELY) ", text)
    return changed + _PRIVATELY if count else text


def starting_points_for(folder: Path, texts: Mapping[str, str]) -> dict[str, str]:
    """Those that the folder lacks, and any makefile there that nobody has edited and that does not build privately."""
    wanted = {}
    for name, text in texts.items():
        path, private = folder / name, building_privately(text)
        if not path.exists() or (private != text and path.is_file() and path.read_bytes() == text.encode()):
            wanted[name] = private
    return wanted


def require_in_step(folder: Path, required: Mapping[str, str]) -> None:
    """Refuses a folder in which a starting point, which is never overwritten, lacks the text that it needs."""
    for name, text in required.items():
        if (folder / name).is_file() and text.encode() not in (folder / name).read_bytes():
            raise Vox54Error(
                f"{folder / name} was written for another target or release, as it has no {text!r};"
                " delete it, or export to another folder"
            )


def write_files(folder: Path, files: Mapping[str, str], private: Collection[str], stale: Collection[str]) -> None:
    """Puts the files in place, and deletes the `stale` ones, only once all are written. A new folder is private."""
    path = folder
    try:
        folder.mkdir(0o700, parents=True, exist_ok=True)
        with ExitStack() as stack:
            for name, text in files.items():
                if (path := folder / name).is_dir():
                    raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR))
                path.parent.mkdir(exist_ok=True)
                _draft(path).unlink(missing_ok=True)
                stack.callback(_draft(path).unlink, missing_ok=True)
                with open(
                    _draft(path), "xb", opener=partial(os.open, mode=0o600 if name in private else 0o666)
                ) as file:
                    file.write(text.encode())
            for path in filter(Path.is_file, (folder / name for name in stale)):
                path.unlink()
            for path in (folder / name for name in files):
                _draft(path).replace(path)
    except OSError as error:
        raise Vox54Error(f"cannot write {path}: {error.strerror}") from error


def _draft(path: Path) -> Path:
    return path.with_name(f".{path.name}.part")
