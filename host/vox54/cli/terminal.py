"""The one place where the commands print."""

import logging
import os
import sys
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import click

from vox54.base.names import printable
from vox54.base.notes import log


def say(lines: Iterable[str], *, err: bool = False) -> bool:
    """Prints lines with their control codes spelt out, since they can hold any file's name."""
    return write("".join(printable(line) + "\n" for line in lines), err=err)


def write(text: str, *, err: bool = False) -> bool:
    """Prints text as it is. Returns False if it finds the pipe closed, which must not change the exit status."""
    try:
        click.echo(text, nl=False, err=err)
    except BrokenPipeError:
        with open(os.devnull, "wb") as nowhere:  # noqa: PTH123
            os.dup2(nowhere.fileno(), (sys.stderr if err else sys.stdout).fileno())  # for Python's last flush
        return False
    return True


class LogHandler(logging.Handler):
    """Prints each record of a log as one line of standard error, in this format. It leaves out a repeated line."""

    def __init__(self, layout: str) -> None:
        super().__init__()
        self.setFormatter(logging.Formatter(layout))
        self._latest = deque[str](maxlen=100)

    def emit(self, record: logging.LogRecord) -> None:
        """A log that cannot be written, as on a full disk, stops no door."""
        try:
            if (line := self.format(record)) not in self._latest:
                self._latest.append(line)
                say([line], err=True)
        except OSError:
            self.handleError(record)


@contextmanager
def printing(handler: LogHandler, level: int = logging.WARNING) -> Iterator[None]:
    """In the block, the notes of vox54 from this level up go to this handler in place of its others."""
    handlers, earlier, log.handlers = log.handlers, log.level, [handler]
    log.setLevel(level)
    try:
        yield
    finally:
        log.handlers = handlers
        log.setLevel(earlier)
