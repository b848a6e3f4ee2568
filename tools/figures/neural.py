"""Measures `neural` by sex and by condition, and prints the tables of docs/neural.md."""

import tempfile
from pathlib import Path

import numpy as np

import vox54
from tools.figures.trials import Site
from tools.sets import ONE_MICROPHONE, Folders, trial_sets
from tools.tables import print_table
from vox54.evaluation import metrics

# By LibriSpeech's own list of its readers. The other 20 are men.
WOMEN = """367 700 1462 1630 1988 1998 2035 2412 3331 3538 3663 3997
4153 4831 5338 5442 6070 6123 6313 6345 7976 8254 8461 8842"""


def by_sex(found: vox54.Evaluation) -> list[str]:
    """Against strangers of the same sex: the equal error rate, and both rates at the default thresholds."""
    cells = []
    for women in (True, False):
        among = np.ix_(
            np.isin(found.speakers, WOMEN.split()) == women, np.isin(found.clip_speakers, WOMEN.split()) == women
        )
        genuine, accepted = found.genuine[among], found.accepted[among]
        cells.append(f"{100 * metrics.curve(found.scores[among], genuine).equal_error():.1f}")
        cells.append(f"{100 * accepted[~genuine].mean():.1f} / {100 - 100 * accepted[genuine].mean():.0f}")
    return cells


def main(sets: Folders) -> None:
    rows = ([f"`{name}`", *by_sex(vox54.evaluate(*folders, recipe="neural"))] for name, folders in sets.items())
    print_table("By sex", ["Set", "Women, equal error", "Women", "Men, equal error", "Men"], rows)
    sites = [Site(*sets[name], "neural") for name in ONE_MICROPHONE]
    rates = {people: [site.verify(people) for site in sites] for people in (1, 5)}
    few = ([n, *(f"{r.false_accepts.mean():.1f} / {r.misses.mean():.0f}" for r in row)] for n, row in rates.items())
    print_table("A few enrolled", ["People", *(f"`{name}`" for name in ONE_MICROPHONE)], few)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(trial_sets(Path(scratch)))
