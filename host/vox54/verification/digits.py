"""Enrols a person on their own ten digits. docs/design/digits.md explains the method."""

from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import islice

import numpy as np

from vox54.audio.live import Live
from vox54.base.arrays import SCORE_ONE, Words, to_words
from vox54.base.errors import NotEnoughSpeechError
from vox54.core.digits import DIGITS
from vox54.core.native import CONSTANTS as C
from vox54.systems.system import System, require_digits
from vox54.thresholds.calibration import ImpostorDistribution
from vox54.verification.counts import NEEDED_COUNTS, holds_one_word, read_counts
from vox54.verification.enrolment import require_speech, trained
from vox54.verification.listening import ask_for
from vox54.verification.speakers import Enrolled, without_threshold

NEEDED_SECONDS = 5  # of speech, which three quick counts have
PENALTY_SHARE = 0.3  # of the duration penalty, since five digits hold as many sounds when they are said quickly
TRIES = 3  # at each digit, when a person is led through them


def enrol_digits(
    name: str,
    system: System,
    recordings: Sequence[Words],
    labels: Sequence[str],
    *,
    wideband: bool = False,
    strict: bool = False,
) -> Enrolled:
    """As `enrol`, from the int16 samples of each count. With `strict`, a faulty one is refused under its label."""
    fusion, counts = require_digits(system), read_counts(system, recordings, labels, strict)
    front_end, least = system.front_end, system.recipe.frames(system.recipe.vad.durations.least_segment)
    paused = list(map(front_end.voiced_vectors, counts.with_pauses))
    like_speech = any(map(front_end.segments, recordings))  # one is enough, since the others hold the same words
    seconds = require_speech(name, system, paused if like_speech else [], NEEDED_SECONDS)
    halves = zip(paused, map(front_end.voiced_vectors, counts.without_pauses), strict=True)
    segments = [vectors for half in halves for vectors in half if len(vectors) >= least]
    person = trained(without_threshold(name, system, {}, seconds, wideband), counts.with_pauses, segments)

    mean, std = person.speaker.prior
    prior = ImpostorDistribution(mean + fusion.rise * std, std)
    reference_q10, weight_q10 = to_words(np.array([fusion.reference, fusion.weight * std]) * SCORE_ONE).tolist()
    digits = {"templates": counts.templates._replace(reference_q10=reference_q10, weight_q10=weight_q10).words()}
    penalty_q10 = round(PENALTY_SHARE * person.speaker.duration_penalty_q10)
    speaker = replace(person.speaker, prior=prior, impostors=prior, digits=digits, duration_penalty_q10=penalty_q10)
    return person._replace(speaker=speaker)


def lead(system: System) -> Generator[int, Words, list[Words]]:
    """Leads a person through the counts. It yields each digit to ask for, and is sent the take, at the system's rate.

    It returns the samples of each count.
    """
    takes = []
    for digit in [*DIGITS] * NEEDED_COUNTS:
        for _ in range(TRIES):
            if holds_one_word(system, take := (yield digit)):
                break
        else:
            raise NotEnoughSpeechError(f"heard no whole word for the digit {digit}; say each as soon as it is shown")
        takes.append(take)
    return [np.concatenate(takes[first : first + len(DIGITS)]) for first in range(0, len(takes), len(DIGITS))]


def record_counts(source: Live, system: System) -> list[Words]:
    """The samples of each count, from a person who is led through them on the terminal."""
    leader, hops_a_take = lead(system), system.recipe.frames(C.DIGIT_SECONDS)
    with closing(source.hops(system.recipe.analysis)) as hops:
        try:
            digit = next(leader)
            while True:
                ask_for([digit])
                digit = leader.send(np.concatenate([np.zeros(0, np.int16), *islice(hops, hops_a_take)]))
        except StopIteration as last:
            return list(last.value)
