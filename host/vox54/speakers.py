"""Enrolled speakers: training one, and setting their thresholds."""

import math
import unicodedata
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeAlias

import numpy as np

from vox54 import audio, native
from vox54.arrays import SCORE_ONE, WORD_MAX, Array, Arrays, Words, to_words
from vox54.audio import Source
from vox54.calibration import Strangers
from vox54.errors import MALFORMED, NotEnoughSpeechError, Vox54Error
from vox54.frontend import Pieces
from vox54.matchers.base import Trained
from vox54.parallel import each
from vox54.speech import durations
from vox54.structs import Struct
from vox54.system import System

ADVISED_SECONDS = 40  # of free speech
NEEDED_TAKES, ADVISED_TAKES = 2, 5  # of a phrase
LONGEST_PHRASE = 5  # seconds of speech
MAX_NAME = 120  # characters; as UTF-8 they fit the 509 bytes of a C89 string
MAX_PEOPLE = 10_000  # of one recipe in a store, or in an evaluation
PANEL = 40  # the first people enrolled stand in for strangers; more add little, and would cost time quadratically
KEPT_PIECES = 12  # of each voice, for calibration


@dataclass(frozen=True, eq=False)
class Speaker:
    name: str
    system: System
    voice: Arrays
    speech_seconds: float
    prior: Strangers  # expected at enrolment
    strangers: Strangers  # after hearing the site
    threshold_q10: int
    doubt_q10: int

    @cached_property
    def model(self) -> Struct:
        with suppress(*MALFORMED):
            model = self.system.model(self.voice, self.threshold_q10, self.doubt_q10)
            if native.is_model(self.system.struct, *model.words_and_longs()):
                return model
        raise Vox54Error(f"the model of {self.name!r} is damaged; enrol them again")

    @property
    def threshold(self) -> float:
        return self.threshold_q10 / SCORE_ONE


Enrolled: TypeAlias = tuple[Speaker, Pieces]  # with the pieces kept for calibration


def canonical(name: str) -> str:
    """A name as it is stored. Accents are composed, because systems differ in how they type them."""
    if not name.strip() or len(name) > MAX_NAME or any(unicodedata.category(c) in ("Cc", "Cs") for c in name):
        raise Vox54Error(f"a name needs 1 to {MAX_NAME} characters and no control codes, unlike {name[:MAX_NAME]!r}")
    return unicodedata.normalize("NFC", name)


def hear(system: System, source: Source, rate: int | None) -> list[Words]:
    return system.front_end.pieces(audio.read(source, system.rate, rate))


def enrol(name: str, system: System, pieces: Pieces) -> Enrolled:
    """A speaker whose threshold accepts nobody, until `calibrated` sets it.

    Where people are trained together, they have no voice until `trained_together` gives it.
    """
    if system.recipe.phrase:
        pieces = sample_of(system, _takes(name, system, pieces))
    seconds, needed = system.recipe.seconds(sum(map(len, pieces))), durations(system.recipe).needed
    if seconds < needed:
        raise NotEnoughSpeechError(
            f"found {seconds:.1f} s of speech for {name}, and enrolment needs {needed} s; record more"
        )
    speaker = Speaker(name, system, {}, seconds, Strangers(0, 0), Strangers(0, 0), WORD_MAX, 0)
    if not system.matcher.most_together:
        speaker = _with_voice(speaker, pieces, system.matcher.train(pieces))
    return speaker, sample_of(system, pieces)


def _takes(name: str, system: System, pieces: Pieces) -> Pieces:
    """Those of about the usual length: a cough, or two takes run together, is no take of the phrase."""
    usual = sorted(map(len, pieces))[len(pieces) // 2] if pieces else 0
    if (seconds := system.recipe.seconds(usual)) > LONGEST_PHRASE:
        raise Vox54Error(
            f"{name} speaks for {seconds:.1f} s without a pause, and a phrase lasts up to {LONGEST_PHRASE} s;"
            " pause for a second between takes, or enrol free speech"
        )
    takes = [piece for piece in pieces if usual / 2 <= len(piece) <= usual * 2]
    if len(takes) < NEEDED_TAKES:
        raise NotEnoughSpeechError(
            f"a phrase needs {NEEDED_TAKES} takes of like length, and {name} has {len(takes)};"
            " give each its own file, or pause for a second between them"
        )
    return takes


def _with_voice(speaker: Speaker, pieces: Pieces, trained: Trained) -> Speaker:
    prior = speaker.system.matcher.strangers(pieces, trained)
    doubt_q10 = int(to_words(speaker.system.matcher.doubt * prior.spread * SCORE_ONE))
    return replace(speaker, voice=trained.voice, prior=prior, strangers=prior, doubt_q10=doubt_q10)


def require_room(system: System, people: int) -> None:
    if people > (most := system.matcher.most_together or MAX_PEOPLE):
        cure = "choose another for more" if most < MAX_PEOPLE else "use several stores"
        raise Vox54Error(f"recipe {system.recipe.name} takes up to {most:,} people; {cure}")


def trained_together(people: Sequence[Enrolled]) -> list[Enrolled]:
    """Everyone of one system. If its matcher trains people together, they get new voices, from their kept pieces."""
    if not people or not (system := people[0][0].system).matcher.most_together:
        return list(people)
    require_room(system, len(people))
    voices = system.matcher.train_together([pieces for _, pieces in people])
    return [(_with_voice(*person, voice), person[1]) for person, voice in zip(people, voices, strict=True)]


def sample_of(system: System, pieces: Pieces) -> list[Words]:
    """The pieces kept for calibration: evenly spread, and each long enough for a verdict, so short ones are joined."""
    attempts: list[Words] = []
    pending: list[Words] = []
    for piece in pieces:
        pending.append(piece)
        if system.recipe.seconds(sum(map(len, pending))) >= durations(system.recipe).least:
            attempts.append(np.concatenate(pending))
            pending = []
    count = min(len(attempts), KEPT_PIECES)
    return [attempts[n * len(attempts) // count] for n in range(count)]


def calibrated(
    speakers: Sequence[Speaker], panel: Sequence[Enrolled], site: Iterable[Pieces], false_accepts: float
) -> list[Speaker]:
    """Speakers of one system, with thresholds set from the enrolled voices in `panel` and from the `site` voices."""
    if not speakers:
        return []
    system, models = speakers[0].system, [speaker.model for speaker in speakers]

    def scores(pieces: Pieces) -> Array:
        return np.array([system.scores(models, rows) for rows in pieces])

    heard = each(scores, [*(pieces for _, pieces in panel), *site], "Setting thresholds")

    def with_threshold(column: int, speaker: Speaker) -> Speaker:
        others = [
            voice[:, column]
            for (other, _), voice in zip(panel, heard, strict=False)
            if other.name != speaker.name and speaker.prior.can_learn_from(other.prior)
        ]
        at_site = [voice[:, column] for voice in heard[len(panel) :]]
        strangers = speaker.prior.given(others, at_site, false_accepts, system.matcher.leeway)
        threshold_q10 = math.ceil(strangers.threshold(false_accepts) * SCORE_ONE)
        return replace(speaker, strangers=strangers, threshold_q10=min(max(threshold_q10, -WORD_MAX), WORD_MAX))

    return [with_threshold(column, speaker) for column, speaker in enumerate(speakers)]
