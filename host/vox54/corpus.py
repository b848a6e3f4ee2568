"""The speech that backgrounds learn from: many people, heard through random channels."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from pathlib import Path

import numpy as np

from vox54 import audio
from vox54.arrays import Words
from vox54.audio import Audio
from vox54.channels import Channels
from vox54.errors import NotEnoughSpeechError
from vox54.frontend import PIECE_SECONDS, FrontEnd, Pieces
from vox54.parallel import Item, each
from vox54.recipe import PathLike

LEAST_SPEAKERS = 20
STRETCH_SECONDS = 15  # of one speaker, heard through each channel in turn
STRETCHES = 3  # at most, for a speaker
SEED = 54


@dataclass(frozen=True, eq=False)
class Corpus:
    speakers: list[list[Words]]  # each one's stretches
    channels: Channels

    @classmethod
    def read(
        cls, speech: PathLike, to_rate: int, rooms: Audio | None, noises: Audio | None, rate: int | None = None
    ) -> "Corpus":
        def load_each(recordings: Audio | None) -> list[Words]:
            sources = [] if recordings is None else audio.find(recordings)
            return [samples for source in sources if (samples := audio.read(source, to_rate, rate)).any()]

        channels = Channels(to_rate, load_each(rooms), load_each(noises))
        folders = list(audio.speakers_in(speech).values())
        return cls(enough(each(lambda clips: _stretches(clips, to_rate, rate), folders, "Reading")), channels)

    @cached_property
    def sample(self) -> list[Words]:
        """Each speaker's first stretch, through a channel of its own."""
        rng = np.random.default_rng(SEED)
        return [self.channels.send(stretches[0], rng) for stretches in self.speakers]

    def voices(self, front_end: FrontEnd) -> list[Pieces]:
        """The rows of the sample."""
        return enough(each(front_end.pieces, self.sample, "Listening"))

    def rows(self, front_end: FrontEnd, most: int | None = None) -> Words:
        """All of those, or up to `most`, evenly spread."""
        rows = np.concatenate([piece for pieces in self.voices(front_end) for piece in pieces])
        return rows if most is None else rows[:: -(-len(rows) // most)]

    def hearings(self, front_end: FrontEnd, summarise: Callable[[Pieces, int], Item], count: int) -> list[list[Item]]:
        """For each speaker, a summary of each of `count` hearings of every stretch. Hearing 0 is as recorded, and the
        others are through random channels.
        """

        def hear(number: int) -> list[Item] | None:
            rng, heard = np.random.default_rng([SEED, number]), []
            for stretch, n in product(self.speakers[number], range(count)):
                if pieces := front_end.pieces(self.channels.send(stretch, rng) if n else stretch):
                    heard.append(summarise(pieces, n))
            return heard if len(heard) > count / 2 else None

        return enough(each(hear, range(len(self.speakers)), "Varying channels"))


def enough(speakers: Sequence[Item | None]) -> list[Item]:
    if len(found := [speaker for speaker in speakers if speaker]) < LEAST_SPEAKERS:
        raise NotEnoughSpeechError(
            f"a background needs {LEAST_SPEAKERS} speakers with {PIECE_SECONDS:g} s of speech each; found {len(found)}"
        )
    return found


def _stretches(clips: list[Path], to_rate: int, rate: int | None) -> list[Words]:
    samples, length = audio.load(clips, to_rate=to_rate, rate=rate), STRETCH_SECONDS * to_rate
    stretches = (samples[n * length : (n + 1) * length].copy() for n in range(STRETCHES))
    return [stretch for stretch in stretches if len(stretch) >= PIECE_SECONDS * to_rate]
