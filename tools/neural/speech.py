"""The speech that the network learns from, and the rows that the C front end makes of it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, TypeAlias

import numpy as np
import soxr
from sets import SPEECH

from vox54 import audio, native
from vox54.arrays import Array, Words, to_words
from vox54.channels import Channels
from vox54.corpus import STRETCH_SECONDS, Corpus
from vox54.frontend import FrontEnd
from vox54.parallel import each
from vox54.recipe import read_recipe

People: TypeAlias = dict[str, list[Words]]  # each one's recordings, at RATE

RATE = 16000  # the teacher's
FRONT_END = FrontEnd(read_recipe("neural"), {})
HEARD_RATE = FRONT_END.recipe.analysis.rate
PIECE_SECONDS = 4
SPEEDS = 1, 0.9, 1.1  # a voice played faster or slower counts as another person
LEAST_ROWS = 50
READERS, READER_HEARINGS = "libri", 4  # sentences in English are scarce, so each round hears these people more often
CROWDS = 4, 6, 8  # voices in each babble


class Piece(NamedTuple):
    samples: Words
    speed: float
    person: int
    hearings: int

    def played(self, rate: int) -> Words:
        return to_words(soxr.resample(self.samples.astype(np.float32), RATE * self.speed, rate))


def as_heard(samples: Words) -> Words:
    return Piece(samples, 1, 0, 1).played(HEARD_RATE)


def read_people(folders: Sequence[Path]) -> People:
    """Subfolders of one name are one person, and files of one stem in them are one recording."""
    clips: dict[str, dict[str, Path]] = defaultdict(dict)
    for folder in folders:
        for name, paths in audio.speakers_in(folder).items():
            clips[name] = {path.stem: path for path in paths} | clips[name]
    names = sorted(clips)
    recordings = each(lambda name: [audio.read(path, RATE) for path in clips[name].values()], names, "Reading")
    return dict(zip(names, recordings, strict=True))


def cut(samples: Words, seconds: float) -> list[Words]:
    return np.array_split(samples, max(round(len(samples) / RATE / seconds), 1))


def rows_of(samples: Words) -> Words:
    """Of the frames that would be scored, even if the whole is not like speech."""
    return native.Session(FRONT_END.bare).listen(samples, ["rows"])["rows"].copy()


def channels_with_babble(people: People, rooms: Sequence[audio.Source], noises: Sequence[audio.Source]) -> Channels:
    rng, voices = np.random.default_rng(54), [recordings[0] for recordings in people.values()]

    def babble(count: int) -> Words:
        chosen = (voices[n] for n in rng.integers(len(voices), size=count))
        mixed = sum(np.resize(voice / (voice.std() + 1), 20 * RATE) for voice in chosen)
        return to_words(soxr.resample(1000 * mixed, RATE, HEARD_RATE))

    recorded_rooms, recorded_noises = ([audio.read(path, HEARD_RATE) for path in paths] for paths in (rooms, noises))
    return Channels(HEARD_RATE, recorded_rooms, [*recorded_noises, *map(babble, CROWDS)])


def corpus_of(people: People, channels: Channels) -> Corpus:
    """From which sites are learnt: the people of the shared background who speak for long enough."""
    recordings = [own[0] for name, own in people.items() if (SPEECH / "background" / name).is_dir()]
    return Corpus(
        [[as_heard(samples[: STRETCH_SECONDS * RATE])] for samples in recordings if len(samples) > 9 * RATE], channels
    )


class Bank(NamedTuple):
    """Many hearings' rows, end to end."""

    rows: Words
    lengths: Array
    pieces: Array  # the one that each is a hearing of

    @classmethod
    def of(cls, hearings: Sequence[Sequence[Words]]) -> "Bank":
        """From each piece's."""
        pieces = np.repeat(np.arange(len(hearings)), [len(some) for some in hearings])
        heard = [rows for some in hearings for rows in some]
        return cls(np.concatenate(heard), np.array([len(rows) for rows in heard]), pieces)


@dataclass(frozen=True, eq=False)
class Speech:
    pieces: list[Piece]
    channels: Channels

    @classmethod
    def of(cls, people: People, channels: Channels) -> "Speech":
        pieces = [
            Piece(samples, speed, number * len(SPEEDS) + n, READER_HEARINGS if name.startswith(READERS) else 1)
            for number, (name, recordings) in enumerate(people.items())
            for recording in recordings
            for samples in cut(recording, PIECE_SECONDS)
            for n, speed in enumerate(SPEEDS)
        ]
        return cls(pieces, channels)

    def hear(self, seed: int | None, number: int) -> list[Words]:
        """One piece through random channels; or with no seed, as it was recorded."""
        piece = self.pieces[number]
        samples = piece.played(HEARD_RATE)
        if seed is None:
            heard = [rows_of(samples)] * piece.hearings
        else:
            rng = np.random.default_rng([seed, number])
            heard = [rows_of(self.channels.send(samples, rng)) for _ in range(piece.hearings)]
        return [rows for rows in heard if len(rows) >= LEAST_ROWS]

    def bank(self, seed: int | None) -> Bank:
        return Bank.of(each(lambda number: self.hear(seed, number), range(len(self.pieces)), "Hearing"))
