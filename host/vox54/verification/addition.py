"""Adds recordings from another day or microphone to an enrolled person. docs/design/thresholds.md has the method."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from vox54.base.arrays import Arrays
from vox54.base.errors import Vox54Error
from vox54.frontend.front_end import Segments
from vox54.matchers.base import LinearMatcher, SpeakerModel
from vox54.systems import kept_speech
from vox54.thresholds.calibration import DEFAULT_FALSE_ACCEPTS, ImpostorDistribution, threshold
from vox54.thresholds.site import Site, cohort_at
from vox54.thresholds.terms import attempts_of, scores_on
from vox54.verification.enrolment import KEPT_SEGMENTS, Heard, require_speech, segments_of, site_and_speech, with_model
from vox54.verification.speakers import Enrolled, Speaker

# In the cohort's standard deviations. Among the background's readers in noisy rooms, about 1 % of other people pass it.
LEAST_LEAD = 2


def require_addable(speaker: Speaker) -> None:
    """Refuses a person whose model cannot take more recordings."""
    if speaker.digits is not None or speaker.system.matcher.joint_limit:
        kind = "digits" if speaker.digits is not None else f"the recipe {speaker.system.recipe.name}"
        raise Vox54Error(f"--add does not go with {kind}; enrol {speaker.name!r} on all the recordings, with --replace")
    _ = speaker.model


def added_to(person: Enrolled, heard: Sequence[Heard], *, wideband: bool = False, strict: bool = False) -> Enrolled:
    """The person with a model of both their enrolment and these recordings, and a prior that suits both sites.

    With `strict`, recordings are refused if they do not sound like the person, or are far from the copy of their site.
    """
    old, system = person.speaker, person.speaker.system
    require_addable(old)
    if not kept_speech.is_intact(system, person.kept):
        raise Vox54Error(f"what is kept of {old.name!r} is damaged; enrol them again with --replace")
    segments = segments_of(old.name, system, heard)
    seconds = require_speech(old.name, system, segments, system.recipe.vad.durations.needed)
    site, probes, kept = site_and_speech(system, [each.samples for each in heard if each.segments], segments, strict)
    if strict:
        _require_own_voice(old, segments, site)

    parameters = _parameters(person, segments, seconds)
    new = with_model(old, segments, SpeakerModel(parameters, parameters), site, probes, old.speech_seconds)
    old_site = Site.of(person.site, system.recipe.analysis.bands)
    before, after = _cohort_on(old, [old.parameters, parameters], old_site or site, segments)
    ratio = after.std / before.std  # the old prior keeps its margin over the cohort, in standard deviations
    carried = ImpostorDistribution(after.mean + (old.prior.mean - before.mean) * ratio, old.prior.std * ratio)
    prior, at = max(
        (new.prior, site.arrays()), (carried, person.site), key=lambda p: threshold(p[0], DEFAULT_FALSE_ACCEPTS)
    )

    seconds, wideband = round(old.speech_seconds + seconds, 2), old.wideband or wideband
    speaker = replace(new, prior=prior, impostors=prior, speech_seconds=seconds, wideband=wideband)
    return Enrolled(speaker, kept_speech.merged(person.kept, kept, KEPT_SEGMENTS), at)


def _parameters(person: Enrolled, segments: Segments, seconds: float) -> Arrays:
    """A store keeps no frames under a linear matcher, so the old model is blended with one of the new speech."""
    old, matcher = person.speaker, person.speaker.system.matcher
    if not isinstance(matcher, LinearMatcher):
        earlier = kept_speech.segments_in(person.kept)
        return matcher.train([*segments, *earlier]).parameters
    shares = np.sqrt([old.speech_seconds, seconds])  # since more speech from one sitting adds ever less
    return matcher.blend([old.parameters, matcher.train(segments).parameters], shares / shares.sum())


def _cohort_on(
    speaker: Speaker, models: Sequence[Arrays], site: Site, segments: Segments
) -> list[ImpostorDistribution]:
    """What the cohort at the site scores on each model's parameters."""
    system = speaker.system
    impostors = attempts_of(system, cohort_at(system.recipe.analysis, site), segments)
    scores = [scores_on(system, parameters, impostors) for parameters in models]
    return [ImpostorDistribution(float(np.nanmean(each)), float(np.nanstd(each))) for each in scores]


def _require_own_voice(speaker: Speaker, segments: Segments, site: Site) -> None:
    """Another microphone lowers every score, so the recordings are held against the cohort at their own site."""
    [cohort] = _cohort_on(speaker, [speaker.parameters], site, segments)
    lead = (scores_on(speaker.system, speaker.parameters, segments).mean() - cohort.mean) / cohort.std
    if not lead > LEAST_LEAD:
        raise Vox54Error(
            f"the recordings do not sound enough like {speaker.name!r} to be added;"
            " if they are that person's, enrol them on all their recordings with --replace"
        )
