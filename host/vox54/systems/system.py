"""A system: a recipe together with its matcher and its background."""

from collections.abc import Sequence

import numpy as np

from vox54.base.arguments import PathLike
from vox54.base.arrays import MAX_UNPACKED, SCORE_ONE, Array, Arrays, Words, unpack
from vox54.base.errors import MALFORMED, Vox54Error
from vox54.core import native
from vox54.core.layers import is_layer
from vox54.core.structs import Struct
from vox54.frontend.front_end import FrontEnd
from vox54.matchers import matcher_named
from vox54.matchers.base import DigitFusion
from vox54.recipes.recipe import Recipe, settings_of
from vox54.systems.recipes import read_recipe

LARGEST_MODEL_FRAMES = 512  # enough for the largest codebook, and as many as `dtw` can keep
TELEPHONE_RATE = 8000  # Hz
FRAMES_A_SECOND = range(80, 126)  # the constants of prompted digits count frames
MARGINS = {False: "margins", True: "phrase_margins"}  # a background's arrays that shape thresholds, and no model


class NoBackgroundError(Vox54Error):
    """The recipe has no background that was made for its settings."""


class System:
    """`struct` is its vox54_recipe. Each model records its `fingerprint`, and is never scored under another."""

    def __init__(self, recipe: Recipe, background: Arrays) -> None:
        self.recipe, self.background = recipe, background
        self.front_end = FrontEnd(recipe, background)
        self.matcher = matcher_named(recipe.matcher)(recipe, background)
        matcher_id = native.MATCHER_IDS[recipe.matcher]
        tables = self.front_end.struct(matcher_id, self.matcher.shared_struct(), self.matcher.workspace)
        self.fingerprint = self._fingerprint(tables)
        self.struct = tables.replace(fingerprint=self.fingerprint)
        if not self._is_valid():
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
        """The sample rate that it works at, in Hz."""
        return self.recipe.analysis.rate

    @property
    def judges_telephone_band(self) -> bool:
        """Whether a model of wideband speech still knows its speaker at 8 kHz. Raw LPC never does."""
        return (self.matcher.bridges_telephone_band and "lpc" not in self.recipe.streams) or self.rate <= TELEPHONE_RATE

    def model(self, parameters: Arrays, threshold_q10: int = 0, duration_penalty_q10: int = 0) -> Struct:
        """The vox54_model of a speaker model's parameters."""
        return Struct(
            "vox54_model",
            fingerprint=self.fingerprint,
            threshold_q10=threshold_q10,
            doubt_q10=duration_penalty_q10,
            voice=self.matcher.parameters_struct(parameters),
        )

    def largest_parameters(self) -> Arrays:
        """Those of the largest model that one person can have, trained on the known-answer test's signal."""
        vectors = self.front_end.voiced_vectors(native.known_signal())
        repeated = np.resize(vectors, (LARGEST_MODEL_FRAMES, self.recipe.width))
        return self.matcher.train([repeated]).parameters

    def largest_model(self) -> Struct:
        """The vox54_model of those."""
        return self.model(self.largest_parameters())

    def scores(self, models: Sequence[Struct], vectors: Words) -> Array:
        """(models,): each one's score on (frames, width) feature vectors that this system's front end made."""
        session = native.Session(self.struct, models)
        session.match(vectors)
        return session.outcomes()["score_q10"] / SCORE_ONE

    def _fingerprint(self, tables: Struct) -> int:
        """31 bits of a hash of the C tables, the background, and the settings that shape models but no table."""
        settings = (settings_of(self.background) if "settings" in self.background else {}) | self.recipe.settings()
        retraining = settings.get("iterations") if self.matcher.joint_limit else None
        arrays = (self.background[name] for name in sorted(self.background) if name not in MARGINS.values())
        return int.from_bytes(tables.digest(settings.get("codebook_size"), retraining, *arrays)[:4]) >> 1

    def _is_valid(self) -> bool:
        """Whether the background's arrays have the sizes that the C takes on trust."""
        layout, projection, shared = self.struct["layout"], self.struct["extras"]["projection"], self.struct["shared"]
        width = self.recipe.unprojected_width
        return (
            (layout["width"], layout["scale_q12"].shape) == (self.recipe.width, (width,))
            and layout["usual"].shape == (max(len(self.recipe.statics), 1),)
            and (not projection or is_layer(projection, width, width))
            and (not shared or self.matcher.suits_recipe(shared))
        )


def require_digits(system: System) -> DigitFusion:
    """Refuses a system that cannot take digits, and otherwise returns its matcher's `digit_fusion`."""
    recipe, fusion = system.recipe, system.matcher.digit_fusion
    if not fusion or recipe.phrase:
        kind = "a phrase" if fusion else f"the recipe {recipe.name}"
        raise Vox54Error(f"digits do not go with {kind}; give --recipe vq or --recipe neural, and no --phrase")
    if recipe.analysis.cepstra < native.CONSTANTS.PROMPT_CEPSTRA or recipe.frames(1) not in FRAMES_A_SECOND:
        least = native.CONSTANTS.PROMPT_CEPSTRA
        raise Vox54Error(f"digits need a recipe with {least} cepstra or more, and a hop of about 10 ms")
    return fusion


def needs_background(recipe: Recipe) -> bool:
    """Whether its matcher or its PCA must learn from other people's speech."""
    return matcher_named(recipe.matcher).needs_background or recipe.pca > 0


def read_background(recipe: Recipe) -> Arrays:
    """The arrays of the file that the recipe names, or none if it needs no background."""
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
    if difference := recipe.differs_from(background):
        raise NoBackgroundError(difference)
    return background
