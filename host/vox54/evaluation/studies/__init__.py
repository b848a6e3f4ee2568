"""Studies: the same trials under several recipes, settings and conditions."""

from collections.abc import Mapping, Sequence
from typing import Any

from vox54.audio.finding import Audio
from vox54.base.arguments import PathLike
from vox54.evaluation.studies.results import Study
from vox54.evaluation.studies.runner import StudyRunner
from vox54.evaluation.studies.variants import Paths, variants_of
from vox54.recipes.files import DEFAULT


def study(
    enroll: Paths,
    test: Paths,
    *,
    recipes: Paths = DEFAULT,
    vary: Mapping[str, Sequence[Any]] = {},
    phrase: bool = False,
    noise: Audio | None = None,
    background: PathLike | None = None,
    rate: int | None = None,
) -> Study:
    """Evaluates every combination of the folders, the recipes, the `noise` files and the values in `vary`.

    A key of `vary` is a recipe's setting, or enroll_seconds, test_seconds, speakers or snr_db. Keys that move together
    are joined by "/", and their values are tuples. `background` is speech to train on, for settings that need it.
    """
    return StudyRunner(background, rate=rate).study(variants_of(enroll, test, recipes, vary, phrase, noise))
