"""Finds the ten words in each take of a count from 0 to 9, and refuses a take that does not agree with the others."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from vox54.audio.finding import Source, describe, path_behind
from vox54.base.arrays import Array, Words
from vox54.base.errors import NotEnoughSpeechError, Vox54Error
from vox54.core import native
from vox54.core.digits import DIGITS, DigitTemplates, Observations
from vox54.core.native import CONSTANTS as C
from vox54.recipes.analysis import DB_PER_OCTAVE
from vox54.systems.system import System
from vox54.training.word_templates import Aligner, Recognition
from vox54.verification.slips import describe_slip

NEEDED_COUNTS, MOST_COUNTS, LONGEST_SECONDS = 3, 30, 60
CANDIDATES = 3  # of the takes with the clearest pauses, one of which gives the first templates
KEPT_PAUSE_SECONDS = 0.25  # on each side of a word, when the voice is enrolled
HALVES = slice(None, 5), slice(5, None)
MOST_GAIN, MOST_GAIN_OF_FEWER = 10, 2  # of other words over the count

RANGE_DB = 30  # below the speech, where every pause is as deep
SYLLABLE_DB, FAINTEST_DB = 6, 14  # a peak stands so far above its valleys, and at most so far below the speech
VALLEY_DB = 8, 13  # below the peaks on both sides, where a step begins to count as a pause, and counts in full
WORD_DB = 16  # below a word's peak, where it ends
WEAK_DB, CLOSURE_STEPS = 24, 12  # but it takes in a weak syllable that is so far below, and so near
FEWER, MORE = 0.3, 0.7  # of a usual pause: the ninth longest of ten words is above one, and the tenth below the other
SHORT_PAUSE = 0.45  # a ninth longest below it may lie within a word
EXTRA_PAUSE = 0.45  # by which a take's tenth longest may exceed that of the others


def _peaks(levels: Array, height: float) -> Array:
    from scipy.signal import find_peaks  # slow to load

    return find_peaks(levels, height, prominence=SYLLABLE_DB)[0]


class _Pauses(NamedTuple):
    """One take's smoothed levels in dB, the steps of its syllables, and the length of the valley after each."""

    levels: Array
    peaks: Array
    lengths: Array

    @classmethod
    def of(cls, take: Observations) -> "_Pauses":
        power = 2 ** (np.r_[-(2**15), take.level_q8, -(2**15)] / 256)
        levels = 10 * np.log10(np.convolve(power, [0.3, 0.4, 0.3], "same"))
        levels = levels.clip((top := np.quantile(levels, 0.95)) - RANGE_DB)
        height = max(top - FAINTEST_DB, np.quantile(levels, 0.1) + SYLLABLE_DB)
        peaks, levels = _peaks(levels, height) - 1, levels[1:-1]
        depths = [min(levels[a], levels[b]) - levels[a:b] for a, b in pairwise(peaks)]
        return cls(levels, peaks, np.array([np.interp(depth, VALLEY_DB, (0.1, 1.1)).sum() for depth in depths]))

    def shares(self) -> Array:
        """The valleys' lengths, longest first and then zeros, over that of a usual one among the first few."""
        lengths = np.r_[np.sort(self.lengths)[::-1], np.zeros(len(DIGITS))]
        return lengths / max(np.median(lengths[: len(DIGITS) - 2]), 1)

    def words(self) -> list[range]:
        """The steps of each of ten words, which the nine longest valleys part."""
        valleys = np.sort(np.argsort(self.lengths)[1 - len(DIGITS) :])
        cuts = [self.peaks[n] + self.levels[self.peaks[n] : self.peaks[n + 1]].argmin() for n in valleys]
        found, floor = [], np.quantile(self.levels, 0.1) + 4
        for start, end in pairwise([0, *cuts, len(self.levels)]):
            levels = self.levels[start:end]
            loud = levels > np.clip(floor, (peak := levels.max()) - WORD_DB, peak - SYLLABLE_DB)
            for syllable in _peaks(levels, max(peak - WEAK_DB, floor + SYLLABLE_DB)):
                if np.abs(np.flatnonzero(loud) - syllable).min() <= CLOSURE_STEPS:
                    loud[max(syllable - 1, 0) : syllable + 3] = True
            found.append(range(start + np.flatnonzero(loud)[0], start + np.flatnonzero(loud)[-1] + 1))
        return found


