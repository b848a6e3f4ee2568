"""Draws the digits that a person must say, so that no recording of an earlier attempt holds them."""

from collections.abc import Collection
from itertools import pairwise
from random import Random, SystemRandom

from vox54.core.digits import PROMPT_DIGITS

LEAST_CHANGES = 3  # of the places, from each recent prompt
MOST_COUNTING = 2  # of the digits that follow their predecessor, since a recorded count has those
SYSTEM_RANDOM = SystemRandom()  # the operating system's secure source


def draw(recent: Collection[str], random: Random = SYSTEM_RANDOM) -> str:
    """Five different digits, evenly from those that are allowed."""
    while True:
        prompt = "".join(random.sample("0123456789", PROMPT_DIGITS))
        counting = sum(int(second) - int(first) == 1 for first, second in pairwise(prompt))
        if counting <= MOST_COUNTING and all(_changes(prompt, earlier) >= LEAST_CHANGES for earlier in recent):
            return prompt


def _changes(prompt: str, earlier: str) -> int:
    return sum(one != other for one, other in zip(prompt, earlier, strict=False))
