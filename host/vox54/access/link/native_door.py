"""Runs the C of a door unit, with a Python object as its board."""

from typing import Any, Protocol

import numpy as np

from vox54._native import ffi, lib
from vox54.base.arrays import Words
from vox54.core import native
from vox54.core.structs import Struct

HOOKS = "send", "receive", "count", "prompt", "read", "unlock", "show"


class Board(Protocol):
    """The hooks of dsp/link/vox54_hooks.h."""

    def send(self, byte: int) -> None:
        """Sends one byte to the server."""

    def receive(self) -> int:
        """The next byte from the server, or -1 once the wait for it is over."""

    def count(self) -> int:
        """A number that is higher than ever before."""

    def prompt(self) -> None:
        """Asks the person to speak."""

    def read(self) -> Words:
        """The next int16 samples at the recipe's rate, or none at their end."""

    def unlock(self) -> None:
        """Opens the lock."""

    def show(self, digits: list[int]) -> None:
        """Shows the digits that the person is to say."""


class _Context:
    """An exception cannot pass through C. So it is kept, and from then on every hook fails, which ends the attempt."""

    def __init__(self, board: Board) -> None:
        self.board = board
        self.error: BaseException | None = None
        self.samples: Any = None  # while C reads them

    def call(self, hook: str, failure: Any, *arguments: object) -> Any:
        try:
            return failure if self.error else getattr(self.board, hook)(*arguments)
        except BaseException as error:
            self.error = error
            return failure


def _define(hook: str, failure: int | None) -> None:
    @ffi.def_extern(f"hook_{hook}", failure)  # type: ignore[untyped-decorator]
    def call(handle: Any, *arguments: int) -> int | None:
        result = ffi.from_handle(handle).call(hook, failure, *arguments)
        return None if failure is None else result


def _read(handle: Any, count: Any) -> Any:
    context, count[0] = ffi.from_handle(handle), -1
    if (samples := context.call("read", None)) is not None:
        context.samples, count[0] = ffi.from_buffer("fx_word[]", np.ascontiguousarray(samples, np.int16)), len(samples)
    return context.samples or ffi.NULL


def _show(handle: Any, digits: Any, count: int) -> None:
    ffi.from_handle(handle).call("show", None, ffi.unpack(digits, count))


for _hook, _failure in {"send": None, "receive": -1, "count": 0, "prompt": None, "unlock": None}.items():
    _define(_hook, _failure)
ffi.def_extern("hook_read")(_read)
ffi.def_extern("hook_show")(_show)


def attempt(board: Board, recipe: Struct, unit_id: int, key: bytes, room: tuple[int, int, int], name: str) -> int:
    """Runs one attempt, and returns the vox54_door_status. `room` counts the words, longs and samples to allocate."""
    context = _Context(board)
    handle, (words, longs, samples) = ffi.new_handle(context), room
    pointers = {
        "hooks": ffi.new(
            "vox54_hooks *", {"context": handle, **{hook: getattr(lib, f"hook_{hook}") for hook in HOOKS}}
        ),
        "key": ffi.new("fx_word[]", list(key)),
        "words": ffi.new("fx_word[]", words),
        "longs": ffi.new("fx_long[]", longs),
        "take": ffi.new("fx_word[]", samples),
    }
    sizes = {"word_room": words, "long_room": longs, "take_room": samples}
    setup = ffi.new("vox54_setup *", {"recipe": recipe.pointer, "id": unit_id, **pointers, **sizes})
    status = native.attempt(setup, name.replace("\0", "\1").encode(errors="replace"))
    if context.error:
        raise context.error
    return status
