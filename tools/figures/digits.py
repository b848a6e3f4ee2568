"""Measures prompted digits, and writes docs/results/digits.md."""

import shutil
import subprocess
import tempfile
from dataclasses import replace
from functools import cache
from itertools import product
from pathlib import Path
from random import Random
from statistics import fmean

import numpy as np

import vox54
from tools.digits import channel_of, trial_sites
from tools.pages import Figures, Page
from tools.sets import PHRASES, ROOT, SPEECH
from tools.tables import Table, percent, quoted
from vox54.access.link.models import room_for, serialised_prompt
from vox54.access.prompts import draw
from vox54.base.arrays import SCORE_ONE
from vox54.core.digits import CODEWORDS, PROMPT_DIGITS, digits_of
from vox54.core.native import CONSTANTS, PROMPT_WIDTH
from vox54.evaluation.prompted import Takes, counts_of, enrol_counts, joined, results_of, run_prompts, takes_in
from vox54.storage.database import transaction
from vox54.systems.system import System
from vox54.targets.base import Options
from vox54.targets.c54x import estimates
from vox54.targets.c54x.boards import C5402, C5416
from vox54.targets.c54x.memory import Plan
from vox54.targets.c54x.profiling import profile_on
from vox54.targets.csource import definition
from vox54.verification.groups import Group
from vox54.verification.speakers import Speaker
from vox54.verification.verifier import Result

RECIPES, RATE, PROMPT = ("vq", "neural"), 12000, "40729"
KINDS = "genuine", "other_words", "other_speech", "one_wrong", "impostor"
OPERATIONS = 3 * PROMPT_WIDTH, 40  # of the C, for a distance and for passing a token


@cache
def _people() -> dict[str, Takes]:
    return takes_in(SPEECH / "digits", RATE)


def _other_speech(speakers: list[Speaker], site: str) -> list[Result]:
    """Each take of a person's five passphrases, joined, against some prompts."""
    channel, random, results = channel_of(RATE, trial_sites()[site]), Random(54), []
    for speaker in speakers:
        for clips in zip(*(sorted((test / speaker.name).iterdir()) for _, test in PHRASES.values()), strict=True):
            samples = channel(joined([vox54.load(clip, to_rate=RATE) for clip in clips], RATE))
            results += results_of(samples, [(speaker, digits_of(draw([], random))) for _ in range(6)])
    return results


def _refused(recipe: str, site: str) -> int:
    """By `enroll`, into one store."""
    channel, refused = channel_of(RATE, trial_sites()[site]), 0
    with tempfile.TemporaryDirectory() as scratch:
        for name, takes in _people().items():
            try:
                counts = list(map(channel, counts_of(takes, RATE)))
                vox54.Store(Path(scratch, "voices.db")).enroll(name, counts, recipe=recipe, digits=True, rate=RATE)
            except vox54.Vox54Error:
                refused += 1
    return refused


def _accepted(results: list[Result]) -> str:
    return percent(fmean(map(bool, results)), 2)


def rates() -> Figures:
    """The share of each kind of attempt that is accepted, with everyone enrolled and with each person alone."""
    together, apart, causes = [], [], []
    for recipe, site in product(RECIPES, trial_sites()):
        system, channel, label = System.named(recipe), channel_of(RATE, trial_sites()[site]), [*quoted(recipe), site]
        enrolled = enrol_counts(system, _people(), channel)
        groups = [Group(system, members) for members in (enrolled, *([person] for person in enrolled))]
        for group in groups:
            group.update()
        found = run_prompts(groups[0].speakers(), _people(), channel)
        found["other_speech"] = _other_speech(groups[0].speakers(), site)
        alone = run_prompts([group.speakers()[0] for group in groups[1:]], _people(), channel)

        together.append([*label, *(_accepted(found[kind]) for kind in KINDS)])
        apart.append([*label, *(_accepted(alone[k]) for k in ("genuine", "impostor"))])
        blamed = (fmean(result.wrong_words for result in found[kind]) for kind in ("other_words", "impostor"))
        causes.append([*label, *map(percent, blamed), _refused(recipe, site)])
    header = (
        "The right person and digits",
        "Another prompt, or the count",
        "Other words",
        "One digit wrong",
        "Another person",
    )
    return {
        "together": Table.of(["Recipe", "Site", *header], together),
        "alone": Table.of(["Recipe", "Site", header[0], header[-1]], apart),
        "causes": Table.of(["Recipe", "Site", "The right person, other digits", "Another person", "Refused"], causes),
        "people": len(_people()),
        "trials": {kind: len(results) for kind, results in found.items()},
    }


def _on_cortex_m(store: vox54.Store, speaker: Speaker, samples: np.ndarray, folder: Path) -> int:
    """The instructions of the worst frame. The emulated chip must give the PC's score."""
    store.export_unit(folder, "unit", target="cortex-m4")
    digits = digits_of(PROMPT)
    values = {"digits": np.array(digits, np.int16), "templates": speaker.templates.words(digits)}
    lines = '#include "vox54.h"', definition("model", speaker.model), *(definition(*item) for item in values.items())
    (folder / "attempt.h").write_text("\n".join(lines), encoding="utf-8")
    shutil.copy(ROOT / "tools/benchmarks/prompt.c", folder / "timed.c")
    samples.tofile(folder / "codec.raw")
    settings = "PROGRAM=timed", "QEMU=qemu-system-arm -icount shift=7", "STRICT=-Ivox54_core"
    most, score_q10 = map(int, subprocess.check_output(["make", "-sj2", "emulate", *settings], cwd=folder).split())
    assert score_q10 / SCORE_ONE == results_of(samples, [(speaker, digits)])[0].score
    return most


def costs() -> Figures:
    """For the last person, who says one prompt."""
    (name, takes), rows = list(_people().items())[-1], []
    samples = joined([takes[digit][-1] for digit in digits_of(PROMPT)], RATE)
    states = PROMPT_DIGITS * CONSTANTS.PROMPT_LONGEST
    cycles = estimates.CYCLES_PER_OPERATION * ((CODEWORDS + states) * OPERATIONS[0] + states * OPERATIONS[1])
    for recipe in RECIPES:
        with tempfile.TemporaryDirectory() as scratch:
            store = vox54.Store(Path(scratch, "voices.db"))
            store.enroll(name, counts_of(takes, RATE), recipe=recipe, digits=True, rate=RATE)
            store.protect("door", 0)
            store.issue_key("unit", "door")
            with transaction(store.path) as database:
                speaker = database.speaker(name)
            cells = [f"{_on_cortex_m(store, speaker, samples, Path(scratch, 'unit')):,}"]
        for board, slowdown in ((C5416, 1), (C5402, estimates.OFF_CHIP_SLOWDOWN)):
            room = room_for(speaker.system)
            plan = replace(Plan.of(board, speaker.system, {}), door=room.words + 2 * room.longs)
            mips = profile_on(board, speaker.system, Options()).mips + slowdown * cycles * 100 / 1e6
            cells.append(f"~{mips:.0f} of {board.mips}" if plan.spare_words >= 0 else "does not fit")
        rows.append([*quoted(recipe), *cells])
    return {
        "costs": Table.of(["Recipe", "Cortex-M4, instructions", "C5416, MIPS", "C5402, MIPS"], rows),
        "sent_bytes": len(serialised_prompt(PROMPT, speaker.templates)),
    }


PAGE = Page(Path(__file__).with_name("digits.md.jinja"), "make digits", [rates, costs])

if __name__ == "__main__":
    PAGE.main()
