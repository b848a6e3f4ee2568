"""What noise does to MFCC and to LPCC, on the frames that are speech when clean.

In loud noise the VAD refuses most clips, whatever the features, and that would hide their difference.
"""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import scipy
import soundfile

import vox54
from tools.figures.trials import read_folder
from tools.sets import READ, SPEECH, rooms_and_noises
from vox54.base.arrays import Array, Words, to_words
from vox54.core import native
from vox54.evaluation.studies.runner import StudyRunner, with_noise
from vox54.evaluation.trials import Evaluation, enrol_people, run_trials
from vox54.frontend.front_end import FrontEnd
from vox54.reference import ideal
from vox54.reference.bit_true import REACH
from vox54.systems.recipes import read_recipe
from vox54.systems.system import System

SNRS_DB = 0, 10, 20
RATE, COEFFICIENTS, TALKERS = 12000, 12, 8
TEXTBOOK = {"streams": ["mfcc", "lpcc"], "masking": False, "floor_db": 96}


class Change(NamedTuple):
    """How far a noise moves one kind of cepstral coefficients."""

    correlation: float  # between clean and noisy frames of speech; the mean over people and coefficients
    t: float  # the mean size of t, in paired tests on each person's mean of a coefficient
    moved: int  # coefficients whose test has p < 0.05


def noises_with_babble(folder: Path) -> list[Path]:
    """The shared noises, and a minute of background speakers talking all at once, which is written to `folder`."""
    speech = vox54.load(sorted((SPEECH / "background").glob("libri*"))[: 5 * TALKERS], to_rate=RATE).astype(float)
    talkers = speech[: len(speech) // TALKERS * TALKERS].reshape(TALKERS, -1)
    babble = np.sum(talkers / talkers.std(1, keepdims=True), 0)
    soundfile.write(folder / "babble.wav", babble / np.abs(babble).max(), RATE)
    return [folder / "babble.wav", *rooms_and_noises()[1]]


def cepstra_in_noise(noise: Path, snr_db: float) -> list[Change]:
    """The change in MFCC and then in LPCC, over the first COEFFICIENTS of each reader's first enrolment clip."""
    front_end, sound = FrontEnd(read_recipe("vq", TEXTBOOK), {}), vox54.load(noise, to_rate=RATE)

    def both(samples: Words) -> Array:
        clean, noisy = (
            native.Session(front_end.bare).listen(version, ["cepstra_q9", "predicted_q11", "voiced"])
            for version in (samples, with_noise(samples, sound, snr_db))
        )
        speech = np.flatnonzero(clean["voiced"]) - REACH
        taps = "cepstra_q9", "predicted_q11"
        return np.array([[version[tap][speech, :COEFFICIENTS] for tap in taps] for version in (clean, noisy)], float)

    people = [both(clips[0]) for clips in read_folder(READ / "enroll", RATE)]
    correlations = np.mean([scipy.stats.pearsonr(*person, axis=1).statistic for person in people], (0, 2))
    tests = scipy.stats.ttest_rel(*np.transpose([person.mean(2) for person in people], (1, 0, 2, 3)))
    return list(map(Change, correlations, np.abs(tests.statistic).mean(1), (tests.pvalue < 0.05).sum(1)))


def trials_in_noise(runner: StudyRunner, recipe: str, noises: Sequence[Path]) -> list[list[Evaluation]]:
    """The trials of `test-5s`, for each noise and each of SNRS_DB.

    The feature vectors come from the floating-point front end, because it can be told which frames are speech.
    """
    system, tested = System.named(recipe), runner.people_in(READ / "test-5s")
    speakers = enrol_people(system, runner.people_in(READ / "enroll"))

    def vectors(noise: Path, snr_db: float, clip: Path) -> Words:
        clean = runner.read(clip, RATE)
        voiced = native.Session(system.struct).listen(clean, ["voiced"])["voiced"]
        noisy = with_noise(clean, runner.read(noise, RATE), snr_db)
        return to_words(ideal.trace(system.front_end, noisy, voiced, remove_tones=False).vectors)

    return [[run_trials(speakers, tested, partial(vectors, noise, snr_db)) for snr_db in SNRS_DB] for noise in noises]
