"""The command that lists the log. It holds only a page of attempts at a time."""

import csv
import io
import json
from collections.abc import Iterable, Iterator
from dataclasses import fields
from itertools import islice
from typing import Any

import click

import vox54
from vox54.base.names import printable
from vox54.cli.common import with_json, with_store
from vox54.cli.terminal import write

PAGE = 1000
HEADINGS = "time", "resource", "name", "unit", "outcome", "score"


def _as_json(pages: Iterable[list[vox54.Attempt]]) -> Iterator[str]:
    yield "["
    for number, page in enumerate(pages):
        yield ", " * (number > 0) + json.dumps([vars(attempt) for attempt in page])[1:-1]
    yield "]\n"


def _as_csv(pages: Iterable[list[vox54.Attempt]]) -> Iterator[str]:
    from vox54.evaluation.outputs import as_text  # slow to load

    yield ",".join(field.name for field in fields(vox54.Attempt)) + "\n"
    for page in pages:
        text = io.StringIO()
        csv.writer(text, lineterminator="\n").writerows(
            [as_text(printable(cell)) if isinstance(cell, str) else cell for cell in vars(attempt).values()]
            for attempt in page
        )
        yield text.getvalue()


def _as_table(pages: Iterable[list[vox54.Attempt]], if_empty: str) -> Iterator[str]:
    """A column widens from the page on which it first needs to."""
    rows: list[tuple[str, ...]] = [HEADINGS]
    widths = [0] * len(HEADINGS)
    for page in pages:
        for a in page:
            score = "" if a.score is None else f"{a.score:.3f}"
            rows.append((a.time, *map(printable, (a.resource, a.name, a.unit or "", a.reason)), score))
        widths = [max(width, *map(len, column)) for width, *column in zip(widths, *rows, strict=True)]
        yield "".join("  ".join(map(str.ljust, row, widths)).rstrip() + "\n" for row in rows)
        rows = []
    if rows:
        yield printable(if_empty) + "\n"


@click.command()
@click.option("--last", type=int, metavar="N", help="Only the latest so many.")
@click.option("--name", help="Only those that claimed this name.")
@click.option("--resource", help="Only those on this resource.")
@click.option(
    "--since", metavar="DATE", help="Only from this date or time on, in UTC, as 2027-01-31 or 2027-01-31T09:00."
)
@click.option("--until", metavar="DATE", help="Only up to the end of this one.")
@click.option("--csv", "as_csv", is_flag=True, help="Report in CSV.")
@with_store
@with_json
def log(last: int | None, as_csv: bool, store: vox54.Store, as_json: bool, **filters: Any) -> None:
    """List the attempts, oldest first."""
    if as_csv and as_json:
        raise click.UsageError("give --csv or --json, not both")
    attempts = store.iter_log(last, **filters)
    pages = iter(lambda: list(islice(attempts, PAGE)), [])
    if_empty = f"{store.path} has no {'such ' * any(filters.values())}attempts."
    for text in _as_json(pages) if as_json else _as_csv(pages) if as_csv else _as_table(pages, if_empty):
        if not write(text):
            break
