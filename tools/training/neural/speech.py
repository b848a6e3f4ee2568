"""The speech that the network learns from, and the feature vectors that the C front end makes of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, TypeAlias

import numpy as np
import soxr

from tools.sets import SPEECH
from tools.training.faults import KINDS, random_fault
from vox54.audio import finding, recordings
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
ANALYSIS = FRONT_END.recipe.analysis
SEGMENT_SECONDS = 4
MARGIN_SECONDS = 0.1  # of quiet, which is kept on either side of a recording's speech
SPEEDS = (0.84, 0.95), (0.95, 1.05), (1.05, 1.18)  # speech played faster or slower is that of another person
LEAST_VECTORS = 40
CROWDS = 4, 6, 8  # talkers in each babble
FAULTY_SHARE = 0.3  # of the augmented copies


class Heard(NamedTuple):
    """The (frames, bands) feature vectors of the frames that the VAD keeps, and the (frames,) numbers of those."""

    vectors: Words
    frames: Array

    @classmethod
    def of(cls, samples: Words) -> "Heard":
        """From samples at the recipe's rate, even if the VAD would refuse the whole clip."""
        taps = native.Session(FRONT_END.bare).listen(samples, ["voiced", "vectors"])
        frames = np.flatnonzero(taps["voiced"])[: len(taps["vectors"])]
        return cls(taps["vectors"][: len(frames)].copy(), frames.astype(np.int32))


class Segment(NamedTuple):
    """Some seconds of int16 samples at RATE, and the speed to play them at."""

    samples: Words
    speed: float = 1

    def played(self, rate: int = ANALYSIS.rate) -> Words:
        """The int16 samples at the segment's speed, and at `rate` Hz."""
        return to_words(soxr.resample(self.samples.astype(np.float32), round(RATE * self.speed, -2), rate))


def _trimmed(path: Path) -> Words:
    samples = recordings.read(path, RATE)
    seconds = Heard.of(Segment(samples).played()).frames * ANALYSIS.hop / ANALYSIS.rate
    if len(seconds) < LEAST_VECTORS:
        return np.zeros(0, np.int16)
    start, end = max(seconds[0] - MARGIN_SECONDS, 0), seconds[-1] + MARGIN_SECONDS
    return samples[round(start * RATE) : round(end * RATE)].copy()


def read_people(folders: Sequence[Path]) -> People:
    """Everyone's recordings that hold speech, without the quiet at their ends. Each subfolder is one person."""
    clips = {name: paths for folder in folders for name, paths in finding.speakers_in(folder).items()}
    read = each(lambda paths: list(filter(len, map(_trimmed, paths))), list(clips.values()), "Reading")
    return {name: own for name, own in zip(clips, read, strict=True) if own}


def cut(samples: Words, seconds: float) -> list[Words]:
    """The samples, which are at RATE, in equal segments of about so many seconds."""
    return np.array_split(samples, max(round(len(samples) / RATE / seconds), 1))


def augmentation_with_babble(
    people: People, rooms: Sequence[finding.Source], noises: Sequence[finding.Source]
) -> Augmentation:
    """The augmentation with these rooms and noises, and with babble that is mixed from the people's speech."""
    rng, talkers = np.random.default_rng(54), [recordings[0] for recordings in people.values()]

    def babble(count: int) -> Words:
        chosen = (talkers[n] for n in rng.integers(len(talkers), size=count))
        mixed = sum(np.resize(talker / (talker.std() + 1), 20 * RATE) for talker in chosen)
        return Segment(to_words(1000 * mixed)).played()

    recorded_rooms, recorded_noises = (
        [recordings.read(path, ANALYSIS.rate) for path in paths] for paths in (rooms, noises)
    )
    return Augmentation(ANALYSIS.rate, recorded_rooms, [*recorded_noises, *map(babble, CROWDS)])


def corpus_of(people: People, augmentation: Augmentation) -> Corpus:
    """The corpus for the simulated sites: the people of the shared background who speak for long enough."""
    recordings = [own[0] for name, own in people.items() if (SPEECH / "background" / name).is_dir()]
    return Corpus(
        [[Segment(samples[: EXCERPT_SECONDS * RATE]).played()] for samples in recordings if len(samples) > 9 * RATE],
        augmentation,
    )


def degraded(samples: Words, augmentation: Augmentation, rng: np.random.Generator) -> Words:
    """The samples through a random room and microphone, which may be faulty too."""
    heard = augmentation.apply(samples, rng)
    if rng.random() >= FAULTY_SHARE:
        return heard
    faulty = random_fault(rng.choice(KINDS), augmentation.rate, rng)(heard / heard.std())
    return to_words(faulty * (heard.std() / faulty.std()))


@dataclass(frozen=True, eq=False)
class Speech:
    """The segments to train on, and their augmentation."""

    segments: list[Segment]
    augmentation: Augmentation

    @classmethod
    def of(cls, people: People, augmentation: Augmentation) -> "Speech":
        """Cuts every recording into segments, each of which appears at a random speed in every range of SPEEDS."""
        rng = np.random.default_rng(54)
        segments = [
            Segment(samples, rng.uniform(*speeds))
            for recordings in people.values()
            for recording in recordings
            for samples in cut(recording, SEGMENT_SECONDS)
            for speeds in SPEEDS
        ]
        return cls(segments, augmentation)

    def heard(self, copy: int, number: int) -> Heard:
        """One copy of the segment with this number. Copy 0 is as it was recorded, and the others are degraded."""
        samples = self.segments[number].played()
        return Heard.of(
            degraded(samples, self.augmentation, np.random.default_rng([copy, number])) if copy else samples
        )
