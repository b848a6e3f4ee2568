"""The parts of error-rates.md that measure `vq` when only a few people are enrolled."""

import tempfile
from dataclasses import astuple
from itertools import cycle, product
from pathlib import Path

import numpy as np

from tools.figures.trials import Rates, SiteTrials, read_folder
from tools.pages import Figures
from tools.sets import ONE_MICROPHONE, door_in, rooms_and_noises, temporary_trial_sets
from tools.tables import Table, quoted

RECIPES = "vq", "vq-plain"
SETS = "test-5s", *ONE_MICROPHONE
CALIBRATION_SPEAKERS = 10


def small_groups() -> Figures:
    """False accepts and misses in percent: by who is enrolled, by the length of the clip, and under `identify`."""
    sites, plain = ([SiteTrials(*temporary_trial_sets()[name], recipe) for name in SETS] for recipe in RECIPES)
    columns, rows = quoted(*SETS), []
    for people, site_voices in product((1, 5), (0, CALIBRATION_SPEAKERS)):
        rates = [site.verify(people, site_voices) for site in sites]
        rows.append([f"`vq`, {people}{', calibrated' if site_voices else ''}", *(rate.cell() for rate in rates)])
        rows.append(["... worst choice", *(rate.cell(np.max) for rate in rates)])
    for recipe, group in zip(RECIPES, (sites, plain), strict=True):
        apart = (site.verify(5, others_at=group[0]).cell() for site in group[1:])
        rows.append([f"`{recipe}`, 5, cohort elsewhere", "", *apart])

    short = ([f"{s} s", *(site.verify(5, seconds=s).cell() for site in sites)] for s in (2, 2.5, 3, 4, 5))
    named = ([people, *(site.identify(people).cell() for site in sites)] for people in (1, 2, 5, 10, 20, 30))
    return {
        "small_groups": Table.of(["Recipe, people", *columns], rows),
        "short_clips": Table.of(["Clip", *columns], short),
        "identify": Table.of(["People", *columns], named),
        "calibration_speakers": CALIBRATION_SPEAKERS,
    }


def other_rooms() -> Figures:
    """False accepts and misses in percent, in the best, the median and the worst room."""
    rooms, noises = rooms_and_noises()
    stores = {"1": (1, 0), "5": (5, 0), "5, calibrated": (5, CALIBRATION_SPEAKERS)}
    by_room = []
    with tempfile.TemporaryDirectory() as folder:
        for room, noise in zip(rooms, cycle(noises)):
            read_folder.cache_clear()  # the folder is written again
            site = SiteTrials(*door_in(room, noise, Path(folder)))
            by_room.append([np.mean(astuple(site.verify(*store)), 1) for store in stores.values()])
    rows = [
        [label, *(Rates(*rates).cell(pick) for pick in (np.min, np.median, np.max))]
        for label, rates in zip(stores, np.transpose(by_room, (1, 2, 0)), strict=True)
    ]
    return {"other_rooms": Table.of(["People", "Best", "Median", "Worst"], rows)}
