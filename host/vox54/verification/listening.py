"""Listens to live audio until there is enough speech for an attempt or an enrolment."""

import math
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import islice

import numpy as np

from vox54.audio.live import Live
from vox54.base.arrays import Words
from vox54.core import native
from vox54.frontend.front_end import FrontEnd, Segments
from vox54.recipes.recipe import Recipe

ADVISED_SECONDS, ADVISED_TAKES = 40, 5  # to enrol on, of free speech or of a phrase
NEEDED_TAKES = 2  # of a phrase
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


def ask_for(digits: Sequence[int] | str) -> None:
    """Tells the person at this PC what to say."""
    print("Say", *digits, file=sys.stderr, flush=True)


def ample_to_enrol(recipe: Recipe, segments: Segments) -> bool:
    """Whether the segments hold as much speech, or as many takes, as is advised."""
    return (
        len(segments) >= ADVISED_TAKES if recipe.phrase else recipe.seconds(sum(map(len, segments))) >= ADVISED_SECONDS
    )


def record_enrolment(source: Live, front_end: FrontEnd) -> Words:
    """Its int16 samples, at the recipe's rate."""
    recipe, session, heard, takes = front_end.recipe, native.Session(front_end.bare), [], 0
    wanted = recipe.vad.durations.ample if recipe.phrase else ADVISED_SECONDS
    with closing(source.hops(recipe.analysis)) as hops, meter(wanted) as show:
        for samples in islice(hops, recipe.frames(ENROLMENT_SECONDS)):
            heard.append(samples)
            session.listen(samples)
            show(samples, seconds := recipe.seconds(session.speech_frames))
            if recipe.phrase and session.heard_enough:
                takes, session = takes + 1, native.Session(front_end.bare)
            if takes >= ADVISED_TAKES or seconds >= ADVISED_SECONDS:
                break
    return np.concatenate(heard)
