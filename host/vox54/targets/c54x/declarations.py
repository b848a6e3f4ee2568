"""The core's own headers as cffi reads them, for the sizes and offsets of their structs on the C54x."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from cffi import FFI

from vox54.core.native import CONSTANTS
from vox54.targets.c54x.layout import layout_of
from vox54.targets.sources import DSP

ONE_LANE = """
    #define FX_LANES 1
    typedef short fx_word;
    typedef int32_t fx_long, fx_ulong, fx_longs;
    typedef fx_word fx_pairs[2];
"""


def _declared(last_header: str, limits: Mapping[str, int]) -> FFI:
    constants = {f"VOX54_{name}": value for name, value in vars(CONSTANTS).items()} | dict(limits)
    headers = "include/vox54_data.h", "include/vox54_state.h", last_header
    lines = [line for header in headers for line in (DSP / header).read_text(encoding="utf-8").splitlines()]
    ffi = FFI()
    ffi.cdef(ONE_LANE + "".join(f"#define {name} {value}\n" for name, value in constants.items()))
    ffi.cdef("\n".join(line for line in lines if not line.startswith("#")))
    return ffi


def state_words(limits: Mapping[str, int]) -> dict[str, int]:
    """The words of the portable C's verifier, resampler and claim, given the macros of a vox54_limits.h by name."""
    ffi = _declared("include/vox54_portable.h", limits)
    return {name: layout_of(ffi.typeof(f"vox54_{name}")).words for name in ("verifier", "resampler", "claim")}


@cache
def _with_assembly() -> FFI:
    return _declared("c54x/asm/vox54_c54x.h", {})


def assembly_type(name: str) -> Any:
    """The cffi type of a struct, such as "vox54_claim", as a build with the assembly declares it."""
    return _with_assembly().typeof(name)