def observed(system: System, samples: Words) -> Observations:
    """Of int16 samples at the system's rate."""
    return Observations.of(native.Session(system.front_end.bare).observe(samples))


def holds_one_word(system: System, samples: Words) -> bool:
    """Whether a short take holds a word that neither of its ends cuts off."""
    if len(levels_q8 := observed(system, samples).level_q8) < 2 * C.PROMPT_SHORTEST:
        return False
    levels = levels_q8 / 256 * DB_PER_OCTAVE
    loud = levels > levels.max() - 2 * SYLLABLE_DB
    return bool(loud.sum() >= C.PROMPT_SHORTEST - 1 and not loud[0] and not loud[-1] and loud.mean() < 0.7)


class Counts(NamedTuple):
    """A person's templates, and the samples of each half of each take.

    Each half is like an attempt. The first halves come first, so that the prior's held-out lead is on other words.
    """

    templates: DigitTemplates
    with_pauses: list[Words]  # of which the long ones are cut short
    without_pauses: list[Words]  # and in reverse order, so that each word follows another than in the count


def take_labels(sources: Sequence[Source]) -> list[str]:
    """What to call each take in a message."""
    return [f"take {n}" + f" ({describe(s)})" * bool(path_behind(s)) for n, s in enumerate(sources, 1)]


def require_counts(system: System, recordings: Sequence[Words], labels: Sequence[str]) -> None:
    """Refuses too few takes, or more audio than counting needs. `labels` name the takes."""
    if len(recordings) < NEEDED_COUNTS:
        raise NotEnoughSpeechError(
            f"digits need {NEEDED_COUNTS} takes of the count from 0 to 9, and there are {len(recordings)};"
            " give each take its own file, or name a --recipe without --digits to enrol other speech"
        )
    if len(recordings) > MOST_COUNTS:
        raise Vox54Error(f"digits take up to {MOST_COUNTS} recordings, each of a whole count from 0 to 9")
    for label, samples in zip(labels, recordings, strict=True):
        if len(samples) > LONGEST_SECONDS * system.rate:
            raise Vox54Error(f"{label} lasts over {LONGEST_SECONDS} s; give each count from 0 to 9 its own file")


def read_counts(system: System, recordings: Sequence[Words], labels: Sequence[str], strict: bool = True) -> Counts:
    """From each take's int16 samples at the system's rate. With `strict`, a Vox54Error names any faulty one."""
    takes = [observed(system, samples) for samples in recordings]
    for label, take in zip(labels, takes, strict=True):
        if np.count_nonzero(take.loudness_q7) < len(DIGITS) * C.PROMPT_SHORTEST:
            raise NotEnoughSpeechError(f"{label} holds too little speech for a count from 0 to 9; record it again")
    pauses = [_Pauses.of(take) for take in takes]
    shares = np.array([found.shares()[[len(DIGITS) - 2, len(DIGITS) - 1]] for found in pauses])
    clear = (shares[:, 0] > FEWER) & (shares[:, 1] < MORE) if strict else shares[:, 0] > 0
    clearest = [n for n in np.argsort(shares @ [-1, 1]) if clear[n]]
    if not clearest:
        words = 1 + np.sum(pauses[0].shares() > (FEWER + MORE) / 2) if len(pauses[0].peaks) else 0
        raise Vox54Error(
            f"no take has ten words with pauses between, and {labels[0]} seems to have {words};"
            " count once from 0 to 9 in each, and pause for half a second after each digit"
        )

    aligner = Aligner(takes)
    candidates = [[_resized(takes[n].values[steps]) for steps in pauses[n].words()] for n in clearest[:CANDIDATES]]
    heard = [[aligner.recognise(take, templates) for take in takes] for templates in candidates]
    templates = candidates[np.argmin([sum(min(take.gain, MOST_GAIN) for take in found) for found in heard])]
    spans, held_out = [aligner.spans(take, templates) for take in takes], aligner.held_out(templates)
    step, split = 2 * system.recipe.analysis.hop, shares[:, 1] > np.median(shares[:, 1]) + EXTRA_PAUSE
    for n in np.argsort([-take.gain for take in held_out]):
        if strict and (split[n] or len(spans[n]) < len(DIGITS) or _is_no_count(held_out[n], shares[n, 0])):
            slip = describe_slip(aligner, takes[n], templates, step / system.rate)
            raise Vox54Error(f"{labels[n]} {slip}; record that count from 0 to 9 again")

    templates = _of_median_length(aligner, templates, {n: pauses[n].words() for n in clearest})
    return _cut_and_averaged(system, recordings, aligner, templates)


