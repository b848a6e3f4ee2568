"""Verifying a claim, on a clip or on a stream. Every verdict here is the C core's own."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np

from vox54.audio import finding, recordings
from vox54.audio.finding import Source
from vox54.audio.live import AnyAudio, Live, Pipe
from vox54.base.arrays import SCORE_ONE, Array, Words, checked_samples
from vox54.base.errors import Vox54Error
from vox54.core import native
from vox54.core.digits import digits_of
from vox54.recipes.recipe import Recipe
from vox54.systems.system import TELEPHONE_RATE
from vox54.verification.listening import ATTEMPT_SECONDS, meter
from vox54.verification.speakers import Speaker

_CODES = {verdict: code for code, verdict in native.VERDICTS.items()}


@dataclass(frozen=True)
class Result:
    """`verdict` is "accept", "reject" or "no-speech". A score above the threshold accepts; no-speech has none.

    A prompted attempt also needs the right words.
    A result is true only if it accepts, so `if store.verify(...)` is safe.
    """

    speaker: str
    verdict: str
    score: float | None
    threshold: float
    speech_seconds: float
    needed_seconds: float  # for a verdict
    wrong_words: bool = False  # whether the voice passed, but did not say the prompt

    def __bool__(self) -> bool:
        return self.verdict == "accept"


class Decisions(NamedTuple):
    """One clip's results as two (speakers,) arrays. With too little speech, every score is minus infinity."""

    scores: Array
    accepted: Array


def _session(speakers: Sequence[Speaker]) -> native.Session:
    return native.Session(speakers[0].system.struct, [speaker.model for speaker in speakers])


def _decisions(session: native.Session) -> Decisions:
    outcomes = session.outcomes()
    scores = np.where(outcomes["verdict"] == _CODES["no-speech"], -np.inf, outcomes["score_q10"] / SCORE_ONE)
    return Decisions(scores, outcomes["verdict"] == _CODES["accept"])


def _results(session: native.Session, speakers: Sequence[Speaker]) -> list[Result]:
    recipe, (scores, accepted) = speakers[0].system.recipe, _decisions(session)
    seconds = recipe.seconds(session.speech_frames), recipe.vad.durations.least
    return [
        Result(speaker.name, "no-speech", None, speaker.threshold, *seconds)
        if score == -np.inf
        else Result(speaker.name, "accept" if passed else "reject", score, speaker.threshold, *seconds)
        for speaker, score, passed in zip(speakers, scores.tolist(), accepted, strict=True)
    ]


def prompted_result(session: native.Session, speaker: Speaker, index: int = 0) -> Result:
    """That of the prompt which the session has matched. The speaker's model has this index there."""
    (score_q10, verdict), recipe = session.prompt_outcome(index), speaker.system.recipe
    score = None if verdict == "no-speech" else score_q10 / SCORE_ONE
    frames = session.speech_frames if score is None else session.scored_frames
    seconds = recipe.seconds(frames), recipe.seconds(native.CONSTANTS.PROMPT_LEAST_FRAMES)
    wrong_words = verdict == "reject" and score_q10 > speaker.threshold_q10
    return Result(speaker.name, verdict, score, speaker.threshold, *seconds, wrong_words)


def decide(speakers: Sequence[Speaker], vectors: Words) -> Decisions:
    """Tests one clip against speakers of one system, from the (frames, width) feature vectors of its speech."""
    session = _session(speakers)
    session.match(vectors)
    return _decisions(session)


def verify_all(speakers: Sequence[Speaker], samples: Words) -> list[Result]:
    """Tests one clip against speakers of one system, from its int16 samples at the system's rate."""
    session = _session(speakers)
    session.listen(samples)
    return _results(session, speakers)


def needs_wideband(speaker: Speaker) -> bool:
    """Whether telephone-band audio would make the speaker's own voice score like an impostor's."""
    return speaker.wideband and not speaker.system.judges_telephone_band


def verify(
    speaker: Speaker, audio: AnyAudio, rate: int | None, *, prompt: str | None = None, wideband_only: bool = False
) -> Result:
    """Tests audio as users give it. `rate`, in Hz, is that of an array or of a file with no header.

    If the speaker needs wideband audio, a rejection of telephone-band audio means nothing, and an error says so in its
    place. With `wideband_only`, such audio gets that error whatever it scores.
    """
    audio = audio if isinstance(audio, Live) else finding.find(audio)
    verifier = Verifier(speaker, prompt)
    if isinstance(audio, Live):
        _listen_live(verifier, audio, speaker.system.recipe)
    else:
        verifier.listen(recordings.load(audio, to_rate=verifier.rate, rate=rate))
    if not (result := verifier.result()):
        _note_assumed_layout(audio, rate)
    in_question = result.verdict == "reject" or (wideband_only and result)
    if in_question and needs_wideband(speaker) and _is_telephone_band(audio, rate):
        raise Vox54Error(
            f"the audio is telephone-band, which {speaker.system.recipe.name} cannot judge against a wideband"
            f" enrolment; record at {speaker.system.rate} Hz or more, enrol over the same line, or use vq or neural"
        )
    return result


def _note_assumed_layout(audio: Live | Sequence[Source], rate: int | None) -> None:
    if not isinstance(audio, Live):
        recordings.note_assumed_layouts(audio, rate)
    elif isinstance(audio, Pipe) and audio.heard.is_dump and not audio.is_stated:
        recordings.note_assumed_layout(finding.name_of(audio.file), audio.rate)


def _is_telephone_band(audio: Live | Sequence[Source], rate: int | None) -> bool:
    if isinstance(audio, Live):
        return isinstance(audio, Pipe) and audio.heard.rate <= TELEPHONE_RATE
    return recordings.lowest_rate(audio, rate) <= TELEPHONE_RATE


class Verifier:
    """One attempt, fed as the chip is: int16 samples at `rate` Hz, in chunks of any size. See `Store.verifier`."""

    def __init__(self, speaker: Speaker, prompt: str | None = None) -> None:
        self.rate = speaker.system.rate
        self._speaker, self._session = speaker, _session([speaker])
        self._prompted, self._ended = prompt is not None, False
        if prompt is not None:
            self._session.start_prompt(digits_of(prompt), speaker.templates.words())

    def listen(self, samples: Array) -> None:
        """Takes the next chunk: a one-dimensional array of int16, or of floats from -1 to 1."""
        samples = checked_samples(samples)
        if self._prompted:
            self._ended = self._session.match_prompt(self._session.observe(samples))
        else:
            self._session.listen(samples)

    @property
    def speech_seconds(self) -> float:
        """How much speech it has heard."""
        return self._speaker.system.recipe.seconds(self._session.speech_frames)

    @property
    def heard_enough(self) -> bool:
        """Whether there is ample speech for a verdict, or a phrase or a prompt has ended."""
        return self._ended if self._prompted else self._session.heard_enough

    def result(self) -> Result:
        """The verdict on all that was heard. Act on it once: asking after every chunk gives an impostor many tries."""
        if self._prompted:
            return prompted_result(self._session, self._speaker)
        return _results(self._session, [self._speaker])[0]


def _listen_live(verifier: Verifier, source: Live, recipe: Recipe) -> None:
    """Feeds the verifier until it has heard enough, or the time is up."""
    with closing(source.hops(recipe.analysis)) as hops, meter(recipe.vad.durations.ample) as show:
        for samples in islice(hops, recipe.frames(ATTEMPT_SECONDS)):
            verifier.listen(samples)
            show(samples, verifier.speech_seconds)
            if verifier.heard_enough:
                break
