"""What the files of results share: how they name their data and the release, and how they are written."""

import csv
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from importlib import metadata
from pathlib import Path
from typing import IO

from vox54.audio.finding import describe
from vox54.base.arguments import PathLike, path_of
from vox54.base.errors import Vox54Error


def version() -> str:
    """That of vox54."""
    return metadata.version("vox54")


def described(**paths: PathLike) -> str:
    """The data that some results rest on, as each path was given."""
    return "; ".join(f"{role} {describe(Path(os.fspath(path)))}" for role, path in paths.items())


def as_text(cell: str) -> str:
    """The cell, marked as text if it starts like a formula, which a spreadsheet would run."""
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell


@contextmanager
def _written(path: PathLike) -> Iterator[IO[str]]:
    try:
        with path_of("a file", path).open("w", encoding="utf-8", errors="surrogateescape", newline="") as file:
            yield file
    except OSError as error:
        raise Vox54Error(f"cannot write {path}: {error.strerror}") from error


def write_text(path: PathLike, text: str) -> None:
    """Writes it as UTF-8."""
    with _written(path) as file:
        file.write(text)


def write_csv(path: PathLike, header: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    """Writes a table, whose text stays text in a spreadsheet."""
    with _written(path) as file:
        (writer := csv.writer(file)).writerow(header)
        writer.writerows([as_text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
