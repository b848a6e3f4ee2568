"""`vox54 profile`: builds the firmware with Arm's GCC, and counts its instructions and its memory in qemu."""

import os
import re
import shutil
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from vox54.base.arrays import Array, Words
from vox54.base.errors import Vox54Error
from vox54.core import native
from vox54.frontend.resampling import filter_struct
from vox54.systems.system import System
from vox54.targets.base import Options
from vox54.targets.cortex_m.project import SOURCES, recording_words, render
from vox54.targets.export import write_project
from vox54.targets.results import EmulatedProfile
from vox54.targets.sources import core_sources
from vox54.verification.speakers import Speaker, without_threshold

NAME = "cortex-m4"
TOOLS = "make", "arm-none-eabi-gcc", "qemu-system-arm"
REST = "score and control"
STAGES = {  # the functions that are timed, none of which calls another
    "resampler": ["resample"],
    "dc": ["fill_frames", "remove_dc"],
    "window": ["window"],
    "fft": ["power_spectrum"],
    "tones": ["remove_tones"],
    "mel": ["log_mel", "mask"],
    "cepstrum": ["cepstrum"],
    "lpc": ["predict"],
    "speech": ["remember", "run_vad", "compare_sounds"],
    "features": ["keep_bands", "make_vector"],
    "search": ["find_nearest", "find_shortlist"],
    "network": ["convolve"],
}


def _timed(system: System) -> dict[str, str]:
    """The stage of each function that this recipe's core has."""
    text = "".join(path.read_text(encoding="utf-8") for path in core_sources(system.recipe) if path.suffix == ".c")
    named = {f"vox54_{name}": stage for stage, names in STAGES.items() for name in names}
    return {name: stage for name, stage in named.items() if re.search(rf"^VOX54_API [\w ]+ {name}\(", text, re.M)}


def _make(folder: Path, *arguments: str) -> list[str]:
    """The user's own flags would change what is measured."""
    command = "make", "-s", f"-j{os.cpu_count()}", "-f", "profile.mak", *arguments
    done = subprocess.run(command, cwd=folder, env={"PATH": os.environ["PATH"]}, capture_output=True, text=True)
    if done.returncode:
        cause = max(done.stderr.splitlines(), key=lambda line: "error" in line)
        raise Vox54Error(f"the firmware for the {NAME} failed to build or run: {cause}")
    return done.stdout.splitlines()


@dataclass(frozen=True)
class Built:
    """The firmware for a system's largest model, in a scratch folder."""

    speaker: Speaker
    codec_rate: int
    folder: Path
    report: list[str]  # the compiler, and the two lines that `size` prints

    def _emulate(self, program: str) -> tuple[Array, list[int]]:
        *rows, last = (list(map(int, line.split())) for line in _make(self.folder, "emulate", f"PROGRAM={program}"))
        return np.array(rows), last

    def profile(self, samples: Words) -> EmulatedProfile:
        """Counts one attempt on int16 samples at the codec's rate. It raises a Vox54Error unless it gets our score."""
        samples.astype("<i2").tofile(self.folder / "codec.raw")
        (whole, (status, score_q10, heard, stack)), (staged, _) = map(self._emulate, ("whole", "staged"))

        resampling_filter = filter_struct(self.codec_rate, (system := self.speaker.system).rate)
        session = native.Session(system.struct, [self.speaker.model])
        session.listen(native.resample(resampling_filter, samples[:heard]))
        if [(status, score_q10)] != session.outcomes()[["verdict", "score_q10"]].tolist():
            raise Vox54Error(f"the firmware for the {NAME} does not give the PC's score; try another compiler")

        totals, timed = whole[:, 0], list(_timed(system).values())
        stages = Counter[str]()
        for stage, count in zip(timed, staged[totals.argmax(), 1:].tolist(), strict=True):
            stages[stage] += count
        stages[REST] = int(totals.max()) - stages.total()
        of_speech = staged[:, 1 + list(_timed(system)).index("vox54_make_vector")] > 0
        code, data, variables = map(int, self.report[2].split()[:3])
        return EmulatedProfile(
            NAME,
            system.recipe.name,
            self.report[0],
            int(totals.max()),
            round(totals[of_speech].mean()),
            dict(+stages),
            code + data,
            data + variables,
            2 * recording_words(system, resampling_filter, 1, None),
            stack,
        )


@contextmanager
def built(system: System, options: Options) -> Iterator[Built]:
    """Exports and builds the firmware, and removes it afterwards."""
    if missing := [tool for tool in TOOLS if not shutil.which(tool)]:
        raise Vox54Error(
            f"profiling the {NAME} needs {missing[0]}; on Debian, install make, gcc-arm-none-eabi,"
            " libnewlib-arm-none-eabi and qemu-system-arm"
        )
    speaker = without_threshold("speaker", system, system.largest_parameters())
    with tempfile.TemporaryDirectory() as scratch:
        write_project(folder := Path(scratch), [speaker], NAME, options)
        shutil.copy(SOURCES / "board_profile.c", folder)
        (folder / "profile.mak").write_text(render("profile.mak", functions=_timed(system)), encoding="utf-8")
        yield Built(speaker, options.codec_rate or system.rate, folder, _make(folder, "built"))
