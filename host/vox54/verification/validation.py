"""Checks an enrolment's audio, and refuses what cannot give a safe model, with the cause and the cure.

The limits were chosen on the background speakers. They lie between channels at which a threshold can still be
measured, such as a band of 500 to 3000 Hz, and those at which it cannot.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

import numpy as np
import soxr

from vox54.audio.quality import SHORTEST_SECONDS, Measurements, equalised, measure
from vox54.audio.repetition import copies
from vox54.base.arrays import Words, to_words
from vox54.base.errors import Vox54Error
from vox54.core import native
from vox54.frontend.front_end import SEGMENT_SECONDS
from vox54.systems.system import System
from vox54.verification.embeddings import neural_system
from vox54.verification.speed import likeliest_speed
from vox54.verification.voices import is_one_person

MOST_SEGMENTS = 14  # longer audio is sampled
PHRASE_SEGMENT_SECONDS = 15  # so that few takes are cut in two
EQUALISED_SECONDS = 16
GOLDEN_RATIO = (5**0.5 - 1) / 2


class Limits(NamedTuple):
    """Beyond these the audio is refused. Voices differ so much that a band's fault must show in several ways."""

    near_speed: float  # the log odds that a speed within an octave of the true one must reach
    muffled: Sequence[tuple[float, float]]  # a roll-off and a tilt in dB, which must both be undercut
    thin: Sequence[tuple[float, float, float]]  # a lower and an upper edge in Hz and a tilt, which must all be exceeded
    octaves: float  # the narrowest band
    clipped: float
    kurtosis: float
    steps: float  # of the quantiser
    ripple: float  # a few vowels' histogram has ripples that look like up to this many steps


SENTENCES = Limits(
    near_speed=3,
    muffled=[(-30, -12), (-12, -19), (np.inf, -26)],
    thin=[(590, 0, 30), (590, 3600, 26), (840, 0, 21)],
    octaves=1.2,
    clipped=0.35,
    kurtosis=1.85,
    steps=6,
    ripple=0,
)
# A few words have a spectrum and a crest factor of their own, so they must be further from usual speech.
WORDS = Limits(
    near_speed=6,
    muffled=[(-35, -15), (np.inf, -34)],
    thin=[(590, 0, 32), (590, 3600, 27), (1050, 0, 24)],
    octaves=0.6,
    clipped=0.54,
    kurtosis=1.28,
    steps=7.5,
    ripple=1.7,
)
LITTLE_SPEECH = WORDS._replace(ripple=0)  # the coarsest quantisers hide most speech from the VAD

FAR_SPEED = 3  # the log odds that any other speed must reach
MUFFLED_BELOW_HZ = 2700  # of the upper edge, so that a telephone's steep one does not count
NARROW_ABOVE_HZ = 500  # of the lower edge; a narrow band that begins lower is judged as a muffled one
MOST_ASYMMETRY = 4  # beyond it, one side of the waveform is cut off
SCRAMBLED_DBFS, SCRAMBLED_TILT_DB = -17, 3  # misread samples are white noise near full scale
FLAT_RELIEF_DB = 3.5, 2.8  # where the VAD hears no speech, and where it does
LEAST_SNR_DB = 15  # of a sound with pauses
STEADY_VARIETY_DB = 3.2  # noises and tones vary less
MOST_MISMATCH = 1.4  # between free speech and the cohort at the copy of its site
REPEATED = 0.3  # the share of the speech that must have a copy
LOOPED_SPEECH = 0.4  # the VAD rejects a loop as a whole, but hears speech in this share of its single seconds


@dataclass(frozen=True)
class Quality:
    """An enrolment's audio as it was measured, and short sentences on what would improve it."""

    level_dbfs: float
    snr_db: float
    low_hz: float
    high_hz: float
    clipped: float  # the share of the speech's samples, from 0 to 1
    advice: list[str]

    def summary(self) -> str:
        """One line for a person to read."""
        figures = (
            f"Speech at {self.level_dbfs:.0f} dBFS, {self.snr_db:.0f} dB above the noise,"
            f" from {self.low_hz:.0f} to {self.high_hz:.0f} Hz, {100 * self.clipped:.0f} % clipped."
        )
        return " ".join([figures, *self.advice])


class _Segment(NamedTuple):
    recording: int
    samples: Words
    speech_frames: int


