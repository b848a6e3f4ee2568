"""The command that compares recipes and settings."""

import re
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

import vox54
from vox54.cli.common import RECIPE_HELP, show, table, with_json, with_phrase, with_rate
from vox54.recipes.files import DEFAULT
from vox54.systems.recipes import known_settings


def _value(key: str, text: str) -> Any:
    """Of the kind that the setting has. The recipe explains one that is wrong."""
    text, usual = text.strip(), known_settings().get(key)
    if isinstance(usual, list):
        return [_value("", part) for part in text.split("+")]
    if re.fullmatch(r"-?\d{1,9}(\.\d+)?", text):
        return float(text) if "." in text else int(text)
    return {"true": True, "false": False}.get(text, text)


def _grid(_: click.Context, __: click.Parameter, texts: Sequence[str]) -> dict[str, list[Any]]:
    grid: dict[str, list[Any]] = {}
    for text in texts:
        joined, _equals, listed = text.replace(" ", "").partition("=")
        keys, choices = joined.split("/"), [choice.split("/") for choice in listed.split(",")]
        if not listed or any(len(choice) != len(keys) for choice in choices):
            raise click.BadParameter(f"{text!r} is not like cepstra=12,18 or frame/hop=330/110,256/128")
        values = [tuple(map(_value, keys, choice)) for choice in choices]
        grid.setdefault(joined, []).extend(values if len(keys) > 1 else [value for (value,) in values])
    return grid


@click.command()
@click.option("--enroll", required=True, multiple=True, metavar="DIR", help="One subfolder a speaker.")
@click.option("--test", required=True, multiple=True, metavar="DIR", help="Likewise.")
@click.option("--recipe", "recipes", multiple=True, default=[DEFAULT], metavar="R", help=RECIPE_HELP)
@click.option("--vary", multiple=True, callback=_grid, metavar="KEY=A,B", help="Values of a setting or a condition.")
@click.option("--noise", multiple=True, metavar="AUDIO", help="Added to the test clips, at each snr_db.")
@click.option(
    "--background", metavar="SPEECH", help="Other people's speech, to train the backgrounds that are missing."
)
@with_phrase
@click.option("-o", "--output", type=click.Path(file_okay=False), metavar="DIR", help="Write study.csv and study.html.")
@with_rate
@with_json
def study(output: str | None, noise: list[str], as_json: bool, **options: Any) -> None:
    """Compare recipes, settings and conditions.

    Repeat any of the first five options: every combination is evaluated. The conditions are enroll_seconds,
    test_seconds, speakers and snr_db. Settings that move together are joined: --vary frame/hop=330/110,256/128.
    """
    from vox54.evaluation.studies.rows import remarks  # slow to load

    if output:
        Path(output).mkdir(parents=True, exist_ok=True)  # so that a bad path fails before the work
    found = vox54.study(noise=noise or None, **options)
    if output:
        found.write(output)
    cells = [row.cells() for row in found.rows]
    lines = [*table(list(cells[0]), *(list(row.values()) for row in cells)), "", *remarks(found.rows)]
    show(as_json, [asdict(row) for row in found.rows], lines)
