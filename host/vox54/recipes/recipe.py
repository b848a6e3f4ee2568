"""A recipe: a front end, a matcher and their settings, as data. docs/reference/recipes.md describes each setting."""

import json
import re
from dataclasses import MISSING, dataclass, field, fields
from pathlib import Path
from typing import Any, NamedTuple

from vox54.base.arguments import require_choice, require_range
from vox54.base.arrays import Arrays
from vox54.base.errors import Vox54Error
from vox54.core.native import LIMITS
from vox54.recipes.analysis import MAX_CEPSTRA, Analysis
from vox54.recipes.vad import Vad, VadTuning, derive_vad

STREAMS = "mfcc", "lpc", "lpcc", "mel", "sdc"
OWN_SETTINGS = "loudness", "deltas", "running_mean", "streams", "lpc_order", "sdc", "double_deltas", "pca", "phrase"
ENROLMENT_SETTINGS = "phrase", "iterations"  # a background serves any value of these


class Sdc(NamedTuple):
    """Shifted delta cepstra (Torres-Carrasquillo et al., 2002).

    There are k blocks, p frames apart, of c[t + d] - c[t - d] for the first n cepstra.
    """

    n: int = 0
    d: int = 0
    p: int = 0
    k: int = 0

    @property
    def past_words(self) -> int:
        """How many words of past deltas the core must keep."""
        return self.n * (self.p * (self.k - 1) + 1)


@dataclass(frozen=True)
class Recipe:
    """`matcher_settings` is the matcher's own dataclass. A stored recipe that lacks a setting has its default."""

    analysis: Analysis
    matcher: str
    matcher_settings: Any
    vad_tuning: VadTuning
    loudness: bool
    deltas: bool
    running_mean: bool  # cepstral mean normalisation (CMN), by the mean so far
    streams: tuple[str, ...] = ("mfcc",)
    lpc_order: int = 18
    sdc: str = "7-1-3-7"
    double_deltas: bool = False
    pca: int = 0
    phrase: bool = False
    stored_vad: Vad | None = None
    name: str = field(default="", compare=False)
    background: Path | None = field(default=None, compare=False)

    def __post_init__(self) -> None:
        # The VAD has needs of its own, which a bare `mfcc` call does not have to meet.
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
        require_range("the number of values in a feature vector", len(self.unprojected_columns), 1, LIMITS["width"])
        require_range("pca", self.pca, 0, len(self.unprojected_columns))

    @property
    def vad(self) -> Vad:
        """The VAD's limits and durations: those that a store kept, or else those of the present tuning."""
        return self.stored_vad or derive_vad(self.vad_tuning, self.analysis, self.phrase)

    @property
    def shifted(self) -> Sdc:
        """The four numbers of `sdc`, which are all zero unless that stream is used."""
        if "sdc" not in self.streams:
            return Sdc()
        if not re.fullmatch(r"\d{1,3}(-\d{1,3}){3}", self.sdc):
            raise Vox54Error(f'sdc must be N-d-P-k, such as "7-1-3-7", not {self.sdc!r}')
        return Sdc(*map(int, self.sdc.split("-")))

    def count(self, stream: str) -> int:
        """How many static values a feature vector has of "mfcc", "lpc", "lpcc" or "mel"."""
        counts = {"mfcc": self.analysis.cepstra, "mel": self.analysis.bands}
        return (stream in self.streams) * counts.get(stream, self.lpc_order)

    @property
    def frame_values(self) -> int:
        """How many values the core keeps of a frame. Mel cepstra are always among them, for the VAD."""
        return self.analysis.cepstra + sum(map(self.count, ("lpc", "lpcc", "mel")))

    @property
    def plain_cepstra(self) -> bool:
        """Whether feature vectors hold only mel cepstra, loudness and their deltas."""
        return set(self.streams) == {"mfcc"} and not self.double_deltas and not self.pca

    @property
    def order(self) -> int:
        """The order of linear prediction, or 0 if there is none."""
        return max(self.count("lpc"), self.count("lpcc"))

    @property
    def statics(self) -> list[str]:
        """The names of the static values, which come first in a feature vector."""
        letters = {"mfcc": "c", "lpc": "a", "lpcc": "lpcc", "mel": "mel"}
        names = [f"{letter}{n + 1}" for stream, letter in letters.items() for n in range(self.count(stream))]
        return names + ["loudness"] * self.loudness

    @property
    def unprojected_columns(self) -> list[str]:
        """The names of a feature vector's values before any PCA."""
        prefixes = [""] + ["delta_"] * self.deltas + ["double_delta_"] * self.double_deltas
        shifted = [f"sdc{block + 1}_c{n + 1}" for block in range(self.shifted.k) for n in range(self.shifted.n)]
        return [prefix + name for prefix in prefixes for name in self.statics] + shifted

    @property
    def columns(self) -> list[str]:
        """The names of the values that the matcher sees."""
        return [f"pc{n + 1}" for n in range(self.pca)] or self.unprojected_columns

    @property
    def unprojected_width(self) -> int:
        """The words in a feature vector before any PCA, which C pads to an even count."""
        return _even(len(self.unprojected_columns))

    @property
    def width(self) -> int:
        """The words in a feature vector as the matcher sees it, which C pads to an even count."""
        return _even(len(self.columns))

    def frames(self, seconds: float) -> int:
        """How many frames come in so many seconds."""
        return round(seconds * self.analysis.rate / self.analysis.hop)

    def seconds(self, frames: int) -> float:
        """How long so many frames last, to a hundredth of a second."""
        return round(frames * self.analysis.hop / self.analysis.rate, 2)

    def settings(self) -> dict[str, Any]:
        """Every setting by its key in a TOML file, apart from the background's path."""
        own = {key: getattr(self, key) for key in OWN_SETTINGS}
        return vars(self.analysis) | {"matcher": self.matcher} | own | vars(self.matcher_settings)

    def differs_from(self, background: Arrays) -> str | None:
        """Says which setting the background was trained with another value of, if there is one."""
        made_for = settings_of(background)
        for key, value in json.loads(json.dumps(self.settings())).items():
            if key not in ENROLMENT_SETTINGS and made_for.get(key) != value:
                return f"the background was made for {key} = {json.dumps(made_for.get(key))}, not {json.dumps(value)}"
        return None


def settings_of(background: Arrays) -> dict[str, Any]:
    """The settings that a background was trained with. One that it does not record had its default."""
    defaults = {f.name: f.default for f in (*fields(Analysis), *fields(Recipe)) if f.default is not MISSING}
    return json.loads(json.dumps(defaults)) | json.loads(background["settings"].item())


def _even(count: int) -> int:
    return count + count % 2


def vad_recipe(analysis: Analysis, phrase: bool = False) -> Recipe:
    """A recipe with no matcher, for the VAD's decisions alone."""
    return Recipe(analysis, "", None, VadTuning(), loudness=False, deltas=False, running_mean=False, phrase=phrase)
