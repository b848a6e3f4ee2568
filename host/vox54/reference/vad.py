"""The bit-true models of dsp/frontend/vad.c and repetition.c."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from vox54.base.arrays import Array
from vox54.core.native import CONSTANTS as C
from vox54.core.structs import Struct
from vox54.reference.operators import floored, follow

REACH: int = C.REACH
LOWEST, HIGHEST = -32768, 32767
MOVEMENT = 3  # its place among the margins
DISTANCE_SHIFT = 5


class Frame(NamedTuple):
    """What the VAD reads of a vox54_frame. Levels are Q8."""

    level: int
    low: int
    strongest: int
    tone: int
    cepstra: Array


@dataclass
class _Evidence:
    """The part of a vox54_vad that a false start clears."""

    shape: Array = field(default_factory=lambda: np.zeros(C.VAD_SHAPE))
    margins: Array = field(default_factory=lambda: np.zeros(5))
    shape_frames: int = 0
    hangover: int = 0
    lull: int = 0
    idle: int = 0
    voice: int = LOWEST
    scored: list[int] = field(default_factory=list)  # the newest frame at the time of each

    @property
    def like_speech(self) -> bool:
        return bool(self.margins.min() > 0)

    def add(self, margins: Array) -> None:
        self.margins = (self.margins + margins).clip(-C.VAD_MARGIN_LIMIT, C.VAD_MARGIN_LIMIT)


class _Vad:
    def __init__(self, recipe: Struct) -> None:
        self.limits, self.phrase, self.heard = recipe["speech"], recipe["phrase"], _Evidence()
        self.floor = self.low_floor = HIGHEST
        self.peak = self.settled = LOWEST
        self.spoilt = self.held = 0

    def run(self, history: list[Frame], t: int) -> None:
        newest = history[-1]
        self.spoilt = (2 * self.spoilt + bool(newest.tone)) % 2**C.SPAN
        if len(history) < C.SPAN:
            return
        middle = history[REACH]
        self.spoilt |= (middle.level > max(history[0].level, newest.level) + C.VAD_CLICK_Q8) << REACH
        if newest.tone and len(self.heard.scored) < C.VAD_ONSET:
            self.heard, self.settled = _Evidence(), LOWEST
        if min(frame.level for frame in history) >= self.limits["silence_q8"]:
            self.floor = self._next_floor(self.floor, middle.level)
            self.low_floor = self._next_floor(self.low_floor, middle.low)
        self.peak = self.settled = max(LOWEST if self.spoilt else middle.level, self.settled - C.VAD_PEAK_DECAY_Q8)
        for frame in history[REACH + 1 :]:
            self.peak = max(frame.level, self.peak - C.VAD_PEAK_DECAY_Q8)
        if self.spoilt % 2 ** (REACH + 1):
            self._pass_over(newest)
        else:
            self._hear(newest, history[-2])

        heard = self.heard
        if not self.spoilt and heard.hangover >= C.VAD_HANGOVER_NEEDED and self._stands_out(middle, C.VAD_AUDIBLE_Q8):
            most = heard.voice + C.VAD_CLIMB_Q8 if heard.shape_frames == C.VAD_SHAPE_MEMORY else HIGHEST
            heard.voice = max(min(middle.level, most), heard.voice - 1)
            heard.scored.append(t)

    def _next_floor(self, floor: int, level: int) -> int:
        rise = level - floor + 2 ** (C.VAD_FLOOR_RISE_SHIFT - 1) >> C.VAD_FLOOR_RISE_SHIFT
        return min(level, floor + rise * (not self.spoilt))

    def _contrast(self, frame: Frame) -> int:
        whole, low = frame.level - self.floor, frame.low - self.low_floor - C.DB_Q8
        in_hiss = not self.phrase and self.floor - self.low_floor >= C.VAD_HISS_Q8
        return max(whole, min(low, 3 * whole)) if in_hiss else whole

    def _stands_out(self, frame: Frame, by: int) -> bool:
        return self._contrast(frame) > by and frame.level > self.peak - C.VAD_RANGE_Q8

    def _pass_over(self, newest: Frame) -> None:
        if newest.tone == C.NEW_TONE and self.heard.hangover:
            self.heard.add(-C.VAD_NOTE_Q9 * np.eye(5)[MOVEMENT])
        spent = 2 * C.VAD_HANGOVER_EARNED if self.held == 0 else self.held == C.VAD_HOLD
        self.heard.hangover, self.held = max(self.heard.hangover - spent, 0), min(self.held + 1, C.VAD_HOLD)

    def _hear(self, newest: Frame, previous: Frame) -> None:
        heard, limits, self.held = self.heard, self.limits, 0
        above, like_speech = newest.level - heard.voice, heard.like_speech
        heard.hangover = max(heard.hangover - 1, 0)
        heard.lull = min(heard.lull + 1, C.VAD_LULL) if like_speech and above <= -C.VAD_FAINT_Q8 else 0
        if heard.shape_frames == C.VAD_SHAPE_MEMORY and not self.phrase:
            heard.idle = max(0, min(heard.idle + (1 if heard.hangover < C.VAD_HANGOVER_NEEDED else -1), 2 * C.VAD_IDLE))
        if heard.lull == C.VAD_LULL or not self._stands_out(newest, C.VAD_LOUD_Q8):
            return
        doubtful = len(heard.scored) >= C.VAD_JUDGED and (not like_speech or heard.idle >= C.VAD_IDLE)
        if doubtful and above > C.VAD_LOUDER_Q8:
            heard = self.heard = _Evidence()
        heard.hangover = min(heard.hangover + C.VAD_HANGOVER_EARNED, C.VAD_HANGOVER_LIMIT)
        heard.shape_frames = min(heard.shape_frames + 1, C.VAD_SHAPE_MEMORY)

        broad, fine = newest.cepstra[: C.VAD_SHAPE], newest.cepstra[C.VAD_SHAPE :]
        heard.shape = follow(heard.shape, broad, heard.shape_frames)
        ripple, flux = np.abs(fine).sum(), np.abs(fine - previous.cepstra[C.VAD_SHAPE :]).sum()
        hidden = self._contrast(newest) - (newest.level - self.floor)
        margins = (
            self._contrast(newest) - limits["contrast_q8"],
            newest.level - newest.strongest - limits["breadth_q8"],
            np.abs(broad - heard.shape).sum() + min(4 * hidden, C.VAD_HIDDEN_Q9) - limits["variety_q9"],
            flux - floored(ripple * limits["movement_q8"], 8),
            ripple - floored(flux * limits["grain_q8"], 8),
        )
        heard.add(np.array(margins))


def detect(recipe: Struct, frames: list[Frame]) -> tuple[Array, Array, bool]:
    """Detects voice activity, under a vox54_recipe.

    It returns whether the frame REACH before each one is scored and not forgotten (frames,), the Q8 peak levels
    (frames,), and whether the whole was like speech.
    """
    vad, voiced, peaks = _Vad(recipe), np.zeros(len(frames), bool), np.zeros(len(frames))
    for t in range(len(frames)):
        vad.run(frames[max(t - 2 * REACH, 0) : t + 1], t)
        peaks[t] = vad.peak
    voiced[vad.heard.scored] = True
    return voiced, peaks, vad.heard.like_speech


def repeats_itself(cepstra: Array, voiced: Array) -> bool:
    """Whether the scored frames (frames,) of Q9 cepstra (frames, cepstra) come back too exactly for speech."""
    first, newest = cepstra[:, : C.LOOP_CEPSTRA].astype(int), np.flatnonzero(voiced)
    sounds = np.c_[first[newest - 2 * REACH], first[newest]]
    probes, nearest = sounds[:0], np.zeros(0, int)  # oldest first
    margin = total = count = 0

    def novelty(some: Array) -> int:
        mean = total // max(count, 1)
        return int((np.minimum(some, mean * C.LOOP_FAR_Q7 >> 7) - (mean * C.LOOP_NEAR_Q7 >> 7)).sum())

    for n, sound in enumerate(sounds):
        if n and n % C.LOOP_STEP == 0:
            retired = int(len(probes) == C.LOOP_PROBES)
            margin = np.clip(margin + novelty(nearest[:retired]), -C.VAD_MARGIN_LIMIT, C.VAD_MARGIN_LIMIT)
            probes, nearest = np.vstack([probes[retired:], sounds[n - C.LOOP_STEP]]), np.r_[nearest[retired:], HIGHEST]
        distances = np.abs(probes - sound).sum(1) >> DISTANCE_SHIFT
        nearest, total, count = np.minimum(nearest, distances), total + int(distances.sum()), count + len(probes)
        if count >= C.LOOP_MEMORY:
            total, count = total >> 1, count >> 1
    return bool(count and margin + (total // count >> 1) + novelty(nearest) <= 0)
