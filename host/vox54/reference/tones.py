"""The bit-true model of dsp/frontend/tones.c."""

import math
from dataclasses import dataclass

import numpy as np

from vox54.base.arrays import Array
from vox54.core.native import CONSTANTS as C
from vox54.core.structs import Struct

FIRST_BIN, SPARE_BINS, SUM_SHIFT = 4, 6, 8
UNTOUCHED, BEYOND_MENDING = -1, math.inf


@dataclass
class _Spectrum:
    """One frame. The true power is power * 2^exponent."""

    power: list[int]
    exponent: int

    def level_q8(self, at: int) -> int:
        power = self.power[at] | 1
        shift = 31 - power.bit_length()
        return (self.exponent - shift) * 256 + (power << shift >> 22)

    def _cut_side(self, at: int, step: int) -> int:
        power, far = self.power, 2
        while far < C.TONE_REACH and power[at + step * far] < power[at + step * (far - 1)]:
            far += 1
        for k in range(at + step, at + step * far, step):
            power[k] = min(power[k], power[at + step * far])
        return power[at + step * far]

    def notch(self, at: int) -> None:
        above = self._cut_side(at, 1)
        if at > C.TONE_REACH:
            self.power[at] = min(self.power[at], above, self._cut_side(at, -1))
        else:
            self.power[: at + 1] = [0] * (at + 1)


@dataclass
class _Track:
    """A vox54_track. Its methods return the total that the other bins need for the frame to be of use."""

    bin: int = 0
    below_q8: int = 0
    above_q8: int = 0
    level_q8: int = 0
    evidence: int = 0
    life: int = 0
    age: int = 0

    def follow(self, frame: _Spectrum, phrase: bool) -> float:
        below, above = frame.level_q8(self.bin - 1), frame.level_q8(self.bin + 1)
        lower, upper = below - self.below_q8, above - self.above_q8
        error = abs(upper - lower) + max(0, lower + upper, -lower - upper - C.TONE_DECAY_Q8)
        tolerance = max(C.TONE_TIGHTEST_Q8, min(2 * (self.bin - C.TONE_VOICED_BINS), C.TONE_LOOSEST_Q8))
        earned = C.TONE_STEADY if error < tolerance else 1
        self.evidence = min(self.evidence + earned, C.TONE_KNOWN) if error < 2 * tolerance else 0
        self.below_q8, self.above_q8 = below, above

        if self.evidence >= (C.TONE_SUSPECTED if self.life else C.TONE_KNOWN):
            self.age -= self.age > 1 and frame.level_q8(self.bin) < self.level_q8 - C.TONE_DYING_Q8
            self.level_q8, self.life = frame.level_q8(self.bin), C.TONE_LIFE
        if self.life:
            return self._follow_tone(frame, phrase)
        if not self.evidence:
            self.bin = self.age = 0
        if self.evidence < C.TONE_SUSPECTED:
            return UNTOUCHED
        frame.notch(self.bin)
        return BEYOND_MENDING

    def _follow_tone(self, frame: _Spectrum, phrase: bool) -> float:
        peak, excess = frame.power[self.bin], frame.level_q8(self.bin) - self.level_q8
        self.life -= 1
        if excess < -C.TONE_RANGE_Q8:
            self.age, self.life = max(self.age - C.TONE_ABSENCE, 0), max(self.life - phrase * C.TONE_FADING, 0)
            return UNTOUCHED
        self.age = min(self.age + 1, 2 * C.TONE_OLD)
        young = self.age < C.TONE_OLD
        if excess > C.TONE_RANGE_Q8 or (young and peak < max(frame.power[self.bin - 2], frame.power[self.bin + 2])):
            return UNTOUCHED
        frame.notch(self.bin)
        return peak >> SUM_SHIFT + (C.TONE_YOUNG_SHIFT if young else C.TONE_OLD_SHIFT)


def _start_track(tracks: list[_Track], frame: _Spectrum, even: int) -> None:
    at = max(even, even - 1, even + 1, key=frame.power.__getitem__)
    silent = [n for n, track in enumerate(tracks) if not track.age]
    if silent and all(abs(track.bin - at) > 1 for track in tracks):
        chosen = min(silent, key=lambda n: tracks[n].life)
        tracks[chosen] = _Track(at, frame.level_q8(at - 1), frame.level_q8(at + 1), age=1)


def remove_tones(recipe: Struct, power: Array, exponents: Array) -> tuple[Array, Array]:
    """The power (frames, fft / 2 + 1) with its tones notched out, and each frame's mark (frames,).

    The true power is power * 2^exponent.
    """
    tracks, fft = [_Track() for _ in range(C.TONES)], recipe["analysis"]["fft"]
    notched, marks = power.astype(np.int64), np.zeros(len(power), int)
    for t, row in enumerate(notched):
        frame = _Spectrum(row.tolist(), int(exponents[t]))
        needed = max([track.follow(frame, bool(recipe["phrase"])) for track in tracks if track.bin], default=UNTOUCHED)
        if needed != UNTOUCHED:
            row[:] = frame.power

        evens = row[FIRST_BIN - 2 : fft // 2 - SPARE_BINS + 1 : 2]
        total, even = int(evens.sum()) >> SUM_SHIFT, FIRST_BIN + 2 * int((evens[1:] >> 15).argmax())
        lobe = sum(frame.power[k] >> SUM_SHIFT for k in (even - 2, even, even + 2))
        high = even * recipe["rate"] >= fft * C.TONE_HIGH_HZ
        pure = total - lobe < lobe >> (C.TONE_PURE_HIGH_SHIFT if high else C.TONE_PURE_LOW_SHIFT)
        marks[t] = C.NEW_TONE if needed == BEYOND_MENDING else C.LOUD_TONE * (total < needed or pure)
        _start_track(tracks, frame, even)
    return notched.astype(float), marks
