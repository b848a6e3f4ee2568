"""A system: a recipe together with its background. Models are trained and scored within one."""

import json
from collections.abc import Sequence

import numpy as np

from vox54 import native
from vox54.arrays import MAX_UNPACKED, SCORE_ONE, Array, Arrays, Words, unpack
from vox54.errors import MALFORMED, Vox54Error
from vox54.frontend import FrontEnd
from vox54.matchers import MATCHERS
from vox54.recipe import PathLike, Recipe, read_recipe
from vox54.soundness import is_sound
from vox54.structs import Struct

ENROLMENT_SETTINGS = "phrase", "iterations"  # a background serves any value of these
SAMPLE_ROWS = 512  # enough for the largest codebook, and as many as `dtw` can keep


class NoBackgroundError(Vox54Error):
    """The recipe has no background that was made for its settings."""


class System:
    def __init__(self, recipe: Recipe, background: Arrays) -> None:
        self.recipe, self.background = recipe, background
        self.front_end = FrontEnd(recipe, background)
        self.matcher = matcher = MATCHERS[recipe.matcher](recipe, background)
        parts = native.MATCHER_IDS[recipe.matcher], matcher.shared_struct(), matcher.room
        arrays = (background[name] for name in sorted(background))
        retraining = recipe.iterations if matcher.most_together else None
        digest = self.front_end.struct(0, *parts).digest(recipe.codebook_size, retraining, *arrays)
        self.fingerprint = int.from_bytes(digest[:4]) >> 1
        self.struct = self.front_end.struct(self.fingerprint, *parts)
        if not is_sound(self.struct, recipe):
            raise ValueError("the background's arrays do not suit the recipe")

    @classmethod
    def named(cls, name: PathLike, phrase: bool = False) -> "System":
        """That of a built-in recipe or a TOML file."""
        recipe = read_recipe(name, {"phrase": True} if phrase else {})
        try:
            return cls(recipe, read_background(recipe))
        except NoBackgroundError as error:
            command = f"vox54 background SPEECH --recipe {recipe.name} -o FILE.npz"
            raise Vox54Error(f"{error}; make one with `{command}` and name it in the recipe") from error
        except MALFORMED as error:
            raise Vox54Error(f"{recipe.background} is damaged, or was not made by vox54") from error

    @property
    def rate(self) -> int:
        return self.recipe.analysis.rate

    def model(self, voice: Arrays, threshold_q10: int, doubt_q10: int) -> Struct:
        return Struct(
            "vox54_model",
            fingerprint=self.fingerprint,
            threshold_q10=threshold_q10,
            doubt_q10=doubt_q10,
            voice=self.matcher.voice_struct(voice),
        )

    def largest_model(self) -> Struct:
        """Of one person, from the known-answer test's signal."""
        rows = native.Session(self.struct).listen(native.known_signal(), ["rows"])["rows"]
        return self.model(self.matcher.train([np.resize(rows, (SAMPLE_ROWS, self.recipe.width))]).voice, 0, 0)

    def scores(self, models: Sequence[Struct], rows: Words) -> Array:
        """Each model's score on rows that this system's front end made."""
        session = native.Session(self.struct, models)
        session.match(rows)
        return session.outcomes()["score_q10"] / SCORE_ONE


def needs_background(recipe: Recipe) -> bool:
    return MATCHERS[recipe.matcher].needs_background or recipe.pca > 0


def read_background(recipe: Recipe) -> Arrays:
    """The file that the recipe names, if it needs one."""
    if not needs_background(recipe):
        return {}
    if recipe.background is None or not recipe.background.is_file():
        raise NoBackgroundError(
            f"recipe {recipe.name} has no background file" + f" at {recipe.background}" * bool(recipe.background)
        )
    if recipe.background.stat().st_size > MAX_UNPACKED:
        raise NoBackgroundError(f"{recipe.background} is too large to be a background")
    background = unpack(recipe.background.read_bytes(), str(recipe.background))
    if "settings" not in background:
        raise NoBackgroundError(f"{recipe.background} is not a background")
    made_for = Recipe.from_settings(json.loads(background["settings"].item()), "").settings()
    for key, value in recipe.settings().items():
        if made_for[key] != value and key not in ENROLMENT_SETTINGS:
            was, wanted = json.dumps(made_for[key]), json.dumps(value)
            raise NoBackgroundError(f"the background was made for {key} = {was}, not {wanted}")
    return background
