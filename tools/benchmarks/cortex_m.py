"""Counts the instructions and the memory of the firmware for the Cortex-M4, and those of CMSIS-DSP's MFCC beside it."""

import shutil
import subprocess
import sys
import tempfile
from importlib.metadata import version
from pathlib import Path

import numpy as np

import vox54
from tools.benchmarks.arrays import cmsis_tables
from tools.pages import Figures
from tools.recipes import RECIPES
from tools.sets import READ, ROOT
from tools.tables import Table, quoted
from vox54.core.network import linked
from vox54.systems.system import System
from vox54.targets.base import Options
from vox54.targets.cortex_m.profiling import REST, STAGES, built
from vox54.targets.csource import initialiser

CLIP_STEP = 48
BY_STAGE = "vq", "neural"
CMSIS_PARTS = "BasicMath", "ComplexMath", "FastMath", "Statistics", "Transform"
CMSIS_TYPES = {"dct": "q15_t", "places": "uint32_t", "lengths": "uint32_t", "filters": "q15_t", "window": "q15_t"}


def _clips(rate: int) -> list[np.ndarray]:
    clips = sorted([*READ.glob("test-5s/*/*"), *READ.glob("test-room/*/*")])[::CLIP_STEP]
    return [vox54.load(clip, to_rate=rate) for clip in clips]


def _products(system: System) -> float:
    """Of the network, in the mean frame."""
    layers = [layer for branch in linked(system.struct["shared"]) for layer in linked(branch["layers"])]
    return sum(layer["positions"] * layer["window"] * layer["outputs"] / layer["period"] for layer in layers)


def recipes() -> Figures:
    """Each recipe's worst frame: on the trial clips for those that are given by stage, and else on the test signal."""
    found = {name: [vox54.profile(target="cortex-m4", recipe=name)] for name in RECIPES if name not in BY_STAGE}
    for name in BY_STAGE:
        with built(system := System.named(name), Options()) as firmware:
            found[name] = list(map(firmware.profile, clips := _clips(system.rate)))
    worst = {name: max(found[name], key=lambda run: run.instructions_per_frame) for name in RECIPES}
    means = {name: round(np.mean([run.mean_instructions for run in found[name]])) for name in RECIPES}

    def costs(name: str) -> list[str]:
        run = worst[name]
        sizes = run.flash_bytes, run.ram_bytes - run.recording_bytes, run.recording_bytes, run.stack_bytes
        return [f"{run.instructions_per_frame:,}", f"{means[name]:,}", *(f"{size / 1024:.1f}" for size in sizes)]

    stages = [[stage, *(worst[name].stages.get(stage) for name in BY_STAGE)] for stage in (*STAGES, REST)]
    header = "Recipe", "Worst frame", "Mean frame", "Flash", "RAM", "Recording", "Stack"
    return {
        "recipes": Table.of(header, ([*quoted(name), *costs(name)] for name in RECIPES)),
        "stages": Table.of(
            ["Stage", *quoted(*BY_STAGE)],
            ([stage, *(f"{n:,}" if n else "" for n in counts)] for stage, *counts in stages if any(counts)),
        ),
        "clips": len(clips),
        "products": round(_products(System.named("neural"))),
        "per_product": round(means["neural"] / _products(System.named("neural")), 2),
        "gcc": worst["vq"].compiler.split()[1].rstrip(","),
    }


def _cmsis_source() -> Path:
    """The source archive of the installed release, which pip fetches once."""
    name, folder = f"cmsisdsp-{version('cmsisdsp')}", ROOT / "build/cmsis"
    if not (folder / name).exists():
        wanted = "--no-deps", "--no-binary=cmsisdsp", name.replace("-", "=="), "--dest", folder
        subprocess.run([sys.executable, "-m", "pip", "download", "--quiet", *wanted], check=True)
        shutil.unpack_archive(folder / f"{name}.tar.gz", folder, filter="data")
    return folder / name


def cmsis() -> Figures:
    """The mean instructions for the MFCC of one frame, with the sizes and the rate of `vq-plain`."""
    source, here, rows = _cmsis_source(), Path(__file__).with_name("cmsis"), []
    theirs = [source / f"Source/{part}Functions/{part}Functions.c" for part in CMSIS_PARTS]
    theirs += [source / "Source/MatrixFunctions/arm_mat_vec_mult_q15.c", source / "Source/CommonTables/CommonTables.c"]
    includes = " ".join(f"-I{folder}" for folder in (here, source / "Include", source / "PrivateInclude"))
    tables = (f"static const {CMSIS_TYPES[name]} {name}[] = {initialiser(t)};" for name, t in cmsis_tables().items())
    with tempfile.TemporaryDirectory() as scratch:
        vox54.export_recorder(folder := Path(scratch), target="cortex-m4", recipe="vq-plain")
        (folder / "cmsis_tables.h").write_text("\n".join(tables), encoding="utf-8")
        (folder / "race.c").write_text("".join(f'#include "{path}"\n' for path in (*theirs, here / "race.c")), "utf-8")
        _clips(System.named("vq-plain").rate)[0].tofile(folder / "codec.raw")
        settings = "PROGRAM=race", "QEMU=qemu-system-arm -icount shift=7", f"STRICT=-I. -Ivox54_core {includes}"
        for flags in ("-O3", "-O3 -DARM_MATH_LOOPUNROLL"):
            shutil.rmtree(folder / "build", ignore_errors=True)
            output = subprocess.check_output(["make", "-sj2", "emulate", *settings, f"CFLAGS={flags}"], cwd=folder)
            ours, other = np.loadtxt(output.splitlines()).mean(0)
            rows.append([*quoted(flags), f"{ours:,.0f}", f"{other:,.0f}", f"{ours / other:.2f}"])
    return {"cmsis": Table.of(["Flags", "vox54", "CMSIS-DSP", "Ratio"], rows), "cmsis_version": version("cmsisdsp")}
