"""More cores, more people and more hours, each as a whole process."""

import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import soundfile

import vox54
from tools.benchmarks.interfaces import VOX54
from tools.benchmarks.racing import peers
from tools.pages import Figures
from tools.sets import READ
from tools.tables import Table
from vox54.base.arrays import Words

# A child's peak memory starts at its parent's, so a small parent stands between.
MEASURE = """import resource, subprocess, sys, time
start = time.perf_counter()
assert subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL).returncode in (0, 1)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""


def measured(*arguments: str | Path, cores: int = 1, rounds: int = 3) -> list[str]:
    """The best time in seconds, and the peak memory in MB, of the `vox54` command with these arguments."""
    chosen = ",".join(map(str, sorted(os.sched_getaffinity(0))[:cores]))
    command = "taskset", "-c", chosen, sys.executable, "-c", MEASURE, *VOX54, *arguments
    seconds, kilobytes = min(tuple(map(float, subprocess.check_output(command).split())) for _ in range(rounds))
    return [f"{seconds:.2f}", f"{kilobytes / 1024:.0f}"]


def grow(store: vox54.Store, people: int) -> None:
    """Fills the store up to so many people with copies of its first, which cost what other people would."""
    with closing(sqlite3.connect(store.path)) as file, file:
        _, _, *rest = file.execute("SELECT * FROM speakers").fetchone()
        copies = ([None, f"copy {n}", *rest] for n in range(len(store.speakers()), people))
        file.executemany(f"INSERT INTO speakers VALUES ({', '.join('?' * (len(rest) + 2))})", copies)
        file.execute(
            "INSERT OR IGNORE INTO kept SELECT speakers.name, site, speech FROM speakers, (SELECT * FROM kept LIMIT 1)"
        )


def scale(speech: Words, folder: Path) -> Figures:
    """Seconds and megabytes of whole commands. `speech` is an hour of int16 samples; `folder` is for scratch files."""
    trials = "evaluate", "--enroll", READ / "enroll", "--test", READ / "test-5s"
    rows = [[f"`evaluate` on `test-5s`, {cores} of the cores", *measured(*trials, cores=cores)] for cores in (1, 2)]

    for recipe in ("vq", "neural"):
        enrolment = "enroll", "one", READ / "enroll/1255", "--replace", f"--recipe={recipe}", f"--db={folder / recipe}"
        rows.append([f"`enroll` on 60 s under `{recipe}`, one core", *measured(*enrolment)])

    store, clip = vox54.Store(folder / "voices.db"), min((READ / "test-5s/1255").iterdir())
    store.enroll("one", READ / "enroll/1255")
    for people in (10, 1000, 2000):
        grow(store, people)
        rows.append([f"`identify` among {people:,}", *measured("identify", clip, f"--db={store.path}")])

    hour = vox54.load(speech[: 3600 * peers.RATE], to_rate=16000, rate=peers.RATE)
    for hours in (1, 10):
        with soundfile.SoundFile(folder / "long.wav", "w", 16000, 1) as file:
            for _ in range(hours):
                file.write(hour)
        cost = measured("features", folder / "long.wav", "-o", folder / "long.npy", rounds=1)
        rows.append([f"`features` of {hours} h at 16 kHz", *cost])
    return {"scale": Table.of(["Job", "Seconds", "MB"], rows)}
