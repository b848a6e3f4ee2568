"""Asks which processor, compiler and libraries a timing is made with."""

import os
import platform
import re
import shlex
import subprocess
import sysconfig
from importlib.metadata import version
from pathlib import Path

from threadpoolctl import threadpool_info

from tools.pages import Figures
from tools.tables import Table

LIBRARIES = (
    "numpy",
    "scipy",
    "torch",
    "faiss-cpu",
    "librosa",
    "python_speech_features",
    "cmsisdsp",
    "scikit-learn",
    "hmmlearn",
)


def machine() -> Figures:
    """The processor as Linux describes it, the cores that this process may use, and the compiler that Python calls."""
    description = Path("/proc/cpuinfo").read_text(encoding="utf-8")
    fields = dict(re.findall(r"^(.+?)\s*: (.*)$", description, re.MULTILINE))
    details = [f"{key} {fields[key]}" for key in ("cpu family", "model") if key in fields]
    details += ["in a virtual machine"] * ("hypervisor" in fields.get("flags", ""))
    compiler = shlex.split(os.environ.get("CC") or sysconfig.get_config_var("CC"))
    rows = [
        ("Processor", ", ".join([fields.get("model name", platform.machine()), *details])),
        ("Cores", len(os.sched_getaffinity(0))),
        ("C compiler", subprocess.check_output([*compiler, "--version"], text=True).splitlines()[0]),
        ("Python", platform.python_version()),
    ]
    return {"machine": Table.of(["Machine", "As it reports itself"], rows)}


def libraries() -> Figures:
    """The versions of the libraries in the contests, and the kernels that their BLAS chose for this processor."""
    kernels = sorted({pool["architecture"] for pool in threadpool_info() if pool.get("architecture")})
    rows = [*((name, version(name)) for name in LIBRARIES), ("BLAS kernels", ", ".join(kernels))]
    return {"libraries": Table.of(["Library", "Version"], rows)}
