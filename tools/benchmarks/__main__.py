"""Times vox54 beside other libraries in one run, and writes docs/results/speed.md."""

import tempfile
from collections.abc import Callable
from functools import cache, wraps
from pathlib import Path

from tools.benchmarks.arrays import arrays
from tools.benchmarks.interfaces import interfaces
from tools.benchmarks.machine import libraries, machine
from tools.benchmarks.matchers import matchers
from tools.benchmarks.racing import peers
from tools.benchmarks.recipes import recipes, simulator
from tools.benchmarks.scale import scale
from tools.pages import Figures, Page, Part
from tools.sets import READ
from vox54.base.arrays import Words


@cache
def _speech() -> Words:
    clips = [clip for part in ("test-15s", "enroll") for clip in sorted((READ / part).glob("*/*"))]
    return peers.load(clips[:250])


def _part(contest: Callable[[Words, Path], Figures], one_core: bool = True) -> Part:
    """The contest, given over an hour of speech and a scratch folder. Once kept to one core, the process stays so."""

    @wraps(contest)
    def run() -> Figures:
        speech = _speech()
        if one_core:
            peers.use_one_core()
        with tempfile.TemporaryDirectory() as scratch:
            return contest(speech, Path(scratch))

    return run


PAGE = Page(
    Path(__file__).with_name("speed.md.jinja"),
    "make bench",
    [machine, _part(scale, one_core=False), *map(_part, (arrays, matchers, interfaces, recipes, simulator)), libraries],
)

if __name__ == "__main__":
    PAGE.main()
