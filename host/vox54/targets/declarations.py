"""The core's own headers as cffi reads them, for the sizes and offsets of their structs on a chip."""

from collections.abc import Mapping
from typing import Any

from cffi import FFI

from vox54.core.native import CONSTANTS
from vox54.targets.sources import DSP

ONE_LANE = """
    #define FX_LANES 1
    typedef short fx_word;
    typedef int32_t fx_long, fx_ulong, fx_longs;
    typedef fx_word fx_pairs[2];
"""


def declared(last_header: str, limits: Mapping[str, int]) -> FFI:
    """The core's types with one lane, and those of a header in dsp/. `limits` has the macros of a vox54_limits.h."""
    constants = {f"VOX54_{name}": value for name, value in vars(CONSTANTS).items()} | dict(limits)
    headers = "include/vox54_data.h", "include/vox54_state.h", last_header
    lines = [line for header in headers for line in (DSP / header).read_text(encoding="utf-8").splitlines()]
    ffi = FFI()
    ffi.cdef(ONE_LANE + "".join(f"#define {name} {value}\n" for name, value in constants.items()))
    ffi.cdef("\n".join(line for line in lines if not line.startswith("#")))
    return ffi


def state_types(limits: Mapping[str, int]) -> dict[str, Any]:
    """The cffi types of the portable C's verifier, resampler and claim."""
    ffi = declared("include/vox54_portable.h", limits)
    return {name: ffi.typeof(f"vox54_{name}") for name in ("verifier", "resampler", "claim")}
