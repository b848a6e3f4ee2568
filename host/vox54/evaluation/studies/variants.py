"""The variants of a study: every combination of what the user asked to vary."""

import math
import os
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, fields
from itertools import product
from pathlib import Path
from typing import Any, TypeAlias

from vox54.audio import finding, recordings
from vox54.audio.finding import Audio
from vox54.base.arguments import PathLike, listed, require_range
from vox54.base.errors import Vox54Error
from vox54.recipes.files import DEFAULT, require_key
from vox54.recipes.recipe import Recipe
from vox54.systems.recipes import known_settings, read_recipe

Paths: TypeAlias = PathLike | Sequence[PathLike]
MOST_VARIANTS = 1000


@dataclass(frozen=True)
class Conditions:
    """What is done to the recordings. docs/reference/commands.md describes each."""

    enroll_seconds: float | None = None
    test_seconds: float | None = None
    speakers: int | None = None
    snr_db: float | None = None

    def __post_init__(self) -> None:
        limits = (0.1, recordings.MAX_SECONDS), (0.1, recordings.MAX_SECONDS), (1, 100_000), (-20, 90)
        for (name, value), (low, high) in zip(vars(self).items(), limits, strict=True):
            if value is not None:
                require_range(name, value, low, high, whole=name == "speakers")


CONDITIONS = [field.name for field in fields(Conditions)]


@dataclass(frozen=True)
class Variant:
    """One combination: a recipe, the folders that it is tried on, and what is done to their recordings."""

    labels: dict[str, str]  # the recipe, and whatever else varies
    recipe: Recipe
    conditions: Conditions
    enroll: Path
    test: Path
    noise: Path | None

    def __str__(self) -> str:
        return ", ".join(f"{name} {label}" for name, label in self.labels.items())


def variants_of(
    enroll: Paths,
    test: Paths,
    recipes: Paths = DEFAULT,
    vary: Mapping[str, Sequence[Any]] = {},
    phrase: bool = False,
    noise: Audio | None = None,
) -> list[Variant]:
    """Every combination of the arguments, which `study` describes. The last key of `vary` changes fastest."""
    if not isinstance(vary, Mapping) or not all(
        isinstance(k, str) and isinstance(v, Collection) for k, v in vary.items()
    ):
        raise Vox54Error(f"vary must give a list of values for each key, unlike {vary!r}")
    keys = [key for joined in vary for key in joined.split("/")]
    for key in keys:
        require_key(key, [*known_settings(), *CONDITIONS])
    if len(set(keys)) < len(keys):
        raise Vox54Error("a key is varied twice; list all its values in one place")
    if (noise is None) == ("snr_db" in keys):
        raise Vox54Error("noise and snr_db go together: give --noise FILE and --vary snr_db=0,10,20")

    axes: dict[str, Sequence[Any]] = {
        "recipe": _listed(recipes),
        "enroll": _listed(enroll),
        "test": _listed(test),
        "noise": [None] if noise is None else finding.find(noise),
        **vary,
    }
    require_range("the number of combinations", math.prod(map(len, axes.values())), 1, MOST_VARIANTS)
    shown = [name for name, values in axes.items() if len(values) > 1 or name in ("recipe", *vary)]
    variants = [_variant(dict(zip(axes, values, strict=True)), shown, phrase) for values in product(*axes.values())]
    for key in keys:
        if key not in CONDITIONS and not any(key in variant.recipe.settings() for variant in variants):
            raise Vox54Error(f"no recipe in this study has the setting {key}, so varying it would change nothing")
    return variants


def _listed(paths: Paths) -> list[str]:
    return [os.fspath(path) for path in listed("each of recipes, enroll and test", paths)]


def _variant(choice: dict[str, Any], shown: Sequence[str], phrase: bool) -> Variant:
    labels = {name: _label(choice[name]) for name in shown}
    recipe, enroll, test, noise = (choice.pop(name) for name in ("recipe", "enroll", "test", "noise"))
    changes = {"phrase": True} if phrase else {}
    for joined, value in choice.items():
        keys, values = joined.split("/"), value if "/" in joined else [value]
        if not isinstance(values, list | tuple) or len(values) != len(keys):
            raise Vox54Error(f"{joined} needs {len(keys)} values at a time, not {_label(value)}")
        changes |= zip(keys, values, strict=True)
    conditions = Conditions(**{key: changes.pop(key) for key in CONDITIONS if key in changes})
    return Variant(labels, read_recipe(recipe, changes), conditions, Path(enroll), Path(test), noise)


def _label(value: Any) -> str:
    if isinstance(value, list | tuple):
        return ("+" if isinstance(value, list) else "/").join(map(_label, value))
    if isinstance(value, bool):
        return str(value).lower()
    return os.fsencode(value.name if isinstance(value, Path) else str(value)).decode(errors="replace")
