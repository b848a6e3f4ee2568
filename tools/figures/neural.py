"""Measures `neural` by sex and with few people enrolled, and writes docs/results/neural.md."""

from pathlib import Path

import numpy as np

import vox54
from tools.figures.corpora import trial_sizes
from tools.figures.trials import SiteTrials
from tools.pages import Figures, Page
from tools.recipes import memory_plan
from tools.sets import ONE_MICROPHONE, temporary_trial_sets
from tools.tables import Table, error_pair, percent, quoted
from vox54.core.network import read_network
from vox54.evaluation import metrics
from vox54.targets.c54x.boards import C5416

# By LibriSpeech's own list of its readers. The others are men.
WOMEN = """367 700 1462 1630 1988 1998 2035 2412 3331 3538 3663 3997
4153 4831 5338 5442 6070 6123 6313 6345 7976 8254 8461 8842"""
IDENTIFIED = 10


def network_size() -> Figures:
    """The network's weights and outputs, and the seconds of audio that a C5416 has room to record beside it."""
    plan = memory_plan("neural", C5416)
    network = read_network(plan.system.background, "layer")
    return {
        "weights": sum(layer.weights.size for branch in network for layer in branch.layers),
        "embedding_size": sum(branch.shapes[-1].outputs for branch in network),
        "weight_words": sum(len(section.words) for section in plan.weights),
        "recording_seconds": plan.recording_words / plan.codec_rate,
    }


def _within_sex(found: vox54.Evaluation, women: bool) -> tuple[float, float, float]:
    """The equal error rate as a fraction; then false accepts and misses at the default thresholds, in percent."""
    among = np.ix_(*(np.isin(names, WOMEN.split()) == women for names in (found.speakers, found.clip_speakers)))
    genuine, accepted = found.genuine[among], found.accepted[among]
    equal_error = metrics.curve(found.scores[among], genuine).equal_error()
    return equal_error, 100 * accepted[~genuine].mean(), 100 - 100 * accepted[genuine].mean()


def by_sex() -> Figures:
    """The error rates of women and of men on each set, in percent, against impostors of the same sex."""
    rows, worse_for_women = [], 0
    for name, folders in temporary_trial_sets().items():
        found = vox54.evaluate(*folders, recipe="neural")
        women, men = _within_sex(found, women=True), _within_sex(found, women=False)
        rows.append([*quoted(name), percent(women[0]), error_pair(*women[1:]), percent(men[0]), error_pair(*men[1:])])
        worse_for_women += bool(women[2] > men[2])
    header = ["Set", "Women, equal error rate", "Women, at thresholds", "Men, equal error rate", "Men, at thresholds"]
    return {"by_sex": Table.of(header, rows), "women": len(WOMEN.split()), "worse_for_women": worse_for_women}


def few_enrolled() -> Figures:
    """False accepts and misses in percent, with one person and with five enrolled at one microphone."""
    sites = [SiteTrials(*temporary_trial_sets()[name], "neural") for name in ONE_MICROPHONE]
    rows = ([people, *(site.verify(people).cell() for site in sites)] for people in (1, 5))
    return {"few_enrolled": Table.of(["People", *quoted(*ONE_MICROPHONE)], rows)}


def identification() -> Figures:
    """The percentages of members' and of strangers' clips of `test-5s` that `identify` names."""
    rates = SiteTrials(*temporary_trial_sets()["test-5s"], "neural").identify(IDENTIFIED)
    members, strangers = 1 - rates.misses.mean() / 100, rates.false_accepts.mean() / 100
    return {"identify": {"people": IDENTIFIED, "members": percent(members, 0), "strangers": percent(strangers)}}


PAGE = Page(
    Path(__file__).with_name("neural.md.jinja"),
    "make card",
    [trial_sizes, network_size, by_sex, few_enrolled, identification],
)

if __name__ == "__main__":
    PAGE.main()
