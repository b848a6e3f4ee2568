"""Speech as the shipped `neural` system hears it. The checks of an enrolment use that under every recipe."""

from functools import cache

import numpy as np

from vox54.audio import recordings
from vox54.audio.finding import Audio
from vox54.base.arrays import Array, Words
from vox54.base.errors import NotEnoughSpeechError
from vox54.matchers.neural import Neural
from vox54.systems.system import System


@cache
def neural_system(phrase: bool = False) -> System:
    """It is loaded once."""
    return System.named("neural", phrase)


def embed(audio: Audio, *, rate: int | None = None) -> Array:
    """The embedding that the network of `neural` gives the speech, as float32 (size,) of unit length.

    The dot product of two is their cosine. Several recordings are heard as one.
    """
    system = neural_system()
    vectors = system.front_end.vectors(recordings.load(audio, to_rate=system.rate, rate=rate))
    if (seconds := system.recipe.seconds(len(vectors))) < (least := system.recipe.vad.durations.least):
        raise NotEnoughSpeechError(f"found {seconds:.1f} s of speech, and an embedding needs {least} s")
    return embedding_of(vectors).astype(np.float32)


def embedding_of(vectors: Words) -> Array:
    """The unit embedding (size,) of feature vectors (frames, width)."""
    matcher = neural_system().matcher
    assert isinstance(matcher, Neural)
    return matcher.embedding([vectors])
