"""Speech as the shipped `neural` system hears it, which the checks of an enrolment use under every recipe."""

from functools import cache

from vox54.base.arrays import Array, Words
from vox54.matchers.neural import Neural
from vox54.systems.system import System


@cache
def neural_system(phrase: bool = False) -> System:
    """It is loaded once."""
    return System.named("neural", phrase)


def embed(vectors: Words) -> Array:
    """The unit embedding (size,) of feature vectors (frames, width)."""
    matcher = neural_system().matcher
    assert isinstance(matcher, Neural)
    return matcher.embedding([vectors])
