"""Listens to live audio until there is enough speech for an attempt or an enrolment."""

import math
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager

import numpy as np

from vox54.audio import recordings
from vox54.audio.live import AnyAudio, Live
from vox54.base.arrays import Words
from vox54.core import native
from vox54.frontend.front_end import FrontEnd, Segments
from vox54.recipes.recipe import Recipe

ADVISED_SECONDS, ADVISED_TAKES = 40, 5  # to enrol on, of free speech or of a phrase
ATTEMPT_SECONDS, ENROLMENT_SECONDS = 10, 180  # of audio, after which listening stops anyway


@contextmanager
def meter(wanted: float) -> Iterator[Callable[[Words, float], None]]:
    """A meter on the terminal, up to `wanted` seconds. Call it with the latest samples and the speech so far."""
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


def ample_to_enrol(recipe: Recipe, segments: Segments) -> bool:
    """Whether the segments hold as much speech, or as many takes, as is advised."""
    return (
        len(segments) >= ADVISED_TAKES if recipe.phrase else recipe.seconds(sum(map(len, segments))) >= ADVISED_SECONDS
    )


def _gather(hops: Iterable[Words], front_end: FrontEnd, enrolling: bool) -> Words:
    recipe, session, heard = front_end.recipe, native.Session(front_end.bare), []
    takes, most = 0, recipe.frames(ENROLMENT_SECONDS if enrolling else ATTEMPT_SECONDS)
    wanted = ADVISED_SECONDS if enrolling and not recipe.phrase else recipe.vad.durations.ample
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
    """The int16 samples, at the recipe's rate, of one attempt or one enrolment."""
    with closing(source.hops(front_end.recipe.analysis)) as hops:
        return _gather(hops, front_end, enrolling)


def samples_of(audio: AnyAudio, front_end: FrontEnd, rate: int | None) -> Words:
    """One attempt's int16 samples at the recipe's rate, from live audio or from recordings that are heard as one."""
    if isinstance(audio, Live):
        return record(audio, front_end)
    return recordings.load(audio, to_rate=front_end.recipe.analysis.rate, rate=rate)
