"""Times vox54 beside the peers, in one run on one core, and prints the tables of docs/speed.md."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from sets import SPEECH, import_shared
from tables import print_table
from threadpoolctl import threadpool_info

import vox54
from vox54 import native
from vox54.arrays import Array, Words
from vox54.evaluation import enrol_people
from vox54.system import System
from vox54.verifier import verify_all

peers = import_shared("peers")
LENGTHS = {"10 s": 10, "10 min": 600}
SIZE = 128
Calls = dict[str, Callable[[], object]]


def on_backend(backend: str, call: Callable[[], object]) -> None:
    os.environ["VOX54_BACKEND"] = backend
    native.default_backend.cache_clear()
    call()


def given(theirs: tuple[Any, ...], *arguments: object) -> Calls:
    return {peer.__name__.partition("_")[2]: partial(peer, *arguments) for peer in theirs}


def race(ours: Callable[[], object], calls: Calls) -> list[str]:
    """The fastest peer and its time, then each back end's time and how many times faster it is."""
    times = peers.race(calls | {backend: partial(on_backend, backend, ours) for backend in native.BACKENDS})
    best = min(calls, key=times.get)
    cells = (f"{times[backend] * 1e3:.3g} ({times[best] / times[backend]:.1f}x)" for backend in native.BACKENDS)
    return [f"{times[best] * 1e3:.3g} ({best})", *cells]


def against_peers(speech: Words) -> None:
    times, qualities = [], []
    for length, seconds in LENGTHS.items():
        samples = speech[: seconds * peers.RATE]
        features = vox54.mfcc(samples)
        codebook = vox54.lbg(features, SIZE)
        floats: tuple[Array, Array] = features.astype(np.float32), codebook.astype(np.float32)
        times += [
            ["`mfcc`", length, *race(partial(vox54.mfcc, samples), given(peers.MFCC, samples))],
            [
                "`distortion`",
                length,
                *race(partial(vox54.distortion, features, codebook), given(peers.DISTORTION, *floats)),
            ],
            ["`lbg`", length, *race(partial(vox54.lbg, features, SIZE), given(peers.TRAIN, floats[0], SIZE))],
        ]
        best = min(peers.distortion_numpy(floats[0], train(floats[0], SIZE)) for train in peers.TRAIN)
        qualities.append([length, f"{100 * (vox54.distortion(features, codebook) / best - 1):+.1f} %"])
    print_table(
        "Milliseconds", ["Call", "Speech", "Fastest peer", *native.BACKENDS], sorted(times, key=lambda row: row[0])
    )
    print_table("`lbg`'s distortion against the best k-means", ["Speech", "Difference"], qualities)


def against_resemblyzer() -> None:
    """From samples at each one's own rate to a score. Resemblyzer is spared its own preprocessing."""
    from resemblyzer import VoiceEncoder

    encoder, rows, clips = VoiceEncoder("cpu", verbose=False), [], sorted((SPEECH / "read/test-15s").glob("*/*"))[:4]
    [(speaker, _)] = enrol_people(System.named("neural"), {"one": clips[:1]})
    ours, theirs = vox54.load(clips, to_rate=12000), vox54.load(clips, to_rate=16000) / np.float32(32768)
    for length, seconds in {"5 s": 5, "1 min": 60}.items():
        verify = partial(verify_all, [speaker], ours[: seconds * 12000])
        rows.append(
            [length, *race(verify, {"Resemblyzer": partial(encoder.embed_utterance, theirs[: seconds * 16000])})]
        )
    print_table("Milliseconds under `neural`", ["Speech", "Peer", *native.BACKENDS], rows)


def interfaces(speech: Words, folder: Path) -> None:
    def process(*command: str | Path) -> Callable[[], object]:
        return partial(subprocess.run, command, stdout=subprocess.DEVNULL, check=False)

    store, rows = vox54.Store(folder / "voices.db"), []
    store.enroll("one", SPEECH / "read/enroll/1255")
    store.export(folder)
    subprocess.run(["make", "-s", "-C", folder], stdout=subprocess.DEVNULL, check=True)
    for length, seconds in {"5 s": 5, "10 min": 600}.items():
        samples, clip = vox54.load(speech[: seconds * peers.RATE], to_rate=12000, rate=peers.RATE), folder / "clip.raw"
        samples.tofile(clip)
        calls = {
            "c": process(folder / "example", "one", clip),
            "stream": partial(store.verifier("one").listen, samples),
            "python": partial(store.verify, "one", samples, rate=12000),
            "cli": process(sys.executable, "-m", "vox54", "verify", "one", clip, "--rate=12000", f"--db={store.path}"),
            "imports": process(sys.executable, "-c", "import numpy, soundfile"),
        }
        rows.append([length, *(f"{time * 1e3:.3g}" for time in peers.race(calls).values())])
    header = ["Exported C", "`Verifier.listen`", "`Store.verify`", "`vox54 verify`", "Importing NumPy and soundfile"]
    print_table("Milliseconds to verify", ["Clip", *header], rows)


if __name__ == "__main__":
    peers.use_one_core()
    print("BLAS kernels:", *(pool["architecture"] for pool in threadpool_info() if "architecture" in pool))
    recordings = peers.load(sorted((SPEECH / "read/test-15s").glob("*/*"))[:41])
    against_peers(recordings)
    against_resemblyzer()
    with tempfile.TemporaryDirectory() as scratch:
        interfaces(recordings, Path(scratch))
