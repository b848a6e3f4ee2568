"""Makes recipes from settings, which is where each matcher's own settings join those of the front end."""

import json
import os
from collections.abc import Mapping
from dataclasses import fields
from functools import cache
from pathlib import Path
from typing import Any

from vox54.base.arguments import PathLike, path_of
from vox54.base.errors import Vox54Error
from vox54.matchers import NAMES, matcher_named
from vox54.recipes.analysis import Analysis
from vox54.recipes.files import BUILT_IN, DATA, DEFAULT, changed, read_settings
from vox54.recipes.recipe import ENROLMENT_SETTINGS, OWN_SETTINGS, Recipe
from vox54.recipes.vad import Vad


def recipe_from(settings: Mapping[str, Any], name: str, stored_vad: Vad | None = None) -> Recipe:
    """The recipe with these settings, by their keys in a TOML file. It takes none that only other matchers have."""
    values: dict[str, Any] = {key: tuple(v) if isinstance(v, list) else v for key, v in settings.items()}
    matcher = matcher_named(values["matcher"])
    values["phrase"] = values.get("phrase", False) or matcher.needs_phrase

    def filled(kind: type[Any]) -> Any:
        return kind(**{field.name: values[field.name] for field in fields(kind) if field.name in values})

    return Recipe(
        filled(Analysis),
        values["matcher"],
        filled(matcher.Settings),
        matcher.vad_tuning,
        **{key: values[key] for key in OWN_SETTINGS if key in values},
        stored_vad=stored_vad,
        name=name,
        background=values.get("background"),
    )


def read_recipe(recipe: PathLike, changes: Mapping[str, Any] = {}) -> Recipe:
    """A built-in recipe by its name, or the one in a TOML file, with `changes` to its settings."""
    path_of("a recipe", recipe)
    name = os.fspath(recipe)
    if name not in BUILT_IN and not Path(name).is_file():
        raise Vox54Error(f"no recipe {name!r}: give {', '.join(BUILT_IN)} or the path of a TOML file")
    try:
        settings, own_keys = read_settings(BUILT_IN.get(name, Path(name)), _matcher_defaults())
        found = recipe_from(changed(settings, changes, Path()), Path(name).name)
        if "matcher" not in changes:
            _refuse_idle_settings(found, {key: settings[key] for key in own_keys})
        return found
    except UnicodeDecodeError as error:
        raise Vox54Error(f"recipe {name} is not UTF-8 text; save it again in that encoding") from error
    except (Vox54Error, OSError, ValueError, RecursionError) as error:
        raise Vox54Error(f"recipe {name}: {error}") from error


@cache
def known_settings() -> dict[str, Any]:
    """Every key that some recipe can have, apart from the background's path, with a value of its type."""
    return _matcher_defaults() | json.loads(json.dumps(read_recipe(DEFAULT).settings()))


@cache
def _matcher_defaults() -> dict[str, Any]:
    """As TOML would give them, with lists for tuples."""
    defaults = {field.name: field.default for name in NAMES for field in fields(matcher_named(name).Settings)}
    return json.loads(json.dumps(defaults))


def _refuse_idle_settings(recipe: Recipe, written: Mapping[str, Any]) -> None:
    """A file that sizes another matcher, and names no background of its own, has most likely forgotten its base."""
    shipped = recipe.background is not None and recipe.background.parent == DATA
    if not shipped or not matcher_named(recipe.matcher).needs_background:
        return
    for key, default in _matcher_defaults().items():
        if key not in (*recipe.settings(), *ENROLMENT_SETTINGS) and written.get(key, default) != default:
            raise Vox54Error(f"the matcher {recipe.matcher} has no setting {key}; remove it, or choose another base")
