"""The speech that the network learns from, and the feature vectors that the C front end makes of it."""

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
RECIPE_RATE = FRONT_END.recipe.analysis.rate
SEGMENT_SECONDS = 4
SPEEDS = 1, 0.9, 1.1  # speech played faster or slower counts as that of another person
LEAST_VECTORS = 50
READERS, READER_COPIES = "libri", 4  # sentences in English are scarce, so each round has more copies of these people
CROWDS = 4, 6, 8  # talkers in each babble


class Segment(NamedTuple):
    """Some seconds of int16 samples at RATE, the speed to play them at, and how many copies each round uses."""

    samples: Words
    speed: float
    person: int
    copies: int

    def played(self, rate: int) -> Words:
        """The int16 samples at the segment's speed, and at `rate` Hz."""
        return to_words(soxr.resample(self.samples.astype(np.float32), RATE * self.speed, rate))


def at_recipe_rate(samples: Words) -> Words:
    """The int16 samples, taken from RATE to RECIPE_RATE."""
    return Segment(samples, 1, 0, 1).played(RECIPE_RATE)


def read_people(folders: Sequence[Path]) -> People:
    """Everyone's recordings. Subfolders of one name are one person, and files of one stem are one recording."""
    clips: dict[str, dict[str, Path]] = defaultdict(dict)
    for folder in folders:
        for name, paths in recordings.speakers_in(folder).items():
            clips[name] = {path.stem: path for path in paths} | clips[name]
    names = sorted(clips)
    read = each(lambda name: [recordings.read(path, RATE) for path in clips[name].values()], names, "Reading")
    return dict(zip(names, read, strict=True))


def cut(samples: Words, seconds: float) -> list[Words]:
    """The samples, which are at RATE, in equal segments of about so many seconds."""
    return np.array_split(samples, max(round(len(samples) / RATE / seconds), 1))


def vectors_of(samples: Words) -> Words:
    """The (frames, bands) feature vectors of the frames that the VAD keeps, even if it would refuse the whole clip."""
    return native.Session(FRONT_END.bare).listen(samples, ["vectors"])["vectors"].copy()


def augmentation_with_babble(
    people: People, rooms: Sequence[recordings.Source], noises: Sequence[recordings.Source]
) -> Augmentation:
    """The augmentation with these rooms and noises, and with babble that is mixed from the people's speech."""
    rng, talkers = np.random.default_rng(54), [recordings[0] for recordings in people.values()]

    def babble(count: int) -> Words:
        chosen = (talkers[n] for n in rng.integers(len(talkers), size=count))
        mixed = sum(np.resize(talker / (talker.std() + 1), 20 * RATE) for talker in chosen)
        return to_words(soxr.resample(1000 * mixed, RATE, RECIPE_RATE))

    recorded_rooms, recorded_noises = (
        [recordings.read(path, RECIPE_RATE) for path in paths] for paths in (rooms, noises)
    )
    return Augmentation(RECIPE_RATE, recorded_rooms, [*recorded_noises, *map(babble, CROWDS)])


def corpus_of(people: People, augmentation: Augmentation) -> Corpus:
    """The corpus for the simulated sites: the people of the shared background who speak for long enough."""
    recordings = [own[0] for name, own in people.items() if (SPEECH / "background" / name).is_dir()]
    return Corpus(
        [[at_recipe_rate(samples[: EXCERPT_SECONDS * RATE])] for samples in recordings if len(samples) > 9 * RATE],
        augmentation,
    )


class FeatureBank(NamedTuple):
    """The feature vectors of many copies of segments, end to end."""

    vectors: Words  # (frames, bands)
    lengths: Array  # (copies,), in frames
    segments: Array  # (copies,): the number of the segment that each is a copy of

    @classmethod
    def of(cls, by_segment: Sequence[Sequence[Words]]) -> "FeatureBank":
        """From the (frames, bands) feature vectors of each copy of each segment."""
        segments = np.repeat(np.arange(len(by_segment)), [len(some) for some in by_segment])
        copies = [vectors for some in by_segment for vectors in some]
        return cls(np.concatenate(copies), np.array([len(vectors) for vectors in copies]), segments)


@dataclass(frozen=True, eq=False)
class Speech:
    """The segments to train on, and their augmentation."""

    segments: list[Segment]
    augmentation: Augmentation

    @classmethod
    def of(cls, people: People, augmentation: Augmentation) -> "Speech":
        """Cuts every recording into segments, each of which appears at every one of SPEEDS."""
        segments = [
            Segment(samples, speed, number * len(SPEEDS) + n, READER_COPIES if name.startswith(READERS) else 1)
            for number, (name, recordings) in enumerate(people.items())
            for recording in recordings
            for samples in cut(recording, SEGMENT_SECONDS)
            for n, speed in enumerate(SPEEDS)
        ]
        return cls(segments, augmentation)

    def features(self, seed: int | None, number: int) -> list[Words]:
        """The (frames, bands) feature vectors of each copy of one segment, apart from copies with too little speech.

        The copies are augmented at random. With no seed, they are as the segment was recorded.
        """
        segment = self.segments[number]
        samples = segment.played(RECIPE_RATE)
        if seed is None:
            copies = [vectors_of(samples)] * segment.copies
        else:
            rng = np.random.default_rng([seed, number])
            copies = [vectors_of(self.augmentation.apply(samples, rng)) for _ in range(segment.copies)]
        return [vectors for vectors in copies if len(vectors) >= LEAST_VECTORS]

    def bank(self, seed: int | None) -> FeatureBank:
        """The `features` of every segment."""
        return FeatureBank.of(
            each(lambda number: self.features(seed, number), range(len(self.segments)), "Extracting features")
        )
