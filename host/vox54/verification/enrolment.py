"""From one person's recordings to a speaker. A `Group` then gives them a threshold."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from vox54.audio import finding, recordings
from vox54.audio.finding import Source
from vox54.base.arrays import SCORE_ONE, Arrays, Words, to_words
from vox54.base.errors import NotEnoughSpeechError, Vox54Error
from vox54.frontend.front_end import Segments
from vox54.matchers.base import SpeakerModel
from vox54.systems.kept_speech import keep
from vox54.systems.system import System
from vox54.thresholds.prior import measured_prior
from vox54.thresholds.probes import Probes, probes_of
from vox54.thresholds.site import Site
from vox54.thresholds.site_estimation import estimate_site
from vox54.verification.listening import NEEDED_TAKES
from vox54.verification.speakers import Enrolled, Speaker, without_threshold
from vox54.verification.validation import validate_copy

LONGEST_PHRASE = 5  # seconds of speech
KEPT_SEGMENTS = 12  # of each person


class Heard(NamedTuple):
    """One recording: its int16 samples at the system's rate, and the segments of its speech."""

    samples: Words
    segments: Segments


def hear(system: System, source: Source, rate: int | None = None) -> Heard:
    """Reads one recording. `rate`, in Hz, is that of an array or of a file with no header."""
    samples = recordings.read(source, system.rate, rate)
    return Heard(samples, system.front_end.segments(samples))


def left_out(sources: Sequence[Source], found: Sequence[Segments]) -> list[str]:
    """The recordings in which no segment was found."""
    return [finding.describe(source) for source, segments in zip(sources, found, strict=True) if not segments]


def enrol(
    name: str, system: System, heard: Sequence[Heard], *, wideband: bool = False, strict: bool = False
) -> Enrolled:
    """A speaker whose threshold accepts nobody. If people are trained together, they have no model yet either.

    With `strict`, audio is refused if the copy of its site is far from it.
    """
    segments = segments_of(name, system, heard)
    seconds = require_speech(name, system, segments, system.recipe.vad.durations.needed)
    spoken = [recording.samples for recording in heard if recording.segments]
    return trained(without_threshold(name, system, {}, seconds, wideband), spoken, segments, strict)


def segments_of(name: str, system: System, heard: Sequence[Heard]) -> Segments:
    """Those of the recordings that a model is trained on."""
    segments = [segment for recording in heard for segment in recording.segments]
    return _kept(system, _takes(name, system, segments)) if system.recipe.phrase else segments


def require_speech(name: str, system: System, segments: Segments, needed: float) -> float:
    """The seconds in the segments, which are refused if they are fewer than `needed`."""
    if (seconds := system.recipe.seconds(sum(map(len, segments)))) < needed:
        raise NotEnoughSpeechError(
            f"found {seconds:.1f} s of speech for {name}, and enrolment needs {needed} s; record more"
        )
    return seconds


def trained(speaker: Speaker, spoken: Sequence[Words], segments: Segments, strict: bool = False) -> Enrolled:
    """The speaker, trained on the segments, at the site that the int16 samples of the `spoken` recordings show."""
    system = speaker.system
    site, probes, kept = site_and_speech(system, spoken, segments, strict)
    if system.matcher.joint_limit:
        return Enrolled(speaker, kept, {**site.arrays(), **probes.arrays()})
    return Enrolled(with_model(speaker, segments, system.matcher.train(segments), site, probes), kept, site.arrays())


def site_and_speech(
    system: System, spoken: Sequence[Words], segments: Segments, strict: bool
) -> tuple[Site, Probes, Arrays]:
    """The site of the recordings, its probes, and what is kept of the segments."""
    site, mismatch = estimate_site(system.recipe, spoken)
    if strict:
        validate_copy(mismatch, system)
    return site, probes_of(system.front_end, spoken), keep(system, _kept(system, segments))


def with_model(
    speaker: Speaker, segments: Segments, model: SpeakerModel, site: Site, probes: Probes, earlier: float = 0
) -> Speaker:
    """The speaker with a model trained on these segments, and the prior and penalty that it has at the site.

    The model may have had so many seconds of `earlier` speech too.
    """
    matcher = speaker.system.matcher
    prior = measured_prior(speaker.system, model.parameters, segments, site, probes, earlier)
    penalty_q10 = int(to_words(matcher.duration_penalty * prior.std * SCORE_ONE))
    return replace(speaker, parameters=model.parameters, prior=prior, impostors=prior, duration_penalty_q10=penalty_q10)


def site_voices_in(system: System, sources: Sequence[Source], found: Sequence[Segments]) -> dict[str, Arrays]:
    """What to keep of each person at the site, from the segments `found` in each of the sources, by where they lie.

    If the recordings lie in several folders, each folder is one person. Otherwise each recording is.
    """
    paths = list(map(finding.path_behind, sources))
    in_subfolders = len({path and path.parent for path in paths}) > 1
    by_person: dict[str, list[Words]] = defaultdict(list)
    for n, (path, segments) in enumerate(zip(paths, found, strict=True)):
        if path:
            by_person[finding.describe(path.parent if in_subfolders else path)] += segments
        else:
            by_person[f"recording {n + 1}"] += segments
    return {place: keep(system, kept) for place, segments in by_person.items() if (kept := _kept(system, segments))}


def _takes(name: str, system: System, segments: Segments) -> Segments:
    """Those of about the usual length: a cough, or two takes run together, is no take of the phrase."""
    usual = sorted(map(len, segments))[len(segments) // 2] if segments else 0
    if (seconds := system.recipe.seconds(usual)) > LONGEST_PHRASE:
        raise Vox54Error(
            f"{name} speaks for {seconds:.1f} s without a pause, and a phrase lasts up to {LONGEST_PHRASE} s;"
            " pause for a second between takes, or name a --recipe to enrol free speech"
        )
    takes = [segment for segment in segments if usual / 2 <= len(segment) <= usual * 2]
    if len(takes) < NEEDED_TAKES:
        raise NotEnoughSpeechError(
            f"a phrase needs {NEEDED_TAKES} takes of like length, and {name} has {len(takes)};"
            " give each its own file, or pause for a second between them"
        )
    return takes


def _kept(system: System, segments: Segments) -> Segments:
    """They are evenly spread, and each is long enough for a verdict, so short ones are joined."""
    attempts: list[Words] = []
    pending: list[Words] = []
    for segment in segments:
        pending.append(segment)
        if system.recipe.seconds(sum(map(len, pending))) >= system.recipe.vad.durations.least:
            attempts.append(np.concatenate(pending))
            pending = []
    count = min(len(attempts), KEPT_SEGMENTS)
    return [attempts[n * len(attempts) // count] for n in range(count)]
