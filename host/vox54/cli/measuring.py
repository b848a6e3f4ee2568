"""The commands that work on recordings alone, with no store."""

from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click
import numpy as np

import vox54
from vox54.cli.common import (
    RECIPE_HELP,
    STATUS,
    Command,
    OutputFile,
    recorded,
    show,
    table,
    with_json,
    with_layout,
    with_phrase,
    with_rate,
    with_recipe,
)
from vox54.cli.terminal import say
from vox54.evaluation.feature_files import SUFFIXES

DATA_OPTIONS = "enroll", "test", "trials", "root", "digits"
PROMPTED = {
    "genuine": "The right person, the right digits",
    "other_words": "The right person, another prompt or the count",
    "one_wrong": "The right person, one digit wrong",
    "impostor": "Another person, the right digits",
}


def with_report(help_text: str) -> Callable[[Command], Command]:
    """The option --report, for an HTML page."""
    return click.option("--report", metavar="HTML", type=OutputFile(".html", ".htm"), help=help_text)


@click.command()
@click.argument("audio")
@click.option("-o", "--output", required=True, type=OutputFile(*SUFFIXES))
@click.option("--recipe", metavar="R", help=f"Write the feature vectors that its matcher sees instead. {RECIPE_HELP}")
@with_layout
@with_json
def features(audio: str, output: str, as_json: bool, **options: Any) -> None:
    """Write Q9 cepstra to .npy or .csv, or draw them to .png."""
    found = vox54.features(recorded(audio), **options)
    found.save(output)
    line = f"Wrote {len(found.values)} frames of {len(found.columns)} values to {output}."
    show(as_json, {"file": output, "frames": len(found.values), "columns": found.columns}, [line])


@click.command()
@click.argument("audio")
@with_recipe
@with_phrase
@with_report("Draw each stage beside the float reference.")
@with_layout
@with_json
def check(audio: str, as_json: bool, **options: Any) -> int:
    """Compare each stage of the C with both references."""
    found = vox54.check(recorded(audio), **options)
    rows = [(s.name, f"{s.words:9,}", f"{s.mismatches:10,}", f"{s.snr_db or '-':>7}") for s in found.stages]
    if found.mismatches:
        outcome = f"The first stage that differs is {found.first_mismatch}."
    else:
        outcome = f"Every word equals the bit-true model, on {', '.join(found.backends)}."
    show(as_json, asdict(found), [*table(("stage", "    words", "mismatches", "SNR, dB"), *rows), "", outcome])
    return STATUS["reject" if found.mismatches else "accept"]


@click.command()
@click.argument("audio")
@click.option("-o", "--output", required=True, type=OutputFile(".npy"))
@with_layout
@with_json
def embed(audio: str, output: str, rate: int | None, as_json: bool) -> None:
    """Write the unit-length embedding that `neural` gives AUDIO."""
    embedding = vox54.embed(recorded(audio), rate=rate)
    with Path(output).open("wb") as file:
        np.save(file, embedding)
    show(as_json, {"file": output, "size": len(embedding)}, [f"Wrote {len(embedding)} values to {output}."])


@click.command()
@click.option("--enroll", metavar="DIR", help="One subfolder a speaker.")
@click.option("--test", metavar="DIR", help="Likewise. People who are not enrolled are strangers.")
@click.option("--trials", metavar="FILE", help="Score a list of pairs instead, as VoxCeleb's or Kaldi's.")
@click.option("--root", metavar="DIR", help="Where the names of --trials lead from. By default, the list's folder.")
@click.option("--digits", metavar="DIR", help="Measure prompted attempts instead, from files PERSON/DIGIT-TAKE.")
@with_recipe
@with_phrase
@click.option("--scores", metavar="CSV", type=OutputFile(".csv"), help="Write every trial.")
@with_report("Write a page with the curves.")
@with_rate
@with_json
def evaluate(scores: str | None, report: str | None, as_json: bool, **options: Any) -> None:
    """Measure error rates: every clip against every speaker, or a list of pairs."""
    data = {key: value for key in DATA_OPTIONS if (value := options.pop(key)) is not None}
    if list(data) not in (["enroll", "test"], ["trials"], ["trials", "root"], ["digits"]):
        raise click.UsageError("give --enroll and --test; or --trials, with any --root; or --digits")
    if "digits" in data:
        if options.pop("phrase") or scores or report:
            raise click.UsageError("--digits takes no --phrase, --scores or --report")
        rates = vox54.evaluate_digits(data["digits"], **options)
        rows = [
            (text, f"{100 * vars(rates)[kind]:6.2f} %", f"{rates.trials[kind]:6,}") for kind, text in PROMPTED.items()
        ]
        show(as_json, asdict(rates), table(("attempt", "accepted", "trials"), *rows))
        return
    evaluation = vox54.evaluate_trials(**data, **options) if "trials" in data else vox54.evaluate(**data, **options)
    if scores:
        evaluation.write_scores(scores)
    if report:
        evaluation.write_report(report)
    show(as_json, asdict(evaluation.summary), table(*evaluation.summary.lines().items()))


@click.command()
@click.argument("speech")
@click.option("-o", "--output", required=True, type=OutputFile(".npz"))
@with_recipe
@click.option("--rooms", multiple=True, metavar="AUDIO", help="Impulse responses, to mix with synthetic ones.")
@click.option("--noises", multiple=True, metavar="AUDIO", help="Noises, likewise.")
@with_rate
def background(output: str, rooms: list[str], noises: list[str], **options: Any) -> None:
    """Train a recipe's background on your own speech.

    SPEECH has one subfolder a speaker, of people who will not be enrolled.
    """
    count = vox54.build_background(output=output, rooms=rooms or None, noises=noises or None, **options)
    say([f"Wrote {output}, from {count} speakers. Name it as `background` in a recipe."])


COMMANDS = features, embed, check, evaluate, background
