"""Builds C for the tests, with warnings as errors and both sanitizers."""

import os
import shutil
import subprocess

from tools.sets import ROOT
from vox54.systems.system import System
from vox54.targets.base import Options
from vox54.targets.export import write_project
from vox54.verification.speakers import without_threshold

CC = os.environ.get("CC", "cc")
PARTS = ".", "frontend", "kernels", "matchers", "prompt", "link"
CORE = [path for part in PARTS for path in ROOT.glob(f"dsp/{part}/*.c")]
SANITIZED = ["-O1", "-Werror", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
OTHER_COMPILERS = {"clang": (["clang"], []), "arm": (["aarch64-linux-gnu-gcc", "-static"], ["qemu-aarch64"])}


def other_compiler(needs, name):
    """Its command, and that of the emulator which runs what it makes."""
    compiler, emulator = OTHER_COMPILERS[name]
    needs(all(map(shutil.which, [compiler[0], *emulator])), "clang, gcc-aarch64-linux-gnu and qemu-user")
    return compiler, emulator


def output_of(*command, statuses=(0,)):
    """A sanitizer's finding, or a warning, shows on standard error."""
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (done.stderr, done.returncode in statuses) == ("", True), done.stderr or done.stdout
    return done.stdout


def build(program, sources, *flags):
    folders = [f"-I{ROOT / folder}" for folder in ("fixedpoint", "dsp", "dsp/include", "bindings")]
    output_of(CC, "-std=c11", "-Wall", "-Wextra", *SANITIZED, *folders, *flags, *sources, "-o", program)
    return program


def make(folder, flags=SANITIZED):
    return output_of("make", "-s", "-j1", "-C", folder, "CFLAGS=" + " ".join(flags))


def export_of_the_largest_model(folder, recipe, target=None):
    """It is quicker than enrolling someone."""
    system = System.named(recipe)
    write_project(folder, [without_threshold("one", system, system.largest_parameters())], target, Options())
