"""Compares this checkout with a released commit, on the stores that it made: docs/results/compatibility.md."""

import json
import re
import shutil
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import zip_longest
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from tools.figures import documented_use
from tools.pages import Figures, Page
from tools.recipes import needs_phrase
from tools.sets import PHRASES, READ, ROOT
from tools.tables import Table, percent, quoted
from vox54.recipes.files import BUILT_IN

RELEASE = "73cd8df"
PEOPLE, CLIPS_EACH = 6, 2
HEADERS = "vox54_tables.h", "vox54_speakers.h"


@dataclass(frozen=True)
class Comparison:
    """How many verdicts and words of the exported headers were compared, and how many of each differ."""

    verdicts: int
    verdicts_differing: int
    score_change: float  # the median, as a share of the gap between genuine and impostor scores
    words: int
    words_differing: int


def run(*command: object) -> str:
    """The output of a command that must succeed."""
    return subprocess.run(list(map(str, command)), check=True, stdout=subprocess.PIPE, text=True).stdout


def install_release(folder: Path) -> Path:
    """Installs the release beside the same versions of the libraries as this checkout has. Returns its interpreter."""
    run(sys.executable, "-m", "venv", folder)
    python, versions = folder / "bin/python", folder / "versions.txt"
    versions.write_text(run(sys.executable, "-m", "pip", "freeze", "--exclude", "vox54"))
    run(python, "-I", "-m", "pip", "install", "--constraint", versions, f"git+{ROOT.as_uri()}@{RELEASE}")
    return python


def write_job(folder: Path, recipe: str, phrase: bool, enrolment: Path, tests: Path) -> None:
    """Makes the folder that documented_use.py works in, for the first few people of a set."""
    *people, newcomer, stranger = sorted(enrolment.iterdir())[: PEOPLE + 2]
    clips = [clip for person in (*people, newcomer) for clip in sorted((tests / person.name).iterdir())[:CLIPS_EACH]]
    job = {"recipe": recipe, "phrase": phrase, "people": people, "newcomer": newcomer, "stranger": stranger}
    folder.mkdir(parents=True)
    (folder / "job.json").write_text(json.dumps(job | {"clips": clips}, default=str))


def header_words(folder: Path) -> list[str]:
    """Every number and name in the headers of the store's first export, without the comments."""
    headers = [folder / "as-stored" / header for header in HEADERS]
    return re.findall(r"-?\w+", run("cc", "-fpreprocessed", "-dD", "-E", "-P", *headers))


def compare(first: Path, second: Path) -> Comparison:
    """Compares two folders in which documented_use.py has run."""

    def counts(ours: Sequence[object], theirs: Sequence[object]) -> tuple[int, int]:
        return len(ours), sum(a != b for a, b in zip_longest(ours, theirs))

    words = header_words(first), header_words(second)
    matched = sum(block.size for block in SequenceMatcher(None, *words).get_matching_blocks())
    results = [json.loads((folder / "results.json").read_text()) for folder in (first, second)]
    verdicts, scores = ([[result[key] for result in found] for found in results] for key in ("verdict", "score"))
    (before, after), genuine = np.array(scores, float), np.array([result["genuine"] for result in results[0]])
    change = np.nanmedian(np.abs(after - before)) / (np.nanmean(before[genuine]) - np.nanmean(before[~genuine]))
    return Comparison(*counts(*verdicts), float(change), len(words[0]), max(map(len, words)) - matched)


def passes(export: Path) -> bool:
    """Whether an export builds, and passes its known-answer test."""
    return subprocess.run(["make", "-j2", "-C", export], stdout=subprocess.DEVNULL, check=False).returncode == 0


def _row(released_python: Path, folder: Path) -> list[object]:
    def program(python: object, command: str, place: Path) -> None:
        run(python, "-I", documented_use.__file__, command, place)

    program(released_python, "enrol", released := folder / "released")
    inherited = shutil.copytree(released, folder / "inherited")
    for python, place in ((released_python, released), (sys.executable, inherited)):
        program(python, "use", place)
    found = compare(released, inherited)
    return [
        found.verdicts,
        found.verdicts_differing,
        percent(found.score_change),
        f"{found.words:,}",
        found.words_differing,
        "passes" if passes(inherited / "changed") else "**fails**",
    ]


def every_recipe() -> Figures:
    """A row for each recipe with free speech, unless it needs a phrase, and a row with a phrase."""
    rows = []
    with TemporaryDirectory() as temporary:
        python = install_release(Path(temporary, "release"))
        for recipe in BUILT_IN:
            for phrase in sorted({needs_phrase(recipe), True}):
                folder = Path(temporary, f"{recipe}-{phrase}")
                speech = PHRASES["zoom-in"] if phrase else (READ / "enroll", READ / "test-5s")
                write_job(folder / "released", recipe, phrase, *speech)
                rows.append([*quoted(recipe), "a phrase" if phrase else "free speech", *_row(python, folder)])
    header = ["Recipe", "Speech", "Verdicts", "That differ", "Change", "Words of headers", "That differ", "Export"]
    return {"comparison": Table.of(header, rows), "release": RELEASE, "people": PEOPLE, "clips_each": CLIPS_EACH}


PAGE = Page(Path(__file__).with_name("compatibility.md.jinja"), "make compatibility", [every_recipe])

if __name__ == "__main__":
    PAGE.main()
