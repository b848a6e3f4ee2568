"""Writes a page of docs/results/ from its template and its measurements.

A page is measured in parts. What each part found is kept under build/results/, so that `--reuse` can write the page
again after a change to its prose, or carry on after an interruption.
"""

import json
import time
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, TypeAlias

import click
from jinja2 import Environment, StrictUndefined

from tools.sets import ROOT
from tools.tables import Table

Figures: TypeAlias = dict[str, Any]  # tables, and whatever JSON can hold, by the names that a template uses
Part: TypeAlias = Callable[[], Figures]

RESULTS, KEPT = ROOT / "docs/results", ROOT / "build/results"
JINJA = Environment(undefined=StrictUndefined, keep_trailing_newline=True)
JINJA.filters["thousands"] = "{:,}".format


def source_of(template: Path) -> str:
    """The template's text, with a line under its title that says which command wrote the page."""
    title, body = template.read_text(encoding="utf-8").split("\n", 1)
    origin = template.relative_to(ROOT).as_posix()
    return f"{title}\n\n*Written by `{{{{ command }}}}`. To change the prose, edit `{origin}`.*\n{body}"


@dataclass(frozen=True)
class Page:
    """A page, and how to measure it.

    `template` is NAME.md.jinja, and gives docs/results/NAME.md. It holds prose and `{{ expressions }}`, but no
    statements. An expression gives a table if it is a paragraph by itself, and otherwise one word or number.
    `command` is what a reader types to write the page. Each of `parts` is known by the name of its function.
    `draw`, if there is one, writes the page's pictures into the folder that it is given.
    """

    template: Path
    command: str
    parts: Sequence[Part]
    draw: Callable[[Figures, Path], None] | None = None

    @property
    def path(self) -> Path:
        """Where the page is written."""
        return RESULTS / self.template.stem

    def write(self, figures: Figures) -> None:
        """Fills the template with the figures, and writes the page and its pictures."""
        text = JINJA.from_string(source_of(self.template)).render(figures, command=self.command)
        RESULTS.mkdir(parents=True, exist_ok=True)
        if self.draw:
            self.draw(figures, RESULTS)
        self.path.write_text(text, encoding="utf-8")

    def measure(self, part: Part, reuse: bool = False) -> Figures:
        """Runs one part, prints its tables and keeps its figures. With `reuse`, kept figures are read back instead."""
        kept = KEPT / self.path.stem / f"{part.__name__}.json"
        if not (reuse and kept.exists()):
            start, figures = time.perf_counter(), part()
            kept.parent.mkdir(parents=True, exist_ok=True)
            kept.write_text(json.dumps(figures, default=asdict), encoding="utf-8")
            for name, table in figures.items():
                if isinstance(table, Table):
                    click.echo(f"\n{name}\n\n{table}")
            click.echo(f"\nMeasured {part.__name__} in {time.perf_counter() - start:.0f} s.", err=True)
        return json.loads(kept.read_text(encoding="utf-8"), object_hook=_revive_table)

    def main(self, arguments: Sequence[str] | None = None) -> None:
        """Runs the page's command line, and exits."""

        @click.command()
        @click.argument("names", nargs=-1, type=click.Choice([part.__name__ for part in self.parts]))
        @click.option("--reuse", is_flag=True, help="Measure only the parts that build/results/ does not hold yet.")
        def command(names: tuple[str, ...], reuse: bool) -> None:
            """Measures every part and writes the page. If parts are named, it only prints their tables."""
            figures: Figures = {}
            for part in self.parts:
                if part.__name__ in names or not names:
                    figures |= self.measure(part, reuse and not names)
            if not names:
                self.write(figures)
                click.echo(f"Wrote {self.path}.", err=True)

        command(arguments)


def _revive_table(fields: dict[str, Any]) -> object:
    return Table(**fields) if fields.keys() == {"header", "rows"} else fields
