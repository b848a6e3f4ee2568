"""Checks of what users pass in. Each raises a `Vox54Error` that quotes the bad value."""

import os
from collections.abc import Sequence
from typing import TypeAlias

import numpy as np

from vox54.base.errors import Vox54Error

PathLike: TypeAlias = str | os.PathLike[str]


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
    if value not in choices:
        raise Vox54Error(f"{name} must be one of {', '.join(choices)}, not {value!r}")
