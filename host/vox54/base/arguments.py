"""Checks of what users pass in. Each raises a `Vox54Error` that quotes the bad value."""

import os
import reprlib
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TypeAlias, TypeVar, cast

import numpy as np

from vox54.base.errors import Vox54Error

PathLike: TypeAlias = str | os.PathLike[str]
Item = TypeVar("Item", bound=PathLike)


def path_of(name: str, value: PathLike) -> Path:
    """The value as a path."""
    if not isinstance(value, str | os.PathLike) or not isinstance(text := os.fspath(value), str) or "\0" in text:
        raise Vox54Error(f"{name} must be a path, not {reprlib.repr(value)}")
    return Path(value)


def text_of(name: str, value: str) -> str:
    """The value, once it is known to be text."""
    if not isinstance(value, str):
        raise Vox54Error(f"{name} must be text, not {reprlib.repr(value)}")
    return value


def listed(name: str, value: Item | Iterable[Item]) -> list[Item]:
    """One name or path, or several, as a list."""
    items = [value] if isinstance(value, str | os.PathLike) or not isinstance(value, Iterable) else list(value)
    if not all(isinstance(item, str | os.PathLike) for item in items):
        raise Vox54Error(f"{name} must be text or a list of texts, not {reprlib.repr(value)}")
    return cast(list[Item], items)


def require_range(name: str, value: object, low: float, high: float, *, whole: bool = True) -> None:
    """Refuses a value outside `low` to `high`, both included, or one that is not a number of the right kind."""
    kinds = (int, np.integer) if whole else (int, float, np.number)
    if isinstance(value, bool) or not isinstance(value, kinds) or not low <= value <= high:
        kind = "a whole number" if whole else "a number"
        raise Vox54Error(f"{name} must be {kind} from {low:g} to {high:g}, not {value!r}")


def whole_number(name: str, value: int, low: int, high: int) -> int:
    """The value as a Python int, once it is in range. SQLite would take one of NumPy's for a blob."""
    require_range(name, value, low, high)
    return int(value)


def require_choice(name: str, value: object, choices: Sequence[str]) -> None:
    """Refuses a value that is not among the choices."""
    if not isinstance(value, str) or value not in choices:
        raise Vox54Error(f"{name} must be one of {', '.join(choices)}, not {value!r}")
