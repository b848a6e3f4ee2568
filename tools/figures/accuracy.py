"""Measures `vq` in depth, and prints those tables of docs/accuracy.md."""

import tempfile
from collections.abc import Callable
from dataclasses import astuple
from itertools import cycle, product
from pathlib import Path
from typing import Any

import numpy as np

from tools.figures.precision import LEVELS_DBFS, cepstral_error
from tools.figures.trials import Rates, Site, read_folder
from tools.sets import ONE_MICROPHONE, SPEECH, Folders, door_in, trial_sets
from tools.tables import print_table
from vox54.base.arrays import Array

RECIPES = "vq", "vq-plain"


def cell(rates: Rates, pick: Callable[[Array], Any] = np.mean) -> str:
    return f"{pick(rates.false_accepts):.1f} / {pick(rates.misses):.0f}"


def precision() -> None:
    errors = {level: cepstral_error(level) for level in LEVELS_DBFS}
    rows = [[f"{level}", f"{snr:.1f}", f"{worst:.2f}"] for level, (snr, worst) in errors.items()]
    print_table("Precision", ["Peak, dBFS", "SNR, dB", "Worst error"], rows)


def few_enrolled(folders: Folders) -> None:
    names = "test-5s", *ONE_MICROPHONE
    sites, plain = ([Site(*folders[name], recipe) for name in names] for recipe in RECIPES)
    columns, rows = [f"`{name}`" for name in names], []
    for people, site_voices in product((1, 5), (0, 10)):
        rates = [site.verify(people, site_voices) for site in sites]
        rows.append([f"`vq`, {people}{', calibrated' if site_voices else ''}", *map(cell, rates)])
        rows.append(["... worst choice", *(cell(rate, np.max) for rate in rates)])
    for recipe, group in zip(RECIPES, (sites, plain), strict=True):
        apart = (cell(site.verify(5, others_at=group[0])) for site in group[1:])
        rows.append([f"`{recipe}`, 5, the others elsewhere", "", *apart])
    print_table("Few enrolled", ["Recipe, people", *columns], rows)

    rows = [[f"{s} s", *(cell(site.verify(5, seconds=s)) for site in sites)] for s in (2, 2.5, 3, 4, 5)]
    print_table("Short clips", ["Clip", *columns], rows)
    rows = [[f"{people}", *(cell(site.identify(people)) for site in sites)] for people in (1, 2, 5, 10, 20, 30)]
    print_table("Identify", ["People", *columns], rows)


def other_rooms(folder: Path) -> None:
    rooms, noises = (sorted((SPEECH / name).iterdir()) for name in ("rooms", "noise"))
    stores = {"1": (1, 0), "5": (5, 0), "5, calibrated": (5, 10)}
    by_room = []
    for room, noise in zip(rooms, cycle(noises)):
        read_folder.cache_clear()  # the folder is written again
        site = Site(*door_in(room, noise, folder))
        by_room.append([np.mean(astuple(site.verify(*store)), 1) for store in stores.values()])
    rows = [
        [label, *(cell(Rates(*rates), pick) for pick in (np.min, np.median, np.max))]
        for label, rates in zip(stores, np.transpose(by_room, (1, 2, 0)), strict=True)
    ]
    print_table("Other rooms", ["People", "Best", "Median", "Worst"], rows)


if __name__ == "__main__":
    precision()
    with tempfile.TemporaryDirectory() as scratch:
        few_enrolled(trial_sets(Path(scratch)))
        other_rooms(Path(scratch, "rooms"))
