"""Tests published claims about the classic systems, and writes docs/results/findings.md."""

import tempfile
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from tools.figures.corpora import trial_sizes
from tools.figures.delta_tracks import BLOCKS, ORDER, along_the_tracks
from tools.figures.noises import COEFFICIENTS, SNRS_DB, TALKERS, cepstra_in_noise, noises_with_babble, trials_in_noise
from tools.pages import Figures, Page
from tools.sets import PHRASE_FOLDERS, PHRASES, READ, SPEECH, augmentation_files
from tools.tables import Table, percent
from vox54.base.arrays import Array
from vox54.evaluation import metrics
from vox54.evaluation.studies.results import Study
from vox54.evaluation.studies.rows import Row, in_percent
from vox54.evaluation.studies.runner import StudyRunner
from vox54.evaluation.studies.variants import variants_of
from vox54.evaluation.trials import Evaluation
from vox54.systems.recipes import read_recipe

ENROLL, TEST, LONG_TEST = (READ / name for name in ("enroll", "test-5s", "test-15s"))
MEASURES = ["Equal error rate", "Change", "Top-1"]


@cache
def _runner() -> StudyRunner:
    return StudyRunner(SPEECH / "background", *augmentation_files())


def study(
    recipes: str | Sequence[str], vary: Mapping[str, Sequence[Any]] = {}, test: Path = TEST, **more: Any
) -> Study:
    """The study of people who enrol on read speech. The arguments are those of `variants_of`."""
    return _runner().study(variants_of(ENROLL, test, recipes, vary, **more))


def measures(row: Row) -> list[str]:
    """The row's cells under MEASURES, in percent."""
    return [row.cells()[name] for name in ("equal error", "change", "top-1")]


def over_words(evaluations: Sequence[Evaluation], first: Sequence[Evaluation] = ()) -> list[str]:
    """The cells under MEASURES, as means over sets that have the same people. The change is against `first`."""

    def equal_errors(sets: Sequence[Evaluation]) -> tuple[float, Array]:
        rate = np.mean([e.summary.equal_error_rate for e in sets])
        return float(rate), np.mean([e.resampled_equal_errors for e in sets], 0)

    (rate, resampled), (before, resampled_before) = equal_errors(evaluations), equal_errors(first or evaluations)
    identified, actual = (np.concatenate([getattr(e, name) for e in evaluations]) for name in ("identified", "actual"))
    return [
        in_percent(rate, metrics.middle(resampled)),
        in_percent(rate - before, metrics.middle(resampled - resampled_before), "+") if first else "",
        in_percent(identified.mean(), metrics.middle(metrics.resampled_means(identified, actual))),
    ]


def method() -> Figures:
    """The settings that the page's prose quotes."""
    return {name.replace("-", "_"): read_recipe(name).settings() for name in ("vq-plain", "hybrid-nn", "sdc-gamma")} | {
        "tracks": {"order": ORDER, "deltas": BLOCKS},
        "babble_talkers": TALKERS,
        "compared_coefficients": COEFFICIENTS,
    }


def mfcc_against_lpc() -> Figures:
    """Claim 1: MFCC, LPC and LPCC under three matchers."""
    studies = {
        "Plain VQ": study("vq-plain", {"streams": [["mfcc"], ["lpc"], ["lpcc"]]}),
        "VQ with a background": study(["vq", "lpc-vq", "lpcc-vq"]),
        "CHMM": study(["mfcc-chmm", "lpc-chmm"]),
    }
    rows = [
        [matcher, features, *measures(row)]
        for matcher, found in studies.items()
        for features, row in zip(("MFCC", "LPC", "LPCC"), found.rows, strict=False)
    ]
    return {"mfcc_against_lpc": Table.of(["Matcher", "Features", *MEASURES], rows)}


def settings() -> Figures:
    """Claim 2: one setting of `vq-plain` is changed at a time."""
    changes: dict[str, dict[str, Sequence[Any]]] = {
        "Frames of 256/128": {"frame/hop": [(330, 110), (256, 128)]},
        "12 coefficients": {"cepstra": [18, 12]},
        "64 codewords": {"codebook_size": [128, 64]},
        "15 iterations": {"iterations": [25, 15]},
        "40 s of enrolment": {"enroll_seconds": [60, 40]},
        "15 s of enrolment": {"enroll_seconds": [60, 15]},
    }
    rows = [["None", *measures(study("vq-plain").rows[0])]]
    rows += [[name, *measures(study("vq-plain", vary).rows[1])] for name, vary in changes.items()]
    lengths = study("vq-plain", {"test_seconds": [5, 15]}, LONG_TEST).rows
    rows += [[f"`test-15s`, {row.variant['test_seconds']} s of each clip", *measures(row)] for row in lengths]
    return {"settings": Table.of(["Difference", *MEASURES], rows)}


def words() -> Figures:
    """Claim 2, on phrases: people are tested on the word that they enrolled on, or on another."""
    rows = []
    for recipe in ("vq-plain", "vq"):
        found = _runner().study(variants_of(*PHRASE_FOLDERS, recipe, phrase=True)).evaluations
        own = found[:: len(PHRASES) + 1]
        rows.append([f"`{recipe}`", "The test's own word", *over_words(own)])
        rows.append([f"`{recipe}`", "Another word", *over_words([e for e in found if e not in own], own)])
    return {"words": Table.of(["Recipe", "Enrolled on", *MEASURES], rows)}


