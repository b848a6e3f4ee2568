"""Recipes: a front end, a matcher and their settings, read from TOML."""

import difflib
import os
import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from vox54.analysis import MAX_CEPSTRA, Analysis, require_choice, require_range
from vox54.errors import Vox54Error
from vox54.native import LIMITS, MATCHER_IDS

PathLike: TypeAlias = str | os.PathLike[str]
DATA = Path(__file__).parent / "data"
BUILT_IN = {path.stem: path for path in sorted(DATA.glob("*.toml"))}
DEFAULT = "vq"
STREAMS = "mfcc", "lpc", "lpcc", "mel", "sdc"
MAX_STATES = 32
TELEPHONE_RATE = 8000
MAX_CHARACTERS = 20_000  # of a file
OTHER_NAMES = {"energy": "loudness", "log_energy": "loudness", "features": "streams", "order": "lpc_order"}


class Sdc(NamedTuple):
    """Shifted deltas: k blocks, p frames apart, of c[t + d] - c[t - d] for the first n cepstra."""

    n: int = 0
    d: int = 0
    p: int = 0
    k: int = 0

    @property
    def past_words(self) -> int:
        return self.n * (self.p * (self.k - 1) + 1)


@dataclass(frozen=True)
class Recipe:
    """docs/recipes.md describes each setting. A stored recipe that lacks one has its default."""

    analysis: Analysis
    matcher: str
    codebook_size: int
    loudness: bool
    deltas: bool
    running_mean: bool
    streams: tuple[str, ...] = ("mfcc",)
    lpc_order: int = 18
    sdc: str = "7-1-3-7"
    double_deltas: bool = False
    pca: int = 0
    mixtures: int = 128
    states: int = 8
    hidden: tuple[int, ...] = (128, 64)
    iterations: int = 25
    phrase: bool = False
    name: str = field(default="", compare=False)
    background: Path | None = field(default=None, compare=False)

    def __post_init__(self) -> None:
        self._check_features()
        require_choice("matcher", self.matcher, list(MATCHER_IDS))
        require_range("codebook_size", self.codebook_size, 4, 512)
        if self.codebook_size % 4:
            raise Vox54Error(f"codebook_size must be a multiple of 4, not {self.codebook_size}")
        require_range("states", self.states, 1, MAX_STATES)
        require_range("mixtures", self.mixtures, 1, LIMITS["units"] // (self.states if self.matcher == "chmm" else 1))
        if len(self.hidden) != 2:
            raise Vox54Error(f"hidden must list the sizes of two layers, not {list(self.hidden)}")
        for size in self.hidden:
            require_range("each of hidden", size, 2, LIMITS["units"])
            if size % 2:
                raise Vox54Error(f"each of hidden must be even, not {size}")
        require_range("iterations", self.iterations, 1, 1000)

    def _check_features(self) -> None:
        # Speech detection has limits of its own, which a bare `mfcc` call need not meet.
        require_range("bands", self.analysis.bands, 12, LIMITS["bands"])
        require_range("cepstra", self.analysis.cepstra, 8, MAX_CEPSTRA)
        require_range("hop", self.analysis.hop, self.analysis.rate // 200, self.analysis.rate // 40)
        self.analysis.mel_weights()
        for stream in self.streams or [None]:
            require_choice("each of streams", stream, STREAMS)
        require_range("lpc_order", self.lpc_order, 4, LIMITS["order"])
        if "sdc" in self.streams:
            for letter, value, most in zip("NdPk", self.shifted, (self.analysis.cepstra, 3, 8, 10), strict=True):
                require_range(f"the {letter} of sdc", value, 1, most)
            require_range("N (P (k - 1) + 1) of sdc", self.shifted.past_words, 1, LIMITS["shifted"])
        require_range("the number of cepstra and other static values", self.frame_values, 1, LIMITS["values"])
        require_range("the number of values in a row", len(self.unprojected_columns), 1, LIMITS["width"])
        require_range("pca", self.pca, 0, len(self.unprojected_columns))

    @property
    def shifted(self) -> Sdc:
        if "sdc" not in self.streams:
            return Sdc()
        if not re.fullmatch(r"\d{1,3}(-\d{1,3}){3}", self.sdc):
            raise Vox54Error(f'sdc must be N-d-P-k, such as "7-1-3-7", not {self.sdc!r}')
        return Sdc(*map(int, self.sdc.split("-")))

    def count(self, stream: str) -> int:
        """How many static values a row has of "mfcc", "lpc", "lpcc" or "mel"."""
        counts = {"mfcc": self.analysis.cepstra, "mel": self.analysis.bands}
        return (stream in self.streams) * counts.get(stream, self.lpc_order)

    @property
    def frame_values(self) -> int:
        """Mel cepstra are always among them, for speech detection."""
        return self.analysis.cepstra + sum(map(self.count, ("lpc", "lpcc", "mel")))

    @property
    def plain_cepstra(self) -> bool:
        """Whether rows have only mel cepstra, loudness and their deltas."""
        return set(self.streams) == {"mfcc"} and not self.double_deltas and not self.pca

    @property
    def judges_telephone(self) -> bool:
        """Whether a model of wideband speech still knows its speaker at 8 kHz."""
        return (self.matcher in ("vq", "neural") and "lpc" not in self.streams) or self.analysis.rate <= TELEPHONE_RATE

    @property
    def order(self) -> int:
        """Of linear prediction, if there is any."""
        return max(self.count("lpc"), self.count("lpcc"))

    @property
    def statics(self) -> list[str]:
        letters = {"mfcc": "c", "lpc": "a", "lpcc": "lpcc", "mel": "mel"}
        names = [f"{letter}{n + 1}" for stream, letter in letters.items() for n in range(self.count(stream))]
        return names + ["loudness"] * self.loudness

    @property
    def unprojected_columns(self) -> list[str]:
        prefixes = [""] + ["delta_"] * self.deltas + ["double_delta_"] * self.double_deltas
        shifted = [f"sdc{block + 1}_c{n + 1}" for block in range(self.shifted.k) for n in range(self.shifted.n)]
        return [prefix + name for prefix in prefixes for name in self.statics] + shifted

    @property
    def columns(self) -> list[str]:
        """The names of the values that the matcher sees."""
        return [f"pc{n + 1}" for n in range(self.pca)] or self.unprojected_columns

    @property
    def unprojected_width(self) -> int:
        return even(len(self.unprojected_columns))

    @property
    def width(self) -> int:
        """The words in a row of features, which C pads to an even count."""
        return even(len(self.columns))

    def frames(self, seconds: float) -> int:
        return round(seconds * self.analysis.rate / self.analysis.hop)

    def seconds(self, frames: int) -> float:
        return round(frames * self.analysis.hop / self.analysis.rate, 2)

    def settings(self) -> dict[str, Any]:
        """The flat table that `from_settings` reads. It leaves out the name and the background's path."""
        return asdict(self.analysis) | {f.name: getattr(self, f.name) for f in fields(self)[1:] if f.compare}

    @classmethod
    def from_settings(cls, settings: Mapping[str, Any], name: str) -> "Recipe":
        rest: dict[str, Any] = {key: tuple(v) if isinstance(v, list) else v for key, v in settings.items()}
        analysis = Analysis(**{f.name: rest.pop(f.name) for f in fields(Analysis) if f.name in rest})
        return cls(analysis, name=name, **rest)


def even(count: int) -> int:
    return count + count % 2


def require_key(key: str, known: Sequence[str]) -> None:
    if key not in known:
        nearest = OTHER_NAMES.get(key.lower()) or difflib.get_close_matches(key.lower(), known, 1, 0)[0]
        raise Vox54Error(f"unknown key {key!r}; did you mean {nearest!r}?")


def read_recipe(recipe: PathLike, changes: Mapping[str, Any] = {}) -> Recipe:
    """A built-in recipe by name, or the one in a TOML file, with `changes` to its settings."""
    name = os.fspath(recipe)
    if name not in BUILT_IN and not Path(name).is_file():
        raise Vox54Error(f"no recipe {name!r}: give {', '.join(BUILT_IN)} or the path of a TOML file")
    try:
        settings = _changed(_settings(BUILT_IN.get(name, Path(name))), changes, Path())
        settings["phrase"] |= settings["matcher"] == "dtw"
        return Recipe.from_settings(settings, Path(name).name)
    except UnicodeDecodeError as error:
        raise Vox54Error(f"recipe {name} is not UTF-8 text; save it again in that encoding") from error
    except (Vox54Error, OSError, ValueError, RecursionError) as error:
        raise Vox54Error(f"recipe {name}: {error}") from error


def _settings(path: Path) -> dict[str, Any]:
    """The file's settings, laid over those of its base."""
    with path.open(encoding="utf-8-sig") as file:
        if len(text := file.read(MAX_CHARACTERS + 1)) > MAX_CHARACTERS:
            raise Vox54Error(f"it has over {MAX_CHARACTERS:,} characters, so it is no recipe")
    settings = tomllib.loads(text.replace("\N{NO-BREAK SPACE}", " "))
    base = settings.pop("base", DEFAULT)
    require_choice("base", base, list(BUILT_IN))
    return _changed(settings if path == BUILT_IN[base] else _settings(BUILT_IN[base]), settings, path.parent)


def _changed(settings: Mapping[str, Any], changes: Mapping[str, Any], folder: Path) -> dict[str, Any]:
    kinds = {bool: "true or false", str: "a string", list: "a list in square brackets"}
    for key, value in changes.items():
        require_key(key, ["base", *settings])
        kind = str if key == "background" else type(settings[key])
        if kind in kinds and not isinstance(value, kind):
            raise Vox54Error(f"{key} must be {kinds[kind]}, not {value!r}")
    located = {
        key: folder / value.replace("\\", "/") if value else None
        for key, value in changes.items()
        if key == "background"
    }
    return {**settings, **changes, **located}
