"""Audio as it is spoken, from a microphone or a pipe. Listening stops once there is enough speech."""

import math
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from typing import BinaryIO, TypeAlias

import numpy as np
import soxr

from vox54 import audio, native
from vox54.analysis import require_range
from vox54.arrays import Array, Words, to_words
from vox54.errors import Vox54Error
from vox54.frontend import FrontEnd, Pieces
from vox54.recipe import Recipe
from vox54.speakers import ADVISED_SECONDS, ADVISED_TAKES
from vox54.speech import durations

ATTEMPT_SECONDS, ENROLMENT_SECONDS = 10, 180  # of audio, after which listening stops anyway
READS_A_SECOND = 20


class Live(ABC):
    @abstractmethod
    def _read(self) -> Generator[tuple[int, Array], None, None]:
        """Its rate, and mono float32 samples with full scale at 32768."""

    def hops(self, recipe: Recipe) -> Generator[Words, None, None]:
        """At the recipe's rate, a hop at a time, so that where listening stops does not depend on how samples came."""
        stream, held, analysis = None, np.zeros(0, np.int16), recipe.analysis
        with closing(self._read()) as blocks:
            for rate, block in blocks:
                stream = stream or soxr.ResampleStream(rate, analysis.rate, 1)
                made = block if rate == analysis.rate else stream.resample_chunk(block, last=not len(block))
                *whole, held = np.split(
                    held := np.r_[held, to_words(made)], range(analysis.hop, len(held), analysis.hop)
                )
                yield from whole
        yield held


@dataclass(frozen=True)
class Microphone(Live):
    """The default input, or the one that `device` names in part or by number. It needs the extra `mic`."""

    device: str | int | None = None

    def _read(self) -> Generator[tuple[int, Array], None, None]:
        try:
            import sounddevice
        except (ImportError, OSError) as error:
            raise Vox54Error(f"a microphone needs PortAudio, and vox54's extra `mic`: {error}") from error
        try:
            with sounddevice.InputStream(device=self.device, channels=1, dtype="float32", latency="high") as stream:
                while True:
                    block, overflowed = stream.read(int(stream.samplerate) // READS_A_SECOND)
                    if overflowed:
                        raise Vox54Error("the microphone lost samples, as the computer is too busy; try again")
                    yield int(stream.samplerate), block[:, 0] * np.float32(32768)
        except (sounddevice.PortAudioError, ValueError) as error:
            raise Vox54Error(f"cannot use the microphone: {error}; `python -m sounddevice` lists them") from error


@dataclass(frozen=True)
class Pipe(Live):
    """Mono, 16-bit, little-endian samples from a buffered file, such as `sys.stdin.buffer`."""

    file: BinaryIO
    rate: int

    def _read(self) -> Generator[tuple[int, Array], None, None]:
        require_range("the sample rate", self.rate, *audio.RATES)
        while len(chunk := self.file.read(2 * (self.rate // READS_A_SECOND))) > 1:
            yield self.rate, np.frombuffer(chunk, "<i2", len(chunk) // 2).astype(np.float32)
        yield self.rate, np.zeros(0, np.float32)


Heard: TypeAlias = audio.Audio | Live


@contextmanager
def meter(wanted: float) -> Iterator[Callable[[Words, float], None]]:
    """Shows on a terminal the level of some samples, and the speech gathered so far."""
    from tqdm import tqdm

    layout = "Speak now {bar:20} {n:.1f} of {total:g}{unit}{postfix}"
    with tqdm(
        total=wanted, bar_format=layout, unit=" s", leave=False, file=sys.stderr, disable=None, miniters=0
    ) as bar:

        def show(samples: Words, seconds: float) -> None:
            level = 20 * math.log10(np.abs(samples / 32768).max(initial=1e-5))
            bar.set_postfix_str(f"level {level:3.0f} dB" + " (too loud)" * (level > -0.1), refresh=False)
            bar.update(min(seconds, wanted) - bar.n)

        yield show


def ample_to_enrol(recipe: Recipe, pieces: Pieces) -> bool:
    return len(pieces) >= ADVISED_TAKES if recipe.phrase else recipe.seconds(sum(map(len, pieces))) >= ADVISED_SECONDS


def _gather(hops: Iterable[Words], front_end: FrontEnd, enrolling: bool) -> Words:
    recipe, session, heard = front_end.recipe, native.Session(front_end.bare), []
    takes, most = 0, recipe.frames(ENROLMENT_SECONDS if enrolling else ATTEMPT_SECONDS)
    wanted = ADVISED_SECONDS if enrolling and not recipe.phrase else durations(recipe).ample
    with meter(wanted) as show:
        for samples in hops:
            heard.append(samples)
            session.listen(samples)
            show(samples, seconds := recipe.seconds(session.speech_frames))
            if enrolling and recipe.phrase and session.heard_enough:
                takes, session = takes + 1, native.Session(front_end.bare)
            enough = (takes >= ADVISED_TAKES or seconds >= ADVISED_SECONDS) if enrolling else session.heard_enough
            if enough or len(heard) >= most:
                break
    return np.concatenate(heard)


def record(source: Live, front_end: FrontEnd, enrolling: bool = False) -> Words:
    with closing(source.hops(front_end.recipe)) as hops:
        return _gather(hops, front_end, enrolling)


def samples_of(heard: Heard, front_end: FrontEnd, rate: int | None) -> Words:
    """One attempt's."""
    if isinstance(heard, Live):
        return record(heard, front_end)
    return audio.load(heard, to_rate=front_end.recipe.analysis.rate, rate=rate)
