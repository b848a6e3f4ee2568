"""Builds `vox54._native` and `vox54._simulator` with cffi, from the real headers.

Paths are relative to the project's root.
"""

import re
import sys
from pathlib import Path

from cffi import FFI

FOLDERS = ["fixedpoint", "dsp", "dsp/include", "bindings"]
CONSTANTS = "dsp/include/vox54_constants.h", "dsp/include/vox54_limits.h", "fixedpoint/fx_polynomials.h"

# Python's own flags include -fwrapv, which the C does not need and which slows its loops. Aligning the functions
# keeps a loop's speed from depending on the size of the code before it.
FLAGS = [] if sys.platform == "win32" else ["-O3", "-g0", "-fno-wrapv", "-falign-functions=64"]


def declarations(header: str) -> str:
    """The text of a header without its preprocessor lines, as cffi takes it."""
    return re.sub(r"^#.*$", "", Path(header).read_text(encoding="utf-8"), flags=re.MULTILINE)


core = FFI()
core.cdef("typedef int16_t fx_word; typedef int32_t fx_long; typedef uint32_t fx_ulong;")
core.cdef(declarations("dsp/include/vox54_data.h"))
core.cdef(declarations("dsp/link/vox54_hooks.h"))
core.cdef(declarations("bindings/backend.h"))
core.cdef("""extern "Python" {
    void hook_send(void *, int); int hook_receive(void *); fx_ulong hook_count(void *); void hook_prompt(void *);
    const fx_word *hook_read(void *, int *); void hook_unlock(void *);
    void hook_show(void *, const fx_word *, int);
}""")
for header in CONSTANTS:  # only the names are read here: the compiler supplies each value
    for name in re.findall(r"^#define (\w+) ", Path(header).read_text(encoding="utf-8"), flags=re.MULTILINE):
        core.cdef(f"#define {name} ...")
core.cdef("typedef enum { VOX54_ACCEPT, VOX54_REJECT, VOX54_NO_SPEECH, ... } vox54_verdict;")
core.set_source(
    "vox54._native",
    '#include "backend.h"\n#include "vox54_stages.h"',
    sources=sorted(path.as_posix() for path in Path("bindings").glob("*.c")),
    depends=sorted(path.as_posix() for folder in FOLDERS for path in Path(folder).rglob("*.[ch]")),
    include_dirs=FOLDERS,
    extra_compile_args=FLAGS,
)

simulator = FFI()
simulator.cdef(declarations("dsp/c54x/simulator/c54x.h"))
simulator.set_source(
    "vox54._simulator",
    '#include "c54x.h"',
    sources=["dsp/c54x/simulator/c54x.c"],
    depends=sorted(path.as_posix() for path in Path("dsp/c54x/simulator").glob("*.[ch]")),
    include_dirs=["dsp/c54x/simulator"],
    extra_compile_args=FLAGS,
)
