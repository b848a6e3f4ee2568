"""Measures what `enroll --add` does to the error rates."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from tools.pages import Figures
from tools.sets import READ
from tools.tables import Table, error_pair, quoted
from vox54.audio import recordings
from vox54.base.errors import Vox54Error
from vox54.base.parallel import each
from vox54.evaluation.trials import people_in, run_trials
from vox54.systems.system import System
from vox54.verification.addition import added_to
from vox54.verification.enrolment import enrol, hear
from vox54.verification.groups import Group
from vox54.verification.speakers import Enrolled, Speaker
from vox54.verification.validation import validate

SETS = "test-room", "test-5s"


def _chapter(clip: Path) -> str:
    return clip.stem.partition("-")[0]


def _added(person: Enrolled, clips: Sequence[Path]) -> Enrolled:
    """As `enroll --add` leaves them, with all its checks."""
    system = person.speaker.system
    heard = [hear(system, clip) for clip in clips]
    with suppress(Vox54Error):
        validate([each.samples for each in heard], system)
        return added_to(person, heard, strict=True)
    return person


def _calibrated(system: System, groups: Sequence[Sequence[Enrolled]]) -> list[Speaker]:
    for group in (made := [Group(system, people) for people in groups]):
        group.update()
    return [speaker for group in made for speaker in group.speakers()]


def _rates(speakers: Sequence[Speaker], tested: Mapping[str, list[Path]]) -> str:
    system = speakers[0].system
    found = run_trials(
        speakers, dict(tested), lambda clip: system.front_end.vectors(recordings.read(clip, system.rate))
    )
    return error_pair(100 * found.accepted[~found.genuine].mean(), 100 - 100 * found.accepted[found.genuine].mean())


def additions() -> Figures:
    """False accepts and misses before and after each reader's first chapter of `test-room` is added to them."""
    clips, enrolments = {name: people_in(READ / name) for name in SETS}, people_in(READ / "enroll")
    first = {who: _chapter(own[0]) for who, own in clips["test-room"].items()}
    tested = {
        name: {who: later for who, own in people.items() if (later := [c for c in own if _chapter(c) != first[who]])}
        for name, people in clips.items()
    }
    rows, refused = [], {}
    for recipe in ("vq", "neural"):
        system = System.named(recipe)

        def both(who: str, system: System = system) -> tuple[Enrolled, Enrolled]:
            person = enrol(who, system, [hear(system, clip) for clip in enrolments[who]])
            return person, _added(person, [clip for clip in clips["test-room"][who] if _chapter(clip) == first[who]])

        before, after = zip(*each(both, list(enrolments), "Enrolling"), strict=True)
        refused[recipe] = int(np.sum([old is new for old, new in zip(before, after, strict=True)]))
        for store, split in (("one", lambda people: [people]), ("each alone", lambda people: [[p] for p in people])):
            speakers = [_calibrated(system, split(people)) for people in (before, after)]
            rows.append([*quoted(recipe), store, *(_rates(s, tested[name]) for name in SETS for s in speakers)])
    header = ["Recipe", "Stores", *(f"`{name}`, {when}" for name in SETS for when in ("before", "after"))]
    count = sum(map(len, tested["test-room"].values()))
    return {"additions": Table.of(header, rows), "refused": refused, "readers": len(enrolments), "tested_clips": count}
