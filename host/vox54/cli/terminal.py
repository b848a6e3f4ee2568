"""The one place where the commands print."""

import logging
import os
import sys
from collections.abc import Iterable

import click

from vox54.base.names import printable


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
    """Prints each record of a log as one line of standard error."""

    def emit(self, record: logging.LogRecord) -> None:
        """A log that cannot be written, as on a full disk, stops no door."""
        try:
            say([self.format(record)], err=True)
        except OSError:
            self.handleError(record)
