"""Export to C, with one package for each family of chips. This is the register of those chips.

A family's package is imported only when one of its chips is asked for, so that `vox54 verify` does not wait for it.
"""

from importlib import import_module
from typing import TYPE_CHECKING, cast

from vox54.base.errors import Vox54Error

if TYPE_CHECKING:
    from vox54.targets.base import SimulatedTarget, Target

C54X = "c5402", "c5416"  # which vox54 simulates, and Code Composer Studio builds for
CCS_RELEASES = "3.1", "3.3"  # the last is the default
_MODULES = dict.fromkeys(C54X, "c54x.target") | {"cortex-m4": "cortex_m.target"}  # each has a dict TARGETS, by name
NAMES = tuple(_MODULES)
DEFAULT = "c5416"


def target_named(name: str) -> "Target":
    """The chip that `--target` calls `name`. An unknown name raises a Vox54Error that lists the known ones."""
    if not isinstance(name, str) or name not in _MODULES:
        raise Vox54Error(f"the target must be {' or '.join(NAMES)}, not {name!r}")
    return import_module(f"{__name__}.{_MODULES[name]}").TARGETS[name]


def simulated_target(name: str) -> "SimulatedTarget":
    """Likewise, but it refuses a chip that vox54 does not simulate."""
    target = target_named(name)
    if name not in C54X:
        raise Vox54Error(f"only the {' and the '.join(C54X)} are simulated; export for the {name}, and `make emulate`")
    return cast("SimulatedTarget", target)
