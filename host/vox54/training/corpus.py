"""The speech that backgrounds learn from: many people, as recorded and after augmentation."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from pathlib import Path

import numpy as np

from vox54.audio import finding, recordings
from vox54.audio.augmentation import Augmentation
from vox54.audio.finding import Audio
from vox54.base.arguments import PathLike
from vox54.base.arrays import Words
from vox54.base.errors import NotEnoughSpeechError
from vox54.base.parallel import Item, each
from vox54.frontend.front_end import SEGMENT_SECONDS, FrontEnd, Segments

LEAST_SPEAKERS = 20
EXCERPT_SECONDS = 15  # of one speaker, which is augmented as a whole
EXCERPTS = 3  # at most, for a speaker
SITE_PEOPLE = 6  # at a simulated site
SEED = 54


@dataclass(frozen=True, eq=False)
class Corpus:
    """`speakers` has each person's excerpts, as int16 samples at the augmentation's rate."""

    speakers: list[list[Words]]
    augmentation: Augmentation

    @classmethod
    def read(
        cls, speech: PathLike, to_rate: int, rooms: Audio | None, noises: Audio | None, rate: int | None = None
    ) -> "Corpus":
        """Reads a folder with one subfolder a speaker. `rate` is that of files with no header; both rates are in Hz."""

        def load_each(audio: Audio | None) -> list[Words]:
            sources = [] if audio is None else finding.find(audio)
            return [samples for source in sources if (samples := recordings.read(source, to_rate, rate)).any()]

        augmentation = Augmentation(to_rate, load_each(rooms), load_each(noises))
        folders = list(finding.speakers_in(speech).values())
        return cls(_enough(each(lambda clips: _excerpts(clips, to_rate, rate), folders, "Reading")), augmentation)

    @cached_property
    def _augmented(self) -> list[Words]:
        rng = np.random.default_rng(SEED)
        return [self.augmentation.apply(excerpts[0], rng) for excerpts in self.speakers]

    def segments(self, front_end: FrontEnd, *, augmented: bool = True) -> list[Segments]:
        """Those of each speaker's first excerpt: through a random channel of its own, or as it was recorded."""
        excerpts = self._augmented if augmented else [excerpts[0] for excerpts in self.speakers]
        return _enough(each(front_end.segments, excerpts, "Listening"))

    def vectors(self, front_end: FrontEnd, most: int | None = None) -> Words:
        """The augmented segments end to end, as (frames, width); or up to `most` frames, evenly spread."""
        vectors = np.concatenate([segment for segments in self.segments(front_end) for segment in segments])
        return vectors if most is None else vectors[:: -(-len(vectors) // most)]

    def copies(self, front_end: FrontEnd, summarise: Callable[[Segments, int], Item], count: int) -> list[list[Item]]:
        """For each speaker, a summary of each of `count` copies of every excerpt.

        `summarise` is given a copy's segments and its number. Copy 0 is as recorded, and the others are augmented.
        """

        def of_speaker(number: int) -> list[Item] | None:
            rng, summaries = np.random.default_rng([SEED, number]), []
            for excerpt, n in product(self.speakers[number], range(count)):
                if segments := front_end.segments(self.augmentation.apply(excerpt, rng) if n else excerpt):
                    summaries.append(summarise(segments, n))
            return summaries if len(summaries) > count / 2 else None

        return _enough(each(of_speaker, range(len(self.speakers)), "Augmenting"))

    def simulated_site(self, site: int, clean_every: int, seconds: int = EXCERPT_SECONDS) -> list[Words]:
        """The samples of SITE_PEOPLE speakers who share one random channel, which the number `site` chooses.

        At one site in `clean_every`, they are heard as they were recorded.
        """
        chosen = np.random.default_rng([SEED, site]).choice(len(self.speakers), SITE_PEOPLE, replace=False)
        excerpts = [self.speakers[number][0][: seconds * self.augmentation.rate] for number in chosen]
        if site % clean_every == 0:
            return excerpts
        return [self.augmentation.apply(samples, np.random.default_rng([site, SEED])) for samples in excerpts]


def _enough(speakers: Sequence[Item | None]) -> list[Item]:
    if len(found := [speaker for speaker in speakers if speaker]) < LEAST_SPEAKERS:
        raise NotEnoughSpeechError(
            f"a background needs {LEAST_SPEAKERS} speakers with {SEGMENT_SECONDS:g} s of speech each;"
            f" found {len(found)}"
        )
    return found


def _excerpts(clips: list[Path], to_rate: int, rate: int | None) -> list[Words]:
    samples, length = recordings.load(clips, to_rate=to_rate, rate=rate), EXCERPT_SECONDS * to_rate
    excerpts = (samples[n * length : (n + 1) * length].copy() for n in range(EXCERPTS))
    return [excerpt for excerpt in excerpts if len(excerpt) >= SEGMENT_SECONDS * to_rate]
