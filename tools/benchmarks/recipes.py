"""How fast the host verifies under each recipe, and how fast it simulates the chip."""

from functools import partial
from pathlib import Path

import vox54
from tools.benchmarks.racing import peers
from tools.pages import Figures
from tools.recipes import RECIPES, first_speaker
from tools.sets import READ
from tools.tables import Table, quoted
from vox54.base.arrays import Words
from vox54.targets.c54x.boards import BOARDS
from vox54.verification.verifier import verify_all

ROUNDS = 20


def recipes(_: Words, __: Path) -> Figures:
    """The seconds of speech that each recipe verifies in a second, from samples at its own rate."""
    rows = []
    for recipe in RECIPES:
        speaker = first_speaker(recipe)
        samples = vox54.load(READ / "enroll/1272", to_rate=speaker.system.rate)
        seconds = peers.race({recipe: partial(verify_all, [speaker], samples)}, ROUNDS)[recipe]
        rows.append([*quoted(recipe), f"{round(len(samples) / speaker.system.rate / seconds, -2):,.0f}"])
    return {"recipes": Table.of(["Recipe", "Seconds of speech a second"], rows)}


def simulator(_: Words, folder: Path) -> Figures:
    """The seconds that one call of `simulate` takes on a clip of `test-5s` under `vq`, for each target."""
    store, clip = vox54.Store(folder / "voices.db"), min(READ.glob("test-5s/*/*"))
    store.enroll("one", min((READ / "enroll").iterdir()))
    times = peers.race({target: partial(store.simulate, "one", clip, target=target) for target in BOARDS}, 1)
    return {"simulator": Table.of(["Target", "Seconds"], ([name.upper(), f"{s:.2f}"] for name, s in times.items()))}
