"""Calls into the C core. No cffi object gets past this module, `native_door` and `structs`. C runs without the GIL."""

import os
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import count, takewhile
from types import SimpleNamespace
from typing import Any

import numpy as np

from vox54._native import ffi, lib
from vox54.base.arrays import Array, Words, checked_words, pad_to_even
from vox54.base.errors import Vox54Error
from vox54.core.structs import Struct

# The constants of vox54_constants.h, vox54_limits.h and fx_polynomials.h, and the enums, without VOX54_ or FX_.
CONSTANTS = SimpleNamespace(
    **{n.split("_", 1)[1]: getattr(lib, n) for n in dir(lib) if n.startswith(("VOX54_", "FX_"))}
)
SHORTLIST: int = CONSTANTS.SHORTLIST
PROMPT_WIDTH: int = CONSTANTS.PROMPT_CEPSTRA + 1 + CONSTANTS.PROMPT_DELTAS
LIMITS: dict[str, int] = {n[len("MAX_") :].lower(): v for n, v in vars(CONSTANTS).items() if n.startswith("MAX_")}
VERDICTS: dict[int, str] = {CONSTANTS.ACCEPT: "accept", CONSTANTS.REJECT: "reject", CONSTANTS.NO_SPEECH: "no-speech"}

# By each matcher's name: its number, and the C struct that its models are loaded into.
_REGISTER = {
    ffi.string(entry.name).decode().replace("_", "-"): entry
    for entry in takewhile(bool, map(lib.vox54_registered_matcher, count()))
}
MATCHER_IDS: dict[str, int] = {name: _REGISTER[name].number for name in sorted(_REGISTER)}
MODEL_TYPES: dict[str, str] = {name: ffi.string(entry.model).decode() for name, entry in _REGISTER.items()}

_OUTCOME = np.dtype([(name, np.int32) for name, _ in ffi.typeof("vox54_outcome").fields])
_WORDS, _LONGS = ffi.typeof("fx_word[]"), ffi.typeof("fx_long[]")
_TABLES = {ffi.string(table.name).decode(): table for table in takewhile(bool, map(lib.vox54_usable_backend, count()))}
BACKENDS = tuple(_TABLES)


@cache
def default_backend() -> str:
    """The fastest back end that this CPU has, unless the variable VOX54_BACKEND names another."""
    name = os.environ.get("VOX54_BACKEND") or BACKENDS[-1]
    if name not in BACKENDS:
        raise Vox54Error(f"VOX54_BACKEND is {name!r}, but this CPU runs only {', '.join(BACKENDS)}")
    return name


def _table(backend: str | None) -> Any:
    return _TABLES[backend or default_backend()]


def _at(array: Array) -> Any:
    return ffi.cast("void *", ffi.from_buffer(array))


def _session_memory(table: Any, claims: int) -> Array:
    memory = np.empty(table.session_size(claims) + 63, np.uint8)
    return memory[-int(ffi.cast("uintptr_t", _at(memory))) % 64 :]


