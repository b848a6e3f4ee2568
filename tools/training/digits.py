"""Finds each matcher's `digit_fusion`.

Each FOLDER is one corpus of other people than the trials', laid out as `vox54 evaluate --digits` needs.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from random import Random

import click
import numpy as np

from tools.digits import channel_of
from tools.sets import augmentation_files
from tools.tables import Table, percent
from vox54.access.prompts import draw
from vox54.base.arrays import SCORE_ONE, Array
from vox54.base.errors import Vox54Error
from vox54.base.parallel import each
from vox54.core import native
from vox54.core.digits import Observations, digits_of
from vox54.evaluation.prompted import Channel, Takes, enrol_counts, joined, takes_in
from vox54.reference.prompt import evidence
from vox54.systems.system import System
from vox54.thresholds.calibration import DEFAULT_FALSE_ACCEPTS
from vox54.verification.counts import NEEDED_COUNTS
from vox54.verification.groups import Group
from vox54.verification.speakers import Enrolled

ATTEMPTS, IMPOSTORS = 12, 6  # of each person, and on each attempt
FALSE_ACCEPTS = 0.003  # at the ordinary sites
WEIGHTS = 2, 3, 5, 8, 15, 25

# The band in Hz, and the noise's dB below the speech. The first three are ordinary.
SITES = {"clean": None, "office": ((120, 5000), 30), "door": ((250, 3800), 25), "poor": ((500, 3000), 15)}
SITES["broken"] = (300, 1200), 6


def _trials(system: System, people: Mapping[str, Takes], channel: Channel) -> Array:
    """(trials, 5): whether genuine, and whether the words pass; the score over the threshold in the prior's standard
    deviations, with everyone enrolled and alone; and the mean distance along the warp."""
    enrolled = []
    for name, takes in people.items():
        with suppress(Vox54Error):  # as at a broken site
            enrolled += enrol_counts(system, {name: takes}, channel)
    everyone, alone = Group(system, enrolled), [Group(system, [person]) for person in enrolled]
    for group in (everyone, *alone):
        group.update()
    speakers = everyone.speakers()

    def attempts(own: int, person: Enrolled) -> Iterator[list[float]]:
        random, others = Random(person.speaker.name), [n for n in range(len(speakers)) if n != own]
        for attempt in range(ATTEMPTS):
            digits = digits_of(draw([], random))
            words = [random.choice(people[person.speaker.name][digit][NEEDED_COUNTS:]) for digit in digits]
            session = native.Session(system.struct, [speaker.model for speaker in speakers])
            heard = Observations.of(session.observe(channel(joined(words, system.rate, attempt % 2 == 0))))
            for n in [own, *random.sample(others, min(len(others), IMPOSTORS))]:
                found, score = evidence(speakers[n].templates, digits, heard), session.outcomes()["score_q10"][n]
                thresholds = np.array([speakers[n].threshold, alone[n].speakers()[0].threshold])
                leads = (score / SCORE_ONE - thresholds) / speakers[n].prior.std
                yield [n == own, found.right_words, *leads, found.distance_q10 / SCORE_ONE]

    rows = each(lambda pair: list(attempts(*pair)), list(enumerate(enrolled)), "Testing")
    return np.reshape([row for some in rows for row in some], (-1, 5))


def _rates(weight: float, reference: float, trials: Array) -> tuple[float, float]:
    """The false accepts and the misses, as the worse of everyone being enrolled and each person alone."""
    genuine, passed, leads, distances = trials[:, 0] > 0, trials[:, 1:2] > 0, trials[:, 2:4], trials[:, 4:]
    accepted = passed & (leads + weight * (reference - distances) > 0)
    return accepted[~genuine].mean(0).max(), 1 - accepted[genuine].mean(0).min()


@click.command(help=__doc__)
@click.argument("folders", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--recipe", default="vq")
def main(folders: list[Path], recipe: str) -> None:
    """Prints false accepts / misses at each site, with the reference that gives FALSE_ACCEPTS."""
    system, (rooms, noises), random = System.named(recipe), augmentation_files(), Random(54)
    corpora, by_site = [takes_in(folder, system.rate) for folder in folders], {}
    for name, site in SITES.items():
        channels = [
            channel_of(system.rate, site and (*site, random.choice(rooms), random.choice(noises))) for _ in corpora
        ]
        by_site[name] = np.concatenate([_trials(system, *pair) for pair in zip(corpora, channels, strict=True)])

    ordinary, rows = np.concatenate(list(by_site.values())[:3]), []
    for weight in WEIGHTS:
        rates = partial(_rates, weight)
        reference = next(r for r in np.arange(3, 0, -0.01) if rates(r, ordinary)[0] < FALSE_ACCEPTS)
        pairs = (rates(reference, trials) for trials in by_site.values())
        rows.append([weight, f"{reference:.2f}", *(f"{percent(a, 2)} / {percent(m)}" for a, m in pairs)])
    further = np.quantile(ordinary[ordinary[:, 0] == 0, 3], 1 - DEFAULT_FALSE_ACCEPTS)
    click.echo(f"For the matcher alone to let in 1 %, add {further:.2f} to the rise, and run this again.\n")
    click.echo(Table.of(["Weight", "Reference", *SITES], rows))


if __name__ == "__main__":
    main()
