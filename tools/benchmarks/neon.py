"""Counts the instructions of the host's back ends for 64-bit Arm, from qemu's log of the blocks that it runs."""

import subprocess
import tempfile
from collections import Counter
from functools import partial
from pathlib import Path

import vox54
from tools.pages import Figures
from tools.sets import READ, ROOT
from tools.tables import Table, quoted
from vox54.base.arrays import Array
from vox54.base.parallel import each
from vox54.core.structs import Struct
from vox54.recipes.analysis import Analysis, analysis_struct
from vox54.systems.system import System
from vox54.targets.csource import definition

JOBS = "mfcc", "distortion", "neural"
SIZE, SAMPLES = 128, 12000
FLAGS = "-O3", "-fno-wrapv", *(f"-I{ROOT / folder}" for folder in ("fixedpoint", "dsp", "dsp/include", "bindings"))


def _arrays() -> str:
    speech, system = vox54.load(min((READ / "enroll").glob("*/*")), to_rate=12000), System.named("neural")
    vectors = vox54.mfcc(speech)
    values: dict[str, Struct | Array] = {
        "samples": speech[SAMPLES : 2 * SAMPLES],
        "vectors": vectors[:1000],
        "codebook": vox54.lbg(vectors, SIZE),
        "analysis": analysis_struct(Analysis()),
        "recipe": system.struct,
        "model": system.largest_model(),
    }
    lines = f"#define SIZE {SIZE}", f"#define WIDTH {vectors.shape[1]}", *(definition(*item) for item in values.items())
    return "\n".join(lines)


def _instructions(program: Path, backend: int, job: int) -> int:
    """The log lists each block once as it is translated, and then gives its address whenever it runs."""
    command = "qemu-aarch64", "-d", "in_asm,exec,nochain", program, str(backend), str(job)
    sizes, runs, listed = dict[bytes, int](), Counter[bytes](), 0
    with subprocess.Popen(command, stderr=subprocess.PIPE) as emulator:
        for line in emulator.stderr or ():
            if line.startswith(b"Trace"):
                runs[line] += 1
                if listed:
                    sizes[line], listed = listed, 0
            else:
                listed += line.startswith(b"0x")
    if emulator.returncode:
        raise subprocess.CalledProcessError(emulator.returncode, command)
    return sum(sizes[line] * count for line, count in runs.items())


def neon() -> Figures:
    """Thousands of instructions for each job, less those of starting the program."""
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "arrays.h").write_text(_arrays(), encoding="utf-8")
        sources, program = [Path(__file__).with_name("backends.c"), *ROOT.glob("bindings/*.c")], Path(scratch, "run")
        subprocess.run(
            ["aarch64-linux-gnu-gcc", "-static", *FLAGS, f"-I{scratch}", *sources, "-o", program], check=True
        )
        start, rows = _instructions(program, 0, 0), []
        for job, name in enumerate(JOBS, 1):
            portable, lanes = (n - start for n in each(partial(_instructions, program, job=job), (0, 1), "Emulating"))
            rows.append([*quoted(name), f"{portable // 1000:,}", f"{lanes // 1000:,}", f"{lanes / portable:.2f}"])
    return {"neon": Table.of(["Job", "portable", "neon", "Ratio"], rows)}
