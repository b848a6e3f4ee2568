"""The sizes and the types of the core's structs on the C54x."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from cffi import FFI

from vox54.targets.c54x.layout import layout_of
from vox54.targets.declarations import declared, state_types


def state_words(limits: Mapping[str, int]) -> dict[str, int]:
    """The words of the portable C's verifier, resampler and claim, given the macros of a vox54_limits.h by name."""
    return {name: layout_of(ctype).words for name, ctype in state_types(limits).items()}


@cache
def _with_assembly() -> FFI:
    return declared("c54x/asm/vox54_c54x.h", {})


def assembly_type(name: str) -> Any:
    """The cffi type of a struct, such as "vox54_claim", as a build with the assembly declares it."""
    return _with_assembly().typeof(name)
