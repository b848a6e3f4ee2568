"""Contenders take turns, and each keeps its best time."""

import os
from collections.abc import Callable
from functools import partial
from typing import TypeAlias

from tools.sets import import_shared
from vox54.core import native

Call: TypeAlias = Callable[[], object]

peers = import_shared("peers")
LENGTHS = {"1 s": 1, "10 s": 10, "10 min": 600, "1 h": 3600}
HEADER = "Fastest peer", *native.BACKENDS


def rounds_for(seconds: int) -> int:
    """How many rounds a race on so many seconds of speech has."""
    return 40 if seconds < 60 else 5 if seconds < 3600 else 1


def in_ms(seconds: float) -> str:
    """The time in milliseconds, to three significant digits."""
    return f"{float(f'{seconds * 1e3:.3g}'):,g}"


def race(ours: Call, theirs: dict[str, Call], rounds: int) -> list[str]:
    """The cells under HEADER: the fastest peer's milliseconds, then each back end's and how many times faster it is."""
    times = dict.fromkeys([*theirs, *native.BACKENDS], float("inf"))
    for _ in range(rounds):
        for name in times:
            os.environ["VOX54_BACKEND"] = "" if name in theirs else name
            native.default_backend.cache_clear()
            native.default_backend()
            call = theirs.get(name, ours)
            times[name] = min(times[name], peers.race({name: call}, 2 if times[name] < 0.01 else 1)[name])
    best = min(theirs, key=times.__getitem__)
    cells = (f"{in_ms(times[backend])} ({times[best] / times[backend]:.1f}x)" for backend in native.BACKENDS)
    return [f"{in_ms(times[best])} ({best})", *cells]


def given(functions: tuple[Callable[..., object], ...], *arguments: object) -> dict[str, Call]:
    """Calls of these functions of peers.py with the arguments, by the name of each one's library."""
    return {function.__name__.partition("_")[2]: partial(function, *arguments) for function in functions}
