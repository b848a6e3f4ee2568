"""The built-in recipes in the order of the pages' tables, and the speaker by whom their costs are measured."""

from tools.sets import PHRASES, READ
from vox54.evaluation.trials import enrol_people, people_in
from vox54.systems.recipes import read_recipe
from vox54.systems.system import System
from vox54.targets.c54x.boards import Board
from vox54.targets.c54x.memory import Plan
from vox54.verification.speakers import Speaker

RECIPES = (
    "neural",
    "vq",
    "gmm",
    "lpcc-vq",
    "mfcc-chmm",
    "hybrid-nn",
    "sdc-gamma",
    "lpc-vq",
    "lpc-chmm",
    "vq-plain",
    "dtw",
)


def needs_phrase(recipe: str) -> bool:
    """Whether the recipe cannot verify free speech."""
    return read_recipe(recipe).phrase


def first_speaker(recipe: str) -> Speaker:
    """The first person of the trials, enrolled alone: on read speech, or on one word if the recipe needs a phrase."""
    people = people_in(PHRASES["options"][0] if needs_phrase(recipe) else READ / "enroll")
    return enrol_people(System.named(recipe), dict([next(iter(people.items()))]))[0]


def memory_plan(recipe: str, board: Board, people: int = 1) -> Plan:
    """The board's memory with so many copies of `first_speaker`.

    A name takes a word for each letter, so theirs are as long as the one that `vox54 profile` uses.
    """
    speaker = first_speaker(recipe)
    return Plan.of(board, speaker.system, {f"{n:07}": speaker.model for n in range(people)})