def cepstra(analysis: Struct, blocks: Iterable[Words], backend: str | None = None) -> Iterator[Words]:
    """Yields the Q9 cepstra (frames, cepstra) of the frames that each block of int16 samples completes."""
    table = _table(backend)
    memory = _session_memory(table, 0)
    table.start_cepstra(_at(memory))
    for block in blocks:
        samples = checked_words(block, "samples", 1)
        out = np.empty((len(samples) // analysis["hop"] + 1, analysis["cepstra"]), np.int16)
        yield out[: table.cepstra(_at(memory), analysis.pointer, _at(samples), len(samples), _at(out))]


def is_model(recipe: Struct, words: Words, longs: Array) -> bool:
    """Whether these int16 words and int32 longs make a model whose sizes suit the vox54_recipe."""
    fields = {"words": _at(words), "word_room": len(words), "longs": _at(longs), "long_room": len(longs)}
    return bool(_table(None).is_model(ffi.new("vox54_setup *", {"recipe": recipe.pointer, **fields})))


def resample(resampling_filter: Struct | None, samples: Words) -> Words:
    """Resamples int16 samples through a vox54_filter, as the chip does. With no filter they are returned as given."""
    if resampling_filter is None:
        return samples
    samples = checked_words(samples, "samples", 1)
    out = np.empty(2 * len(samples), np.int16)
    return out[: _table(None).resample(resampling_filter.pointer, _at(samples), len(samples), _at(out))]


def attempt(setup: Any, name: bytes) -> int:
    """Runs one attempt of a door unit from a vox54_setup, claiming the UTF-8 `name`. Returns its vox54_door_status."""
    table = _table(None)
    memory = _session_memory(table, 0)
    return table.attempt(_at(memory), setup, name)


def known_signal() -> Words:
    """The int16 samples of the synthetic signal that every known-answer test listens to."""
    samples = np.empty(2**16, np.int16)
    return samples[: _table(None).test_signal(_at(samples), len(samples))]


def _search(codebook: Words, vectors: Words, backend: str | None, *outputs: Any) -> float:
    size, width = codebook.shape
    if width % 2 or size % 4:  # the search takes four at a time, and a later copy never wins a tie
        codebook, vectors = np.pad(pad_to_even(codebook), ((0, -size % 4), (0, 0)), "edge"), pad_to_even(vectors)
        size, width = codebook.shape
    words, values = ffi.from_buffer(_WORDS, codebook), ffi.from_buffer(_WORDS, vectors)
    return _table(backend).nearest(words, size, width, ffi.new(_LONGS, size), values, len(vectors), *outputs)


def nearest(codebook: Words, vectors: Words, backend: str | None = None) -> tuple[Array, Array]:
    """Searches an int16 codebook (codewords, width) for each of the int16 vectors (frames, width).

    It returns the index of each nearest codeword and the squared distance to it, both (frames,).
    """
    codebook = checked_words(codebook, "codebook", 2)
    indices, distances = np.empty(len(vectors), np.int32), np.empty(len(vectors), np.int64)
    _search(codebook, _checked_vectors(vectors, codebook.shape[1]), backend, _at(indices), _at(distances))
    return indices, distances


def total_distance(codebook: Words, vectors: Words) -> float:
    """The sum of the squared distances that `nearest` finds. The caller must have checked the arrays."""
    return _search(codebook, vectors, None, ffi.NULL, ffi.NULL)


class Cells:
    """A codebook that grows from one codeword to `size`, on up to `count` vectors of an even width."""

    def __init__(self, first: Words, size: int, count: int) -> None:
        self.words, self.size, self._table = np.empty((size + 3, len(first)), np.int16), 1, _table(None)
        self.words[0] = first
        self._arrays: dict[str, Array] = {
            "words": self.words,
            "room": np.empty(size + 3, np.int32),
            "sums": np.empty((size, len(first) + 1), np.int64),
            "indices": np.empty(count, np.int32),
            "distances": np.empty(count, np.int64),
        }
        self._cells = ffi.new("vox54_cells *", {"width": len(first), **{n: _at(a) for n, a in self._arrays.items()}})

    def refine(self, vectors: Words, passes: int, reach: float = 1) -> None:
        """Runs Lloyd's iteration on int16 vectors (frames, width).

        Each pass moves a codeword `reach` times the way to the mean of its cell.
        """
        self._refined = ffi.from_buffer(_WORDS, np.ascontiguousarray(vectors)), len(vectors)
        self._table.refine(self._cells, self.size, *self._refined, passes, reach)

    def split(self, more: int) -> None:
        """Splits the cells that the latest refinement left with the most distortion."""
        self._table.split(self._cells, self.size, *self._refined, more)
        self.size += more


def shortlist(codebook: Struct, vectors: Words, backend: str | None = None) -> tuple[Array, Array]:
    """Searches a vox54_codebook for a recipe's feature vectors (frames, width).

    It returns the indices (frames, SHORTLIST) of the nearest codewords, and the squared distances (frames,) to the
    first.
    """
    vectors = _checked_vectors(vectors, codebook["width"])
    indices, distances = np.empty((len(vectors), SHORTLIST), np.int32), np.empty(len(vectors), np.int64)
    _table(backend).shortlist(codebook.pointer, _at(vectors), len(vectors), _at(indices), _at(distances))
    return indices, distances


def _checked_vectors(vectors: Words, width: int) -> Words:
    vectors = checked_words(vectors, "features", 2)
    if vectors.shape[1] != width:
        raise Vox54Error(f"features have {vectors.shape[1]} values a frame, where {width} are needed")
    return vectors


def sum_cells(vectors: Words, indices: Array, size: int) -> tuple[Array, Array]:
    """Counts (size,) and sums (size, width) the int16 vectors (frames, width) that have each codeword's index."""
    vectors, indices = checked_words(vectors, "features", 2), np.ascontiguousarray(indices, np.int32)
    counts = np.bincount(indices, minlength=size)
    sums = np.zeros((len(counts), vectors.shape[1]), np.int64)
    _table(None).sum_cells(_at(vectors), len(vectors), vectors.shape[1], _at(indices), _at(sums))
    return counts, sums


class Session:
    """One attempt: the C verifier, testing what it hears against each of `models`."""

    def __init__(self, recipe: Struct, models: Sequence[Struct] = (), backend: str | None = None) -> None:
        self._table, self._recipe, self._models = _table(backend), recipe, models
        self._memory = _session_memory(self._table, len(models))
        self._session = _at(self._memory)
        if not self._table.start(self._session, recipe.pointer, [model.pointer for model in models], len(models)):
            raise Vox54Error("the model was made with another recipe or background; enrol the speaker again")

    def listen(self, samples: Words, taps: Iterable[str] = ()) -> dict[str, Array]:
        """Hears more int16 samples at the recipe's rate, and returns what the stages named by `taps` made of them.

        The names are fields of vox54_taps. Each array's first axis counts samples, frames or feature vectors.
        "voiced" and "vectors" leave out a false start, as far as it lies within these samples.
        """
        samples, analysis = checked_words(samples, "samples", 1), self._recipe["analysis"]
        frames, extras = len(samples) // analysis["hop"] + 1, self._recipe["extras"]
        layouts = {
            "samples": (len(samples), np.int16),
            "windowed": ((frames, analysis["frame"]), np.int32),
            "power": ((frames, analysis["fft"] // 2 + 1), np.int32),
            "logs_q10": ((frames, analysis["bands"] + 1), np.int32),
            "cepstra_q9": ((frames, analysis["cepstra"]), np.int16),
            "predicted_q11": ((frames, extras["lpc"] + extras["lpcc"]), np.int16),
            "voiced": (frames, np.int16),
            "vectors": ((frames, self._recipe["layout"]["width"]), np.int16),
        }
        arrays = {name: np.empty(*layouts[name]) for name in taps}
        ends = ffi.new("vox54_taps *", {name: _at(array) for name, array in arrays.items()})
        self._table.listen(self._session, _at(samples), len(samples), ends)
        for name, array in arrays.items():
            written = ffi.cast("char *", getattr(ends, name)) - ffi.cast("char *", _at(array))
            arrays[name] = array[: written // max(array.strides[0], 1)]
        return arrays

    def match(self, vectors: Words) -> None:
        """Scores int16 feature vectors (frames, width) that an earlier session made, bypassing the front end."""
        vectors = _checked_vectors(vectors, self._recipe["layout"]["width"])
        self._table.match(self._session, _at(vectors), len(vectors))

    def observe(self, samples: Words) -> Words:
        """Hears more samples, as `listen` does, and returns the vox54_observation of each step as a row of words."""
        samples = checked_words(samples, "samples", 1)
        rows = np.empty((len(samples) // self._recipe["analysis"]["hop"] // 2 + 1, PROMPT_WIDTH + 3), np.int16)
        return rows[: self._table.observe(self._session, _at(samples), len(samples), _at(rows))]

    def start_prompt(self, digits: Sequence[int], templates: Words) -> bool:
        """Begins to match observations against a prompt. Returns False unless the templates' words are fit for it."""
        self._templates = checked_words(templates, "templates", 1)  # which C goes on reading
        return bool(self._table.start_prompt(self._session, digits, _at(self._templates), len(templates)))

    def match_prompt(self, observations: Words) -> bool:
        """Takes more of what `observe` gave. Returns whether the prompt has been followed by a pause."""
        return bool(self._table.match_prompt(self._session, _at(np.ascontiguousarray(observations)), len(observations)))

    def prompt_outcome(self, model: int = 0) -> tuple[int, str]:
        """The Q10 score and the verdict of the prompted attempt, against the model with this index."""
        self._table.prompt_outcome(self._session, model, outcome := ffi.new("vox54_outcome *"))
        return outcome.score_q10, VERDICTS[outcome.verdict]

    def known_prompt(self) -> int:
        """The hash that a door unit must find at boot, against the first model. It starts the session again."""
        return self._table.known_prompt(self._session)

    @property
    def embedding_sum(self) -> Array:
        """The sum (embedding size,) of the frame embeddings so far, once a network has matched a feature vector."""
        return np.array(ffi.unpack(self._table.embedding_sum(self._session), self._recipe["extras"]["votes"]))

    @property
    def speech_frames(self) -> int:
        """How many frames have been scored. It is 0 while what was heard is not like speech, or repeats itself."""
        return self._table.speech_frames(self._session)

    @property
    def scored_frames(self) -> int:
        """As `speech_frames`, whatever they were like."""
        return self._table.scored_frames(self._session)

    @property
    def repeats(self) -> bool:
        """Whether what was heard is like speech, but repeats itself or holds too few different sounds."""
        return bool(self._table.repeats(self._session))

    @property
    def heard_enough(self) -> bool:
        """Whether there is ample speech for a score with no duration penalty, or a phrase has ended."""
        return bool(self._table.heard_enough(self._session))

    def outcomes(self) -> Array:
        """A record array (models,) with the fields of vox54_outcome: the Q10 score, the verdict and the totals."""
        out = np.empty(len(self._models), _OUTCOME)
        self._table.outcomes(self._session, _at(out))
        return out
