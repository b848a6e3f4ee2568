"""Speaker verification in Q15 fixed point, with the very scores that a TI C54x would give.

`Store` enrols, verifies, guards resources, exports and simulates. `Server` and `Unit` are the ends of the link.
`evaluate` measures error rates, `study` compares them, and `profile` gives the cost on the chip. `mfcc`, `lbg` and
`distortion` work on arrays.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from vox54.access import Levels
from vox54.audio import load
from vox54.cepstra import mfcc
from vox54.codebooks import distortion, lbg
from vox54.errors import NotEnoughSpeechError, Vox54Error
from vox54.feature_files import Features, features
from vox54.ledger import Attempt
from vox54.live import Microphone, Pipe
from vox54.store import Calibration, Enrolment, Entry, Store
from vox54.verifier import Identification, Result, Verifier

if TYPE_CHECKING:
    from vox54.background import build_background
    from vox54.c54x.profiling import Profile, profile
    from vox54.c54x.programs import Run, run_program
    from vox54.c54x.simulation import Simulation
    from vox54.checking import Check, check
    from vox54.evaluation import Evaluation, evaluate
    from vox54.export import export_recorder
    from vox54.link.server import Server
    from vox54.link.unit import Unit, Visit
    from vox54.studies import study
    from vox54.studies.results import Study

# These load on first use, so that `vox54 verify` does not wait for them.
_LAZY = {
    "build_background": "background",
    "Check": "checking",
    "check": "checking",
    "Evaluation": "evaluation",
    "evaluate": "evaluation",
    "Profile": "c54x.profiling",
    "profile": "c54x.profiling",
    "Run": "c54x.programs",
    "run_program": "c54x.programs",
    "Simulation": "c54x.simulation",
    "export_recorder": "export",
    "Server": "link.server",
    "Unit": "link.unit",
    "Visit": "link.unit",
    "Study": "studies.results",
    "study": "studies",
}

__all__ = [
    "Attempt",
    "Calibration",
    "Check",
    "Enrolment",
    "Entry",
    "Evaluation",
    "Features",
    "Identification",
    "Levels",
    "Microphone",
    "NotEnoughSpeechError",
    "Pipe",
    "Profile",
    "Result",
    "Run",
    "Server",
    "Simulation",
    "Store",
    "Study",
    "Unit",
    "Verifier",
    "Visit",
    "Vox54Error",
    "build_background",
    "check",
    "distortion",
    "evaluate",
    "export_recorder",
    "features",
    "lbg",
    "load",
    "mfcc",
    "profile",
    "run_program",
    "study",
]


def __getattr__(name: str) -> object:
    if name not in _LAZY:
        raise AttributeError(f"module 'vox54' has no attribute {name!r}")
    return getattr(import_module(f"vox54.{_LAZY[name]}"), name)
