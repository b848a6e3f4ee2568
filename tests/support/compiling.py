"""Builds C for the tests, with warnings as errors and both sanitizers."""

import os
import shutil
import subprocess

from tools.sets import ROOT

CC = os.environ.get("CC", "cc")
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
    assert (done.stderr, done.returncode in statuses) == ("", True), done.stdout
    return done.stdout


def build(program, sources, *flags):
    folders = [f"-I{ROOT / folder}" for folder in ("fixedpoint", "dsp", "dsp/include", "bindings")]
    output_of(CC, "-std=c11", "-Wall", "-Wextra", *SANITIZED, *folders, *flags, *sources, "-o", program)
    return program


def make(folder, flags=SANITIZED):
    return output_of("make", "-s", "-j1", "-C", folder, "CFLAGS=" + " ".join(flags))
