"""Export to C, with one package for each family of chips. This is the register of those chips.

A family's package is imported only when one of its chips is asked for, so that `vox54 verify` does not wait for it.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from vox54.base.errors import Vox54Error

if TYPE_CHECKING:
    from vox54.targets.base import Target

_MODULES = {"c5402": "c54x.target", "c5416": "c54x.target"}  # each has a dict TARGETS, by name
NAMES = tuple(_MODULES)
DEFAULT = "c5416"


def target_named(name: str) -> "Target":
    """The chip that `--target` calls `name`. An unknown name raises a Vox54Error that lists the known ones."""
    if name not in _MODULES:
        raise Vox54Error(f"the target must be {' or '.join(NAMES)}, not {name!r}")
    return import_module(f"{__name__}.{_MODULES[name]}").TARGETS[name]
