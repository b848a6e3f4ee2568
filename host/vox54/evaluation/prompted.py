"""Measures prompted attempts, which are joined from recordings of single digits."""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import TypeAlias

import numpy as np

from vox54.access.prompts import draw
from vox54.audio import recordings
from vox54.base.arguments import PathLike
from vox54.base.arrays import Words
from vox54.base.errors import Vox54Error
from vox54.base.parallel import each
from vox54.core import native
from vox54.core.digits import DIGITS, PROMPT_DIGITS, digits_of
from vox54.evaluation.trials import people_in
from vox54.recipes.files import DEFAULT
from vox54.systems.system import System, require_digits
from vox54.verification.counts import NEEDED_COUNTS
from vox54.verification.digits import enrol_digits
from vox54.verification.groups import Group, require_capacity
from vox54.verification.speakers import Enrolled, Speaker
from vox54.verification.verifier import Result, prompted_result

Takes: TypeAlias = Sequence[Sequence[Words]]  # one person's, by digit and then in order
Channel: TypeAlias = Callable[[Words], Words]

SEED, ATTEMPTS = 54, 40  # of each person
IMPOSTORS = 20  # the most people whom each attempt also claims to be
PAUSE_SECONDS, TRIM_DB = 0.3, 28  # the latter is below a word's peak


@dataclass(frozen=True)
class PromptedRates:
    """The fraction of each kind of attempt that was accepted. `trials` counts the attempts, by the same names."""

    recipe: str
    speakers: int
    genuine: float  # the right person, saying the prompt
    other_words: float  # the right person, saying another prompt or counting from 0 to 9
    one_wrong: float  # the right person, with one digit wrong
    impostor: float  # another person, saying the prompt
    trials: dict[str, int]


def takes_in(folder: PathLike, sample_rate: int, rate: int | None = None) -> dict[str, Takes]:
    """Each person's recordings at `sample_rate` Hz, from their files DIGIT-TAKE."""
    people = {}
    for name, clips in people_in(folder).items():
        numbered = sorted((int(m[1]), int(m[2]), c) for c in clips if (m := re.fullmatch(r"([0-9])-([0-9]+)", c.stem)))
        people[name] = [[clip for number, _, clip in numbered if number == digit] for digit in DIGITS]
        if (fewest := min(map(len, people[name]))) <= NEEDED_COUNTS:
            raise Vox54Error(
                f"{name} needs {NEEDED_COUNTS + 1} takes of every digit, in files such as 7-0.wav and 7-1.wav,"
                f" and has {fewest} of one"
            )
    if len(people) < 2:
        raise Vox54Error(f"error rates need two people or more in {folder}")

    def read(name: str) -> Takes:
        return [[recordings.read(clip, sample_rate, rate) for clip in clips] for clips in people[name]]

    return dict(zip(people, each(read, list(people), "Reading"), strict=True))


def joined(words: Sequence[Words], rate: int, pauses: bool = True) -> Words:
    """With a pause after each, or else with the quiet at their ends cut off."""
    pause = np.zeros(round(PAUSE_SECONDS * rate), np.int16)
    parts = [part for word in words for part in ((word, pause) if pauses else (_trimmed(word, rate // 100),))]
    return np.concatenate([pause, *parts, pause])


def _trimmed(word: Words, block: int) -> Words:
    powers = np.square(np.pad(word, (0, block - len(word) % block)).reshape(-1, block), dtype=float).mean(1)
    least = max(powers.max() * 10 ** (-TRIM_DB / 10), min(4 * np.quantile(powers, 0.1), powers.max() / 30))
    loud = np.flatnonzero(powers >= least)
    return word[loud[0] * block : (loud[-1] + 1) * block]


def counts_of(takes: Takes, rate: int) -> list[Words]:
    """The counts from 0 to 9 that a person enrols on."""
    return [joined([digit[n] for digit in takes], rate) for n in range(NEEDED_COUNTS)]


def enrol_counts(system: System, people: Mapping[str, Takes], channel: Channel) -> list[Enrolled]:
    """Everyone, on the first takes. They have no thresholds yet."""

    def enrol(name: str) -> Enrolled:
        counts = list(map(channel, counts_of(people[name], system.rate)))
        return enrol_digits(name, system, counts, [f"take {n + 1} of {name}" for n in range(NEEDED_COUNTS)])

    return each(enrol, list(people), "Enrolling")


def results_of(samples: Words, claims: Sequence[tuple[Speaker, Sequence[int]]]) -> list[Result]:
    """What `verify` would give for one clip, against each of these speakers with the digits beside them."""
    session = native.Session(claims[0][0].system.struct, [speaker.model for speaker, _ in claims])
    observations, results = session.observe(samples), []
    for index, (speaker, digits) in enumerate(claims):
        session.start_prompt(digits, speaker.templates.words(digits))
        session.match_prompt(observations)
        results.append(prompted_result(session, speaker, index))
    return results


def run_prompts(
    speakers: Sequence[Speaker], people: Mapping[str, Takes], channel: Channel, attempts: int = ATTEMPTS
) -> dict[str, list[Result]]:
    """The results of each kind of attempt. Every other attempt has no pauses between its digits."""

    def run(speaker: Speaker) -> list[tuple[str, Result]]:
        random, takes, found = Random(f"{SEED}{speaker.name}"), people[speaker.name], list[tuple[str, Result]]()
        others = [other for other in speakers if other is not speaker]

        def say(digits: Sequence[int], pauses: bool, *claims: tuple[str, Speaker, Sequence[int]]) -> None:
            words = [random.choice(takes[digit][NEEDED_COUNTS:]) for digit in digits]
            results = results_of(channel(joined(words, speaker.system.rate, pauses)), [claim[1:] for claim in claims])
            found.extend((kind, result) for (kind, *_), result in zip(claims, results, strict=True))

        for n in range(attempts):
            said = digits_of(prompt := draw([], random))
            changed = said.copy()
            changed[n % PROMPT_DIGITS] = random.choice([digit for digit in DIGITS if digit not in said])
            own = {"genuine": said, "one_wrong": changed, "other_words": digits_of(draw([prompt], random))}
            claims = [(kind, speaker, digits) for kind, digits in own.items()]
            claims += [("impostor", other, said) for other in random.sample(others, min(len(others), IMPOSTORS))]
            say(said, n % 2 == 0, *claims)
        say(DIGITS, True, *(("other_words", speaker, digits_of(draw([], random))) for _ in range(attempts)))
        return found

    results = defaultdict(list)
    for kind, result in (pair for pairs in each(run, speakers, "Testing") for pair in pairs):
        results[kind].append(result)
    return results


def evaluate_digits(folder: PathLike, *, recipe: PathLike = DEFAULT, rate: int | None = None) -> PromptedRates:
    """Enrols each subfolder's person on the first three takes of each digit, and joins attempts from the others.

    Their files are named DIGIT-TAKE, as in 7-0.wav. `rate`, in Hz, is that of files with no header.
    """
    require_digits(system := System.named(recipe))
    people = takes_in(folder, system.rate, rate)
    require_capacity(system, len(people))
    group = Group(system, enrol_counts(system, people, np.asarray))
    group.update()
    results = run_prompts(group.speakers(), people, np.asarray)
    rates = {kind: float(np.mean(list(map(bool, found)))) for kind, found in results.items()}
    trials = {kind: len(found) for kind, found in results.items()}
    return PromptedRates(system.recipe.name, len(people), **rates, trials=trials)
