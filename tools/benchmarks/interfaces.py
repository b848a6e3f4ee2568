"""Each job through the exported C, Python and the command line."""

import subprocess
import sys
from functools import partial
from pathlib import Path

import numpy as np

import vox54
from tools.benchmarks.racing import LENGTHS, Call, in_ms, peers, rounds_for
from tools.pages import Figures
from tools.sets import READ
from tools.tables import Table
from vox54.base.arrays import Words

VOX54 = sys.executable, "-m", "vox54"


def process(*command: str | Path) -> Call:
    """A call that runs the command silently. Its status is ignored, because a rejection is not zero."""
    return partial(subprocess.run, command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=False)


def interfaces(speech: Words, folder: Path) -> Figures:
    """Milliseconds of each job under `vq`, on the start of the int16 speech. `folder` is for scratch files."""
    store, clip, rows = vox54.Store(folder / "voices.db"), folder / "clip.raw", []
    store.enroll("one", READ / "enroll/1255")
    store.export(folder)
    subprocess.run(["make", "-s", "-C", folder], stdout=subprocess.DEVNULL, check=True)
    given, other = (clip, "--rate=12000", f"--db={store.path}"), vox54.Store(folder / "other.db")
    for length, seconds in ({"1 s": 1, "5 s": 5} | LENGTHS).items():
        samples = vox54.load(speech[: seconds * peers.RATE], to_rate=12000, rate=peers.RATE)
        samples.tofile(clip)
        jobs: dict[str, list[Call | None]] = {
            "verify": [
                process(folder / "example", "one", clip),
                partial(store.verify, "one", clip, rate=12000),
                process(*VOX54, "verify", "one", *given),
            ],
            "features": [
                None,
                partial(vox54.features, clip, rate=12000),
                process(*VOX54, "features", *given[:2], "-o", folder / "features.npy"),
            ],
        }
        if seconds > 10:
            np.resize(vox54.load(READ / "enroll/1255", to_rate=12000), len(samples)).tofile(own := folder / "own.raw")
            jobs["enroll"] = [
                None,
                partial(other.enroll, "one", own, rate=12000, replace=True),
                process(*VOX54, "enroll", "one", own, "--rate=12000", f"--db={other.path}", "--replace"),
            ]
        for job, calls in jobs.items():
            timed = {
                n: call
                for n, call in enumerate([*calls, process(sys.executable, "-c", "import numpy, soundfile")])
                if call
            }
            times = peers.race(timed, min(rounds_for(seconds), 7))
            rows.append([f"`{job}`", length, *(in_ms(times[n]) if n in times else "" for n in range(4))])
    header = ["Job", "Audio", "Exported C", "Python", "Command", "Importing NumPy and soundfile"]
    return {"interfaces": Table.of(header, sorted(rows, key=lambda row: row[0]))}