def validate(recordings: Sequence[Words], system: System, counts: bool = False) -> Quality:
    """The quality of one person's recordings, which are int16 at the system's rate. Raises Vox54Error if unsafe.

    Too little speech is no error here, unless the channel or the sample layout is plainly its cause. With `counts`,
    each recording is a take of the same ten words.
    """
    everything = _segments(recordings, system)
    speech = _sample([segment for segment in everything if segment.speech_frames])
    segments = speech or _sample(everything)
    if not segments:
        return Quality(-120, 0, 0, 0, 0, ["Record some speech."])
    samples = [segment.samples for segment in segments]
    found = measure(samples, system.rate)
    _check_layout(found, FLAT_RELIEF_DB[bool(speech)])
    if not speech:
        _explain_no_speech(samples, system, found)
        return _quality(found, system, repeated=False)

    phrase, needed = system.recipe.phrase, system.recipe.frames(system.recipe.vad.durations.needed)
    frames = sum(segment.speech_frames for segment in speech)
    limits = WORDS if phrase or counts else SENTENCES if frames > needed / 2 else LITTLE_SPEECH
    heard = [(each.recording, vectors) for each in speech for vectors in _heard(each.samples, system.rate, phrase)]
    _check_speed(*likeliest_speed([vectors for _, vectors in heard], phrase), limits)
    _check_amplitudes(found, limits)
    _check_band(found, limits)

    repeated = _check_repetition(samples, system, frames, counts)
    if counts:
        heard = [(n, np.concatenate([v for _, v in parts])) for n, parts in groupby(heard, key=lambda part: part[0])]
    if (frames >= needed or counts) and not is_one_person(heard, phrase or counts):
        raise Vox54Error(
            "the audio seems to hold more than one person's voice;"
            " give only recordings of this person speaking alone, at one microphone"
        )
    return _quality(found, system, repeated)


def validate_copy(mismatch: float, system: System) -> None:
    """Refuses free speech that is far from the copy of its site, since the cohort then says nothing of impostors."""
    if mismatch > MOST_MISMATCH and not system.recipe.phrase:
        raise Vox54Error(
            "the speech is altered as no room or microphone alters it, for instance by repeating or dropping samples;"
            " give the recording as it was made, at its own rate"
        )


def _resampled(samples: Words, from_rate: float, to_rate: int) -> Words:
    return samples if from_rate == to_rate else to_words(soxr.resample(samples.astype(np.float32), from_rate, to_rate))


def _speech_frames(system: System, samples: Words) -> int:
    session = native.Session(system.front_end.bare)
    session.listen(samples)
    return session.speech_frames


def _segments(recordings: Sequence[Words], system: System) -> list[_Segment]:
    """All that can be measured. None holds speech unless its recording does, since noise may pass for a moment."""
    seconds = PHRASE_SEGMENT_SECONDS if system.recipe.phrase else SEGMENT_SECONDS
    least = system.recipe.frames(system.recipe.vad.durations.least_segment)
    segments = []
    for number, recording in enumerate(recordings):
        if len(recording) >= SHORTEST_SECONDS * system.rate:
            spoken = _speech_frames(system, recording)
            for samples in np.array_split(recording, max(round(len(recording) / system.rate / seconds), 1)):
                frames = spoken and _speech_frames(system, samples)
                segments.append(_Segment(number, samples, frames if frames >= least else 0))
    return segments


def _sample(segments: list[_Segment]) -> list[_Segment]:
    """At most MOST_SEGMENTS, in order. They are spread with no period, which a repeating recording might share."""
    chosen = np.argsort(np.arange(len(segments)) * GOLDEN_RATIO % 1)[:MOST_SEGMENTS]
    return [segments[n] for n in sorted(chosen)]


def _heard(samples: Words, rate: float, phrase: bool) -> list[Words]:
    """The feature vectors of `neural`, for each take of a phrase or for all the speech."""
    neural = neural_system(phrase)
    samples = _resampled(samples, rate, neural.rate)
    return (neural.front_end.segments(samples) if phrase else []) or [neural.front_end.voiced_vectors(samples)]


def _check_layout(found: Measurements, least_relief_db: float) -> None:
    if found.level_dbfs > SCRAMBLED_DBFS and found.tilt_db > SCRAMBLED_TILT_DB and found.relief_db < least_relief_db:
        raise Vox54Error(
            "the audio is noise near full scale, as when bytes are swapped or samples are not of 16 bits;"
            " give a WAV file, or state the sample layout with --encoding"
        )


def _check_speed(factor: float, log_odds: float, limits: Limits) -> None:
    if log_odds > (limits.near_speed if 1 / 2 < factor < 2 else FAR_SPEED):
        fault = (
            "too slowly, as when the stated rate is too low, or stereo or 32-bit samples are read as mono 16-bit ones"
            if factor < 1
            else "too fast, as when the stated rate is too high, or 8-bit samples are read as 16-bit ones"
        )
        raise Vox54Error(
            f"the speech plays {fault}; give the true --rate, and the layout with --encoding and --channels"
        )


