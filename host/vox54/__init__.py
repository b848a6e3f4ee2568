"""Speaker verification in Q15 fixed point, with the very scores that a TI C54x would give.

`Store` enrols, verifies, guards resources, exports and simulates. `Server` and `Unit` are the ends of the link.
`evaluate` measures error rates, `study` compares them, and `profile` gives the cost on the chip. `mfcc`, `stages`,
`lbg` and `distortion` work on arrays.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from vox54.access.control import Invited, Levels, Prompt
from vox54.audio.finding import Recording
from vox54.audio.live import Microphone, Pipe
from vox54.audio.recordings import load
from vox54.base.errors import NotEnoughSpeechError, Vox54Error
from vox54.evaluation.feature_files import Features, features
from vox54.frontend.mfcc import mfcc
from vox54.storage.access_tables import Attempt
from vox54.storage.database import Entry
from vox54.storage.transfers import Import
from vox54.store import Store
from vox54.training.codebooks import Clustering, distortion, lbg
from vox54.verification.identification import Identification
from vox54.verification.verifier import Result, Verifier

if TYPE_CHECKING:
    from vox54.access.link.server import Server
    from vox54.access.link.unit import Unit, Visit
    from vox54.evaluation.checking import Check, check
    from vox54.evaluation.listed import ListEvaluation, evaluate_trials
    from vox54.evaluation.prompted import PromptedRates, evaluate_digits
    from vox54.evaluation.stages import Stages, stages
    from vox54.evaluation.studies import study
    from vox54.evaluation.studies.results import Study
    from vox54.evaluation.trials import Evaluation, evaluate
    from vox54.storage.calibrating import Calibration
    from vox54.storage.enrolling import Enrolment
    from vox54.targets.codebook_header import write_codebook
    from vox54.targets.export import export_recorder
    from vox54.targets.measuring import profile, run_program
    from vox54.targets.results import EmulatedProfile, Profile, Run, Simulation
    from vox54.verification.background import build_background
    from vox54.verification.embeddings import embed
    from vox54.verification.validation import Quality

# These load on first use, so that `vox54 verify` does not wait for them.
_LAZY = {
    "build_background": "verification.background",
    "Calibration": "storage.calibrating",
    "Enrolment": "storage.enrolling",
    "Quality": "verification.validation",
    "Check": "evaluation.checking",
    "check": "evaluation.checking",
    "Evaluation": "evaluation.trials",
    "evaluate": "evaluation.trials",
    "ListEvaluation": "evaluation.listed",
    "evaluate_trials": "evaluation.listed",
    "Stages": "evaluation.stages",
    "stages": "evaluation.stages",
    "embed": "verification.embeddings",
    "write_codebook": "targets.codebook_header",
    "PromptedRates": "evaluation.prompted",
    "evaluate_digits": "evaluation.prompted",
    "EmulatedProfile": "targets.results",
    "Profile": "targets.results",
    "profile": "targets.measuring",
    "Run": "targets.results",
    "run_program": "targets.measuring",
    "Simulation": "targets.results",
    "export_recorder": "targets.export",
    "Server": "access.link.server",
    "Unit": "access.link.unit",
    "Visit": "access.link.unit",
    "Study": "evaluation.studies.results",
    "study": "evaluation.studies",
}

__all__ = [
    "Attempt",
    "Calibration",
    "Check",
    "Clustering",
    "EmulatedProfile",
    "Enrolment",
    "Entry",
    "Evaluation",
    "Features",
    "Identification",
    "Import",
    "Invited",
    "Levels",
    "ListEvaluation",
    "Microphone",
    "NotEnoughSpeechError",
    "Pipe",
    "Profile",
    "Prompt",
    "PromptedRates",
    "Quality",
    "Recording",
    "Result",
    "Run",
    "Server",
    "Simulation",
    "Stages",
    "Store",
    "Study",
    "Unit",
    "Verifier",
    "Visit",
    "Vox54Error",
    "build_background",
    "check",
    "distortion",
    "embed",
    "evaluate",
    "evaluate_digits",
    "evaluate_trials",
    "export_recorder",
    "features",
    "lbg",
    "load",
    "mfcc",
    "profile",
    "run_program",
    "stages",
    "study",
    "write_codebook",
]


def __getattr__(name: str) -> object:
    if name not in _LAZY:
        raise AttributeError(f"module 'vox54' has no attribute {name!r}")
    return getattr(import_module(f"vox54.{_LAZY[name]}"), name)
