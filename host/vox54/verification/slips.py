"""Says where a faulty take leaves the count from 0 to 9."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from vox54.base.arrays import Array
from vox54.core.digits import DIGITS, Observations
from vox54.training.word_templates import Aligner

LEAST_SHARE = 0.5  # of what any words gain over the count, which a slip must gain to explain the take


class Slip(NamedTuple):
    """The words that were said, the place among them of the first wrong one, and what a message calls it."""

    words: list[int]
    place: int
    text: str


def _usual_slips() -> Iterator[Slip]:
    for n in DIGITS:
        yield Slip([*DIGITS[:n], *DIGITS[n + 1 :]], n, f"lacks the digit {n}")
        yield Slip([*DIGITS[: n + 1], *DIGITS[n:]], n, f"has the digit {n} twice")
    for n in DIGITS[:-1]:
        yield Slip([*DIGITS[:n], n + 1, n, *DIGITS[n + 2 :]], n, f"has the digits {n} and {n + 1} out of order")


def describe_slip(aligner: Aligner, take: Observations, templates: Sequence[Array], step_seconds: float) -> str:
    """Such as "lacks the digit 4, at 3.2 s"."""

    def of(words: Sequence[int]) -> list[Array]:
        return [templates[word] for word in words]

    heard, slip = aligner.recognise(take, templates), min(_usual_slips(), key=lambda s: aligner.cost(take, of(s.words)))
    if aligner.cost(take, templates) - aligner.cost(take, of(slip.words)) < LEAST_SHARE * heard.gain:
        place = next((n for n, pair in enumerate(zip_longest(heard.words, DIGITS)) if pair[0] != pair[1]), 0)
        slip = Slip(heard.words or slip.words, place, f"goes wrong at the digit {min(place, DIGITS[-1])}")
    spans = aligner.spans(take, of(slip.words))
    step = spans[slip.place].start if slip.place < len(spans) else spans[-1].stop if spans else 0
    return f"{slip.text}, at {step * step_seconds:.1f} s"
