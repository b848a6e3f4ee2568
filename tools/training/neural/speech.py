"""The speech that the network learns from, and the vectors that the C front end makes of it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, TypeAlias

import numpy as np
import soxr

from tools.sets import SPEECH
from vox54.audio import recordings
from vox54.audio.augmentation import Augmentation
from vox54.base.arrays import Array, Words, to_words
from vox54.base.parallel import each
from vox54.core import native
from vox54.frontend.front_end import FrontEnd
from vox54.systems.recipes import read_recipe
from vox54.training.corpus import EXCERPT_SECONDS, Corpus

People: TypeAlias = dict[str, list[Words]]  # each one's recordings, at RATE

RATE = 16000  # the teacher's
FRONT_END = FrontEnd(read_recipe("neural"), {})
HEARD_RATE = FRONT_END.recipe.analysis.rate
SEGMENT_SECONDS = 4
SPEEDS = 1, 0.9, 1.1  # a voice played faster or slower counts as another person
LEAST_VECTORS = 50
READERS, READER_HEARINGS = "libri", 4  # sentences in English are scarce, so each round hears these people more often
CROWDS = 4, 6, 8  # voices in each babble


class Segment(NamedTuple):
    samples: Words
    speed: float
    person: int
    hearings: int

    def played(self, rate: int) -> Words:
        return to_words(soxr.resample(self.samples.astype(np.float32), RATE * self.speed, rate))


def as_heard(samples: Words) -> Words:
    return Segment(samples, 1, 0, 1).played(HEARD_RATE)


def read_people(folders: Sequence[Path]) -> People:
    """Subfolders of one name are one person, and files of one stem in them are one recording."""
    clips: dict[str, dict[str, Path]] = defaultdict(dict)
    for folder in folders:
        for name, paths in recordings.speakers_in(folder).items():
            clips[name] = {path.stem: path for path in paths} | clips[name]
    names = sorted(clips)
    read = each(lambda name: [recordings.read(path, RATE) for path in clips[name].values()], names, "Reading")
    return dict(zip(names, read, strict=True))


def cut(samples: Words, seconds: float) -> list[Words]:
    return np.array_split(samples, max(round(len(samples) / RATE / seconds), 1))


def vectors_of(samples: Words) -> Words:
    """Of the frames that would be scored, even if the whole is not like speech."""
    return native.Session(FRONT_END.bare).listen(samples, ["vectors"])["vectors"].copy()


def channels_with_babble(
    people: People, rooms: Sequence[recordings.Source], noises: Sequence[recordings.Source]
) -> Augmentation:
    rng, voices = np.random.default_rng(54), [recordings[0] for recordings in people.values()]

    def babble(count: int) -> Words:
        chosen = (voices[n] for n in rng.integers(len(voices), size=count))
        mixed = sum(np.resize(voice / (voice.std() + 1), 20 * RATE) for voice in chosen)
        return to_words(soxr.resample(1000 * mixed, RATE, HEARD_RATE))

    recorded_rooms, recorded_noises = (
        [recordings.read(path, HEARD_RATE) for path in paths] for paths in (rooms, noises)
    )
    return Augmentation(HEARD_RATE, recorded_rooms, [*recorded_noises, *map(babble, CROWDS)])


def corpus_of(people: People, augmentation: Augmentation) -> Corpus:
    """From which sites are learnt: the people of the shared background who speak for long enough."""
    recordings = [own[0] for name, own in people.items() if (SPEECH / "background" / name).is_dir()]
    return Corpus(
        [[as_heard(samples[: EXCERPT_SECONDS * RATE])] for samples in recordings if len(samples) > 9 * RATE],
        augmentation,
    )


class Bank(NamedTuple):
    """Many hearings' vectors, end to end."""

    vectors: Words
    lengths: Array
    segments: Array  # the one that each is a hearing of

    @classmethod
    def of(cls, hearings: Sequence[Sequence[Words]]) -> "Bank":
        """From each segment's."""
        segments = np.repeat(np.arange(len(hearings)), [len(some) for some in hearings])
        heard = [vectors for some in hearings for vectors in some]
        return cls(np.concatenate(heard), np.array([len(vectors) for vectors in heard]), segments)


@dataclass(frozen=True, eq=False)
class Speech:
    segments: list[Segment]
    augmentation: Augmentation

    @classmethod
    def of(cls, people: People, augmentation: Augmentation) -> "Speech":
        segments = [
            Segment(samples, speed, number * len(SPEEDS) + n, READER_HEARINGS if name.startswith(READERS) else 1)
            for number, (name, recordings) in enumerate(people.items())
            for recording in recordings
            for samples in cut(recording, SEGMENT_SECONDS)
            for n, speed in enumerate(SPEEDS)
        ]
        return cls(segments, augmentation)

    def hear(self, seed: int | None, number: int) -> list[Words]:
        """One segment through random channels; or with no seed, as it was recorded."""
        segment = self.segments[number]
        samples = segment.played(HEARD_RATE)
        if seed is None:
            heard = [vectors_of(samples)] * segment.hearings
        else:
            rng = np.random.default_rng([seed, number])
            heard = [vectors_of(self.augmentation.apply(samples, rng)) for _ in range(segment.hearings)]
        return [vectors for vectors in heard if len(vectors) >= LEAST_VECTORS]

    def bank(self, seed: int | None) -> Bank:
        return Bank.of(each(lambda number: self.hear(seed, number), range(len(self.segments)), "Hearing"))