def _check_amplitudes(found: Measurements, limits: Limits) -> None:
    if found.clipped > limits.clipped or found.kurtosis < limits.kurtosis or found.asymmetry > MOST_ASYMMETRY:
        raise Vox54Error("the speech is heavily clipped; lower the gain or stand further away, and record again")
    if _is_quantised(found, limits) and found.steps < limits.steps:
        raise Vox54Error("the speech has too few sample levels; raise the gain, and record again with 16 bits")


def _is_quantised(found: Measurements, limits: Limits) -> bool:
    """Clipping adds finer ripples of its own."""
    return limits.ripple * (1 + 3 * found.clipped) < found.steps < np.inf


def _check_band(found: Measurements, limits: Limits) -> None:
    cure = "a microphone and filters that pass at least 300 to 3400 Hz"
    dull = any(found.roll_off_db < roll_off and found.tilt_db < tilt for roll_off, tilt in limits.muffled)
    if dull and found.high_hz < MUFFLED_BELOW_HZ:
        raise Vox54Error(f"the speech is muffled, with too little treble; uncover the microphone, or use {cure}")
    if any(found.low_hz > low and found.high_hz > high and found.tilt_db > tilt for low, high, tilt in limits.thin):
        raise Vox54Error(f"the speech's band is too narrow, with little below {found.low_hz:.0f} Hz; use {cure}")
    if found.low_hz > NARROW_ABOVE_HZ and found.high_hz < found.low_hz * 2**limits.octaves:
        raise Vox54Error(f"the speech's band is too narrow, {found.low_hz:.0f} to {found.high_hz:.0f} Hz; use {cure}")


def _check_repetition(segments: Sequence[Words], system: System, speech_frames: int, takes: bool = False) -> bool:
    """Whether much of the speech has a copy, which is allowed if enough is left without the copies."""
    counts, recipe = copies(segments, system.rate), system.recipe
    if np.mean(counts > 1) < REPEATED:
        return False
    if recipe.phrase or takes:
        raise Vox54Error("the same take is given more than once; record each take afresh")
    counts = np.sort(counts)[len(counts) // 6 :]  # noise may hide the copies of the odd probe
    if (seconds := recipe.seconds(round(speech_frames * np.mean(1 / counts)))) < recipe.vad.durations.needed:
        raise Vox54Error(
            f"the audio repeats the same {seconds:.1f} s of speech; record the person saying different sentences"
        )
    return True


def _explain_no_speech(segments: Sequence[Words], system: System, found: Measurements) -> None:
    """Names a wrong speed, a narrow band or a loop only if speech appears once that is undone."""
    phrase, samples = system.recipe.phrase, np.concatenate(segments)
    limits = WORDS if phrase else SENTENCES
    factor, log_odds = likeliest_speed(_heard(samples, system.rate, phrase), phrase)
    restored = _resampled(samples, system.rate / factor, system.rate)
    if _speech_frames(system, restored) and likeliest_speed(_heard(restored, system.rate, phrase), phrase)[0] == 1:
        _check_speed(factor, log_odds, limits)
    if found.variety_db > STEADY_VARIETY_DB:
        seconds = [_speech_frames(system, part) for part in np.array_split(samples, len(samples) // system.rate + 1)]
        if np.mean(np.array(seconds) > 0) >= LOOPED_SPEECH:
            _check_repetition(segments, system, sum(seconds))
        _check_amplitudes(found, limits)
        flat = equalised(samples[: EQUALISED_SECONDS * system.rate], system.rate)
        if found.snr_db > LEAST_SNR_DB and _speech_frames(system, flat):
            _check_band(found, limits)


def _quality(found: Measurements, system: System, repeated: bool) -> Quality:
    advice = {
        "Raise the gain, or speak closer to the microphone.": found.level_dbfs < -45,
        "Record in a quieter place, or closer to the microphone.": found.snr_db < 18,
        "A microphone with more bass would help.": found.low_hz > 400 and found.tilt_db > 6,
        "A microphone with more treble would help.": found.high_hz < min(3000, system.rate / 2),
        "Lower the gain, so that loud sounds do not clip.": found.clipped > 0.01,
        "Record with 16 bits.": _is_quantised(found, WORDS),
        "Some speech is given twice; new sentences would teach more.": repeated,
    }
    return Quality(
        round(found.level_dbfs, 1),
        round(found.snr_db, 1),
        round(found.low_hz, -1),
        round(found.high_hz, -1),
        round(found.clipped, 3),
        [sentence for sentence, applies in advice.items() if applies],
    )
