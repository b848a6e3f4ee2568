"""Tables of results, which print as Markdown."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Table:
    """Cells of text. Each row is as long as the header, and its first cell is its label."""

    header: list[str]
    rows: list[list[str]]

    @classmethod
    def of(cls, header: Iterable[str], rows: Iterable[Sequence[object]]) -> "Table":
        """The table with each cell turned into text."""
        return cls(list(header), [list(map(str, row)) for row in rows])

    def __str__(self) -> str:
        return "\n".join(f"| {' | '.join(row)} |" for row in (self.header, ["---"] * len(self.header), *self.rows))


def quoted(*names: str) -> list[str]:
    """Each name as Markdown code."""
    return [f"`{name}`" for name in names]


def percent(fraction: float, digits: int = 1) -> str:
    """The fraction in percent, without the sign."""
    return f"{100 * fraction:.{digits}f}"


def error_pair(false_accepts: float, misses: float) -> str:
    """The cell "false accepts / misses", from two rates in percent."""
    return f"{false_accepts:.1f} / {misses:.0f}"