def _cut_and_averaged(system: System, recordings: Sequence[Words], aligner: Aligner, templates: list[Array]) -> Counts:
    takes, step, margin = aligner.takes, 2 * system.recipe.analysis.hop, round(KEPT_PAUSE_SECONDS * system.rate)
    spans = [aligner.spans(take, templates) for take in takes]
    words = [[slice((steps.start + 2) * step, (steps.stop + 2) * step) for steps in take] for take in spans]
    counts = list(zip(recordings, words, strict=True))
    joined = [observed(system, _without_pauses(*count, margin)) for count in counts]
    halves = [(samples, words[half]) for half in HALVES for samples, words in counts if words[half]]
    return Counts(
        Aligner([*takes, *joined]).averaged(templates, len(takes)),
        [_with_pauses(samples, words, margin) for samples, words in halves],
        [_without_pauses(samples, words[::-1], margin) for samples, words in halves],
    )


def _of_median_length(aligner: Aligner, templates: list[Array], words: dict[int, list[range]]) -> list[Array]:
    """For each digit, one of the `words` that the pauses show in the takes of these numbers, where the warp agrees."""
    options: list[list[Words]] = [[] for _ in DIGITS]
    for n, parted in words.items():
        if len(warped := aligner.spans(aligner.takes[n], templates)) == len(DIGITS):
            for found, one, other in zip(options, parted, warped, strict=True):
                if 2 * len(set(one) & set(other)) > min(len(one), len(other)) and len(one) < 2.5 * len(other):
                    found.append(aligner.takes[n].values[one])
    return [
        _resized(sorted(found, key=len)[len(found) // 2]) if found else template
        for found, template in zip(options, templates, strict=True)
    ]


def _is_no_count(take: Recognition, ninth_pause: float) -> bool:
    """A missing word costs a warp little, so less is asked where the pauses show one too."""
    return take.words != list(DIGITS) and take.gain > (MOST_GAIN_OF_FEWER if ninth_pause < SHORT_PAUSE else MOST_GAIN)


def _resized(values: Words) -> Array:
    """Stretched or squeezed, if need be, to a length that a template may have."""
    length = np.clip(len(values), C.PROMPT_SHORTEST, C.PROMPT_LONGEST)
    return values[np.arange(length) * len(values) // length].astype(float)


def _with_pauses(samples: Words, words: Sequence[slice], margin: int) -> Words:
    kept = np.zeros(len(samples), bool)
    for word in words:
        kept[max(word.start - margin, 0) : word.stop + margin] = True
    return samples[kept]


def _without_pauses(samples: Words, words: Sequence[slice], margin: int) -> Words:
    start, stop = min(word.start for word in words), max(word.stop for word in words)
    return np.concatenate([samples[:start][-margin:], *(samples[word] for word in words), samples[stop:][:margin]])