def joined_features() -> Figures:
    """Claim 3: `hybrid-nn` on MFCC, on LPC and on both."""
    choices = {"Joined": (["mfcc", "lpc"], 10, 48), "MFCC": (["mfcc"], 10, 38), "LPC": (["lpc"], 18, 38)}
    vary = {"streams/lpc_order/pca": list(choices.values())}
    rows = [["English", name, *measures(row)] for name, row in zip(choices, study("hybrid-nn", vary).rows, strict=True)]
    variants = [v for folders in PHRASES.values() for v in variants_of(*folders, "hybrid-nn", vary, phrase=True)]
    found = _runner().study(variants).evaluations
    for n, name in enumerate(choices):
        rows.append(["Arabic", name, *over_words(found[n :: len(choices)], found[:: len(choices)] if n else ())])
    return {"joined_features": Table.of(["Speech", "Features", *MEASURES], rows)}


def top1_among(found: Evaluation, people: int) -> float:
    """The fraction of clips identified among so many people, as the mean over every choice of the others.

    It is exact, because a score does not depend on who else is enrolled.
    """
    own = found.scores[found.actual, np.arange(len(found.clips))]
    beaten, rivals, drawn = (found.scores < own).sum(0), len(found.speakers) - 1, np.arange(people - 1)[:, None]
    return np.prod(np.maximum(beaten - drawn, 0) / (rivals - drawn), 0).mean()


def shifted_deltas() -> Figures:
    """Claim 4: `sdc-gamma` on shifted and on plain deltas, and identification by clip length and number of people."""
    choices = {
        "Shifted deltas and LPC": (["sdc", "lpc"], "18-2-3-3", False),
        "Plain deltas and LPC": (["sdc", "lpc"], "18-2-1-1", False),
        "The usual 7-1-3-7 and LPC": (["sdc", "lpc"], "7-1-3-7", False),
        "MFCC and shifted deltas": (["mfcc", "sdc"], "18-2-3-3", False),
        "MFCC and plain deltas": (["mfcc"], "18-2-3-3", True),
    }
    vary = {"streams/sdc/deltas": list(choices.values())}
    found = study("sdc-gamma", vary)
    rows = [[name, *measures(row)] for name, row in zip(choices, found.rows, strict=True)]
    tracks = Row.of({}, along_the_tracks(_runner(), ENROLL, TEST), found.evaluations[0])
    rows.append(["Prediction along each delta track", *measures(tracks)])
    by_features = Table.of(["Features", *MEASURES], rows)

    counts, lengths = (5, 10, 20, 44), (3, 5, 10, 15)
    both = {"streams/sdc/deltas": list(choices.values())[:2], "test_seconds": lengths}
    shifted, plain = np.reshape(np.array(study("sdc-gamma", both, LONG_TEST).evaluations), (2, -1))
    rows = [
        [f"{seconds} s", *(" / ".join(percent(top1_among(e, count), 0) for e in pair) for count in counts)]
        for seconds, *pair in zip(lengths, shifted, plain, strict=True)
    ]
    header = ["Clip", *(f"{count} people" for count in counts)]
    return {"shifted_deltas": by_features, "top1_by_length": Table.of(header, rows)}


def in_noise() -> Figures:
    """Claim 5: MFCC and LPCC in each noise, at each signal-to-noise ratio."""
    with tempfile.TemporaryDirectory() as scratch:
        noises = noises_with_babble(Path(scratch))
        mfcc, lpcc = (np.array(trials_in_noise(_runner(), recipe, noises)) for recipe in ("vq", "lpcc-vq"))
        shipped = np.reshape(np.array(study("vq", {"snr_db": SNRS_DB}, noise=noises).evaluations), mfcc.shape)
        statistics = [[cepstra_in_noise(noise, snr_db) for snr_db in SNRS_DB] for noise in noises]

    def table(cell: Callable[[int, int], str]) -> Table:
        rows = [[noise.stem, *(cell(n, s) for s in range(len(SNRS_DB)))] for n, noise in enumerate(noises)]
        return Table.of(["Noise", *(f"{snr_db} dB" for snr_db in SNRS_DB)], rows)

    def errors(n: int, s: int) -> str:
        low, high = metrics.middle(lpcc[n, s].resampled_equal_errors - mfcc[n, s].resampled_equal_errors)
        cells = [percent(e.summary.equal_error_rate) for e in (mfcc[n, s], lpcc[n, s])]
        return " / ".join(
            f"**{cell}**" if sure else cell for cell, sure in zip(cells, (low > 0, high < 0), strict=True)
        )

    return {
        "errors_in_noise": table(errors),
        "no_speech": table(lambda n, s: percent(shipped[n, s].summary.no_speech_clips / len(shipped[n, s].clips), 0)),
        "correlations": table(lambda n, s: " / ".join(f"{found.correlation:.2f}" for found in statistics[n][s])),
        "t_tests": table(lambda n, s: " / ".join(f"{found.moved} ({found.t:.0f})" for found in statistics[n][s])),
    }


PAGE = Page(
    Path(__file__).with_name("findings.md.jinja"),
    "make findings",
    [trial_sizes, method, mfcc_against_lpc, settings, words, joined_features, shifted_deltas, in_noise],
)

if __name__ == "__main__":
    PAGE.main()
