"""Counts instructions on Arm processors under qemu, and writes docs/results/arm.md."""

from pathlib import Path

from tools.benchmarks.cortex_m import cmsis, recipes
from tools.benchmarks.neon import neon
from tools.pages import Page

PAGE = Page(Path(__file__).with_name("arm.md.jinja"), "make arm", [recipes, cmsis, neon])

if __name__ == "__main__":
    PAGE.main()
