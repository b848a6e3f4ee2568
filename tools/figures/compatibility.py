"""Compares this checkout with a released commit, word by word: docs/results/compatibility.md."""

import json
import re
import shutil
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path
from tempfile import TemporaryDirectory

from tools.figures import documented_use
from tools.pages import Figures, Page
from tools.recipes import needs_phrase
from tools.sets import PHRASES, READ, ROOT
from tools.tables import Table, quoted
from vox54.recipes.files import BUILT_IN

RELEASE = "73cd8df"
PEOPLE, CLIPS_EACH = 6, 2
HEADERS = "vox54_tables.h", "vox54_speakers.h"


@dataclass(frozen=True)
class Comparison:
    """How many results and how many words of the exported headers were compared, and how many of each differ."""

    results: int
    results_differing: int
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
    """Every number and name in the headers of the folder's two exports, without the comments."""
    headers = [folder / export / header for export in ("as-stored", "changed") for header in HEADERS]
    return re.findall(r"-?\w+", run("cc", "-fpreprocessed", "-dD", "-E", "-P", *headers))


def compare(first: Path, second: Path) -> Comparison:
    """Compares two folders in which documented_use.py has run."""

    def counts(ours: Sequence[object], theirs: Sequence[object]) -> tuple[int, int]:
        return len(ours), sum(a != b for a, b in zip_longest(ours, theirs))

    results = (json.loads((folder / "results.json").read_text()) for folder in (first, second))
    return Comparison(*counts(*results), *counts(header_words(first), header_words(second)))


def passes_with_core(export: Path, core: Path) -> bool:
    """Whether an export still builds, and passes its own known-answer test, with another export's `vox54_core/`."""
    shutil.rmtree(export / "vox54_core")
    shutil.copytree(core / "vox54_core", export / "vox54_core")
    return subprocess.run(["make", "-j2", "-C", export], stdout=subprocess.DEVNULL, check=False).returncode == 0


def _row(released_python: Path, folder: Path) -> list[object]:
    def program(python: object, command: str, place: Path) -> None:
        run(python, "-I", documented_use.__file__, command, place)

    released, fresh = folder / "released", shutil.copytree(folder / "released", folder / "fresh")
    program(released_python, "enrol", released)
    program(sys.executable, "enrol", fresh)
    inherited = shutil.copytree(released, folder / "inherited")
    for python, place in ((released_python, released), (sys.executable, inherited), (sys.executable, fresh)):
        program(python, "use", place)
    old, new = compare(released, inherited), compare(released, fresh)
    return [
        old.results,
        f"{old.results_differing} / {new.results_differing}",
        f"{old.words:,}",
        f"{old.words_differing} / {new.words_differing}",
        "passes" if passes_with_core(released / "changed", fresh / "changed") else "**fails**",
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
    header = ["Recipe", "Speech", "Results", "That differ", "Words of headers", "That differ", "Known-answer test"]
    return {"comparison": Table.of(header, rows), "release": RELEASE, "people": PEOPLE, "clips_each": CLIPS_EACH}


PAGE = Page(Path(__file__).with_name("compatibility.md.jinja"), "make compatibility", [every_recipe])

if __name__ == "__main__":
    PAGE.main()
