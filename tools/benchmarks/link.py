"""Times the link on loopback and pseudo-terminals, and writes docs/results/link.md."""

import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest import mock

import numpy as np

import vox54
from tools.benchmarks.machine import machine
from tools.benchmarks.wires import cable, serving
from tools.pages import Figures, Page
from tools.sets import READ
from tools.tables import Table
from vox54.access.link.conversation import Conversation
from vox54.access.link.unit import Board
from vox54.base.arrays import Words

UNITS, ATTEMPTS = 100, 200
BAUD = 115200
BYTES_A_SECOND = BAUD / 10
RECIPES = "neural", "vq", "gmm"
PERSON = "1272"


def guarded(folder: Path, recipe: str, units: int) -> tuple[vox54.Store, list[Path]]:
    """A store in which one person may open a door, and the key files of so many units at that door."""
    store, keys = vox54.Store(folder / f"{recipe}.db"), [folder / f"{recipe}{n}.key" for n in range(units)]
    store.enroll(PERSON, READ / "enroll" / PERSON, recipe=recipe)
    store.grant(PERSON, 1)
    store.protect("door", 1)
    for key in keys:
        store.issue_key(key.stem, "door", key)
    return store, keys


def servers_share(unit: vox54.Unit, speech: Words) -> list[float]:
    """Milliseconds spent on all the replies of each attempt, with their commits to the disk."""
    spent, reply = list[float](), Conversation.reply

    def timed(conversation: Conversation, message: bytes) -> bytes | None:
        start, answer = time.perf_counter(), reply(conversation, message)
        spent[-1] += 1e3 * (time.perf_counter() - start)
        return answer

    with mock.patch.object(Conversation, "reply", timed):
        for _ in range(ATTEMPTS):
            spent.append(0.0)
            assert unit.attempt(PERSON, speech, rate=12000)
    return spent


def loading(store: vox54.Store, key: Path, recipe: str, speech: Words) -> tuple[int, float]:
    """The bytes that pass both ways on a serial line before the unit prompts, and the seconds from the first."""
    passed, prompted, prompt = [], [], Board.prompt

    def paced(data: bytes) -> bytes:
        passed.append((time.perf_counter(), len(data)))
        time.sleep(len(data) / BYTES_A_SECOND)
        return data

    def noted(board: Board) -> None:
        prompted.append(time.perf_counter())
        prompt(board)

    with cable(paced) as (near, far), vox54.Server(store, ":0", [far]), mock.patch.object(Board, "prompt", noted):
        assert vox54.Unit(key, serial=near, recipe=recipe).attempt(PERSON, speech, rate=12000)
    return sum(count for at, count in passed if at < prompted[0]), prompted[0] - passed[0][0]


def crowd(store: vox54.Store, keys: list[Path], speech: Words) -> Table:
    """A unit for each key makes an attempt at once: how many open and are logged, and the seconds for them all."""
    with serving(store.path) as (_, address), ThreadPoolExecutor(len(keys)) as pool:
        units, before = [vox54.Unit(key, server=address) for key in keys], len(store.log())
        start = time.perf_counter()
        opened = sum(map(bool, pool.map(lambda unit: unit.attempt(PERSON, speech, rate=12000), units)))
        row = len(keys), opened, len(store.log()) - before, f"{time.perf_counter() - start:.2f}"
    return Table.of(["Units", "Opened", "Logged", "Seconds for all"], [row])


def attempts() -> Figures:
    """The server's milliseconds and the cost of loading a model under each recipe, and a crowd of units under `vq`."""
    speech, rows = vox54.load(min((READ / "test-15s" / PERSON).iterdir()), to_rate=12000), []
    with tempfile.TemporaryDirectory(dir=".") as scratch:  # on a real disk, as a store would be
        for recipe in RECIPES:
            store, keys = guarded(Path(scratch), recipe, UNITS)
            with vox54.Server(store, ":0") as server:
                share = servers_share(vox54.Unit(keys[0], server=server.address, recipe=recipe), speech)
            count, seconds = loading(store, keys[0], recipe, speech)
            rows.append(
                [f"`{recipe}`", *(f"{x:.1f}" for x in np.percentile(share, [50, 99])), f"{count:,}", f"{seconds:.2f}"]
            )
            if recipe == "vq":
                at_once = crowd(store, keys, speech)
    header = ["Recipe", "Server's ms, median", "99th percentile", "Bytes to load", "Seconds to load"]
    return {"attempts": Table.of(header, rows), "crowd": at_once, "attempts_timed": ATTEMPTS, "baud": BAUD}


PAGE = Page(Path(__file__).with_name("link.md.jinja"), "make link", [machine, attempts])

if __name__ == "__main__":
    PAGE.main()
