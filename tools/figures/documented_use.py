"""A program that keeps to the documented API, so that any release can run it. compatibility.py compares the results.

Both commands take a folder, in which `job.json` names a recipe and some recordings. `enrol` makes a store there. `use`
scores, changes and exports that store, and writes every result that it was given to `results.json`.
"""

import json
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any

import vox54


def enrol(store: vox54.Store, job: dict[str, Any], people: list[str]) -> None:
    """Enrols each folder of recordings under its own name."""
    for person in people:
        store.enroll(Path(person).name, person, recipe=job["recipe"], phrase=job["phrase"])


def use(store: vox54.Store, job: dict[str, Any], folder: Path) -> list[Any]:
    """Each clip's result against everyone as they are stored. Then a person comes, one goes, and it is calibrated."""
    people = [person.name for person in store.speakers()]
    found = [
        asdict(store.verify(name, clip)) | {"genuine": Path(clip).parent.name == name}
        for clip in job["clips"]
        for name in people
    ]
    store.export(folder / "as-stored")
    enrol(store, job, [job["newcomer"]])
    store.remove(people[0])
    store.calibrate(job["stranger"], false_accepts=0.005)
    store.export(folder / "changed")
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
