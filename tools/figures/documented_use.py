"""A program that keeps to the documented API, so that any release can run it. compatibility.py compares the results.

Both commands take a folder, in which `job.json` names a recipe and some recordings. `enrol` makes a store there. `use`
scores, changes and exports that store, and writes every result that it was given to `results.json`.
"""

import json
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

import vox54


def enrol(store: vox54.Store, job: dict[str, Any], people: list[str]) -> None:
    """Enrols each folder of recordings under its own name."""
    for person in people:
        store.enroll(Path(person).name, person, recipe=job["recipe"], phrase=job["phrase"])


def results(store: vox54.Store, clips: list[str]) -> Iterator[Any]:
    """The list of people, then each clip identified, and verified against everyone."""
    people = store.speakers()
    yield from people
    for clip in clips:
        yield store.identify(clip)
        yield from (store.verify(person.name, clip) for person in people)


def use(store: vox54.Store, job: dict[str, Any], folder: Path) -> list[Any]:
    """The results of the store as it is, and after a person has come, another has gone, and it has been calibrated."""
    found = list(results(store, job["clips"]))
    store.export(folder / "as-stored")
    enrol(store, job, [job["newcomer"]])
    store.remove(store.speakers()[0].name)
    found += [store.calibrate(job["stranger"], false_accepts=0.005), *results(store, job["clips"])]
    store.export(folder / "changed")
    found = [asdict(result) for result in found]
    with suppress(vox54.Vox54Error):  # not every recipe has assembly
        run = store.simulate(Path(job["newcomer"]).name, job["clips"][0], target="c5416")
        found.append([run.score, run.mismatches])
    return found


def main(command: str, folder: Path) -> None:
    """Runs `enrol` or `use`."""
    store, job = vox54.Store(folder / "voices.db"), json.loads((folder / "job.json").read_text())
    if command == "enrol":
        enrol(store, job, job["people"])
    else:
        (folder / "results.json").write_text(json.dumps(use(store, job, folder)))


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
