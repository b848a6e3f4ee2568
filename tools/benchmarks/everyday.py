"""Times the everyday jobs at a usual size and at ten times that, and writes docs/results/everyday.md."""

import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import NamedTuple

import av
import numpy as np
import soundfile

import vox54
from tools.benchmarks.interfaces import VOX54
from tools.benchmarks.machine import machine
from tools.benchmarks.scale import grow, measured
from tools.figures.additions import additions
from tools.pages import Figures, Page
from tools.sets import READ, SHARED
from tools.tables import Table
from vox54.base.arrays import Words

RATE, ROUNDS = 16000, 11
STARTED = "clean.wav", "stereo-44k.flac", "id3.mp3", "memo.m4a"


class Job(NamedTuple):
    """One row of the table. There is no `command` for what only Python can do."""

    name: str
    size: str
    call: Callable[[], object]
    command: tuple[str | Path, ...] = ()


def _seconds(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def _speech(seconds: int, rate: int = RATE) -> Words:
    """One reader's, who starts again if need be."""
    clips = [READ / "enroll/1255", READ / "test-15s/1255", READ / "test-room/1255"]
    return np.resize(vox54.load(clips, to_rate=rate), seconds * rate)


def _audio_jobs(folder: Path, store: vox54.Store, times: int) -> Iterator[Job]:
    speech, size, db = _speech(60 * times), f"{times} min", f"--db={store.path}"
    with av.open(aac := folder / "memo.m4a", "w") as container:
        frame = av.AudioFrame.from_ndarray(speech[None], "s16", "mono")
        frame.sample_rate, stream = RATE, container.add_stream("aac", RATE, layout="mono")
        container.mux([*stream.encode(frame), *stream.encode()])
    soundfile.write(wide := folder / "wide.flac", np.pad(speech[:, None], ((0, 0), (7, 0))), RATE)
    (speech.astype(">i4") << 16).astype(">i4").tofile(dump := folder / "dump.raw")
    for name, path in (("`verify` on AAC", aac), ("`verify` on FLAC of 8 channels", wide)):
        yield Job(name, size, partial(store.verify, "one", path), ("verify", "one", path, db))
    call = partial(store.verify, "one", vox54.Recording(dump, encoding="s32be"), rate=RATE)
    yield Job("`verify` on a dump", size, call, ("verify", "one", dump, "--encoding=s32be", f"--rate={RATE}", db))
    yield Job("`embed`", size, partial(vox54.embed, wide), ("embed", wide, "-o", folder / "embedding.npy"))


def _teaching_jobs(folder: Path, times: int) -> Iterator[Job]:
    soundfile.write(clip := folder / "clip.wav", samples := _speech(6 * times, 11025), 11025)
    yield Job("`stages`", size := f"{6 * times} s", partial(vox54.stages, samples))
    page = folder / "stages.html"
    yield Job("`check --report`", size, partial(vox54.check, clip, report=page), ("check", clip, "--report", page))
    cepstra = vox54.mfcc(_speech(60 * times, 11025))
    yield Job("`lbg` of 128, with details", f"{times} min", partial(vox54.lbg, cepstra, 128, details=True))
    write = partial(vox54.write_codebook, folder / "book.h", cepstra[: 128 * times], q=9)
    yield Job("`write_codebook`", f"{128 * times:,} codewords", write)


def _trial_jobs(folder: Path, times: int) -> Iterator[Job]:
    clips, rng = sorted(READ.glob("test-5s/*/*")), np.random.default_rng(54)
    owners = [clips[n % len(clips)].parent for n in range(470 * times)]
    for n in range(len(owners)):
        shutil.copyfile(clips[n % len(clips)], folder / f"{n}.ogg")
    pairs = rng.integers(len(owners), size=(3700 * times, 2))
    (trials := folder / "trials").write_text("".join(f"{owners[a] == owners[b]:d} {a}.ogg {b}.ogg\n" for a, b in pairs))
    for recipe in ("vq", "neural"):
        name, size = f"`evaluate --trials` under `{recipe}`", f"{len(pairs):,} pairs of {len(owners):,} files"
        call = partial(vox54.evaluate_trials, trials, recipe=recipe)
        yield Job(name, size, call, ("evaluate", "--trials", trials, "--recipe", recipe))


def _store_jobs(folder: Path, store: vox54.Store, times: int) -> Iterator[Job]:
    """The commands work on a copy of the store, which they keep in step with it."""
    store.backup(copy := folder / "copy.db")
    db, more = (
        f"--db={copy}",
        sorted(READ.glob("test-15s/1255/*"))[:1] if times == 1 else sorted(READ.glob("test-*s/1255/*")),
    )
    size = f"{len(vox54.load(more, to_rate=RATE)) // RATE} s"
    yield Job(
        "`enroll --add`", size, partial(store.enroll, "one", more, add=True), ("enroll", "one", *more, "--add", db)
    )

    grow(store, people := 100 * times)
    with closing(sqlite3.connect(store.path)) as file, file:
        entries = ((n, f"door {n % 7}", f"copy {n % people}") for n in range(100_000 * times))
        file.executemany("INSERT INTO log VALUES (NULL, ?, ?, ?, NULL, 'granted', 9)", entries)
    store.backup(copy, replace=True)
    size, written = f"{people:,} people", folder / "written"
    yield Job("`backup`", size, partial(store.backup, written, replace=True), ("backup", written, "--replace", db))
    yield Job("`rename`", size, partial(store.rename, "one", "two"), ("rename", "one", "two", db))
    export = partial(store.export_person, "two", written, replace=True)
    yield Job("`export-person`", size, export, ("export-person", "two", written, "--replace", db))
    (other := vox54.Store(folder / "other.db")).enroll("other", READ / "enroll/1272")
    grow(other, people)
    other.backup(folder / "other-copy.db")
    command = "import-person", written, f"--db={folder / 'other-copy.db'}"
    yield Job("`import-person`", size, partial(other.import_person, written), command)
    size = f"{100_000 * times:,} attempts"
    yield Job("`log --name`", size, partial(store.log, name="copy 7"), ("log", "--name", "copy 7", db))


def jobs() -> Figures:
    """The seconds of each job through Python, and the seconds and megabytes of its command."""
    rows: dict[str, list[str]] = {}
    for times in (1, 10):
        with tempfile.TemporaryDirectory() as scratch:
            (store := vox54.Store((folder := Path(scratch)) / "voices.db")).enroll("one", READ / "enroll/1255")
            groups = _audio_jobs(folder, store, times), _teaching_jobs(folder, times), _trial_jobs(folder, times)
            for job in (job for group in (*groups, _store_jobs(folder, store, times)) for job in group):
                command = measured(*job.command, cores=2, rounds=1) if job.command else ["", ""]
                rows.setdefault(job.name, [job.name]).extend([job.size, f"{_seconds(job.call):.2f}", *command])
    return {"jobs": Table.of(["Job", *["Size", "Python", "Command", "MB"] * 2], list(rows.values()))}


def start() -> Figures:
    """The time of a whole `verify` on 5 s, over that of importing NumPy and soundfile. The rounds alternate."""
    with tempfile.TemporaryDirectory() as scratch:
        (store := vox54.Store(Path(scratch, "voices.db"))).enroll("one", READ / "enroll/1255")
        lines = [(*VOX54, "verify", "one", SHARED / "formats/saved" / name, f"--db={store.path}") for name in STARTED]
        runs = [
            partial(subprocess.check_output, line)
            for line in [(sys.executable, "-c", "import numpy, soundfile"), *lines]
        ]
        floor, *seconds = np.min([list(map(_seconds, runs)) for _ in range(ROUNDS)], 0)
    rows = [
        [f"`{name}`", f"{1000 * took:.0f}", f"{took / floor:.2f}"] for name, took in zip(STARTED, seconds, strict=True)
    ]
    return {"start": Table.of(["File", "ms", "Ratio"], rows), "floor_ms": round(1000 * floor)}


PAGE = Page(Path(__file__).with_name("everyday.md.jinja"), "make everyday", [additions, machine, start, jobs])

if __name__ == "__main__":
    PAGE.main()
