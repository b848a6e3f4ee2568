"""Simulated sites at which the people set aside enrol and claim to be each other. No trial speaker is among them."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, TypeAlias

import numpy as np
from scipy import signal

from tools.sets import SPEECH, augmentation_files, set_aside
from tools.training.faults import KINDS, random_fault
from vox54.audio import finding, recordings
from vox54.audio.augmentation import Augmentation
from vox54.base.arrays import Words, to_words

Takes: TypeAlias = dict[str, dict[str, list[Words]]]  # by word and then by person: their takes

RATE = 12000
ATTEMPT_SECONDS, ATTEMPTS = 5, 2  # of each person
RECORDING_SECONDS, LEAST_SECONDS = 15, 12
MEMBERS = 2, 4, 5, 5, 6  # who enrol at one site
TAKES = 2, 3, 3, 3, 5, 5
LEVEL = 1600  # RMS

# The share of each kind of place. Real rooms are harder to copy than the synthetic ones of the augmentation.
PLACES = {"as recorded": 0.45, "room": 0.25, "augmented": 0.3}


class Person(NamedTuple):
    """One person's int16 recordings at RATE. They have none to enrol on if they are only an impostor."""

    enrolment: list[Words]
    attempts: list[Words]
    corpus: str = ""


def fault_at(site: int) -> str | None:
    """Every other site has a fault, of each kind in turn."""
    return None if site % 2 else KINDS[site // 2 % len(KINDS)]


@dataclass(frozen=True)
class Sites:
    """`speech` has each person's recordings end to end, by corpus. `words` has takes of words, to join into phrases."""

    speech: dict[str, list[Words]]
    words: Takes
    augmentation: Augmentation

    @classmethod
    def read(cls, words: Path) -> "Sites":
        """`words` has a subfolder for each word, and in that a subfolder of takes for each person."""

        def joined(name: str) -> Words:  # a short chapter first, so that attempts come from another than the enrolment
            clips = (recordings.read(clip, RATE) for clip in sorted((SPEECH / "background" / name).iterdir()))
            return np.concatenate(sorted(clips, key=len))

        takes = {
            word.name: {
                name: [recordings.read(c, RATE) for c in clips] for name, clips in finding.speakers_in(word).items()
            }
            for word in sorted(words.iterdir())
        }
        rooms, noises = ([recordings.read(path, RATE) for path in paths] for paths in augmentation_files())
        speech = {corpus: [joined(name) for name in names] for corpus, names in set_aside().items()}
        return cls(speech, takes, Augmentation(RATE, rooms, noises))

    def people_at(self, site: int, phrase: bool) -> list[Person]:
        """Everyone at the site with this number, as its one microphone records them."""
        rng = np.random.default_rng([site, phrase])
        people = self._saying_a_phrase(rng) if phrase else self._speaking_freely(rng)
        able = [n for n, person in enumerate(people) if person.enrolment]
        members = rng.permutation(able)[: rng.choice(MEMBERS)]
        place = rng.choice(list(PLACES), p=list(PLACES.values()))
        fault = random_fault(kind, RATE, rng) if (kind := fault_at(site)) else None
        room = self.augmentation.rooms[int(rng.integers(len(self.augmentation.rooms)))].astype(np.float32)

        def recorded(samples: Words) -> Words:
            heard = self.augmentation.apply(samples, np.random.default_rng(site)) if place == "augmented" else samples
            if place == "room":
                heard = signal.oaconvolve(samples.astype(np.float32), room)[: len(samples)]
            faulty = fault(heard / heard.std()) if fault else heard
            return to_words(faulty * (LEVEL / faulty.std()))

        return [
            Person([recorded(x) for x in enrolment if n in members], [recorded(x) for x in attempts], corpus)
            for n, (enrolment, attempts, corpus) in enumerate(people)
        ]

    def _speaking_freely(self, rng: np.random.Generator) -> list[Person]:
        """They are of one corpus, since people at one door tend to share a language and an accent."""
        sizes, people = np.array([len(corpus) for corpus in self.speech.values()]), []
        corpus = list(self.speech)[rng.choice(len(sizes), p=sizes / sizes.sum())]
        for samples in self.speech[corpus]:
            attempts, rest = np.split(samples, [ATTEMPTS * ATTEMPT_SECONDS * RATE])
            rest = rest[-rng.choice([1, 2, 4, 4]) * RECORDING_SECONDS * RATE :]
            count = round(len(rest) / RATE / RECORDING_SECONDS) * (len(rest) >= LEAST_SECONDS * RATE)
            enrolment = np.array_split(rest, count) if count else []
            people.append(Person(enrolment, np.array_split(attempts, ATTEMPTS), corpus))
        return people

    def _saying_a_phrase(self, rng: np.random.Generator) -> list[Person]:
        """It is one to three words, with a moment of the person's own quiet on either side."""
        chosen = [self.words[word] for word in rng.choice(list(self.words), rng.choice([1, 2, 2, 3]), replace=False)]
        enrolled, people = rng.choice(TAKES), []
        for name in sorted(set.intersection(*map(set, chosen))):
            takes = [
                _padded(np.concatenate(words), rng) for words in zip(*(word[name] for word in chosen), strict=False)
            ]
            people.append(Person(takes[:enrolled] if len(takes) > enrolled else [], takes[enrolled:] or takes))
        return people


def _padded(take: Words, rng: np.random.Generator) -> Words:
    quietest = take[: len(take) // 120 * 120].reshape(-1, 120).std(1).min()
    return to_words(np.pad(take, RATE // 4) + rng.normal(0, max(quietest / 2, 1), len(take) + RATE // 2))
