"""Reads the settings of a recipe from TOML: a file that ships with vox54, or a user's own."""

import difflib
import tomllib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from vox54.base.arguments import require_choice
from vox54.base.errors import Vox54Error

DATA = Path(__file__).parent / "data"
BUILT_IN = {path.stem: path for path in sorted(DATA.glob("*.toml"))}
DEFAULT = "vq"
MAX_CHARACTERS = 20_000  # of a file
OTHER_NAMES = {"energy": "loudness", "log_energy": "loudness", "features": "streams", "order": "lpc_order"}
_KINDS = {bool: "true or false", str: "a string", list: "a list in square brackets"}


def require_key(key: str, known: Sequence[str]) -> None:
    """Refuses a key that is not known, and suggests the nearest that is."""
    if key not in known:
        nearest = OTHER_NAMES.get(key.lower()) or difflib.get_close_matches(key.lower(), known, 1, 0)[0]
        raise Vox54Error(f"unknown key {key!r}; did you mean {nearest!r}?")


def read_settings(path: Path, defaults: Mapping[str, Any]) -> tuple[dict[str, Any], list[str]]:
    """The file's settings, laid over those of its base and over `defaults`; and the keys that the file itself has."""
    with path.open(encoding="utf-8-sig") as file:
        if len(text := file.read(MAX_CHARACTERS + 1)) > MAX_CHARACTERS:
            raise Vox54Error(f"it has over {MAX_CHARACTERS:,} characters, so it is no recipe")
    settings = tomllib.loads(text.replace("\N{NO-BREAK SPACE}", " "))
    base = settings.pop("base", DEFAULT)
    require_choice("base", base, list(BUILT_IN))
    inherited = {**defaults, **settings} if path == BUILT_IN[base] else read_settings(BUILT_IN[base], defaults)[0]
    return changed(inherited, settings, path.parent), list(settings)


def changed(settings: Mapping[str, Any], changes: Mapping[str, Any], folder: Path) -> dict[str, Any]:
    """`settings` with `changes`, whose keys and types are checked. A background's path is taken from `folder`."""
    result = dict(settings)
    for key, value in changes.items():
        require_key(key, ["base", *settings])
        kind = str if key == "background" else type(settings[key])
        if kind in _KINDS and not isinstance(value, kind):
            raise Vox54Error(f"{key} must be {_KINDS[kind]}, not {value!r}")
        result[key] = value if key != "background" else folder / value.replace("\\", "/") if value else None
    return result
