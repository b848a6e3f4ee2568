"""Finds the site at which the cohort would sound like an enrolment.

The method is analysis by synthesis. Some of the cohort's speech goes through a guess at the site, it is measured as the
enrolment was, and the differences correct the guess.
"""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from vox54.base.arrays import Array, Words, to_words
from vox54.recipes.recipe import Recipe
from vox54.thresholds.acoustics import Acoustics, acoustics_of, band_levels
from vox54.thresholds.cohort import cohort_speech
from vox54.thresholds.site import Site, recorded_at, white_noise

ROUNDS = 3  # of correction, after the first has found the level and the spectrum
PROBE_ROWS = 12
MOST_ECHO, MOST_GATE = 1.6, 4
FALL_BY_ECHO, FALL_BY_GATE = 14, 25  # dB: roughly what a unit of each does to a fall, which sizes the corrections
USUAL_FALL_DB = 3  # by which speakers differ, so only a faster fall tells of a gate
CLEAR_DB = 10, 25  # of speech over noise, between which a band's falls come to count
SPEAKER_STDS = 1.5  # how much of the spectrum is put down to the voice, along each way in which voices differ
BEYOND_VOICES = 2.5  # standard deviations, past which a band's gain is the microphone's alone
RIPPLE_WIDTH = 1 / 32  # of the bands
SITE_RIPPLE_DB = 1, 2  # between which ripple in the upper bands comes to count as the site's
ROOM_ECHO = 0.15, 0.35  # between which a site comes to count as a room
AMPLITUDE = 1000


class Estimate(NamedTuple):
    """A site, and how unlike the enrolment the cohort still is there."""

    site: Site
    mismatch: float  # about 0.7 for free speech that can be copied; a phrase has too few sounds for it to tell


def estimate_site(recipe: Recipe, recordings: Sequence[Words]) -> Estimate:
    """The site at which these recordings of one person were made. They are int16 samples at the recipe's rate."""
    wanted = acoustics_of(recipe, recordings)
    site = Site.plain(recipe.analysis.bands)._replace(crest=wanted.crest)
    for done in range(1 + ROUNDS):
        heard = acoustics_of(recipe, [recorded_at(recipe.analysis, site, _probe(recipe.analysis.rate)).ravel()])
        if not done:  # the noise is still to come, and the falls depend on it
            heard = heard._replace(quiet_db=heard.quiet_db + wanted.speech_db - heard.speech_db, fall_db=wanted.fall_db)
        site = _corrected(site, wanted, heard, _white_powers(recipe))
    site = site._replace(gains_db=_without_voice(recipe, site.gains_db, site.echo))
    return Estimate(site, _mismatch(wanted.correlation, heard.correlation))


def _mismatch(wanted: Array, heard: Array) -> float:
    """The standard deviation of the logarithms of two correlation matrices' generalised eigenvalues."""
    whiten = np.linalg.inv(np.linalg.cholesky(heard))
    return float(np.log(np.linalg.eigvalsh(whiten @ wanted @ whiten.T)).std())


def _corrected(site: Site, wanted: Acoustics, heard: Acoustics, white_powers: Array) -> Site:
    clear = np.interp(wanted.speech_db - wanted.quiet_db, CLEAR_DB, (0.01, 1))
    slower_db = np.average(heard.fall_db - wanted.fall_db, weights=clear)
    echo = float(np.clip(site.echo + slower_db / FALL_BY_ECHO, 0, MOST_ECHO))
    gate = float(np.clip(site.gate - (slower_db + USUAL_FALL_DB) / FALL_BY_GATE, 0, MOST_GATE))
    noise = site.noise + (10 ** (wanted.quiet_db / 10) - 10 ** (heard.quiet_db / 10)) / white_powers
    return Site(site.gains_db + wanted.speech_db - heard.speech_db, noise.clip(0), echo, gate * (not echo), site.crest)


def _without_voice(recipe: Recipe, gains_db: Array, echo: float) -> Array:
    """The gains less what is likely the person's own voice, which no stranger would share.

    That is as much of their shape as voices differ by, or half that in a room, which has a shape of its own. It is also
    their ripple, which comes of the voice's pitch, unless a room's modes could cause it or it goes on into the bands
    that are too wide to part harmonics.
    """
    (stds, axes), in_room = _speaker_variability(recipe), np.interp(echo, ROOM_ECHO, (0, 1))
    shape_db, bands = gains_db - np.median(gains_db), np.arange(len(gains_db))
    within_reach = 1 / (1 + (shape_db / (BEYOND_VOICES * np.sqrt(stds**2 @ axes**2))) ** 4)
    most_db = SPEAKER_STDS * stds * (1 - in_room / 2)
    site_db = gains_db - np.clip(axes @ (shape_db * within_reach), -most_db, most_db) @ axes

    smoothing = np.exp(-0.5 * ((bands - bands[:, None]) / (RIPPLE_WIDTH * len(bands))) ** 2)
    ripple = np.eye(len(bands)) - smoothing / smoothing.sum(1, keepdims=True)
    upper_ripple_db = np.median(np.abs(ripple @ gains_db)[len(bands) // 3 :])
    return site_db - ripple @ site_db * np.interp(upper_ripple_db, SITE_RIPPLE_DB, (1, 0)) * (1 - in_room)


@cache
def _speaker_variability(recipe: Recipe) -> tuple[Array, Array]:
    """The principal components of the cohort's long-term spectra: their standard deviations in dB, and their axes."""
    people = to_words(AMPLITUDE * cohort_speech(recipe.analysis.rate))
    spectra = np.array([acoustics_of(recipe, [samples]).speech_db for samples in people])
    spectra -= spectra.mean(1, keepdims=True)
    _, lengths, axes = np.linalg.svd(spectra - spectra.mean(0), full_matrices=False)
    return lengths / np.sqrt(len(spectra)), axes


@cache
def _probe(rate: int) -> Array:
    """The transforms of a few rows that join a piece of everyone in the cohort, and so sound like it as a whole."""
    speech = cohort_speech(rate)
    piece = speech.shape[1] * PROBE_ROWS // len(speech)
    return np.fft.rfft(speech[:, rate : rate + piece].reshape(PROBE_ROWS, -1), speech.shape[1])


@cache
def _white_powers(recipe: Recipe) -> Array:
    """What the bands make of white noise with a standard deviation of 1."""
    levels, _ = band_levels(recipe, to_words(AMPLITUDE * white_noise(recipe.analysis.rate)[0]))
    return 10 ** (levels.mean(0) / 10) / AMPLITUDE**2
